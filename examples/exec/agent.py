"""A short program that plays both games. docs/programs.md describes the lines that it reads and writes.

tiltyard match diplomacy tactician diplomat greedy random "exec:python3 examples/exec/agent.py"
"""

import json
import os
import random
import sys
from typing import Any

Json = dict[str, Any]


def play_diplomacy(state: Json) -> Json:
    """Say nothing, and send each army to a neighbouring centre that we lack, or else anywhere."""
    if state["phase"] == "negotiation":
        return {"action": "pass"}
    wanted = {centre for centre, owner in state["owners"].items() if owner != state["your_seat"]}
    movers: dict[str, str] = {}
    orders = []
    for army in state["your_units"]:
        choices = [region for region in army["adjacent"] if region in wanted] or army["adjacent"]
        to = random.choice(choices)
        if to in movers:
            orders.append({"unit": army["region"], "type": "support", "target": movers[to], "to": to})
        else:
            movers[to] = army["region"]
            orders.append({"unit": army["region"], "type": "move", "to": to})
    return {"action": "orders", "orders": orders}


def play_capture_the_flag() -> Json:
    """Wander."""
    return {"action": random.choice(["up", "down", "left", "right"])}


def main() -> None:
    random.seed(os.environ.get("TILTYARD_SEED"))
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "your_turn":
            state = message["visible_state"]
            move = play_diplomacy(state) if state.get("game") == "diplomacy" else play_capture_the_flag()
            print(json.dumps({"turn_id": message["turn_id"], **move}), flush=True)
        elif message["type"] == "error":
            # Standard output is for moves alone. Standard error is kept in the replay as the log.
            print(message["message"], file=sys.stderr)


if __name__ == "__main__":
    main()
