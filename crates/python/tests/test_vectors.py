import hashlib

import numpy as np
from common import vectors
from tiltyard import ctf, diplomacy


def holds(found, expected):
    """Whether `found` has all that is expected. It may have more fields."""
    if isinstance(expected, dict):
        return all(key in found and holds(found[key], value) for key, value in expected.items())
    return found == expected


def test_fields():
    for case in vectors("ctf-fields"):
        grid = ctf.field(case["seed"], case["width"], case["height"])
        digest = hashlib.sha256("\n".join(grid).encode()).hexdigest()
        assert holds({"grid": grid, "sha256": digest}, case["expect"]), case["name"]


def test_games():
    for case in vectors("ctf-games"):
        assert holds(ctf.simulate(case), case["expect"]), case["name"]


def test_games_through_the_environment():
    """Ids only order a team, so the vectors' seats can take the environment's names in the same order."""
    names = {"maxTicks": "max_ticks", "capturesToWin": "captures_to_win"}
    for case in vectors("ctf-games"):
        seats, expected = case["seats"], case["expect"]["result"]
        order = sorted(range(len(seats)), key=lambda at: str(seats[at]["id"]).encode("utf-16-be"))
        west, east = ([at for at in order if seats[at]["team"] == team] for team in ("west", "east"))
        options = {names.get(name, name): value for name, value in case["options"].items()}
        seed = options.pop("seed") % 2**32
        games = ctf.VectorEnv(1, size=(len(west), len(east)), **options)
        games.reset(seed=seed)
        for letters in case["moves"]:
            actions = ["udlrs".index(letters[at]) for at in west] + ["durls".index(letters[at]) for at in east]
            if games.step([actions])[2][0]:
                break
        state = games.snapshot(0)
        view, last = state.view("west_0"), case["expect"]["state"]
        assert (view["tick"], view["score"]) == (last["tick"], last["score"]), case["name"]
        places = [sorted(repr((a["team"], a["x"], a["y"], a["tags"])) for a in everyone(each)) for each in (view, last)]
        assert places[0] == places[1], case["name"]
        assert (state.result and state.result["winner"]) == (expected and expected["winner"]), case["name"]


def everyone(view):
    return [view["you"], *view["teammates"], *view["enemies"]]


def test_adjudication():
    cases = vectors("diplomacy-adjudication")
    for case, answer in zip(cases, diplomacy.Map("old-ring").adjudicate(cases), strict=True):
        assert {key: answer[key] for key in case["expect"]} == case["expect"], case["name"]


def test_adjudication_of_arrays():
    ring, cases = diplomacy.Map("old-ring"), vectors("diplomacy-adjudication")
    menus = dict(zip(ring.regions, ring.perspective("red").orders, strict=True))
    units = np.array([[case["units"].get(region, -1) for region in ring.regions] for case in cases])
    orders, unlisted = np.zeros_like(units), set()
    for board, case in enumerate(cases):
        for order in case["orders"]:
            order = {key: value for key, value in order.items() if value is not None}
            if order in menus[order["unit"]]:
                orders[board, ring.regions.index(order["unit"])] = menus[order["unit"]].index(order)
            else:
                unlisted.add((board, order["unit"]))
    for board, (case, after, results) in enumerate(zip(cases, *ring.adjudicate_arrays(units, orders), strict=True)):
        assert {ring.regions[at]: after[at] for at in np.flatnonzero(after >= 0)} == case["expect"]["units"]
        found = {ring.regions[at]: diplomacy.RESULTS[results[at]] for at in np.flatnonzero(results >= 0)}
        # A support of a move that no army could make has no number, and stands here as a hold.
        found.update({unit: "void" for unit in found if (board, unit) in unlisted and found[unit] == "ok"})
        assert found == case["expect"]["results"], case["name"]
