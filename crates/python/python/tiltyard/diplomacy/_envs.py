"""Diplomacy's environments."""

import json
from typing import Any, Unpack

import pettingzoo
from gymnasium.utils import EzPickle

from .._checks import Json
from .._games import Games, House, Rewards
from .._vector import BaseVectorEnv
from .._zoo import BaseParallelEnv, OneGame
from ._map import POWERS
from ._state import Options, State, table
from ._talk import Talk


class parallel_env(BaseParallelEnv[State], EzPickle):
    """A PettingZoo environment in which a step is a year's orders. `house` gives powers to other players."""

    def __init__(
        self,
        *,
        house: House = None,
        rewards: Rewards = None,
        render_mode: str | None = None,
        **options: Unpack[Options],
    ) -> None:
        EzPickle.__init__(self, house=house, rewards=rewards, render_mode=render_mode, **options)
        games = Games(State, table(options, negotiation_rounds=0), house, rewards)
        super().__init__(games, "tiltyard_diplomacy_orders_v0", render_mode)


class VectorEnv(BaseVectorEnv[State]):
    """Many games at once. Actions have the shape `(games, learners, regions)`. By default it uses every core."""

    def __init__(
        self,
        num_envs: int,
        *,
        threads: int | None = None,
        house: House = None,
        rewards: Rewards = None,
        render_mode: str | None = None,
        **options: Unpack[Options],
    ) -> None:
        super().__init__(State, table(options, negotiation_rounds=0), num_envs, threads, house, rewards, render_mode)


class env(OneGame[State], pettingzoo.AECEnv[str, Json, Any], EzPickle):
    """A PettingZoo environment in which a step is one power's turn: a message, or its orders.

    An action is a member of the action space, or a move as the arena takes it.
    """

    _skip_agent_selection: Any

    def __init__(
        self,
        *,
        house: House = None,
        rewards: Rewards = None,
        render_mode: str | None = None,
        **options: Unpack[Options],
    ) -> None:
        EzPickle.__init__(self, house=house, rewards=rewards, render_mode=render_mode, **options)
        games = Games(State, table(options), house, rewards)
        super().__init__(games, "tiltyard_diplomacy_v0", render_mode)
        self.metadata["is_parallelizable"] = False
        view = games.sample.view(POWERS[0])
        self._talks = {power: Talk(power, view) for power in self.possible_agents}
        talks = self._talks.items()
        self.observation_spaces = {power: talk.observation_space(games.observation_space()) for power, talk in talks}
        self.action_spaces = {power: talk.action_space() for power, talk in talks}

    def promises(self, agent: str) -> list[Json | None]:
        """What each number stands for in the agent's `promises`. 0 is no promise."""
        self._index(agent)
        return list(self._talks[agent].promises)

    def reset(self, seed: int | None = None, options: Json | None = None) -> None:
        self._restart(seed)
        self._games.take_turn(None)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._skip_agent_selection = None
        self._open_turn()

    def observe(self, agent: str) -> Json:
        board = self._observation(agent)
        return self._talks[agent].observe(self.snapshot().view(agent), board)

    def last(self, observe: bool = True) -> tuple[Json | None, float, bool, bool, Json]:
        self._require_agents()
        return super().last(observe)

    def step(self, action: Any) -> None:
        self._require_agents()
        agent = self.agent_selection
        if self.terminations[agent]:
            return self._was_dead_step(action)
        state = self.snapshot()
        self._games.take_turn(self._talks[agent].move(state.view(agent), state, action))
        self._cumulative_rewards[agent] = 0.0
        self._open_turn()

    def _open_turn(self) -> None:
        state, ending = self.snapshot(), self._ending()
        self.rewards = {agent: self._reward(agent) for agent in self.agents}
        self.terminations = {agent: self._is_done(agent) for agent in self.agents}
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: dict(ending) for agent in self.agents}
        self.agent_selection = self.agents[0]
        for seat in state._native.waiting():
            self.agent_selection = agent = POWERS[seat]
            view, moves = state.view(agent), json.loads(state._native.legal_moves(seat))
            mask = self._talks[agent].mask(view, state.observe(agent)[1])
            self.infos[agent] = {"action_mask": mask, "visible_state": view, "legal_actions": moves}
        self._accumulate_rewards()
        self._deads_step_first()
        if self.render_mode == "human":
            self.render()
