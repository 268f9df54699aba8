"""Capture the Flag and Diplomacy as environments for learning agents, over the rules that the arena plays by."""

from . import _native, ctf, diplomacy
from ._replay import Replay

__all__ = ["Replay", "__version__", "ctf", "diplomacy"]
__version__: str = _native.VERSION
