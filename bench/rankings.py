"""Benchmarks of tournaments, on Linux.

cargo build --release && python3 bench/rankings.py target/release/tiltyard [PART]...

The parts are jobs, memory, workers:SIZE, intake and warden:SIZE.
"""

import json
import shutil
import socket
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

WORKLOAD = Path(__file__).resolve().parent.parent / "tests/data/bots/workload"
TYPED_V_DICE = ["ctf", f"{WORKLOAD}/typed.js", f"{WORKLOAD}/dice.js"]
REPEATS = 3
# One pair of runs cannot show a difference of a few percent.
PAIRS = 16

Json = dict[str, Any]


class Bench:
    def __init__(self, binary: str, folder: Path) -> None:
        self.binary = binary
        self.folder = folder

    def new_folder(self) -> str:
        return tempfile.mkdtemp(dir=self.folder)

    def command(self, arguments: list[str], data: str | None = None) -> list[str]:
        return [self.binary, "tournament", *arguments, "--json", "--data", data or self.new_folder()]

    def timed(self, arguments: list[str], data: str | None = None) -> tuple[float, Json]:
        started = time.perf_counter()
        output = subprocess.run(self.command(arguments, data), check=True, stdout=subprocess.PIPE).stdout
        return time.perf_counter() - started, json.loads(output)

    @contextmanager
    def server(self) -> Iterator[int]:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        program = shutil.which("nats-server") or "/usr/sbin/nats-server"
        with running([program, "-js", "-sd", self.new_folder(), "-a", "127.0.0.1", "-p", str(port)], "Server is ready"):
            yield port

    def jobs(self) -> None:
        """Games a second with one job and with two."""
        ratios = []
        for _ in range(REPEATS):
            one, two = (self.timed([*TYPED_V_DICE, "--rounds", "60", "--jobs", jobs])[0] for jobs in "12")
            print(f"1 job {120 / one:.1f} games/s, 2 jobs {120 / two:.1f} games/s")
            ratios.append(one / two)
        print(f"median ratio {statistics.median(ratios):.2f}")

    def memory(self) -> None:
        """Peak memory for 1,000 and 10,000 short games."""
        for rounds in (500, 5000):
            arguments = [*TYPED_V_DICE, "--size", "1", "--width", "9", "--height", "9", "--max-ticks", "10"]
            command = self.command([*arguments, "--rounds", str(rounds)])
            own = children = 0
            with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
                while run.poll() is None:
                    own = max(own, kilobytes(run.pid, "VmHWM"))
                    children = max(children, sum(kilobytes(child, "VmRSS") for child in children_of(run.pid)))
                    time.sleep(0.05)
            assert run.returncode == 0
            print(f"{2 * rounds} games: {own / 1024:.1f} MB, and {children / 1024:.0f} MB in the bots' processes")

    def workers(self, size: str = "2") -> None:
        """Local runs beside runs whose server, worker and coordinator share the same cores. All start cold."""
        arguments = [*TYPED_V_DICE, "--size", size, "--rounds", "100"]

        def over_nats() -> tuple[float, Json]:
            with self.server() as port, running([self.binary, "worker", "--nats", f"127.0.0.1:{port}"], "is ready"):
                return self.timed([*arguments, "--nats", f"127.0.0.1:{port}"])

        ratios = []
        for pair in range(PAIRS):
            # The two take turns to go first, so that a machine which is slowing down favours neither.
            if pair % 2:
                (local, expected), (remote, output) = self.timed(arguments), over_nats()
            else:
                (remote, output), (local, expected) = over_nats(), self.timed(arguments)
            assert output["standings"] == expected["standings"]
            print(f"200 games: local {local:.2f} s, over NATS {remote:.2f} s", flush=True)
            ratios.append(remote / local)
        error = statistics.stdev(ratios) / PAIRS**0.5
        print(f"mean ratio {statistics.mean(ratios):.3f}, with a standard error of {error:.3f}")

    def intake(self) -> None:
        """How fast a coordinator verifies and stores replays that are all waiting at the server."""
        games, local, remote = 800, self.new_folder(), self.new_folder()
        arguments = [*TYPED_V_DICE, "--rounds", str(games // 2)]
        seconds, expected = self.timed([*arguments, "--jobs", "2"], local)
        places = "fixtures JOIN games ON games.id = game_id JOIN replays ON replays.id = replay_id"
        with self.server() as port:
            arguments += ["--nats", f"127.0.0.1:{port}"]
            with running(self.command(arguments, remote), "no workers"):
                [(token,)] = query(remote, "SELECT token FROM tournaments")
            replays = query(local, f"SELECT position, body FROM {places} ORDER BY position")
            publish(port, [(f"tiltyard.results.{token}.{position}", body) for position, body in replays])
            taking, output = self.timed(arguments, remote)
        assert output["played"] == games and output["standings"] == expected["standings"]
        rate, per_core = games / taking, games / seconds / 2
        print(
            f"{rate:.0f} games/s taken in, start-up included; a core plays {per_core:.1f}: {rate / per_core:.0f} cores"
        )

    def warden(self, size: str = "2") -> None:
        """A round robin of warden and the workload bots, and warden's time for a move."""
        data = self.new_folder()
        _, output = self.timed(["ctf", str(WORKLOAD), "warden", "--size", size, "--rounds", "2"], data)
        for row in output["standings"]:
            print("{rank} {name:10} {rating:5.0f} ({low:.0f} to {high:.0f}) {wins}-{draws}-{losses}".format(**row))
        micros = []
        for line in self.history(data, "games", "1", "warden", "--json").splitlines():
            replay = json.loads(self.history(data, "replay", str(json.loads(line)["id"])))
            for seat, annex in zip(replay["seats"], replay["annex"]["seats"], strict=True):
                micros += [move for move in annex["micros"] if move is not None and seat["name"] == "warden"]
        print(f"{size}v{size}: {statistics.mean(micros) / 1000:.3f} ms a move")

    def history(self, data: str, *arguments: str) -> str:
        return subprocess.check_output([self.binary, "history", *arguments, "--data", data], text=True)


@contextmanager
def running(command: list[str], ready: str) -> Iterator[None]:
    """Runs a program from when it says `ready`, and kills it afterwards."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr and any(ready in line for line in process.stderr), command
            yield
        finally:
            process.kill()


def publish(port: int, messages: list[tuple[str, bytes]]) -> None:
    """Publishes each message, and waits for JetStream's receipt."""
    with socket.create_connection(("127.0.0.1", port)) as connection, connection.makefile("rb") as answers:
        connection.sendall(b'CONNECT {"verbose":false}\r\nSUB receipts 1\r\n')
        for subject, body in messages:
            connection.sendall(f"PUB {subject} receipts {len(body)}\r\n".encode() + body + b"\r\n")
            assert any(b'"seq"' in line for line in answers)


def query(data: str, sql: str) -> list[Any]:
    with closing(sqlite3.connect(f"{data}/tiltyard.db")) as store:
        return store.execute(sql).fetchall()


def read_proc(path: Path) -> str:
    """Empty once the process has ended."""
    try:
        return path.read_text()
    except OSError:
        return ""


def kilobytes(pid: int, field: str) -> int:
    lines = read_proc(Path(f"/proc/{pid}/status")).splitlines()
    return sum(int(line.split()[1]) for line in lines if line.startswith(field))


def children_of(pid: int) -> list[int]:
    processes = Path("/proc").glob("[0-9]*")
    return [int(process.name) for process in processes if f"\nPPid:\t{pid}\n" in read_proc(process / "status")]


def main() -> None:
    binary, *chosen = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(binary, Path(folder))
        for part in chosen or ["jobs", "memory", "workers", "intake", "warden:2", "warden:4"]:
            print(f"# {part}", flush=True)
            name, *arguments = part.split(":")
            getattr(bench, name)(*arguments)


if __name__ == "__main__":
    main()
