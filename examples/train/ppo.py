"""Trains a Capture the Flag policy, with PPO in plain NumPy, and plays it at the arena.

python examples/train/ppo.py train policy.npz
tiltyard compare ctf "exec:python examples/train/ppo.py play policy.npz" rusher
"""

import argparse
import os
import time
from typing import Any

import numpy as np
import tiltyard
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Actions = NDArray[np.intp]
Masks = NDArray[np.int8]

GAMES, HORIZON, MINIBATCH, HIDDEN = 512, 32, 4096, 64
DISCOUNT, TRACE, CLIP, ENTROPY, LEARNING_RATE = 0.98, 0.9, 0.2, 0.02, 2e-3
REWARDS = {"win": 1.0, "capture": 1.0, "pickup": 0.3, "tag": 0.05}
# A reward for `progress`, which fades as training goes on. Random walks would seldom find the flag.
PROGRESS = 0.02
STEPS = np.array([[0, 0, -1, 1, 0], [-1, 1, 0, 0, 0]], np.float32)


class Network:
    """Two hidden layers, and then a score for each action and the value of the position."""

    def __init__(self, parameters: list[Floats]) -> None:
        self.parameters = parameters
        self.moments = [(np.zeros_like(each), np.zeros_like(each)) for each in parameters]
        self.updates = 0

    @classmethod
    def untrained(cls, features: int, dice: np.random.Generator) -> "Network":
        layers = [(features, HIDDEN, 1.4), (HIDDEN, HIDDEN, 1.4), (HIDDEN, len(tiltyard.ctf.ACTIONS) + 1, 0.01)]
        pairs = [(dice.normal(0, gain / rows**0.5, (rows, width)), np.zeros(width)) for rows, width, gain in layers]
        return cls([each.astype(np.float32) for pair in pairs for each in pair])

    def forward(self, observations: Floats, masks: Masks) -> tuple[Floats, Floats, list[Floats]]:
        """The log-probability of each action, the value, and each layer's input."""
        w1, b1, w2, b2, w3, b3 = self.parameters
        first = np.maximum(observations @ w1 + b1, 0)
        second = np.maximum(first @ w2 + b2, 0)
        output = second @ w3 + b3
        scores = np.where(masks, output[:, :-1], np.float32(-1e4))
        scores -= scores.max(axis=1, keepdims=True)
        return scores - np.log(np.exp(scores).sum(axis=1, keepdims=True)), output[:, -1], [observations, first, second]

    def learn(self, inputs: list[Floats], slope: Floats, rate: float) -> None:
        """One step of Adam, from the slope of the loss at the output."""
        gradients: list[Floats] = []
        for layer in (2, 1, 0):
            gradients[:0] = [inputs[layer].T @ slope, slope.sum(axis=0)]
            if layer:
                slope = (slope @ self.parameters[2 * layer].T) * (inputs[layer] > 0)
        self.updates += 1
        rate *= (1 - 0.999**self.updates) ** 0.5 / (1 - 0.9**self.updates)
        for parameter, (mean, square), gradient in zip(self.parameters, self.moments, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient**2 - square)
            parameter -= rate * mean / (np.sqrt(square) + 1e-8)


def sample(log_chances: Floats, dice: np.random.Generator) -> Actions:
    actions: Actions = (log_chances + dice.gumbel(size=log_chances.shape)).argmax(axis=1)
    return actions


def progress(observations: Floats, features: list[str]) -> Floats:
    """For each action: 1 if it leads towards the flag, or home with it, and -1 if it leads away."""
    out, home = (features.index(f"{goal}.up") for goal in ("enemy_stand", "own_half"))
    is_carrying = observations[:, features.index("you.carrying"), None] > 0
    moves = np.where(is_carrying, observations[:, home : home + 4], observations[:, out : out + 4])
    return np.pad(moves, [(0, 0), (0, 1)])


def danger(observations: Floats, features: list[str]) -> NDArray[np.bool_]:
    """For each action, whether it ends within two cells of an enemy, for an agent that has left its own half."""
    dx, dy = (4 * observations[:, [features.index(f"enemy_{n}.near_{d}") for n in (0, 1)], None] for d in ("dx", "dy"))
    is_near: NDArray[np.bool_] = (abs(dx - STEPS[0]) + abs(dy - STEPS[1]) <= 2).any(axis=1)
    return is_near & (observations[:, features.index("you.half"), None] >= 0)


