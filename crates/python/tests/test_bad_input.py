import os
import signal
import threading
from pathlib import Path

import numpy as np
import pytest
from tiltyard import ctf, diplomacy

ALL_BUT_RED = diplomacy.POWERS[1:]


@pytest.mark.parametrize(
    ("make", "error", "cause"),
    [
        (lambda: ctf.parallel_env(size=5), ValueError, "size must be from 1 to 4"),
        (lambda: ctf.parallel_env(size="2"), TypeError, "size must be a whole number"),
        (lambda: ctf.parallel_env(size=(1, 2, 3)), ValueError, "WEST, EAST"),
        (lambda: ctf.parallel_env(widht=9), ValueError, "did you mean `width`"),
        (lambda: ctf.parallel_env(width=10), ValueError, "odd number"),
        (lambda: ctf.parallel_env(width=object()), TypeError, "cannot be written as JSON"),
        (lambda: ctf.parallel_env(max_ticks=-1), ValueError, "max_ticks"),
        (lambda: ctf.parallel_env(rules="ctf-3"), ValueError, "ctf-2"),
        (lambda: ctf.parallel_env(house="warden"), TypeError, "house must be a dict"),
        (lambda: ctf.parallel_env(house={"north": "warden"}), ValueError, "choose from west, east, west_0"),
        (lambda: ctf.parallel_env(house={"east": "wardn"}), ValueError, "warden"),
        (lambda: ctf.parallel_env(house={"east": 1}), TypeError, "must be a name"),
        (lambda: ctf.parallel_env(house={"east": "still", "west": "still"}), ValueError, "at least one"),
        (lambda: ctf.parallel_env(rewards={"centre": 1}), ValueError, "win, capture, pickup, tag"),
        (lambda: ctf.parallel_env(rewards={"tag": float("nan")}), ValueError, "reward for tag"),
        (lambda: ctf.parallel_env(render_mode="3d"), ValueError, "ansi, human"),
        (lambda: ctf.parallel_env().reset(seed=-1), ValueError, "seed must be from 0"),
        (lambda: ctf.parallel_env().step({}), ValueError, "reset"),
        (lambda: ctf.parallel_env().replay(), ValueError, "reset"),
        (lambda: ctf.VectorEnv(0), ValueError, "number of games"),
        (lambda: ctf.VectorEnv(100_000, width=201, height=201), ValueError, "GiB"),
        (lambda: ctf.VectorEnv(4096, house={"east": "rusher"}), ValueError, "at most 128 games"),
        (lambda: ctf.VectorEnv(2, threads=0), ValueError, "threads"),
        (lambda: ctf.VectorEnv(2).step(np.zeros((2, 4), int)), ValueError, "reset"),
        (lambda: ctf.VectorEnv(2).reset(seed=[1]), ValueError, "2 games, but 1 seeds"),
        (lambda: ctf.VectorEnv(2).reset(options={"reset_mask": [True, False]}), ValueError, "every game"),
        (lambda: ctf.State().apply({"west_9": 0}), ValueError, "no agent 'west_9'"),
        (lambda: ctf.State.from_view({"tick": 1}), ValueError, "not a state of ctf"),
        (lambda: ctf.State.from_view(changed(ctf, "you", x=99)), ValueError, "off the field"),
        (lambda: ctf.State.from_view(changed(ctf, "you")).replay(), ValueError, "no replay"),
        (lambda: diplomacy.env().last(), ValueError, "reset"),
        (lambda: diplomacy.env(map="weel"), ValueError, "ring, wheel"),
        (lambda: diplomacy.env(map=Path("lost.json")), FileNotFoundError, "lost.json"),
        (lambda: diplomacy.env(map={"id": "x"}), ValueError, "missing field"),
        (lambda: diplomacy.env(map=3), TypeError, "a name, a path or a dict"),
        (lambda: diplomacy.env(years=0), ValueError, "years must be from 1 to 100"),
        (lambda: diplomacy.env(house={"red": "rusher"}), ValueError, "rusher"),
        (lambda: diplomacy.State.from_view({**changed(diplomacy, "limits"), "year": 99}), ValueError, "its year"),
        (lambda: diplomacy.Map().adjudicate([{"units": {"XXX": 0}, "orders": []}]), ValueError, "board 0: units"),
        (lambda: diplomacy.Map().adjudicate_arrays([[5] * 18], [[0] * 18]), ValueError, "seat from 0 to 4"),
        (lambda: diplomacy.Map().adjudicate_arrays([[0] * 18], [[99] * 18]), ValueError, "entry 0"),
        (lambda: diplomacy.Map().adjudicate_arrays([0] * 18, [0] * 18), ValueError, "shape"),
    ],
)
def test_a_mistake_is_named(make, error, cause):
    with pytest.raises(error, match=cause):
        make()


