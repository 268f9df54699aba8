"""The costliest requests that a stranger can make, each beside a live table, on Linux.

python3 bench/siege.py target/release/tiltyard GROUP [CASE]...

GROUP is the folder of a control group whose memory is limited to 1 GB. Each case gets a new server in it.
"""

import http.client
import random
import re
import resource
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from siege_server import Client, Reply, Server, live_table, serving

UPLOAD_BYTES = 16 << 20
SIDES = {"ctf": 2, "diplomacy": 5}
MOVES = {
    "ctf": "'stay'",
    "diplomacy": "turn.visible_state.phase === 'orders' ? {action: 'orders', orders: []} : {action: 'pass'}",
}
# Rounds of arithmetic that take a good part of a move's allowance, and never all of it.
SLOW_ROUNDS = {"ctf": 15_000_000, "diplomacy": 200_000_000}


def at_once(calls: Iterable[Callable[[], Reply]]) -> list[Reply]:
    with ThreadPoolExecutor(200) as pool:
        return list(pool.map(lambda call: call(), calls))


def summary(replies: list[Reply]) -> str:
    statuses = ", ".join(f"{count} x {status}" for status, count in sorted(Counter(r.status for r in replies).items()))
    return f"{statuses}, the last after {max(reply.seconds for reply in replies):.1f} s"


def bot(game: str, work: str = "") -> bytes:
    return f"let kept; module.exports = (turn) => {{ {work}; return {MOVES[game]}; }};".encode()


