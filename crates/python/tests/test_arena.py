import html
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import policy
import pytest
from common import ROOT, command, play_out
from tiltyard import Replay, ctf, diplomacy
from tiltyard._command import binary

PATIENT = ["--deadline-ms", 30_000]


def program(*arguments, script=policy.__file__):
    return "exec:" + shlex.join([sys.executable, str(script), *arguments])


def match(*arguments):
    command("match", *arguments, "--seed", 11, "--replay", "match.json")
    replay = Replay.load("match.json").to_dict()
    assert replay["faults"] == []
    return replay


def play_batch(games):
    (observations, info), is_over = games.reset(seed=11), False
    while not is_over:
        actions = [policy.choose(*seen) for seen in zip(observations[0], info["action_mask"][0], strict=True)]
        observations, _, (is_over,), _, info = games.step([actions])
    return games.replay(0).to_dict()


def test_a_policy_and_the_house_play_capture_the_flag_as_they_do_at_the_arena():
    played = match("ctf", "--west", "squad", "--east", program("ctf"), "--rules", "ctf-2", *PATIENT)
    trained = play_batch(ctf.VectorEnv(1, rules="ctf-2", house={"west": "squad"}))
    assert (trained["steps"], trained["checksums"]) == (played["steps"], played["checksums"])
    assert trained["seats"][0] == played["seats"][0]
    told = json.loads(played["annex"]["seats"][2]["logs"][-1]["text"])
    assert told == {key: played["ending"]["outcome"]["result"][key] for key in ("winner", "reason", "tick", "score")}


def test_a_policy_and_the_house_play_diplomacy_as_they_do_at_the_arena():
    command("bot", "new", "bot.js", "--game", "diplomacy")
    house = {"red": "greedy", "blue": "bot.js", "yellow": "random", "violet": "tactician"}
    players = [house.get(power, program("orders")) for power in diplomacy.POWERS]
    played = match("diplomacy", *players, "--map", "wheel", "--years", 3, "--seats-as-given")
    trained = play_batch(diplomacy.VectorEnv(1, map="wheel", years=3, negotiation_rounds=2, house=house))
    assert trained["steps"] == played["steps"]
    assert trained["seats"][:2] == played["seats"][:2]


def test_a_policy_that_talks_plays_as_it_does_at_the_arena():
    house = {"red": "diplomat", "blue": "greedy", "yellow": "still", "violet": "random"}
    players = [house.get(power, program("talk")) for power in diplomacy.POWERS]
    played = match("diplomacy", *players, "--map", "wheel", "--years", 3, "--promises", "--seats-as-given")
    env = diplomacy.env(map="wheel", years=3, promises=True, house=house)
    env.reset(seed=11)
    for _ in env.agent_iter():
        observation, _, is_over, _, info = env.last()
        env.step(None if is_over else policy.talk(observation, info["action_mask"]))
    assert env.replay().to_dict()["steps"] == played["steps"]


def test_a_policy_plays_at_a_server():
    serve = [binary(), "serve", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            address = server.stdout.readline().split()[-1]
            printed = command(
                "connect", address, program("orders"), "--game", "diplomacy", "--fill", "house", "--replay", "games"
            )
        finally:
            server.terminate()
    (replay,) = (Replay.load(path).to_dict() for path in Path("games").iterdir())
    assert replay["faults"] == [], printed
    assert "remote" in [seat["kind"] for seat in replay["seats"]]


def test_an_episode_saves_as_a_replay_that_verifies_whether_or_not_it_is_over():
    env = ctf.parallel_env(max_ticks=20)
    play_out(env, seed=2**63)
    env.unwrapped.replay().save("whole.json")
    env.reset()
    env.step(dict.fromkeys(env.agents, 0))
    env.unwrapped.replay().save("begun.json")
    command("replay", "verify", "whole.json", "begun.json")
    assert [list(Replay.load(name).to_dict()["ending"]) for name in ("whole.json", "begun.json")] == [
        ["outcome"],
        ["voided"],
    ]


def test_a_house_player_s_fault_is_kept_and_shown(capfd):
    Path("broken.js").write_text("module.exports = () => { throw new Error('oops'); };")
    env = ctf.parallel_env(size=1, max_ticks=3, house={"east": "broken.js"})
    play_out(env, seed=1)
    env.replay().verify()
    (fault,) = env.replay().to_dict()["faults"]
    assert (fault["seat"], fault["count"]) == (1, 3)
    assert capfd.readouterr().err.count("oops") == 1


def test_nobody_is_trained_against_a_player_that_does_not_load():
    Path("broken.js").write_text("module.exports = (")
    with pytest.raises(ValueError, match="SyntaxError"):
        ctf.parallel_env(house={"east": "broken.js"})
    with pytest.raises((ValueError, RuntimeError), match="false"):
        play_out(ctf.parallel_env(house={"east": "exec:false"}), seed=1)


def test_a_file_that_is_no_replay_is_kept():
    replay, notes = ctf.State(seed=1).replay(), Path("notes.json")
    notes.write_text("{}")
    with pytest.raises(FileExistsError, match="force=True"):
        replay.save(notes)
    with pytest.raises(ValueError, match="not a Tiltyard replay"):
        Replay.load(notes)
    replay.save(notes, force=True)
    replay.save(notes)
    assert Replay.load(notes).to_dict() == replay.to_dict()


def test_a_changed_replay_does_not_verify():
    state = ctf.State(seed=1)
    state.apply({})
    with pytest.raises(ValueError, match="step 1 differs"):
        Replay(json.dumps({**state.replay().to_dict(), "steps": ["usss"]})).verify()


def test_a_notebook_gets_the_exported_page():
    replay = diplomacy.State(seed=1).replay()
    replay.export("-page.html")
    (source,) = re.findall(r'srcdoc="([^"]*)"', replay._repr_html_())
    assert html.unescape(source) == Path("-page.html").read_text("utf-8")


def test_the_example_trains_a_policy_that_plays():
    example = ROOT / "examples/train/ppo.py"
    subprocess.run([sys.executable, example, "train", "policy.npz", "--rollouts", "1"], check=True)
    player = program("play", "policy.npz", script=example)
    assert len(match("ctf", "--west", player, "--east", "still", "--max-ticks", 5, *PATIENT)["steps"]) == 5


def test_the_examples_in_the_docs_run():
    for page in ("README.md", "docs/python.md"):
        examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
        assert examples
        subprocess.run([sys.executable, "-c", "\n".join(examples)], stdin=subprocess.DEVNULL, check=True)
