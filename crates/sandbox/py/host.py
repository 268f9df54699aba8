"""The main program of a Python child: it serves the pipe protocol of src/wire.rs, for one seat of one game.

The bot shares this interpreter, and can change anything here. So nothing that matters is enforced here.
"""
# ruff: noqa: BLE001, S102

import builtins
import io
import json
import os
import random
import struct
import sys
import time
import types
from collections.abc import Callable, Sequence
from typing import Any

START, LOAD, REPORT = 0, 1, -1
HEADER = struct.Struct("=2I")
REPLY = struct.Struct("=2I2i")
MAX_ANSWER_CHARS = 65536
MAX_MESSAGE_CHARS = 500
MAX_LOG_BYTES = 16000

Outcome = Any


class Log(io.RawIOBase):
    """What the bot prints, up to a cap."""

    room = MAX_LOG_BYTES
    pending = b""

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if self.room > 0:
            self.pending += bytes(data[: self.room])
            self.room -= len(data)
            if self.room <= 0:
                self.pending += f"\n(the log is full: it keeps {MAX_LOG_BYTES} bytes a game)".encode()
        return len(data)

    def take(self) -> str:
        lines, self.pending = self.pending, b""
        return lines.decode(errors="replace")


def seed_everything(seed: int) -> None:
    """Seeds `random`, and whatever would otherwise draw on the system's entropy."""
    entropy = random.Random(f"entropy {seed}")
    plain_seed = random.Random.seed

    def seed_from_entropy(self: random.Random, a: Any = None, version: int = 2) -> None:
        plain_seed(self, entropy.getrandbits(128) if a is None else a, version)

    random.seed(seed)
    type.__setattr__(random.Random, "seed", seed_from_entropy)
    vars(random).update(seed=vars(random)["_inst"].seed, _urandom=entropy.randbytes)
    vars(os).update(urandom=entropy.randbytes, getrandom=lambda size, flags=0: entropy.randbytes(size))


def shown(value: object, show: Callable[[object], str]) -> str:
    try:
        return show(value)[:MAX_MESSAGE_CHARS]
    except Exception:
        return "a value that cannot be shown"


def thrown(error: BaseException, file_name: str) -> dict[str, str]:
    """An error as src/reply.rs reads it. Its stack is the innermost line of the bot's own file."""
    line, message, trace = None, shown(error, str), error.__traceback__
    while trace:
        if trace.tb_frame.f_code.co_filename == file_name:
            line = trace.tb_lineno
        trace = trace.tb_next
    if isinstance(error, SyntaxError) and error.filename == file_name:
        line, message = error.lineno, error.msg
    return {"name": type(error).__name__, "message": message, "stack": f"    at {file_name}:{line}" if line else ""}


class Seat:
    def __init__(self, program: dict[str, Any]) -> None:
        self.file_name: str = program["fileName"]
        self.source: str = program["source"]
        self.game: dict[str, Any] = {}
        exec(program["prelude"], self.game)

    def load(self, words: Sequence[int], text: str) -> Outcome:
        setup, params = json.loads(text)
        self.state = self.game["adapter"](setup)
        seed_everything(words[0] & 0xFFFFFFFF)
        bot = sys.modules["bot"] = types.ModuleType("bot")
        vars(bot).update(__file__=self.file_name, params=params)
        exec(compile(self.source, self.file_name, "exec", dont_inherit=True), vars(bot))
        self.move: Any = vars(bot).get("move")
        return "loaded" if callable(self.move) else {"exported": shown(self.move, repr)}

    def turn(self, words: Sequence[int], text: str) -> Outcome:
        value, choices = self.move(self.state(words, text)), self.game["CHOICES"]
        if isinstance(value, str) and value in choices:
            return {"choice": choices.index(value)}
        if isinstance(value, types.CoroutineType):
            value.close()
            return "promise"
        if choices or not isinstance(value, dict):
            return {"returned": shown(value, repr)}
        try:
            answer = json.dumps(value, ensure_ascii=False, allow_nan=False)
        except (TypeError, ValueError, RecursionError) as error:
            return {"returned": f"a dict that cannot be written as JSON ({error})"}
        if len(answer) > MAX_ANSWER_CHARS:
            return {"returned": f"a dict of more than {MAX_ANSWER_CHARS} characters"}
        return {"json": answer}

    def serve(self, kind: int, words: Sequence[int], text: str) -> Outcome:
        try:
            return self.load(words, text) if kind == LOAD else self.turn(words, text)
        except MemoryError:
            raise
        except BaseException as error:
            return {"exited" if isinstance(error, SystemExit) else "thrown": thrown(error, self.file_name)}


def reply(outcome: Outcome, printed: str, started: float) -> bytes:
    choice, text = REPORT, b""
    if not printed and isinstance(outcome, dict) and "choice" in outcome:
        choice = outcome["choice"]
    else:
        text = json.dumps({"outcome": outcome, "log": printed}, ensure_ascii=False).encode(errors="replace")
    return REPLY.pack(2, len(text), int(min(max(time.perf_counter() - started, 0), 2000) * 1e6), choice) + text


def main() -> None:
    # The pipes move aside, so that a bot which uses its standard streams cannot disturb them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    log = Log()
    sys.stdout = sys.stderr = io.TextIOWrapper(log, "utf-8", "replace", write_through=True)
    vars(builtins).update(exit=sys.exit, quit=sys.exit)
    # Made now, since there will be no room to make it then.
    out_of_memory = reply("out_of_memory", "", time.perf_counter())
    message = ready = HEADER.pack(0, 0)
    while True:
        replies.write(message)
        replies.flush()
        header = requests.read(HEADER.size)
        if not header:
            return
        word_count, text_bytes = HEADER.unpack(header)
        try:
            words = struct.unpack(f"={word_count}i", requests.read(4 * word_count))
            text = requests.read(text_bytes).decode()
            if words[0] == START:
                seat, message = Seat(json.loads(text)), ready
            else:
                started = time.perf_counter()
                message = reply(seat.serve(words[0], words[2:], text), log.take(), started)
        except MemoryError:
            message = out_of_memory


main()