def changed(game, field, **changes):
    state = game.State(seed=1)
    view = state.view(state.agents[0])
    return {**view, field: {**view[field], **changes}}


def assert_refused(env, replay, mistakes):
    before = replay().to_dict()
    for action, error, cause in mistakes:
        with pytest.raises(error, match=cause):
            env.step(action)
    assert replay().to_dict() == before


def test_a_bad_action_leaves_a_batch_as_it_was():
    games, good = ctf.VectorEnv(70), np.zeros((70, 4), np.int8)
    games.reset(seed=1)
    late = good.astype(int)
    late[69, 2] = 2**16
    mistakes = [
        (late, ValueError, "east_0 in game 69 must be from 0 to 4, not 65536"),
        (good - 1, ValueError, "not -1"),
        (good.T, ValueError, r"shape \(70, 4\), not \(4, 70\)"),
        (good.astype(float), TypeError, "float64"),
        ([[0], [0, 0]], ValueError, "shape"),
        (None, TypeError, "None"),
    ]
    assert_refused(games, lambda: games.replay(0), mistakes)
    games.step(np.asfortranarray(late % 5 + np.arange(4)))
    assert games.replay(0).to_dict()["steps"] == ["udrl"]


def test_a_bad_action_leaves_an_environment_as_it_was():
    env = ctf.parallel_env(size=1)
    env.reset()
    mistakes = [
        ({"west_0": 0}, ValueError, "no action for east_0"),
        ({"west_0": 0, "east_0": "up"}, TypeError, "east_0 must be an integer, not 'up'"),
        ({"west_0": 0, "east_0": 5}, ValueError, "east_0 must be from 0 to 4"),
        ([0, 0], TypeError, "dict"),
    ]
    assert_refused(env, env.replay, mistakes)
    env.step({"west_0": 0, "east_0": np.int32(1)})


def test_a_bad_turn_stays_open():
    env = diplomacy.env()
    env.reset()
    mistakes = [
        (None, TypeError, "dict"),
        ({"orders": [0] * 18}, ValueError, "needs 'to'"),
        ({"to": 6}, ValueError, "from 0 to 5"),
        ({"to": 1, "mesage": "Hi"}, ValueError, "mesage"),
        ({"to": 1, "message": "x" * 281}, ValueError, "limit is 280"),
        ({"to": 1, "message": "Hi", "promises": [1, 0, 0]}, ValueError, "promises=True"),
        ({"action": "send", "recipient": 0, "message": "Hi"}, ValueError, "yourself"),
    ]
    assert_refused(env, env.replay, mistakes)
    env.step({"action": "pass"})
    assert env.agent_selection == "blue"


def test_arrays_that_cannot_be_written_to_are_refused():
    games = ctf.VectorEnv(2)
    observations, _ = games.reset()
    observations.flags.writeable = False
    with pytest.raises(ValueError, match="cannot write"):
        games.step(np.zeros((2, 4), int))
    observations.flags.writeable = True
    games.step(np.zeros((2, 4), int))
    games.close()
    with pytest.raises(ValueError, match="closed"):
        games.reset()


@pytest.mark.parametrize(
    "make",
    [
        lambda: diplomacy.VectorEnv(5000, threads=2, house=dict.fromkeys(ALL_BUT_RED, "strategist")),
        lambda: diplomacy.VectorEnv(1, house=dict.fromkeys(ALL_BUT_RED, "exec:sleep 100")),
    ],
)
def test_ctrl_c_stops_a_step_of_many_minutes(make):
    """The timer is a thread, so it also shows that a step gives up the GIL."""
    # A shell has its background jobs ignore the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    games = make()
    games.reset(seed=1)
    actions = np.zeros(games.action_space.shape, int)
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        games.step(actions)
    with pytest.raises(ValueError, match="interrupted"):
        games.step(actions)
    games.reset(seed=1)
    games.close()
