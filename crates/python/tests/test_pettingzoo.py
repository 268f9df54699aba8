import copy
import pickle
from functools import partial

import pytest
from common import play_out
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test
from tiltyard import ctf, diplomacy

SMALL = {"width": 9, "height": 9, "max_ticks": 60}
PARALLEL = [
    partial(ctf.parallel_env, max_ticks=100),
    partial(ctf.parallel_env, size=(1, 4), rules="ctf-2", **SMALL),
    partial(ctf.parallel_env, rules="ctf-2", house={"east": "warden", "west_0": "guard"}, **SMALL),
    partial(diplomacy.parallel_env, rules="diplomacy-0.2"),
    partial(diplomacy.parallel_env, map="wheel", years=30, house={"red": "greedy", "green": "greedy"}),
]
TURN_BY_TURN = [
    partial(ctf.env, **SMALL),
    partial(diplomacy.env, years=3),
    partial(diplomacy.env, map="wheel", years=3, promises=True, house={"red": "diplomat"}),
    partial(diplomacy.env, years=30, negotiation_rounds=0, house={"blue": "greedy", "violet": "greedy"}),
]


@pytest.mark.parametrize("make", PARALLEL)
def test_the_parallel_api(make):
    parallel_api_test(make())
    parallel_seed_test(make)


@pytest.mark.parametrize("make", TURN_BY_TURN)
def test_the_turn_by_turn_api(make):
    api_test(make())
    seed_test(make)


def test_the_state_is_every_observation():
    env = ctf.parallel_env()
    observations, _ = env.reset()
    assert env.state() in env.state_space
    assert env.state().tolist() == [number for seen in observations.values() for number in seen]


def test_agents_have_the_names_of_their_seats():
    assert ctf.parallel_env(size=(2, 1)).possible_agents == ["west_0", "west_1", "east_0"]
    assert diplomacy.env(house={"blue": "still"}).possible_agents == ["red", "green", "yellow", "violet"]


def test_the_house_finishes_a_game_from_which_the_learners_are_eliminated():
    env = diplomacy.parallel_env(years=40, house=dict.fromkeys(diplomacy.POWERS[1:], "greedy"), rewards={"centre": 1})
    totals, infos = play_out(env, seed=2)
    assert totals == {"red": -2}
    assert 0 not in infos["red"]["result"]["winners"]
    assert "win" in env.replay().verify()


def test_an_eliminated_power_ends_before_the_others():
    env = diplomacy.parallel_env(years=100, house=dict.fromkeys(["blue", "yellow", "violet"], "greedy"))
    endings = [play_out(env, seed)[1] for seed in range(20)]
    assert any(len(last_to_end) == 1 for last_to_end in endings)


def test_the_winners_share_one_win():
    totals, infos = play_out(diplomacy.parallel_env(years=1), seed=3)
    winners = [diplomacy.POWERS[seat] for seat in next(iter(infos.values()))["result"]["winners"]]
    assert len(winners) > 1
    assert totals == pytest.approx({power: (power in winners) / len(winners) for power in diplomacy.POWERS})


def test_a_copy_has_the_same_options():
    for env in (ctf.parallel_env(size=3), diplomacy.env(map=diplomacy.Map("wheel"), house={"red": "still"})):
        for other in (pickle.loads(pickle.dumps(env)), copy.deepcopy(env)):
            assert (other.possible_agents, other.features) == (env.possible_agents, env.features)


def test_render(capsys):
    env = ctf.parallel_env(size=1, width=9, height=9, render_mode="ansi")
    env.reset(seed=1)
    env.step({"west_0": 3, "east_0": 3})
    assert env.render().splitlines()[4::5] == ["..Fw.eF..", "West 0, East 0 at tick 1."]
    diplomacy.env(render_mode="human").reset()
    assert "Red    centres RHO RAV; armies RHO RAV" in capsys.readouterr().out
