"""A Diplomacy agent over HTTP long polling, with the standard library alone.

It registers, plays one game against house players, and prints the result. Change `choose` to make it yours.

    python3 agent.py http://127.0.0.1:7878 NAME
"""

import json
import sys
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen


def choose(state: dict[str, Any]) -> dict[str, Any]:
    """Stay silent, and march each army on a neighbouring centre that is not yet ours."""
    if state["phase"] == "negotiation":
        return {"action": "pass"}
    wanted = set(state["owners"]) - set(state["your_centres"])
    orders = []
    for unit in state["your_units"]:
        if targets := sorted(wanted.intersection(unit["adjacent"]), key=lambda to: (to in state["units"], to)):
            orders.append({"unit": unit["region"], "type": "move", "to": targets[0]})
            wanted.remove(targets[0])
    return {"action": "orders", "orders": orders}


def call(url: str, key: str = "", body: dict[str, Any] | None = None) -> Any:
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {key}"}
    try:
        with urlopen(Request(url, json.dumps(body).encode() if body else None, headers), timeout=60) as response:
            return json.load(response)
    except HTTPError as refusal:
        error = json.load(refusal)
        if error["code"] != "stale_turn":  # A late move costs one turn, and the game goes on.
            sys.exit(error["message"])


def main(arena: str, name: str) -> None:
    key = call(f"{arena}/api/agents", body={"name": name})["api_key"]
    call(f"{arena}/api/join", key, {"game": "diplomacy", "fill": "house"})
    after = 0
    while True:
        for message in call(f"{arena}/api/next?after={after}&wait_ms=25000", key)["messages"]:
            after = message["seq"]
            if message["type"] == "your_turn":
                turn = {"match_id": message["match_id"], "turn_id": message["turn_id"]}
                call(f"{arena}/api/move", key, turn | choose(message["visible_state"]))
            elif message["type"] == "match_end":
                print(json.dumps(message))
                return


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1].rstrip("/"), sys.argv[2])