class Siege:
    def __init__(self, binary: str, server: Server, data: Path) -> None:
        self.binary = binary
        self.server = server
        self.data = data

    def longest_replay(self) -> str:
        options = [
            "--west",
            "guard",
            "--east",
            "guard",
            "--size",
            "4",
            "--seed",
            "1",
            "--max-ticks",
            "20000",
            "--captures-to-win",
            "9999",
        ]
        file = self.data / "long.json"
        command = [self.binary, "match", "ctf", *options, "--replay", str(file), "--data", str(self.data)]
        subprocess.run(command, check=True, capture_output=True)
        return file.read_text()

    def longest_games(self, count: int) -> list[str]:
        options = {"max_ticks": 10_000, "captures_to_win": 9999}
        game = {"game": "ctf", "seats": [{"player": "guard"}] * 8, "pace_ms": 0, "options": options}
        matches = [self.server.operator.post("/api/exhibitions", game).json()["matches"][0] for _ in range(count)]
        assert all(self.server.wait_for_end(match)["status"] == "finished" for match in matches)
        return matches

    def upload(self, replay: str, count: int) -> str:
        return summary(at_once([partial(self.server.call, "POST", "/api/site/timeline", replay.encode())] * count))

    def long_names(self) -> str:
        return self.upload(self.longest_replay().replace('"name":"guard"', f'"name":"{"n" * 40_000}"'), 30)

    def wide_steps(self) -> str:
        replay = self.longest_replay()
        wide = '{"":0},' * ((UPLOAD_BYTES - len(replay)) // 7 - 1)
        return self.upload(re.sub(r'"steps":\["\w+"', f'"steps":[[{wide}0]', replay), 100)

    def slow_readers(self) -> str:
        matches = self.longest_games(4)
        routes = ["/api/site/replays/{}/timeline", "/api/site/replays/{}/html", "/api/matches/{}/events"]
        paths = [route.format(match) for route in routes for match in matches]
        with ExitStack() as readers:
            for path in paths * 75:
                readers.enter_context(self.server.ask_and_never_read(path))
            time.sleep(20)
            return f"900 that never read; another gets a timeline in {self.server.get(paths[0]).seconds:.2f} s"

    def exports(self) -> str:
        exported, viewed = self.longest_games(2)
        calls = [partial(self.server.get, f"/api/site/replays/{exported}/html")] * 10
        *pages, viewer = at_once([*calls, partial(self.server.get, f"/api/site/replays/{viewed}/timeline")])
        return f"{summary(pages)}; a viewer of another game: {summary([viewer])}"

    def add_rated_games(self, game: str) -> list[Client]:
        """100,000 results among 500 agents, as the server stores them but without their replays."""
        draw, sides = random.Random(1), SIDES[game]
        strengths = [draw.gauss(0, 1) for _ in range(500)]
        size = 1 if game == "ctf" else None
        agents = [self.server.register(f"agent {number}") for number in range(500)]
        with closing(sqlite3.connect(self.data / "tiltyard.db")) as store:
            with store:
                store.execute("INSERT INTO versions SELECT id, id, '' FROM players WHERE name GLOB 'agent *'")
            versions = [version for (version,) in store.execute("SELECT id FROM versions ORDER BY id")]
            # Commits are small, so that the live table is never kept from the store for long.
            for start in range(1, 100_001, 500):
                with store:
                    for number in range(start, start + 500):
                        players = draw.sample(range(500), sides)
                        order = sorted(players, key=lambda player: -strengths[player] - draw.gauss(0, 1.5))
                        store.execute("INSERT INTO games VALUES (?1, NULL, ?1, '', 0, ?1, NULL, 0, 1)", [number])
                        store.executemany(
                            "INSERT INTO seats VALUES (?1, ?2, ?3, ?2, ?4, 0, 0, 0, NULL, NULL, '[1,2,1]')",
                            [(number, seat, versions[p], 1 + order.index(p)) for seat, p in enumerate(players)],
                        )
                        store.execute(
                            "INSERT INTO matches (id, game, kind, status, size, stake, series_first, series_length,"
                            " created_at, ended_at, game_id) VALUES (-?1, ?2, 'public', 'finished', ?3, 0, -?1, 1, 0, 0, ?1)",
                            (number, game, size),
                        )
                time.sleep(0.05)
        return agents

    def leaderboard(self, game: str) -> str:
        agents = self.add_rated_games(game)[: SIDES[game]]
        for agent in agents:
            agent.call("PUT", f"/api/bots/idle?game={game}", bot(game))
        first = self.server.get(f"/api/leaderboards/{game}")
        assert (first.json()["games"], first.json()["total"]) == (100_000, 500)
        answers, delays = [], []
        for played in range(1, 4):
            for agent in agents:
                assert agent.post("/api/join", {"game": game, "bot": "idle"}).status == 200
            self.server.wait_for_end(f"m{1 + played}")
            ended = time.perf_counter()
            while (board := self.server.get(f"/api/leaderboards/{game}")).json()["games"] < 100_000 + played:
                answers.append(board.seconds * 1000)
                time.sleep(0.02)
            answers.append(board.seconds * 1000)
            delays.append(time.perf_counter() - ended)
        return (
            f"first fit {first.seconds:.1f} s; then answers in {statistics.median(answers):.0f} ms, at worst"
            f" {max(answers):.0f}; a new game shows within {max(delays):.1f} s"
        )

    def slow_uploads(self, game: str) -> str:
        slow = bot(game, f"for (let i = 0; i < {SLOW_ROUNDS[game]}; i++) kept = (kept * 31 + i) | 0")
        *others, last = (self.server.register(f"agent {number}") for number in range(6))

        def upload(agent: Client, source: bytes, delay: float = 0) -> Reply:
            time.sleep(delay)
            return agent.call("PUT", f"/api/bots/bot?game={game}", source)

        *slow_ones, trivial = at_once(
            [*(partial(upload, a, slow) for a in others), partial(upload, last, bot(game), 0.1)]
        )
        return f"five slow: {summary(slow_ones)}; a trivial one behind them: {summary([trivial])}"

    def hungry_bots(self) -> str:
        hungry = b"const held = new Uint8Array(150e6).fill(1); module.exports = () => (held[0] ? 'stay' : 'up');"
        agents = [self.server.register(f"agent {number}") for number in range(20)]
        assert all(agent.call("PUT", "/api/bots/bot?game=ctf", hungry).status < 300 for agent in agents)
        joins = []
        for number, agent in enumerate(agents):
            # An opponent that never answers keeps the game, and so the bot, alive.
            table = agent.post("/api/tables", {"game": "ctf", "options": {"deadline_ms": 600_000}}).json()["table"]
            self.server.register(f"opponent {number}").post("/api/join", {"table": table})
            joins.append(agent.post("/api/join", {"table": table, "bot": "bot"}))
        time.sleep(5)
        return f"20 bots of 150 MB join: {summary(joins)}"

    def hungry_table(self) -> str:
        hungry = b"const held = new Uint8Array(230e6).fill(1);" + bot("diplomacy", "held[0]++")
        agents = [self.server.register(f"agent {number}") for number in range(5)]
        for agent in agents:
            assert agent.call("PUT", "/api/bots/bot?game=diplomacy", hungry).status < 300
        assert all(agent.post("/api/join", {"game": "diplomacy", "bot": "bot"}).status == 200 for agent in agents)
        match = self.server.wait_for_end("m2")
        return f"five bots of 230 MB at one table: {match['status']}, {match['void_reason']}"

    def full_disk(self) -> str:
        game = {"game": "ctf", "seats": [{"person": "Ada"}, {"person": "Bo"}]}
        resource.prlimit(self.server.process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
        time.sleep(3)
        exhibition, health = self.server.operator.post("/api/exhibitions", game), self.server.get("/healthz")
        resource.prlimit(self.server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        time.sleep(3)
        later = self.server.get("/healthz").status
        return f"an exhibition: {summary([exhibition])}; /healthz {health.status}, and {later} once there is room"

    def idle_connection(self) -> str:
        with closing(http.client.HTTPConnection("127.0.0.1", self.server.port)) as connection:
            for pause in (0, 65):
                time.sleep(pause)
                connection.request("GET", "/healthz")
                response = connection.getresponse()
                response.read()
            return f"after 65 s it answers {response.status}"


CASES: dict[str, Callable[[Siege], str]] = {
    "long-names": Siege.long_names,
    "wide-steps": Siege.wide_steps,
    "slow-readers": Siege.slow_readers,
    "exports": Siege.exports,
    **{f"leaderboard-{game}": partial(Siege.leaderboard, game=game) for game in SIDES},
    **{f"uploads-{game}": partial(Siege.slow_uploads, game=game) for game in SIDES},
    "hungry-bots": Siege.hungry_bots,
    "hungry-table": Siege.hungry_table,
    "full-disk": Siege.full_disk,
    "idle-connection": Siege.idle_connection,
}


def main(binary: str, group: str, *cases: str) -> None:
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    for case in cases or CASES:
        with tempfile.TemporaryDirectory() as folder, serving(binary, Path(group), Path(folder)) as server:
            with live_table(server) as longest_wait:
                result = CASES[case](Siege(binary, server, Path(folder)))
                missed = server.metric("missed_deadlines")
            print(f"{case}: {result}")
            print(
                f"    the server's peak {server.peak_megabytes():.0f} MB; {missed} missed deadlines;"
                f" the longest wait for a turn {longest_wait.value * 1000:.0f} ms",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
