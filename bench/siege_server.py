"""A real server in a control group, with a table that plays for as long as it is besieged."""

import http.client
import json
import multiprocessing
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.sharedctypes import Synchronized
from pathlib import Path
from typing import Any, NamedTuple

OPERATOR_KEY = "the-key-of-this-benchmark"
THINKING_SECONDS = 0.05


class Reply(NamedTuple):
    status: int
    body: bytes
    seconds: float

    def json(self) -> Any:
        return json.loads(self.body)


class Client:
    def __init__(self, port: int, key: str = "") -> None:
        self.port = port
        self.key = key

    def call(self, method: str, path: str, body: bytes | None = None) -> Reply:
        headers = {"Accept-Encoding": "identity", **({"Authorization": f"Bearer {self.key}"} if self.key else {})}
        connection, started = http.client.HTTPConnection("127.0.0.1", self.port, timeout=300), time.perf_counter()
        try:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return Reply(response.status, response.read(), time.perf_counter() - started)
        finally:
            connection.close()

    def get(self, path: str) -> Reply:
        return self.call("GET", path)

    def post(self, path: str, body: object) -> Reply:
        return self.call("POST", path, json.dumps(body).encode())

    def register(self, name: str) -> "Client":
        return Client(self.port, self.post("/api/agents", {"name": name}).json()["api_key"])

    def ask_and_never_read(self, path: str) -> socket.socket:
        connection = socket.create_connection(("127.0.0.1", self.port))
        connection.sendall(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{self.port}\r\n\r\n".encode())
        return connection

    def wait_for_end(self, match: str) -> Any:
        while (details := self.get(f"/api/matches/{match}").json()).get("status") not in ("finished", "void"):
            time.sleep(0.1)
        return details


class Server(Client):
    def __init__(self, process: subprocess.Popen[str]) -> None:
        assert process.stdout
        super().__init__(int(process.stdout.readline().rsplit(":", 1)[1]))
        self.process = process
        self.operator = Client(self.port, OPERATOR_KEY)

    def metric(self, name: str) -> int:
        lines = self.operator.get("/metrics").body.decode().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(f"tiltyard_{name}_total "))

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def in_group(group: Path, *command: str | Path) -> list[str | Path]:
    return ["sh", "-c", 'echo $$ >"$0/cgroup.procs" && exec "$@"', group, *command]


@contextmanager
def serving(binary: str, group: Path, data: Path) -> Iterator[Server]:
    command = in_group(
        group, binary, "serve", "--listen", "127.0.0.1:0", "--data", data, "--operator-key", OPERATOR_KEY
    )
    # Python ignores SIGXFSZ. A server that inherits that sees a limit on files as it sees a full disk.
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, restore_signals=False) as process:
        try:
            yield Server(process)
        finally:
            process.terminate()


def play(agent: Client, longest_wait: "Synchronized[float]") -> None:
    after, moved = 0, time.perf_counter()
    while True:
        for message in agent.get(f"/api/next?after={after}").json().get("messages", []):
            after = message["seq"]
            if message["type"] == "your_turn":
                longest_wait.value = max(longest_wait.value, time.perf_counter() - moved)
                time.sleep(THINKING_SECONDS)
                moved = time.perf_counter()
                move = {"match_id": message["match_id"], "turn_id": message["turn_id"], "action": "stay"}
                while agent.post("/api/move", move).status == 503:
                    time.sleep(THINKING_SECONDS)


@contextmanager
def live_table(server: Server) -> Iterator["Synchronized[float]"]:
    """Capture the Flag, with the usual deadline of 1 s. Yields the longest wait from a move to the next turn."""
    agents = [server.register(name) for name in ("live west", "live east")]
    table = agents[0].post("/api/tables", {"game": "ctf", "options": {"max_ticks": 10_000}}).json()["table"]
    longest_wait = multiprocessing.Value("d", 0.0)
    players = [multiprocessing.Process(target=play, args=(agent, longest_wait)) for agent in agents]
    for agent, player in zip(agents, players, strict=True):
        agent.post("/api/join", {"table": table})
        player.start()
    try:
        time.sleep(0.5)
        yield longest_wait
        assert all(player.is_alive() for player in players), "a player at the live table has failed"
    finally:
        for player in players:
            player.kill()
