"""A program's side of the lines that the arena sends it."""

import json
import sys
from collections.abc import Callable

from ._checks import Json, to_json


def answer_turns(move: Callable[[Json], Json]) -> Json | None:
    """Answers each turn's `visible_state` until the input ends. Returns what the `game_end` event said, if it came."""
    result = None
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "your_turn":
            print(to_json({**move(message["visible_state"]), "turn_id": message["turn_id"]}), flush=True)
        elif message["type"] == "error":
            print(f"the arena refused a move: {message['message']}", file=sys.stderr)
        elif message.get("event") == "game_end":
            result = message["payload"]
    return result
