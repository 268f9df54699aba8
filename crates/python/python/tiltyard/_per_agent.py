"""A batch of games as Gymnasium's own wrappers expect one: with one agent, and one reward, in each row."""

from typing import Any

import numpy as np
from gymnasium import vector
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._checks import Observation
from ._vector import BaseVectorEnv, Flags


class PerAgent(vector.VectorEnv[Any, Any, Any]):
    """Each learner of each game is an environment. A game's learners are in neighbouring rows, and end together."""

    def __init__(self, games: BaseVectorEnv[Any]) -> None:
        self.games, self._learners = games, len(games.agents)
        self.metadata, self.render_mode = games.metadata, games.render_mode
        self.num_envs = games.num_envs * self._learners
        self.single_observation_space, self.single_action_space = games.spaces_of_an_agent()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = games.stacked_actions(self.num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """`seed` and `options` are those of the games."""
        observations, info = self.games.reset(seed=seed, options=options)
        return self._rows(observations), self._info(info)

    def step(self, actions: ArrayLike) -> tuple[Observation, NDArray[np.float32], Flags, Flags, dict[str, Any]]:
        actions = np.asarray(actions)
        if actions.shape != self.action_space.shape:
            raise ValueError(f"the actions must have the shape {self.action_space.shape}, not {actions.shape}")
        by_game = actions.reshape(self.games.num_envs, self._learners, *actions.shape[1:])
        *arrays, info = self.games.step(by_game)
        observations, rewards, terminated, truncated = (self._rows(np.asarray(array)) for array in arrays)
        return observations, rewards, terminated, truncated, self._info(info)

    def _rows(self, array: NDArray[Any]) -> NDArray[Any]:
        """A copy, since wrappers keep the arrays of the step before."""
        if array.ndim == 1:
            return array.repeat(self._learners)
        return array.reshape(self.num_envs, *array.shape[2:]).copy()

    def _info(self, info: dict[str, Any]) -> dict[str, Any]:
        return {name: self._rows(array) for name, array in info.items()}

    def render(self) -> tuple[Any, ...]:
        return self.games.render()

    def close_extras(self, **_: Any) -> None:
        self.games.close()
