"""Builds the contract's `state` for a Python bot, from the same integers as js/adapter/state.js."""

from collections.abc import Callable, Sequence
from typing import Any

# The words: the tick, the score and flag of West and then of East, and the agents in id order. None is -1.
WEST_AT, EAST_AT, AGENTS_AT, AGENT_WORDS = 1, 5, 9, 11

Object = dict[str, Any]


def adapter(setup: Object) -> Callable[[Sequence[int], str], Object]:
    opening, ids = setup["opening"], setup["ids"]

    def agent(member: Object, words: Sequence[int]) -> Object:
        at = AGENTS_AT + AGENT_WORDS * ids.index(member["id"])
        _, x, y, carrying, jailed, jail_ticks, respawn_in, tags, captures, jailings, pickups = words[at : at + 11]
        return {
            **member,
            "x": None if x < 0 else x,
            "y": None if y < 0 else y,
            "carrying": carrying == 1,
            "jailed": jailed == 1,
            "jailTicks": jail_ticks,
            "respawnIn": respawn_in,
            "tags": tags,
            "captures": captures,
            "timesJailed": jailings,
            "flagPickups": pickups,
        }

    def flag(team: str, words: Sequence[int], at: int) -> Object:
        _, x, y, carrier = words[at : at + 4]
        home = opening["flags"][team]["home"].copy()
        return {"x": x, "y": y, "carrier": None if carrier < 0 else ids[carrier], "home": home}

    def zone(team: str) -> Object:
        first = opening["zones"][team]
        return {**first, "home": list(map(dict.copy, first["home"])), "jail": list(map(dict.copy, first["jail"]))}

    def state(words: Sequence[int], _text: str) -> Object:
        return {
            **opening,
            "tick": words[0],
            "grid": opening["grid"].copy(),
            "you": agent(opening["you"], words),
            "teammates": [agent(member, words) for member in opening["teammates"]],
            "enemies": [agent(member, words) for member in opening["enemies"]],
            "flags": {"west": flag("west", words, WEST_AT), "east": flag("east", words, EAST_AT)},
            "zones": {**opening["zones"], "west": zone("west"), "east": zone("east")},
            "score": {"west": words[WEST_AT], "east": words[EAST_AT]},
        }

    return state
