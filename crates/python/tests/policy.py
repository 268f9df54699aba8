"""Policies whose every choice depends on every number that they are given."""

import json
import sys
import zlib

import numpy as np
import tiltyard


def choose(observation, mask):
    dice = np.random.default_rng(zlib.crc32(observation.tobytes()))
    return (dice.random(mask.shape) * mask).argmax(axis=-1)


def talk(observation, mask):
    heard = np.append(observation["observation"], zlib.crc32(repr(observation["messages"]).encode()) % 997)
    return {
        "orders": [choose(heard, row) for row in mask["orders"]],
        "to": choose(heard, mask["to"]),
        "message": f"{observation['rounds_left']} to go",
        "promises": [choose(heard, row) for row in mask["promises"]],
    }


if __name__ == "__main__":
    play, policy = {
        "ctf": (tiltyard.ctf.play, choose),
        "orders": (tiltyard.diplomacy.play, choose),
        "talk": (tiltyard.diplomacy.play_and_talk, talk),
    }[sys.argv[1]]
    print(json.dumps(play(policy)), file=sys.stderr)
