import copy
import itertools

from tiltyard import ctf, diplomacy


def test_a_clone_plays_on_alone():
    state = ctf.State(seed=1, size=1, width=9, height=9, captures_to_win=1)
    for clone in (state.clone(), copy.copy(state), copy.deepcopy(state)):
        clone.apply({"west_0": ctf.ACTIONS.index("right")})
        assert clone.view("west_0")["you"]["x"] == state.view("west_0")["you"]["x"] + 1
    assert state.view("west_0")["tick"] == 0


def test_a_search_finds_the_shortest_capture():
    opening = ctf.State(seed=1, size=1, width=9, height=9, captures_to_win=1, rules="ctf-2")
    frontier = [opening]
    while not (ends := [state for state in frontier if state.is_over]):
        children = {}
        for state in frontier:
            for action in state.legal_actions("west_0"):
                child = state.clone()
                child.apply({"west_0": action})
                children[child.observe("west_0")[0].tobytes()] = child
        frontier = children.values()
    assert ends[0].wins == {"west_0": 1, "east_0": -1}
    assert ends[0].replay().verify().endswith("reaching the capture target at tick 7.")


def test_every_legal_action_is_a_move_that_the_arena_takes():
    env = diplomacy.env(map="wheel", negotiation_rounds=0, house={"red": "still"})
    env.reset(seed=1)
    state = diplomacy.State.from_view(env.last()[4]["visible_state"])
    actions = list(itertools.product(*state.legal_actions("blue")))
    assert len(actions) > 50
    for action in actions:
        move = state.to_move("blue", action)
        assert state.to_action("blue", move) == list(action)
        env.reset(seed=1)
        env.step(move)


def test_a_search_from_a_view_may_give_every_power_orders():
    env = diplomacy.env(house=dict.fromkeys(diplomacy.POWERS[:4], "greedy"))
    env.reset(seed=1)
    env.step({"to": 0})
    env.step({"to": 0})
    state = diplomacy.State.from_view(env.last()[4]["visible_state"])
    state.apply({"red": state.to_action("red", {"orders": [{"unit": "RHO", "type": "move", "to": "NAP"}]})})
    view = state.view("violet")
    assert (view["year"], view["owners"]["NAP"], view["owners"]["NAN"]) == (2, 0, None)
