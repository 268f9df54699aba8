import random

import numpy as np
import pytest
from common import drawn, raid
from tiltyard import ctf, diplomacy

STEPS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


def states_of_a_raid(**options):
    state, dice = ctf.State(seed=3, width=15, height=11, max_ticks=150, **options), np.random.default_rng(0)
    while not state.is_over:
        yield state
        state.apply({agent: raid(state.observe(agent)[0], state.features, dice) for agent in state.agents})


def test_east_sees_what_west_would():
    state, twin = (ctf.State(seed=3, size=size, width=15, height=11, max_ticks=200) for size in [(3, 2), (2, 3)])
    dice, features = np.random.default_rng(0), state.features
    other = {agent: ("east" if agent.startswith("west") else "west") + agent[4:] for agent in state.agents}
    while not state.is_over:
        for agent in state.agents:
            assert all(map(np.array_equal, state.observe(agent), twin.observe(other[agent])))
        actions = {agent: raid(state.observe(agent)[0], features, dice) for agent in state.agents}
        state.apply(actions)
        twin.apply({other[agent]: action for agent, action in actions.items()})
    assert twin.wins == {other[agent]: win for agent, win in state.wins.items()}
    assert sum(state.result["score"].values()) > 0


def test_features_say_what_their_names_do():
    for state in states_of_a_raid():
        view, (observation, mask) = state.view("west_1"), state.observe("west_1")
        seen, you, enemy = dict(zip(state.features, observation, strict=True)), view["you"], view["enemies"][1]
        assert seen["time_left"] == pytest.approx(1 - view["tick"] / 150, abs=1e-6)
        assert (seen["you.carrying"], seen["enemy_1.carrying"]) == (you["carrying"], enemy["carrying"])
        assert seen["you.wait"] == pytest.approx((40 - you["jailTicks"] if you["jailed"] else you["respawnIn"]) / 40)
        if you["x"] is None or enemy["x"] is None:
            continue
        x, y = you["x"], you["y"]
        open_cells = {(x, y) for y, row in enumerate(view["grid"]) for x, mark in enumerate(row) if mark == "."}
        assert seen["enemy_1.dx"] == pytest.approx((enemy["x"] - x) / 14)
        assert all(
            seen[f"wall.{i}.{j}"] == ((x + i, y + j) not in open_cells) for i in range(-2, 3) for j in range(-2, 3)
        )
        steps = distances(open_cells, tuple(view["flags"]["east"]["home"].values()))
        assert seen["enemy_stand.steps"] == pytest.approx(steps[x, y] / 24)
        for action, (name, (dx, dy)) in enumerate(STEPS.items()):
            assert seen[f"enemy_stand.{name}"] == steps[x, y] - steps.get((x + dx, y + dy), steps[x, y])
            assert mask[action] == ((x + dx, y + dy) in open_cells and not you["jailed"])


def distances(open_cells, goal):
    steps, queue = {goal: 0}, [goal]
    for x, y in queue:
        for cell in {(x + dx, y + dy) for dx, dy in STEPS.values()} & open_cells - steps.keys():
            steps[cell] = steps[x, y] + 1
            queue.append(cell)
    return steps


def test_a_view_alone_gives_the_same_observation():
    for state in states_of_a_raid(size=(3, 2), rules="ctf-2"):
        assert_views_suffice(state)
    state, dice = diplomacy.State(map="wheel"), np.random.default_rng(0)
    while not state.is_over:
        assert_views_suffice(state)
        state.apply({power: drawn(state.observe(power)[1], dice) for power in state.agents})


def assert_views_suffice(state):
    for agent in state.agents:
        seen = type(state).from_view(state.view(agent))
        assert seen.you == agent
        assert all(map(np.array_equal, seen.observe(agent), state.observe(agent)))


def shuffled_wheel():
    """The Wheel with other names for the powers, and its regions in another order."""
    wheel, swap = diplomacy.Map("wheel").to_dict(), {"Blue": "Yellow", "Yellow": "Blue"}
    random.Random(1).shuffle(wheel["regions"])
    return {**wheel, "regions": [{**each, "home": swap.get(each["home"], each["home"])} for each in wheel["regions"]]}


@pytest.mark.parametrize("source", ["wheel", shuffled_wheel()])
def test_each_power_of_a_symmetric_map_sees_the_same(source):
    circle, dice = diplomacy.Map(source).perspective("red").powers, np.random.default_rng(0)
    opening = diplomacy.State(map=source)
    actions = [drawn(opening.observe("red")[1], dice) for _ in circle]
    # The order of builds is not symmetric, so armies are left out after the opening.
    kept = [".army." not in name for name in opening.features]
    sights = []
    for turn in range(5):
        state, powers = opening.clone(), circle[turn:] + circle[:turn]
        assert all(map(np.array_equal, state.observe(powers[0]), opening.observe("red")))
        state.apply(dict(zip(powers, actions, strict=True)))
        sights.append(np.array([state.observe(power)[0][kept] for power in powers]))
    assert all(np.array_equal(sight, sights[0]) for sight in sights)
    assert not np.array_equal(sights[0][0], sights[0][1])


def test_the_board_is_where_its_names_say():
    state = diplomacy.State()
    moves = [{"unit": "BER", "type": "move", "to": "MOO"}, {"unit": "BRE", "type": "move", "to": "NAN"}]
    state.apply({"blue": state.to_action("blue", {"action": "orders", "orders": moves})})
    lit = {name for name, value in zip(state.features, state.observe("red")[0], strict=True) if value == 1}
    assert {name for name in lit if name.startswith(("NAN", "MOO"))} == {
        *("NAN.army.1", "NAN.owner.1", "NAN.attacked.1", "NAN.centre"),
        *("MOO.army.1", "MOO.attacked.1"),
    }
