"""Tiltyard's environments beside others, with random actions. docs/performance.md has the method.

pip install mpe2==1.2.0 diplomacy==1.1.2    # the second is under the AGPL, and is used here alone
python bench/environments.py [--seconds 2] [--rounds 5] [--pufferlib PYTHON]
"""

import argparse
import itertools
import os
import random
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import diplomacy
import numpy as np
import tiltyard
from mpe2 import simple_tag_v4

# Each item is how many units of work have just been done.
Work = Iterator[int]
Clock = Callable[[], float]

DICE = np.random.default_rng(1)
YEARS = 10
# PufferLib needs an older NumPy, and so a process of its own. Snake is its C environment of many agents on a grid.
SNAKE = """
import os, sys, time, types, numpy, pufferlib
# The wheel lacks one of the environments that this package's own file imports.
ocean = sys.modules["pufferlib.ocean"] = types.ModuleType("pufferlib.ocean")
ocean.__path__ = [pufferlib.__path__[0] + "/ocean"]
# Without this, its call of `step` goes to glibc's function of that name, and nothing moves.
sys.setdlopenflags(os.RTLD_NOW | os.RTLD_DEEPBIND)
from pufferlib.ocean.snake.snake import Snake
env = Snake()
opening = env.reset()[0].copy()
drawn, steps, started = numpy.random.randint(0, 4, (61, env.num_agents)), 0, time.thread_time()
while (elapsed := time.thread_time() - started) < float(sys.argv[1]):
    env.step(drawn[steps % len(drawn)])
    steps += 1
assert (env.observations != opening).any()
print(steps * env.num_agents / elapsed)
"""


def one_game(env: Any) -> Work:
    """Agent steps of a PettingZoo environment with five actions."""
    env.reset(seed=1)
    drawn = [dict(zip(env.agents, row, strict=True)) for row in DICE.integers(0, 5, (997, env.num_agents)).tolist()]
    for actions in itertools.cycle(drawn):
        env.step(actions)
        if not env.agents:
            env.reset()
        yield len(actions)


def flag_games(count: int, threads: int, max_ticks: int = 1200) -> Work:
    """Agent steps, less those that only reset a game. The games end at different times, as in training."""
    games = tiltyard.ctf.VectorEnv(count, size=2, threads=threads, max_ticks=max_ticks)
    games.reset(seed=1)
    drawn = itertools.cycle(DICE.integers(0, 5, (61, count, 4)))
    for tick in range(0, max_ticks, 10):
        games.reset(options={"reset_mask": np.arange(count) % (max_ticks // 10) == tick // 10})
        for _ in range(10):
            games.step(next(drawn))
    terminated = games.step(next(drawn))[2]
    for actions in drawn:
        playing = count - int(np.count_nonzero(terminated))
        games.step(actions)
        yield 4 * playing


def diplomacy_games(count: int, threads: int) -> Work:
    """Years."""
    games = tiltyard.diplomacy.VectorEnv(count, years=YEARS, threads=threads)
    games.reset(seed=1)
    games.action_space.seed(1)
    drawn = [games.action_space.sample() for _ in range(13)]
    terminated = games.step(drawn[0])[2]
    for actions in itertools.cycle(drawn):
        playing = count - int(np.count_nonzero(terminated))
        games.step(actions)
        yield playing


def classic_diplomacy() -> Work:
    """Years, each with its two seasons, retreats and builds. The list of possible orders stands for our masks."""
    dice = random.Random(1)
    while True:
        game, year = diplomacy.Game(), 1901
        while year < 1901 + YEARS and not game.is_game_done:
            possible = game.get_all_possible_orders()
            for power, places in game.get_orderable_locations().items():
                game.set_orders(power, [dice.choice(possible[place]) for place in places if possible[place]])
            game.process()
            if game.get_current_phase() == f"S{year + 1}M":
                year += 1
                yield 1


def rate(work: Work | list[str], seconds: float, clock: Clock) -> float:
    """A command measures itself."""
    if isinstance(work, list):
        return float(subprocess.check_output([*work, str(seconds)], stderr=subprocess.DEVNULL))
    next(work)
    started, done = clock(), 0
    while (elapsed := clock() - started) < seconds:
        done += next(work)
    return done / elapsed


def compare(title: str, entrants: Mapping[str, Work | list[str]], seconds: float, rounds: int, clock: Clock) -> None:
    """They take turns, and each is set against the first in the same round."""
    rates = [[rate(work, seconds, clock) for work in entrants.values()] for _ in range(rounds)]
    print(title)
    for place, name in enumerate(entrants):
        speed, ratios = statistics.median(row[place] for row in rates), [row[place] / row[0] for row in rates]
        print(
            f"  {name:46}{speed:12,.0f}{statistics.median(ratios):10,.2f}x  ({min(ratios):,.2f} to {max(ratios):,.2f})"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=2, help="how long each runs in a round")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--pufferlib", metavar="PYTHON", help="an interpreter that has pufferlib 2.0.2")
    timing = vars(parser.parse_args())
    pufferlib = timing.pop("pufferlib")
    print(f"Load: {os.getloadavg()[0]:.1f}")

    flags: dict[str, Work | list[str]] = {
        "mpe2 simple_tag_v4": one_game(simple_tag_v4.parallel_env()),
        "ctf.parallel_env": one_game(tiltyard.ctf.parallel_env(size=2)),
        "ctf.VectorEnv, 512 games": flag_games(512, 1),
        "ctf.VectorEnv, 4,096 games": flag_games(4096, 1),
        "ctf.VectorEnv, 4,096 games of 150 ticks": flag_games(4096, 1, 150),
    }
    if pufferlib:
        flags["PufferLib's Snake, 4,096 agents"] = [pufferlib, "-c", SNAKE]
    compare("Agent steps a second of one thread's CPU time", flags, clock=time.thread_time, **timing)
    years = {"diplomacy 1.1.2, the classic map": classic_diplomacy(), "diplomacy.VectorEnv": diplomacy_games(1024, 1)}
    compare("Years a second of one thread's CPU time", years, clock=time.thread_time, **timing)
    for name, games, count in [("ctf", flag_games, 4096), ("diplomacy", diplomacy_games, 1024)]:
        threads = {f"{name}.VectorEnv, {count:,} games, threads={each}": games(count, each) for each in (1, 2)}
        compare("By the wall clock", threads, clock=time.perf_counter, **timing)


if __name__ == "__main__":
    main()
