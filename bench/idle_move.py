"""Measures what a move costs when the bot does nothing, in Python and in JavaScript.

    cargo build --release && python3 bench/idle_move.py target/release/tiltyard

It takes the CPU time of Tiltyard and its children at 4v4. Games of two lengths part a move's cost from a game's.
"""

import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

BOTS = {"idle.js": "module.exports = () => 'stay';", "idle.py": "def move(state):\n    return 'stay'"}
SEATS, TICKS, GAMES, ROUNDS = 8, 2000, 4, 5


def cpu_seconds(binary: str, bot: Path, games: int, ticks: int) -> float:
    command = [binary, "match", "ctf", "--west", str(bot), "--east", str(bot), "--size", "4", "--seed", "1", "--json"]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    played = subprocess.run([*command, f"--games={games}", f"--max-ticks={ticks}"], check=True, capture_output=True)
    assert played.stdout.count(b'"faults":[]') == games, "a bot had a fault"
    return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)


def costs(binary: str, bot: Path) -> tuple[float, float]:
    """Microseconds for a move, and milliseconds to seat the bot in one more game."""
    one, short, long = (cpu_seconds(binary, bot, *size) for size in [(1, 1), (GAMES, 1), (GAMES, TICKS + 1)])
    return (long - short) / (GAMES * SEATS * TICKS) * 1e6, (short - one) / ((GAMES - 1) * SEATS) * 1e3


def main(binary: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, source in BOTS.items():
            Path(folder, name).write_text(source)
        rounds = [{name: costs(binary, Path(folder, name)) for name in BOTS} for _ in range(ROUNDS)]
    for name in BOTS:
        move, seat = (statistics.median(each[name][part] for each in rounds) for part in range(2))
        print(f"{name}: {move:.1f} µs a move, and {seat:.1f} ms to take a seat")


main(sys.argv[1])
