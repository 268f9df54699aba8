"""Prints where this Python is installed, as `Installation` in src/python.rs reads it."""

import json
import os
import sys

library = os.path.dirname(os.__file__)
extensions = [folder for folder in sys.path if os.path.basename(folder) == "lib-dynload"]
installation = {
    "version": sys.version.split()[0],
    "release": sys.version_info[:2],
    "launcher": sys.executable,
    "executable": os.path.realpath(getattr(sys, "_base_executable", sys.executable)),
    "home": os.pathsep.join([sys.base_prefix, sys.base_exec_prefix]),
    "prefixes": [sys.prefix, sys.base_prefix],
    "library": [library, *extensions],
}
print(json.dumps(installation))
