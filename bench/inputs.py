"""What the largest inputs cost on the command line, on Linux with GNU time.

python3 bench/inputs.py target/release/tiltyard [replays] [export] [schedule] [report]
"""

import json
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

FILE_BYTES = 16_000_000
LONGEST_GAME = "match ctf --west guard --east guard --size 4 --seed 1 --max-ticks 200000 --captures-to-win 99999"
LONGEST_TALK = "match diplomacy diplomat diplomat diplomat diplomat diplomat --seed 1 --years 100"
FILLERS = {"numbers": "0,", "objects": '{"":0},', "lists": "[],", "strings": '"",'}


class Cost(NamedTuple):
    code: int
    seconds: float
    bytes: int


def paths_in(value: Any, path: tuple[str | int, ...] = ()) -> Iterator[tuple[str | int, ...]]:
    """Every place in a document, going into only the first item of each list."""
    if path:
        yield path
    children = value.items() if isinstance(value, dict) else enumerate(value[:1]) if isinstance(value, list) else []
    for key, child in children:
        yield from paths_in(child, (*path, key))


def swollen(text: str) -> Iterator[tuple[str, str]]:
    """The replay with each of its parts in turn made as large as the file can be, in each of several ways."""
    for path in paths_in(json.loads(text)):
        replay = parent = json.loads(text)
        for key in path[:-1]:
            parent = parent[key]
        old, parent[path[-1]] = parent[path[-1]], "@@"
        fillers = dict(FILLERS)
        if isinstance(old, list) and old:
            fillers["copies"] = json.dumps(old[0], separators=(",", ":")) + ","
        parts = {name: f"[{(filler * (FILE_BYTES // len(filler)))[:-1]}]" for name, filler in fillers.items()}
        if isinstance(old, str):
            parts = {"text": json.dumps((old or "n") * (FILE_BYTES // len(old or "n")))}
        for name, part in parts.items() if isinstance(old, str | list | dict) else []:
            yield f"{name} at {'.'.join(map(str, path))}", json.dumps(replay).replace('"@@"', part)


class Inputs:
    def __init__(self, binary: str, folder: Path) -> None:
        self.binary = str(Path(binary).resolve())
        self.folder = folder

    def run(self, arguments: str) -> Cost:
        # A child of ours would start with our own peak as its own.
        command = ["time", "-qo", "cost", "-f", "%x %e %M", self.binary, *arguments.split(), "--data", "data"]
        subprocess.run(command, check=False, cwd=self.folder, capture_output=True)
        code, seconds, kibibytes = (self.folder / "cost").read_text().split()
        return Cost(int(code), float(seconds), int(kibibytes) * 1024)

    def played(self, match: str) -> str:
        assert self.run(f"{match} --replay played.json").code == 0
        return (self.folder / "played.json").read_text()

    def verify(self, replay: str) -> Cost:
        (self.folder / "replay.json").write_text(replay)
        return self.run("replay verify replay.json")

    def replays(self) -> None:
        """Peak memory to verify or refuse a replay, less that for the shortest, over the file's size."""
        short = [self.played("match ctf --west guard --east guard --size 1 --seed 1 --max-ticks 3")]
        short.append(self.played(LONGEST_TALK.replace("100", "1")))
        idle = self.verify(short[0]).bytes

        def ratio(name: str, replay: str) -> tuple[float, str]:
            cost = self.verify(replay)
            assert cost.code in (0, 1, 2), f"{name}: exit code {cost.code}"
            times = (cost.bytes - idle) / len(replay)
            return times, f"{times:.1f}x in {cost.seconds:.1f} s, exit code {cost.code}: {name}, {len(replay):,} bytes"

        print(ratio("200,000 ticks", self.played(LONGEST_GAME))[1])
        print(ratio("100 years", self.played(LONGEST_TALK))[1])
        ratios = sorted((ratio(*variant) for replay in short for variant in swollen(replay)), reverse=True)
        print(f"The worst of {len(ratios)} swollen files:", *(line for _, line in ratios[:8]), sep="\n")

    def export(self) -> None:
        self.played(LONGEST_GAME)
        cost = self.run("replay export played.json long.html")
        size = (self.folder / "long.html").stat().st_size
        print(
            f"Exporting 200,000 ticks: {cost.seconds:.1f} s, {cost.bytes / 1e6:.0f} MB, a file of {size / 1e6:.1f} MB"
        )

    def bots(self, count: int, move: str) -> str:
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        for number in range(count):
            (folder / f"bot-{number}.js").write_text(f"// {number}\nmodule.exports = () => ({move});")
        return folder.name

    def schedule(self) -> None:
        bots = self.bots(100, "{action: 'pass'}")
        command = [self.binary, "tournament", "diplomacy", bots, "--rounds", "10000", "--data", "data"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL) as process:
            time.sleep(20)
            interrupted = time.perf_counter()
            process.send_signal(signal.SIGINT)
        print(f"100 entrants for 10,000 rounds: Ctrl-C is obeyed in {time.perf_counter() - interrupted:.2f} s")

    def report(self) -> None:
        bots = self.bots(999, "'stay'")
        cost = self.run(f"tournament ctf {bots} --gauntlet rusher --rounds 1 --max-ticks 5 --report report.html")
        size = (self.folder / "report.html").stat().st_size
        print(f"1,000 entrants: {cost.seconds:.0f} s, {cost.bytes / 1e6:.0f} MB, a report of {size / 1e6:.1f} MB")


def main(binary: str, *parts: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for part in parts or ("replays", "export", "schedule", "report"):
            getattr(Inputs(binary, Path(folder)), part)()


if __name__ == "__main__":
    main(*sys.argv[1:])
