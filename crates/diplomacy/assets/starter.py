"""A Diplomacy bot to start from.

`tiltyard bot prompt --game diplomacy` prints the rules and every field of a turn, which here is made of dicts and lists.
"""

import random
from typing import Any

Object = dict[str, Any]


def move(turn: Object) -> Object:
    state = turn["visible_state"]
    if state["phase"] == "negotiation":
        return negotiate(state)
    return {"action": "orders", "orders": choose_orders(state)}


def negotiate(state: Object) -> Object:
    """Answers this year's first unanswered message. Nothing that you say binds you."""
    this_year = [message for message in state["messages"] if message["year"] == state["year"]]
    answered = {message["to"] for message in this_year}
    for message in this_year:
        if message["to"] == state["your_seat"] and message["from"] not in answered:
            return {"action": "send", "recipient": message["from"], "message": "Agreed."}
    return {"action": "pass"}


def choose_orders(state: Object) -> list[Object]:
    """Sends each army towards the nearest centre that we lack. A second bound for the same place supports the first."""
    distance = distances_to_new_centres(state)

    def cost(region: str) -> float:
        return distance.get(region, 99) + (0.5 if region in state["units"] else 0) + random.random() * 0.4

    orders = []
    mover_into: dict[str, str] = {}
    for army in state["your_units"]:
        unit, to = army["region"], min(army["adjacent"], key=cost, default=None)
        if to is None:
            orders.append({"unit": unit, "type": "hold"})
        elif to in mover_into:
            orders.append({"unit": unit, "type": "support", "target": mover_into[to], "to": to})
        else:
            mover_into[to] = unit
            orders.append({"unit": unit, "type": "move", "to": to})
    return orders


def distances_to_new_centres(state: Object) -> dict[str, int]:
    """The number of moves from each region to the nearest centre that we do not own."""
    regions = {region["id"]: region for region in state["map"]["regions"]}
    centres = [name for name, region in regions.items() if region["centre"]]
    queue = [name for name in centres if state["owners"].get(name) != state["your_seat"]]
    distance = dict.fromkeys(queue, 0)
    for name in queue:
        for neighbour in regions[name]["adj"]:
            if neighbour not in distance:
                distance[neighbour] = distance[name] + 1
                queue.append(neighbour)
    return distance
