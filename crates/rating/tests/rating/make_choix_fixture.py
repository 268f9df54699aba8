"""Writes choix.json: fixed games without ties, and the strengths that choix fits to them.

pip install choix==0.4.1 && python make_choix_fixture.py && npx biome format --write choix.json
"""

import json
import math
import random
from importlib.metadata import version
from pathlib import Path

import choix

# choix's penalty is alpha times the sum of squares: a normal prior with a deviation of 600 Elo points.
ALPHA = (400 / math.log(10) / 600) ** 2 / 2


def play(rng, strengths, sides):
    table = rng.sample(range(len(strengths)), sides)
    return sorted(table, key=lambda entrant: rng.expovariate(math.exp(strengths[entrant])))


def case(name, entrants, sides, count):
    rng = random.Random(name)
    strengths = [rng.gauss(0, 0.8) for _ in range(entrants)]
    games = [play(rng, strengths, sides) for _ in range(count)]
    if sides == 2:
        with_prior = choix.opt_pairwise(entrants, games, alpha=ALPHA, tol=1e-10)
        without_prior = choix.ilsr_pairwise(entrants, games, tol=1e-12)
    else:
        with_prior = choix.opt_rankings(entrants, games, alpha=ALPHA, tol=1e-10)
        without_prior = choix.ilsr_rankings(entrants, games, tol=1e-12)
    return {
        "name": name,
        "games": " ".join("".join(map(str, game)) for game in games),
        "with_prior": [round(strength, 8) for strength in with_prior],
        "without_prior": [round(strength, 8) for strength in without_prior],
    }


cases = [case("Bradley-Terry", 8, 2, 600), case("Plackett-Luce", 10, 5, 200)]
fixture = {"choix": version("choix"), "games": "one word a game, one digit an entrant, best first", "cases": cases}
Path(__file__).with_name("choix.json").write_text(json.dumps(fixture, indent=2) + "\n")
