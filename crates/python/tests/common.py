import json
import subprocess
from pathlib import Path

import numpy as np
from tiltyard._command import binary

ROOT = Path(__file__).parents[3]


def vectors(name):
    return [json.loads(line) for line in (ROOT / f"tests/data/vectors/{name}.jsonl").read_text("utf-8").splitlines()]


def command(*arguments):
    done = subprocess.run([binary(), *map(str, arguments)], capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def drawn(masks, dice):
    """An action that each mask allows."""
    return (dice.random(masks.shape) * masks).argmax(axis=-1)


def raid(observations, features, dice):
    """Mostly towards the flag and home again, so that things happen."""
    out, home = features.index("enemy_stand.up"), features.index("own_half.up")
    is_carrying = observations[..., features.index("you.carrying"), None] > 0
    gains = np.where(is_carrying, observations[..., home : home + 4], observations[..., out : out + 4])
    return (gains + 3 * dice.random(gains.shape)).argmax(axis=-1)


def play_out(env, seed):
    """Plays a parallel environment at random. Returns each agent's rewards, and the last infos."""
    _, infos = env.reset(seed=seed)
    totals = dict.fromkeys(env.agents, 0.0)
    for number, agent in enumerate(env.agents):
        env.action_space(agent).seed(seed + number)
    while env.agents:
        actions = {agent: env.action_space(agent).sample(infos[agent]["action_mask"]) for agent in env.agents}
        _, rewards, _, _, infos = env.step(actions)
        totals.update({agent: totals[agent] + reward for agent, reward in rewards.items()})
    return totals, infos
