import multiprocessing
import sys

import numpy as np
import pytest
from common import drawn, raid
from gymnasium.vector import AutoresetMode
from tiltyard import ctf, diplomacy

SMALL = {"width": 11, "height": 9, "max_ticks": 30}
SETUPS = [
    (ctf, {"rewards": {"tag": 0.25}, **SMALL}),
    (diplomacy, {"map": "wheel", "years": 4, "rewards": {"centre": 0.25}}),
    (diplomacy, {"years": 4, "house": {"blue": "random", "green": "greedy"}}),
]


def trace(games, steps):
    dice, (observations, info), kept = np.random.default_rng(0), games.reset(seed=1), []
    for _ in range(steps):
        observations, rewards, terminated, _, info = games.step(drawn(info["action_mask"], dice))
        kept.append(b"".join(each.tobytes() for each in (observations, rewards, terminated, info["action_mask"])))
    return kept


@pytest.mark.parametrize(("game", "options"), SETUPS)
def test_threads_change_nothing(game, options):
    traces = [trace(game.VectorEnv(100, threads=threads, **options), 35) for threads in (1, 2, 7)]
    assert traces[0] == traces[1] == traces[2]
    assert len(set(traces[0])) > 20


@pytest.mark.parametrize(("game", "options"), SETUPS)
def test_a_game_of_a_batch_is_the_game_of_one_environment(game, options):
    games, env, dice = game.VectorEnv(3, **options), game.parallel_env(**options), np.random.default_rng(0)
    (observations, info), (seen, _), ends = games.reset(seed=5), env.reset(seed=7), 0
    while ends < 3:
        assert all(np.array_equal(observations[2, games.agents.index(agent)], seen[agent]) for agent in seen)
        actions = drawn(info["action_mask"], dice)
        observations, rewards, terminated, truncated, info = games.step(actions)
        assert observations in games.observation_space and not truncated.any()
        if env.agents:
            seen, earned, *_ = env.step(dict(zip(games.agents, actions[2], strict=True)))
            assert earned == {agent: rewards[2, games.agents.index(agent)] for agent in earned}
            assert terminated[2] == (not env.agents)
        else:
            (seen, _), ends = env.reset(), ends + 1
            assert not terminated[2] and not rewards[2].any()


def test_it_is_a_gymnasium_vector_env_that_reuses_its_arrays():
    games = ctf.VectorEnv(6, size=(2, 1))
    assert games.metadata["autoreset_mode"] == AutoresetMode.NEXT_STEP
    assert (games.action_space.shape, games.single_action_space.shape) == ((6, 3), (3,))
    observations, _ = games.reset()
    assert games.step(games.action_space.sample())[0] is observations
    assert observations.shape == (6, 3, len(games.features))


def test_a_mask_resets_only_some_games():
    games = ctf.VectorEnv(3)
    games.reset(seed=[4, 5, 6])
    games.step(np.full((3, 4), 3))
    games.reset(seed=[None, 9, None], options={"reset_mask": np.array([False, True, False])})
    replays = [games.replay(game).to_dict() for game in range(3)]
    assert [(replay["seed"], len(replay["steps"])) for replay in replays] == [("4", 1), ("9", 0), ("6", 1)]


def test_rewards_add_up_to_the_result():
    weights = {"win": 1000, "capture": 100, "pickup": 10, "tag": 1}
    games = ctf.VectorEnv(8, width=15, height=11, max_ticks=150, rewards=weights)
    (observations, _), dice, totals, winners = games.reset(seed=1), np.random.default_rng(0), np.zeros((8, 4)), set()
    for _ in range(320):
        observations, rewards, terminated, _, info = games.step(raid(observations, games.features, dice))
        totals += rewards
        for game in np.flatnonzero(terminated):
            result = games.snapshot(game).result
            sign = {"west": 1, "east": -1, None: 0}
            counts = [
                sign[a["team"]] * (100 * a["captures"] + 10 * a["flagPickups"] + a["tags"]) for a in result["agents"]
            ]
            west = 1000 * sign[result["winner"]] + sum(counts)
            assert totals[game].tolist() == [west, west, -west, -west]
            assert info["win"][game, 0] == sign[result["winner"]]
            games.replay(game).verify()
            totals[game] = 0
            winners.add(result["winner"])
    assert winners >= {"west", "east"}


def test_a_forked_process_can_go_on_with_a_batch():
    games = ctf.VectorEnv(200, threads=2, **SMALL)
    expected = trace(games, 3)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(trace(games, 3) != expected), daemon=True
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0
