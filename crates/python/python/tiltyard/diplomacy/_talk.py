"""Messages and promises as Gymnasium's spaces, in one power's numbering."""

import string
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from .._checks import Json, Mask, Observation, integers, mapping, one_of, whole
from .._zoo import space_mask
from ._map import POWERS, Map
from ._state import State

# As a recipient, 1 to 4 are the other powers. 0 is the power itself in a message that it sees, and a pass in an action.
EVERYONE = len(POWERS)
MESSAGE_CHARS = 280
PROMISES = 3
# A promise to several powers shows the last of these that any of them got.
VERDICTS = (None, "moot", "kept", "broken")


class AnyText(spaces.Text):
    """It holds any characters, and samples plain ones."""

    def __init__(self) -> None:
        super().__init__(MESSAGE_CHARS, charset=string.ascii_letters + string.digits + " .,?!")

    def contains(self, x: Any) -> bool:
        return isinstance(x, str) and self.min_length <= len(x) <= self.max_length


class Talk:
    """Turns a power's view into its observation and masks, and its action into a move."""

    def __init__(self, power: str, view: Json) -> None:
        self._power, self._rounds = power, view["limits"]["negotiation_rounds"]
        self._years, self._has_promises = view["years_total"], "max_promises" in view["limits"]
        self._eyes = eyes = Map(view["map"]).perspective(power)
        self._seats = [POWERS.index(each) for each in eyes.powers]
        self._choices = [len(orders) for orders in eyes.orders]
        supports = dict.fromkeys(_key(order) for orders in eyes.orders for order in orders if "target" in order)
        self.promises: list[Json | None] = [None, {"kind": "peace"}]
        self.promises += [{"kind": "stay_out", "region": region} for region in eyes.regions]
        self._first_support = len(self.promises)
        self.promises += [
            {"kind": "support", "target": target, **({"to": to} if to else {})} for _, target, to in supports
        ]
        self._numbers = {_key(promise): number for number, promise in enumerate(self.promises) if promise}

    def action_space(self) -> spaces.Dict:
        parts = {
            "orders": spaces.MultiDiscrete(self._choices),
            "to": spaces.Discrete(EVERYONE + 1),
            "message": AnyText(),
        }
        return spaces.Dict({**parts, **self._promise_spaces(promises=len(self.promises))})

    def observation_space(self, board: spaces.Box) -> spaces.Dict:
        message = {
            "year": spaces.Discrete(self._years, start=1),
            "from": spaces.Discrete(len(POWERS)),
            "to": spaces.Discrete(EVERYONE + 1),
            "text": AnyText(),
            **self._promise_spaces(promises=len(self.promises), verdicts=len(VERDICTS)),
        }
        messages = spaces.Sequence(spaces.Dict(message))
        return spaces.Dict(
            {"observation": board, "rounds_left": spaces.Discrete(self._rounds + 1), "messages": messages}
        )

    def _promise_spaces(self, **counts: int) -> dict[str, spaces.Space[Any]]:
        return {name: spaces.MultiDiscrete([count] * PROMISES) for name, count in counts.items() if self._has_promises}

    def observe(self, view: Json, board: Observation) -> Json:
        messages = tuple(map(self._message, view["messages"]))
        return {"observation": board, "rounds_left": self._rounds_left(view), "messages": messages}

    def _rounds_left(self, view: Json) -> int:
        if view["phase"] != "negotiation":
            return 0
        speakers = sum(not (power["eliminated"] or power["civil_disorder"]) for power in view["powers"])
        return int(self._rounds - (view["turn"]["turn"] - 1) // speakers)

    def _message(self, message: Json) -> Json:
        to = EVERYONE if message["to"] is None else self._seats.index(message["to"])
        seen = {"year": message["year"], "from": self._seats.index(message["from"]), "to": to, "text": message["text"]}
        if self._has_promises:
            seen["promises"], seen["verdicts"] = np.zeros(PROMISES, np.int64), np.zeros(PROMISES, np.int64)
            for place, promise in enumerate(message.get("promises", [])):
                verdicts = promise.get("verdicts", {})
                own = verdicts.get(str(self._seats[0]))
                seen["promises"][place] = self._numbers[_key(promise)]
                seen["verdicts"][place] = max(map(VERDICTS.index, [own] if own else verdicts.values()), default=0)
        return seen

    def mask(self, view: Json, orders: Mask) -> Json:
        """In the form that the action space's `sample` takes."""
        is_talking = view["phase"] == "negotiation"
        living = [is_talking and not view["powers"][seat]["eliminated"] for seat in self._seats[1:]]
        to = np.array([True, *living, is_talking], np.int8)
        mask = {"orders": space_mask(orders, self._choices), "to": to, "message": None}
        if self._has_promises:
            possible = np.zeros(len(self.promises), np.int8)
            possible[: self._first_support if is_talking else 1] = 1
            for region, choice in np.argwhere(orders) if is_talking else []:
                if "target" in (order := self._eyes.orders[region][choice]):
                    possible[self._numbers[_key(order)]] = 1
            mask["promises"] = (possible,) * PROMISES
        return mask

    def move(self, view: Json, state: State, action: object) -> Mapping[str, Any]:
        """Only the parts of an action that belong to the phase are read. A move for the arena is taken as it is."""
        action = mapping("an action", action)
        if "promises" in action and not self._has_promises:
            raise ValueError("this game has no promises: give it the option promises=True")
        if "action" in action:
            return action
        for part in action:
            one_of("part of an action", part, ["orders", "to", "message", "promises"])
        needed = "to" if view["phase"] == "negotiation" else "orders"
        if needed not in action:
            raise ValueError(f"in the {view['phase']} phase an action needs {needed!r}")
        return self._speech(action) if needed == "to" else state.to_move(self._power, action["orders"])

    def _speech(self, action: Mapping[str, Any]) -> Json:
        to = whole("to", integers("to", action["to"], ()).item(), 0, EVERYONE)
        if to == 0:
            return {"action": "pass"}
        move: Json = {"action": "broadcast"} if to == EVERYONE else {"action": "send", "recipient": self._seats[to]}
        if "message" in action:
            move["message"] = action["message"]
        if "promises" in action:
            numbers = dict.fromkeys(integers("promises", action["promises"], (PROMISES,)).tolist())
            last = len(self.promises) - 1
            move["promises"] = [self.promises[whole("a promise", number, 0, last)] for number in numbers if number]
        return move


def _key(promise: Json) -> tuple[str, str | None, str | None]:
    """A support has the same key as an order and as a promise."""
    return promise.get("kind", "support"), promise.get("region", promise.get("target")), promise.get("to")