def improve(network: Network, rollout: list[NDArray[Any]], rate: float) -> None:
    """One step down PPO's clipped loss."""
    observations, masks, actions, old_log_chance, advantages, returns = rollout
    log_chances, values, inputs = network.forward(observations, masks)
    chances, chosen = np.exp(log_chances), np.eye(log_chances.shape[1], dtype=np.float32)[actions]
    advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
    ratio = np.exp((log_chances * chosen).sum(axis=1) - old_log_chance)
    push = advantages * ratio * ((ratio - 1) * np.sign(advantages) < CLIP)
    entropy = -(chances * log_chances).sum(axis=1, keepdims=True)
    slope = push[:, None] * (chances - chosen) + ENTROPY * chances * (log_chances + entropy)
    network.learn(inputs, np.column_stack([slope, values - returns]) / len(actions), rate)


def train(path: str, rollouts: int, seed: int) -> None:
    games = tiltyard.ctf.VectorEnv(GAMES, size=2, max_ticks=300, rewards=REWARDS, threads=1)
    dice, seats, started = np.random.default_rng(seed), len(games.agents), time.monotonic()
    network = Network.untrained(len(games.features), dice)
    # The environment writes to the same arrays at every step, so these two always show the present.
    first, info = games.reset(seed=seed * GAMES)
    seen, allowed = first.reshape(GAMES * seats, -1), info["action_mask"].reshape(GAMES * seats, -1)
    everyone, has_ended = np.arange(GAMES * seats), np.zeros(GAMES * seats, np.bool_)
    # A policy that meets only itself forgets how to stop a plain raid. So in half the games East is not the policy,
    # but raiders that make for the flag, each with its own haste and its own fear of defenders.
    is_raider = np.outer(np.arange(GAMES) % 2 == 0, [agent.startswith("east") for agent in games.agents]).ravel()
    haste, fear = dice.uniform(0.5, 4, (2, GAMES * seats, 1)).astype(np.float32)
    for done in range(rollouts):
        left, steps = 1 - done / rollouts, []
        for _ in range(HORIZON):
            # The step after a game's end only resets it, and teaches nothing.
            observations, masks, is_live = seen.copy(), allowed.copy(), ~has_ended & ~is_raider
            log_chances, values, _ = network.forward(observations, masks)
            gains = progress(observations, games.features)
            raids = haste * (gains - fear * danger(observations, games.features))
            actions = sample(np.where(is_raider[:, None], raids, log_chances), dice)
            _, rewards, terminated, _, _ = games.step(actions.reshape(GAMES, seats))
            rewards = rewards.ravel() + PROGRESS * left * gains[everyone, actions]
            has_ended = terminated.repeat(seats)
            log_chance = log_chances[everyone, actions]
            steps.append((observations, masks, actions, log_chance, values, rewards, has_ended, is_live))
        *choices, values, rewards, ends, is_live = map(np.stack, zip(*steps, strict=True))

        advantages, ahead = np.zeros_like(values), np.zeros_like(values[0])
        next_values = network.forward(seen, allowed)[1]
        for step in reversed(range(HORIZON)):
            future = (next_values + TRACE * ahead) * ~ends[step]
            ahead = advantages[step] = rewards[step] + DISCOUNT * future - values[step]
            next_values = values[step]
        columns = [each.reshape(-1, *each.shape[2:]) for each in (*choices, advantages, advantages + values)]
        for rows in np.array_split(dice.permutation(np.flatnonzero(is_live)), is_live.sum() // MINIBATCH):
            improve(network, [column[rows] for column in columns], LEARNING_RATE * left)
        if (done + 1) % 100 == 0:
            lost = -100 * rewards[:, is_raider].mean()
            print(f"{time.monotonic() - started:4.0f} s, rollout {done + 1}: the raiders lose {lost:.1f} in 100 ticks")
    with open(path, "wb") as file:
        np.savez(file, *network.parameters)


def play(path: str) -> None:
    network = Network(list(np.load(path).values()))
    dice = np.random.default_rng(int(os.environ.get("TILTYARD_SEED", "0")))
    tiltyard.ctf.play(lambda observation, mask: sample(network.forward(observation[None], mask[None])[0], dice)[0])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", choices=["train", "play"])
    parser.add_argument("policy", help="the file of the network's weights")
    parser.add_argument("--rollouts", type=int, default=600, help=f"each is {HORIZON} ticks of {GAMES} games")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.command == "train":
        train(arguments.policy, arguments.rollouts, arguments.seed)
    else:
        play(arguments.policy)
