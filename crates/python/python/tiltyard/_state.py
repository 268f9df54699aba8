"""One game, to copy and to search in."""

import json
import secrets
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from . import _native
from ._checks import LAST_SEED, Json, Mask, Observation, integers, mapping, one_of, to_json, whole
from ._replay import Replay


@dataclass(frozen=True)
class Table:
    """What a game is set up from."""

    options: Json
    agents: tuple[str, ...]


class BaseState(ABC):
    """Actions and observations are those of the environments. There are no house players, and no messages."""

    _GAME: ClassVar[str]

    agents: tuple[str, ...]
    """In seat order."""
    you: str | None
    """The agent whose view it was made from, if it was."""

    def __init__(self, table: Table, seed: int | None) -> None:
        seed = secrets.randbits(32) if seed is None else whole("seed", seed, 0, LAST_SEED)
        self._adopt(_native.State(self._GAME, to_json(table.options), len(table.agents), seed))

    @classmethod
    def from_view(cls, visible_state: Mapping[str, Any]) -> Self:
        """The game as a player at the arena sees it. `you` is that player."""
        native, seat = _native.State.seen_in(cls._GAME, to_json(mapping("a state", visible_state)))
        state = cls._of(native)
        state.you = state.agents[seat]
        return state

    @classmethod
    def _of(cls, native: _native.State) -> Self:
        state = cls.__new__(cls)
        state._adopt(native)
        return state

    def _adopt(self, native: _native.State) -> None:
        choices = native.choices()
        self._native, self.agents, self.you = native, self._name_seats(native.sides()), None
        self._action_shape: tuple[int, ...] = (len(choices),) if len(choices) > 1 else ()

    @staticmethod
    @abstractmethod
    def _name_seats(sides: list[int]) -> tuple[str, ...]: ...

    @abstractmethod
    def _idle(self) -> list[int]:
        """The action of an agent that is given none."""

    def _seat(self, agent: str) -> int:
        return self.agents.index(one_of("agent", agent, self.agents))

    def _numbers(self, agent: str, action: object) -> list[int]:
        if type(action) is int and not self._action_shape and 0 <= action < 2**63:
            return [action]
        numbers: list[int] = integers(f"the action of {agent}", action, self._action_shape).ravel().tolist()
        return numbers

    def clone(self) -> Self:
        """A copy that can be played on without changing this one."""
        state = object.__new__(type(self))
        state.__dict__.update(self.__dict__, _native=self._native.copy())
        return state

    def __copy__(self) -> Self:
        return self.clone()

    def __deepcopy__(self, _memo: object) -> Self:
        return self.clone()

    def apply(self, actions: Mapping[str, Any]) -> None:
        """Plays a tick or a year. An agent that is left out stays, or holds."""
        numbers = [self._idle()] * len(self.agents)
        for agent, action in mapping("actions", actions).items():
            numbers[self._seat(agent)] = self._numbers(agent, action)
        self._native.apply([number for action in numbers for number in action])

    def observe(self, agent: str) -> tuple[Observation, Mask]:
        """The agent's observation and its action mask, as a `VectorEnv` has them."""
        observation, mask = self._native.observe(self._seat(agent))
        return observation, mask.reshape(*self._action_shape, -1)

    def view(self, agent: str) -> Json:
        """What the arena would give the agent as `visible_state`."""
        view: Json = json.loads(self._native.view(self._seat(agent)))
        return view

    def to_move(self, agent: str, action: Any) -> Json:
        """An action as the move that the arena takes."""
        move: Json = json.loads(self._native.to_move(self._seat(agent), self._numbers(agent, action)))
        return move

    def to_action(self, agent: str, move: Mapping[str, Any]) -> Any:
        """The inverse of `to_move`."""
        numbers = self._native.to_action(self._seat(agent), to_json(mapping("a move", move)))
        return numbers if self._action_shape else numbers[0]

    @property
    def features(self) -> list[str]:
        """The name of each number in an observation."""
        return self._native.features()

    @property
    def is_over(self) -> bool:
        return self._native.is_over()

    @property
    def result(self) -> Json | None:
        """The `result` that `tiltyard match --json` prints, once the game is over."""
        text = self._native.result()
        return None if text is None else dict(json.loads(text))

    @property
    def wins(self) -> dict[str, float]:
        """Each agent's reward for the win, which is 0 until the game is over."""
        return dict(zip(self.agents, self._native.wins(), strict=True))

    def replay(self) -> Replay:
        """The game so far."""
        return Replay(self._native.replay())

    def __repr__(self) -> str:
        return f"<{self._GAME} state: {self._native.headline()}>"
