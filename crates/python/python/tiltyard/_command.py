"""The `tiltyard` command that came in the same wheel."""

from functools import cache
from importlib import metadata
from pathlib import Path


@cache
def binary() -> Path:
    """It is found by the installer's record, since PATH may lack it or have another version."""
    for file in metadata.files("tiltyard") or []:
        if file.name == "tiltyard" and file.parent.name == "bin":
            return Path(str(file.locate())).resolve()
    raise RuntimeError("this package lacks the tiltyard command: install a wheel that scripts/build-wheels made")
