"""Capture the Flag and Diplomacy as environments for learning agents, over the rules that the arena plays by."""

from . import _native, ctf, diplomacy
from ._per_agent import PerAgent
from ._replay import Replay

__all__ = ["PerAgent", "Replay", "__version__", "ctf", "diplomacy"]
__version__: str = _native.VERSION
