"""Many games at once, with Gymnasium's vector API."""

import os
import sys
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Generic

import numpy as np
from gymnasium import Space, vector
from gymnasium.spaces import MultiDiscrete
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._checks import LAST_SEED, Observation, mapping, whole
from ._games import RENDER_MODES, Games, House, Rewards, StateT, check_render_mode, render
from ._replay import Replay
from ._state import Table

Flags = NDArray[np.bool_]


class BaseVectorEnv(vector.VectorEnv[Any, Any, Any], Generic[StateT]):
    """Every call writes to the same arrays, so copy what you want to keep.

    The step after a game's last resets it: its actions are ignored, and its rewards are 0.
    """

    agents: list[str]
    """The learners, in the order of the arrays' second axis."""
    features: list[str]
    """The name of each number in an observation."""

    def __init__(
        self,
        kind: type[StateT],
        table: Table,
        num_envs: int,
        threads: int | None,
        house: House,
        rewards: Rewards,
        render_mode: str | None,
    ) -> None:
        self.metadata = {"autoreset_mode": vector.AutoresetMode.NEXT_STEP, "render_modes": RENDER_MODES}
        self.render_mode = check_render_mode(render_mode)
        self.num_envs = whole("the number of games", num_envs, 1, 2**24)
        threads = _cores() if threads is None else whole("threads", threads, 1, 1024)
        self._games = games = Games(kind, table, house, rewards, self.num_envs, threads)
        self.agents, self.features = list(games.learners), games.features
        self.single_observation_space = batch_space(games.observation_space(), len(self.agents))
        self.single_action_space = self.stacked_actions(len(self.agents))
        self._truncated = np.zeros(self.num_envs, np.bool_)
        self._everywhere = np.ones(self.num_envs, np.bool_)

    # These two are as large as the arrays, and seldom wanted.
    @cached_property
    def observation_space(self) -> Space[Any]:  # type: ignore[override]
        return batch_space(self.single_observation_space, self.num_envs)

    @cached_property
    def action_space(self) -> Space[Any]:  # type: ignore[override]
        return self.stacked_actions(self.num_envs, len(self.agents))

    def spaces_of_an_agent(self) -> tuple[Space[Any], Space[Any]]:
        """One learner's observation space and action space."""
        return self._games.observation_space(), self._games.action_space()

    def stacked_actions(self, *counts: int) -> Space[Any]:
        """The space of an array of actions with this shape. `batch_space` would turn a `MultiDiscrete` into a `Box`."""
        choices, shape = self._games.choices, self._games.action_shape
        return MultiDiscrete(np.broadcast_to(choices if shape else choices[0], counts + shape))

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Game `i` gets the seed `seed + i`. `options["reset_mask"]` chooses the games to reset."""
        chosen = np.asarray(mapping("options", {} if options is None else options).get("reset_mask", self._everywhere))
        if chosen.dtype != np.bool_ or chosen.shape != (self.num_envs,):
            raise ValueError(f"reset_mask must be {self.num_envs} booleans, not {chosen.dtype} of shape {chosen.shape}")
        self._games.reset(self._seeds(seed), chosen.tolist())
        return self._games.observations, self._info()

    def _seeds(self, seed: object) -> Sequence[int | None]:
        if seed is None:
            return [None] * self.num_envs
        seed = seed.tolist() if isinstance(seed, np.ndarray) else seed
        if not isinstance(seed, list | tuple | range):
            first = whole("seed", seed, 0, LAST_SEED - self.num_envs + 1)
            return range(first, first + self.num_envs)
        if len(seed) != self.num_envs:
            raise ValueError(f"there are {self.num_envs} games, but {len(seed)} seeds")
        return [None if each is None else whole("a seed", each, 0, LAST_SEED) for each in seed]

    def step(self, actions: ArrayLike) -> tuple[Observation, NDArray[np.float32], Flags, Flags, dict[str, Any]]:
        games = self._games
        games.step(actions)
        if self.render_mode == "human":
            self.render()
        return games.observations, games.rewards, games.terminated, self._truncated, self._info()

    def _info(self) -> dict[str, Any]:
        """Gymnasium wants each entry to have a twin, which says for which games it holds."""
        games = self._games
        info = {"action_mask": games.masks, "win": games.wins, "eliminated": games.eliminated}
        return {**info, "_action_mask": self._everywhere, "_win": games.terminated, "_eliminated": self._everywhere}

    def snapshot(self, game: int) -> StateT:
        """A copy of one game, secrets and all."""
        return self._games.snapshot(whole("game", game, 0, self.num_envs - 1))

    def replay(self, game: int) -> Replay:
        """One game so far. For a whole one, ask in the step in which it terminates."""
        return self.snapshot(game).replay()

    def render(self) -> tuple[Any, ...]:
        return tuple(render(self.render_mode, self.snapshot(game)) for game in range(self.num_envs))

    def close_extras(self, **_: Any) -> None:
        self._games.close()


def _cores() -> int:
    return min(len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1, 1024)
