"""Capture the Flag. Every agent sees the field as West does, and moves as it sees: see `ACTIONS`."""

import json
from collections.abc import Callable, Mapping
from typing import Any, SupportsIndex, TypedDict, Unpack

from gymnasium.utils import EzPickle
from pettingzoo.utils.conversions import parallel_to_aec_wrapper

from . import _native
from ._arena import answer_turns
from ._checks import Json, Mask, Observation, mapping, to_json, whole
from ._games import Games, House, Rewards
from ._state import BaseState, Table
from ._vector import BaseVectorEnv
from ._zoo import BaseParallelEnv

__all__ = ["ACTIONS", "Options", "State", "VectorEnv", "env", "field", "parallel_env", "play", "simulate"]

ACTIONS = ("up", "down", "left", "right", "stay")
_TEAMS = ("west", "east")


class Options(TypedDict, total=False):
    size: int | tuple[int, int]
    """The agents in each team, or in West and in East: from 1 to 4, and 2 by default."""
    rules: str
    width: int
    height: int
    max_ticks: int
    captures_to_win: int


def _table(options: Options) -> Table:
    rest: Json = dict(options)
    size = rest.pop("size", 2)
    if "west_seats" in rest or isinstance(size, tuple | list) and len(size) != 2:
        raise ValueError("give the teams' sizes as size=N, or as size=(WEST, EAST)")
    west, east = (whole("size", each, 1, 4) for each in (size if isinstance(size, tuple | list) else (size, size)))
    return Table({**rest, "west_seats": west}, State._name_seats([0] * west + [1] * east))


class State(BaseState):
    """One game, to copy and to search in."""

    _GAME = "ctf"

    def __init__(self, *, seed: int | None = None, **options: Unpack[Options]) -> None:
        super().__init__(_table(options), seed)

    @staticmethod
    def _name_seats(sides: list[int]) -> tuple[str, ...]:
        return tuple(f"{_TEAMS[side]}_{sides[:seat].count(side)}" for seat, side in enumerate(sides))

    def _idle(self) -> list[int]:
        return [ACTIONS.index("stay")]

    def legal_actions(self, agent: str) -> list[int]:
        """Staying, and each move that leads somewhere. Any other is played as staying."""
        return [action for action, is_open in enumerate(self.observe(agent)[1].tolist()) if is_open]

    def __str__(self) -> str:
        """The field, with West's agents as w and East's as e: in capitals while they carry a flag, F."""
        view = self.view(self.agents[0])
        rows = [list(row) for row in view["grid"]]
        for flag in view["flags"].values():
            rows[flag["y"]][flag["x"]] = "F"
        for agent in sorted([view["you"], *view["teammates"], *view["enemies"]], key=lambda agent: agent["carrying"]):
            if agent["x"] is not None:
                rows[agent["y"]][agent["x"]] = agent["team"][0].upper() if agent["carrying"] else agent["team"][0]
        return "\n".join([*map("".join, rows), self._native.headline()])


class parallel_env(BaseParallelEnv[State], EzPickle):
    """A PettingZoo environment. `house` gives teams or agents to other players, as in `{"east": "warden"}`."""

    def __init__(
        self,
        *,
        house: House = None,
        rewards: Rewards = None,
        render_mode: str | None = None,
        **options: Unpack[Options],
    ) -> None:
        EzPickle.__init__(self, house=house, rewards=rewards, render_mode=render_mode, **options)
        super().__init__(Games(State, _table(options), house, rewards), "tiltyard_ctf_v0", render_mode)


def env(
    *, house: House = None, rewards: Rewards = None, render_mode: str | None = None, **options: Unpack[Options]
) -> parallel_to_aec_wrapper[str, Observation, int]:
    """`parallel_env`, for tools that ask one agent at a time."""
    return parallel_to_aec_wrapper(parallel_env(house=house, rewards=rewards, render_mode=render_mode, **options))


class VectorEnv(BaseVectorEnv[State]):
    """Many games at once. Actions have the shape `(games, learners)`. By default it uses every core."""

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
        super().__init__(State, _table(options), num_envs, threads, house, rewards, render_mode)


def play(policy: Callable[[Observation, Mask], SupportsIndex]) -> Json | None:
    """Makes this program a player, for `exec:` or a player file. Returns the game's result."""

    def move(view: Json) -> Json:
        state = State.from_view(view)
        assert state.you
        return state.to_move(state.you, policy(*state.observe(state.you)))

    return answer_turns(move)


def field(seed: float, width: int = 33, height: int = 21) -> list[str]:
    """The rows of the field for a seed, as `tiltyard ctf field` prints them."""
    return _native.field(to_json(seed), whole("width", width, 9, 201), whole("height", height, 9, 201))


def simulate(script: Mapping[str, Any]) -> Json:
    """Plays written moves, as `tiltyard ctf simulate` does: `{seats, options, moves}` to `{events, state, result}`."""
    answer: Json = json.loads(_native.simulate(to_json(mapping("a script", script))))
    return answer
