"""A contest of 200 entrants who upload five versions each, beside a live table, on Linux.

python3 bench/contest.py target/release/tiltyard [GAME] [SECONDS]

The uploads are spread evenly over SECONDS, by default 480. The contest has its game's usual settings.
"""

import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from siege_server import OPERATOR_KEY, Client, Server, live_table

ENTRANTS, VERSIONS = 200, 5
PYTHON_EVERY = 10
CRATES = Path(__file__).parent.parent / "crates"
BOTS = {
    "ctf": [CRATES / f"ctf/bots/{name}" for name in ("starter.py", "starter.js", "rusher.js", "guard.js", "squad.js")],
    "diplomacy": [CRATES / f"diplomacy/assets/{name}" for name in ("starter.py", "starter.js")],
}

Version = tuple[str, int]


def megabytes(pid: int) -> tuple[float, float]:
    """The proportional set size of a process, and that of its children."""

    def of(process: str) -> float:
        try:
            return int(Path(f"/proc/{process}/smaps_rollup").read_text().split("\nPss:")[1].split()[0]) * 1024 / 1e6
        except (OSError, IndexError):
            return 0

    listed = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, text=True, check=False).stdout
    return of(str(pid)), sum(map(of, listed.split()))


def upload(game: str, entrant: Client, number: int, version: int) -> float:
    """Returns the seconds that the check took."""
    python, *scripts = BOTS[game]
    path = python if number % PYTHON_EVERY == 0 else scripts[(number + version) % len(scripts)]
    language, comment = ("python", "#") if path == python else ("javascript", "//")
    source = f"{path.read_text()}\n{comment} {number} {version}\n"
    reply = entrant.call("PUT", f"/api/contests/cup/entry?language={language}", source.encode())
    assert reply.status == 200 and reply.json()["passed"], reply.body
    return reply.seconds


def follow(server: Server, rated: dict[Version, float], done: threading.Event) -> None:
    """Notes when each version first shows in the standings, as a page that asks every second would see it."""
    while not done.wait(1):
        for row in server.get("/api/contests/cup").json()["standings"]:
            rated.setdefault((row["name"], row["version"]), time.perf_counter())


def run(server: Server, data: Path, game: str, seconds: float) -> None:
    server.operator.post("/api/operator/contests", {"id": "cup", "game": game})
    entrants = [server.register(f"entrant {number}") for number in range(ENTRANTS)]
    sent: dict[Version, float] = {}
    rated: dict[Version, float] = {}
    done, checks = threading.Event(), []
    with live_table(server) as longest_wait, ThreadPoolExecutor(64) as pool:
        following, began = pool.submit(follow, server, rated, done), time.perf_counter()
        try:
            for version in range(1, VERSIONS + 1):
                for number, entrant in enumerate(entrants):
                    time.sleep(max(0, began + seconds * len(sent) / (ENTRANTS * VERSIONS) - time.perf_counter()))
                    sent[f"entrant {number}", version] = time.perf_counter()
                    checks.append(pool.submit(upload, game, entrant, number, version))
                own, children = megabytes(server.process.pid)
                print(f"after version {version}: {own:.0f} MB in the server, {children:.0f} MB in bots", flush=True)
            patience = time.perf_counter() + 60
            while any(key not in rated for key in sent) and time.perf_counter() < patience:
                time.sleep(0.2)
        finally:
            done.set()
        following.result()
        missed = server.metric("missed_deadlines")
        print(f"live table: {missed} missed deadlines, and a longest wait of {longest_wait.value * 1000:.0f} ms")
    for name, times in [
        ("check", [check.result() for check in checks]),
        ("first rating", [rated[key] - at for key, at in sent.items() if key in rated]),
    ]:
        print(f"{name}: {len(times)} of {len(sent)}, median {statistics.median(times):.2f} s, most {max(times):.1f} s")
    games = server.get("/api/contests/cup").json()["games"]
    print(f"{games} games; the store has {sum(file.stat().st_size for file in data.glob('*.db*')) / 1e6:.0f} MB")


def main(binary: str, game: str = "ctf", seconds: str = "480") -> None:
    with tempfile.TemporaryDirectory() as data:
        command = [binary, "serve", "--listen", "127.0.0.1:0", "--data", data, "--operator-key", OPERATOR_KEY]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                run(Server(process), Path(data), game, float(seconds))
            finally:
                process.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
