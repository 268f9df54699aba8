"""What every environment is built on: a batch of games in Rust, and the arrays that it writes to."""

import reprlib
import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np
from gymnasium import spaces

from . import _native
from ._checks import integers, mapping, one_of, real, to_json
from ._command import binary
from ._state import BaseState, Table

StateT = TypeVar("StateT", bound=BaseState)
House = Mapping[str, str] | None
Rewards = Mapping[str, float] | None

RENDER_MODES = ["ansi", "human"]


class Games(Generic[StateT]):
    def __init__(
        self, kind: type[StateT], table: Table, house: House, rewards: Rewards, count: int = 1, threads: int = 1
    ) -> None:
        players = _seat_house(table.agents, house)
        command = binary() if any(players) else Path()
        options, weights, seating = (
            to_json(table.options),
            _weights(rewards),
            list(zip(table.agents, players, strict=True)),
        )
        self._batch: _native.Batch | None = _native.Batch(
            kind._GAME, options, seating, weights, command, count, threads
        )
        self._kind, self._is_seeded = kind, False
        self.learners = [agent for agent, player in seating if player is None]

        self.sample = sample = kind._of(self._batch.state(0))
        self.features, self.choices = sample.features, sample._native.choices()
        seats = (count, len(self.learners))
        self.action_shape = sample._action_shape
        self.observations = np.zeros((*seats, len(self.features)), np.float32)
        self.masks = np.zeros((*seats, *self.action_shape, max(self.choices)), np.int8)
        self.rewards, self.wins = np.zeros(seats, np.float32), np.zeros(seats, np.float32)
        self.eliminated, self.terminated = np.zeros(seats, np.bool_), np.zeros(count, np.bool_)
        self._arrays = (self.observations, self.masks, self.rewards, self.wins, self.eliminated, self.terminated)

    def _open_batch(self) -> _native.Batch:
        if self._batch is None:
            raise ValueError("the environment is closed")
        return self._batch

    def observation_space(self) -> spaces.Box:
        return spaces.Box(-1, 1, (len(self.features),), np.float32)

    def action_space(self) -> "spaces.Discrete[np.int64] | spaces.MultiDiscrete[np.int64]":
        return spaces.MultiDiscrete(self.choices) if self.action_shape else spaces.Discrete(self.choices[0])

    def reset(self, seeds: Sequence[int | None], chosen: Sequence[bool]) -> None:
        if not self._is_seeded:
            seeds = [secrets.randbits(32) if seed is None else seed for seed in seeds]
        self._open_batch().reset(seeds, chosen, self._arrays)
        self._is_seeded = True

    def step(self, actions: object) -> None:
        shape = (len(self.terminated), len(self.learners), *self.action_shape)
        self._open_batch().step(integers("the actions", actions, shape), self._arrays)

    def take_turn(self, move: Mapping[str, object] | None) -> None:
        self._open_batch().take_turn(None if move is None else to_json(move), self._arrays)

    def require_reset(self) -> None:
        if not self._is_seeded:
            raise ValueError("call reset() first")

    def snapshot(self, game: int = 0) -> StateT:
        self.require_reset()
        return self._kind._of(self._open_batch().state(game))

    def close(self) -> None:
        self._batch = None


def check_render_mode(mode: str | None) -> str | None:
    return None if mode is None else one_of("render mode", mode, RENDER_MODES)


def render(mode: str | None, state: BaseState) -> str | None:
    if mode != "human":
        return str(state)
    print(state, end="\n\n")
    return None


def _seat_house(agents: tuple[str, ...], house: House) -> list[str | None]:
    """Each seat's player. An agent's own entry wins over its team's."""
    teams = [agent.partition("_")[0] for agent in agents]
    house = mapping("house", {} if house is None else house)
    for seat, player in house.items():
        one_of("seat", seat, dict.fromkeys([*teams, *agents]))
        if not isinstance(player, str):
            raise TypeError(f"the house player for {seat} must be a name, not {reprlib.repr(player)}")
        if not player.strip():
            raise ValueError(f"the house player for {seat} has an empty name")
    return [house.get(agent, house.get(team)) for agent, team in zip(agents, teams, strict=True)]


def _weights(rewards: Rewards) -> list[tuple[str, float]]:
    weights = {"win": 1.0, **mapping("rewards", {} if rewards is None else rewards)}
    return [(str(name), real(f"the reward for {name}", weight, 1e9)) for name, weight in weights.items()]
