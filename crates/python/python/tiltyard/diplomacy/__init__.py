"""Diplomacy. An action is a choice of order for each region, in the power's own numbering: see `Map.perspective`."""

from ._arena import play, play_and_talk
from ._envs import VectorEnv, env, parallel_env
from ._map import POWERS, RESULTS, Map, Perspective
from ._state import Options, State

__all__ = [
    "POWERS",
    "RESULTS",
    "Map",
    "Options",
    "Perspective",
    "State",
    "VectorEnv",
    "env",
    "parallel_env",
    "play",
    "play_and_talk",
]
