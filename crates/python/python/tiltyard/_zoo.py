"""One game at a time, with PettingZoo's API."""

from collections.abc import Mapping
from typing import Any, Generic

import numpy as np
import pettingzoo
from gymnasium import Space
from gymnasium.spaces import Box

from ._checks import LAST_SEED, Json, Mask, Observation, integers, mapping, one_of, whole
from ._games import RENDER_MODES, Games, StateT, check_render_mode, render
from ._replay import Replay


class OneGame(Generic[StateT]):
    """What the parallel and the turn-by-turn environments share."""

    features: list[str]
    """The name of each number in an observation."""
    agents: list[str]
    observation_spaces: dict[str, Space[Any]]
    action_spaces: dict[str, Space[Any]]

    def __init__(self, games: Games[StateT], name: str, render_mode: str | None) -> None:
        self.metadata: dict[str, Any] = {"name": name, "render_modes": RENDER_MODES}
        self.render_mode = check_render_mode(render_mode)
        self._games, self.features = games, games.features
        self.possible_agents, self.agents = list(games.learners), []
        self.state_space: Space[Any] = Box(-1, 1, (games.observations.size,), np.float32)

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[one_of("agent", agent, self.possible_agents)]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[one_of("agent", agent, self.possible_agents)]

    def _restart(self, seed: int | None) -> None:
        self._games.reset([None if seed is None else whole("seed", seed, 0, LAST_SEED)], [True])
        self.agents = list(self.possible_agents)

    def _require_agents(self) -> None:
        if not self.agents:
            raise ValueError("no game is under way: call reset()")

    def _index(self, agent: str) -> int:
        return self._games.learners.index(one_of("agent", agent, self._games.learners))

    def _observation(self, agent: str) -> Observation:
        observation: Observation = self._games.observations[0, self._index(agent)].copy()
        return observation

    def _mask(self, agent: str) -> Mask | tuple[Mask, ...]:
        """In the form that the action space's `sample` takes."""
        mask: Mask = self._games.masks[0, self._index(agent)].copy()
        return space_mask(mask, self._games.choices) if self._games.action_shape else mask

    def _reward(self, agent: str) -> float:
        return float(self._games.rewards[0, self._index(agent)])

    def _is_done(self, agent: str) -> bool:
        return bool(self._games.terminated[0] or self._games.eliminated[0, self._index(agent)])

    def _ending(self) -> Json:
        return {"result": self.snapshot().result} if self._games.terminated[0] else {}

    def state(self) -> Observation:
        """Every learner's observation, end to end, for a critic that they share."""
        self._games.require_reset()
        return self._games.observations.flatten()

    def snapshot(self) -> StateT:
        """A copy of the game, secrets and all."""
        return self._games.snapshot()

    def replay(self) -> Replay:
        """The episode so far."""
        return self.snapshot().replay()

    def render(self) -> str | None:
        return render(self.render_mode, self.snapshot())

    def close(self) -> None:
        self._games.close()


def space_mask(mask: Mask, choices: list[int]) -> tuple[Mask, ...]:
    return tuple(row[:count] for row, count in zip(mask, choices, strict=True))


Infos = dict[str, Json]


class BaseParallelEnv(OneGame[StateT], pettingzoo.ParallelEnv[str, Observation, Any]):
    def __init__(self, games: Games[StateT], name: str, render_mode: str | None) -> None:
        super().__init__(games, name, render_mode)
        self.observation_spaces = {agent: games.observation_space() for agent in self.possible_agents}
        self.action_spaces = {agent: games.action_space() for agent in self.possible_agents}

    def reset(self, seed: int | None = None, options: Json | None = None) -> tuple[dict[str, Observation], Infos]:
        self._restart(seed)
        return self._report()

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        self._require_agents()
        games = self._games
        if games.terminated[0]:
            raise ValueError("the game is over: call reset()")
        row = np.zeros((1, len(games.learners), *games.action_shape), np.int64)
        for agent, action in mapping("actions", actions).items():
            row[0, self._index(agent)] = integers(f"the action of {agent}", action, games.action_shape)
        if missing := [agent for agent in self.agents if agent not in actions]:
            raise ValueError(f"there is no action for {', '.join(missing)}")
        games.step(row)

        observations, infos = self._report()
        rewards = {agent: self._reward(agent) for agent in self.agents}
        terminations = {agent: self._is_done(agent) for agent in self.agents}
        self.agents = [agent for agent in self.agents if not terminations[agent]]
        return observations, rewards, terminations, dict.fromkeys(terminations, False), infos

    def _report(self) -> tuple[dict[str, Observation], Infos]:
        if self.render_mode == "human":
            self.render()
        ending = self._ending()
        infos = {agent: {"action_mask": self._mask(agent), **ending} for agent in self.agents}
        return {agent: self._observation(agent) for agent in self.agents}, infos
