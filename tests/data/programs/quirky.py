"""Passes and holds, but does what its argument names on its first turn. It logs the type of each line it reads."""

import json
import os
import subprocess
import sys
import time

quirk = sys.argv[1]


def first_turn(move):
    """Returns whether the turn is still to be answered."""
    if quirk == "stray":
        print("thinking...")
        print('{"action": ')
    elif quirk == "misspelt":
        print('{"acton": "pass"}')
        return False
    elif quirk == "half-emoji":
        move.update(action="broadcast", message="Peace \ud83d")
    elif quirk == "leaky":
        print(os.environ["OPENAI_API_KEY"], os.environ.get("TILTYARD_API_KEY", "none of ours"))
        print(json.dumps({"action": os.environ["OPENAI_API_KEY"] * 3}))
        raise ValueError(os.environ["OWN_TOKEN"])
    elif quirk == "late":
        time.sleep(float(sys.argv[2]))
        print(json.dumps({"action": "broadcast", "message": "too late"}))
        return False
    elif quirk == "silent":
        return False
    elif quirk == "illegal":
        print(json.dumps({"action": "broadcast", "message": "x" * 281}))
        print(sys.stdin.readline(), file=sys.stderr)
    elif quirk == "twice":
        sys.stdout.write(f"{json.dumps(move)}\n{json.dumps({'action': 'broadcast', 'message': 'extra'})}\n")
        return False
    elif quirk == "exit":
        print(json.dumps(move))
        sys.exit("goodbye")
    elif quirk == "huge":
        print("x" * 3_000_000)
    elif quirk == "endless":
        while True:
            sys.stdout.write("x" * 65536)
    elif quirk in ("noisy", "noisy-crash"):
        for _ in range(20_000):
            print("chatter " * 10, file=sys.stderr)
        assert quirk == "noisy"
    elif quirk in ("parent", "hung-parent"):
        child = subprocess.Popen(["sleep", "600"], start_new_session=True)
        with open("pids.part", "w") as file:
            file.write(f"{os.getpid()} {child.pid}")
        os.rename("pids.part", "pids")
        if quirk == "hung-parent":
            time.sleep(600)
    return True


if quirk == "slow-start":
    time.sleep(float(sys.argv[2]))
turns = 0
for line in sys.stdin:
    message = json.loads(line)
    print(message.get("event", message["type"]), file=sys.stderr)
    if message["type"] == "your_turn":
        turns += 1
        is_talk = message["visible_state"]["phase"] == "negotiation"
        move = {"action": "pass"} if is_talk else {"action": "orders", "orders": []}
        if turns > 1 or first_turn(move):
            print(json.dumps(move))
