"""A Capture the Flag bot. It fetches the flag and runs home, and takes no notice of defenders: start there.

`tiltyard bot prompt` prints the rules and the shape of `state`, which here is made of dicts and lists.
"""

from functools import cache
from typing import Any

Cell = tuple[int, int]

MOVES = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


@cache
def steps_to(grid: tuple[str, ...], goal: Cell) -> dict[Cell, int]:
    """The steps to `goal` from each cell that can reach it."""
    is_open = {(x, y) for y, row in enumerate(grid) for x, cell in enumerate(row) if cell == "."}
    steps, queue = {goal: 0}, [goal]
    for x, y in queue:
        for dx, dy in MOVES.values():
            neighbour = (x + dx, y + dy)
            if neighbour in is_open and neighbour not in steps:
                steps[neighbour] = steps[x, y] + 1
                queue.append(neighbour)
    return steps


def move(state: dict[str, Any]) -> str:
    # Only an active agent is asked to move, so it always has a cell.
    you = state["you"]
    enemy = "east" if state["team"] == "west" else "west"
    goal = state["flags"][state["team"] if you["carrying"] else enemy]["home"]
    steps = steps_to(tuple(state["grid"]), (goal["x"], goal["y"]))
    here = steps.get((you["x"], you["y"]), 0)
    for name, (dx, dy) in MOVES.items():
        if steps.get((you["x"] + dx, you["y"] + dy), here) < here:
            return name
    return "stay"
