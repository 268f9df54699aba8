"""Policies as players."""

from collections.abc import Callable, Mapping
from typing import Any

from numpy.typing import ArrayLike

from .._arena import answer_turns
from .._checks import Json, Mask, Observation
from ._state import State
from ._talk import Talk


def play(policy: Callable[[Observation, Mask], ArrayLike]) -> Json | None:
    """Makes this program a player that gives orders and says nothing. Returns the game's result."""

    def move(view: Json) -> Json:
        state = State.from_view(view)
        assert state.you
        is_talking = view["phase"] == "negotiation"
        return {"action": "pass"} if is_talking else state.to_move(state.you, policy(*state.observe(state.you)))

    return answer_turns(move)


def play_and_talk(policy: Callable[[Json, Json], Mapping[str, Any]]) -> Json | None:
    """As `play`, with the observations, masks and actions of the turn-by-turn `env`."""

    def move(view: Json) -> Json:
        state = State.from_view(view)
        assert state.you
        talk, (board, orders) = Talk(state.you, view), state.observe(state.you)
        return dict(talk.move(view, state, policy(talk.observe(view, board), talk.mask(view, orders))))

    return answer_turns(move)
