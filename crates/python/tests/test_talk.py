import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from tiltyard import diplomacy

PASS = {"to": 0}


def opened(**options):
    env = diplomacy.env(map="wheel", negotiation_rounds=1, **options)
    env.reset(seed=1)
    return env


def test_a_secret_changes_no_other_power_s_observation():
    quiet, plotting = opened(), opened()
    move = [{"unit": "RHO", "type": "move", "to": "NAP"}]
    for env, word, orders in [(quiet, PASS, []), (plotting, {"to": 1, "message": "Über Green?"}, move)]:
        for action in [word, PASS, PASS, PASS, PASS, {"action": "orders", "orders": orders}, {"orders": [0] * 21}]:
            env.step(action)
    assert plotting.agent_selection == "green"
    assert data_equivalence(quiet.last(), plotting.last())
    assert plotting.observe("blue")["messages"] == ({"year": 1, "from": 4, "to": 0, "text": "Über Green?"},)
    assert plotting.observe("blue") in plotting.observation_space("blue")


def test_rounds_count_down_to_the_orders():
    env, left = diplomacy.env(house=dict.fromkeys(["red", "blue", "green", "violet"], "still")), []
    env.reset()
    for _ in range(4):
        left.append(env.last()[0]["rounds_left"])
        env.step({"to": 0, "orders": [0] * 18})
    assert left == [2, 1, 0, 2]


def test_promises_are_made_and_judged():
    env = opened(promises=True)
    promises = [env.promises("red").index({"kind": "stay_out", "region": region}) for region in ("NAP", "MAR", "HUB")]
    for action in [{"to": 4, "message": "Trust me.", "promises": promises}, *[PASS] * 4]:
        env.step(action)
    env.step({"action": "orders", "orders": [{"unit": "RHO", "type": "move", "to": "NAP"}]})
    for _ in range(4):
        env.step({"action": "orders", "orders": []})
    (message,) = env.observe("violet")["messages"]
    assert [env.promises("violet")[number]["region"] for number in message["promises"]] == ["NAP", "MAR", "HUB"]
    assert message["verdicts"].tolist() == [3, 2, 1]
    env.replay().verify()


def test_the_mask_allows_exactly_the_promises_that_the_rules_do():
    env = opened(promises=True)
    for number, is_allowed in enumerate(env.last()[4]["action_mask"]["promises"][0]):
        env.reset(seed=1)
        action = {"to": 5, "message": "Hear me.", "promises": np.array([number, 0, 0])}
        if is_allowed:
            env.step(action)
        else:
            with pytest.raises(ValueError, match="promise 1"):
                env.step(action)
