//! Python bots. Each attempt to get out is aimed at the test's own folder or listener.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::{Value, json};

use crate::common::{Ran, Yard, assert_says};
use crate::landlock::hide_landlock;

const STEADY: &str = "def move(state):\n    return 'up'\n";

/// Three ticks in which West's first seat runs `trouble` on the second. Its teammate is the same bot, and must not notice.
fn play_troubled(yard: &Yard, trouble: &str) -> Value {
    let source = "import os, random, socket, sys, threading, time\ndef move(state):\n    \
                  if state['you']['id'] == 'w1' and state['tick'] == 1:\n        TROUBLE\n    return 'up'\n";
    yard.write("bot.py", source.replace("TROUBLE", trouble));
    yard.write("steady.py", STEADY);
    yard.write("steady.js", "module.exports = () => 'up';");
    yard.run("match ctf --west bot.py,bot.py --east steady.py,steady.js --max-ticks 3 --json --replay game.json").json()
}

#[test]
fn each_troubled_bot_gets_its_fault_and_harms_no_other_seat() {
    let (yard, listener) = (Yard::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    listener.set_nonblocking(true).unwrap();
    yard.write("secret.txt", "secret");
    let read = format!("print(open({:?}).read())", yard.path("secret.txt"));
    let write = format!("open({:?}, 'w')", yard.path("made.txt"));
    let list = format!("print(os.listdir({:?}))", yard.path(""));
    let connect = format!("socket.socket().connect(('127.0.0.1', {}))", listener.local_addr().unwrap().port());
    let cases = [
        ("while True: pass", "timeout", "more than 150 ms"),
        ("hoard = [bytearray(1 << 20) for _ in range(1000)]", "memory", "256 MB"),
        ("hoard = [[n] * 100 for n in range(10 ** 8)]", "memory", "256 MB"),
        (&read, "exception", "bot.py:4: PermissionError"),
        (&write, "exception", "write no files"),
        (&list, "exception", "Bots have no files"),
        (&connect, "exception", "no network"),
        ("os.fork()", "exception", "start no processes"),
        ("threading.Thread(target=int).start()", "exception", "no threads"),
        ("sys.exit(0)", "crash", "bot.py:4: the bot exited"),
        ("os._exit(0)", "crash", "os._exit"),
        ("os.closerange(0, 100); time.sleep(5)", "crash", "ended or crashed Python"),
        ("input()", "exception", "reads no input"),
        ("import numpy", "exception", "only the standard library"),
        ("move(state)", "exception", "RecursionError"),
        ("return None", "invalid", "returned None"),
        ("return '\\ud800'", "invalid", "Return exactly"),
    ];
    for (trouble, kind, said) in cases {
        let game = play_troubled(&yard, trouble);
        let last = if ["exception", "invalid"].contains(&kind) { "uuuu" } else { "suuu" };
        assert_eq!(game["moves"], json!(["uuuu", "suuu", last]), "{trouble}: {}", game["faults"]);
        let [fault] = &game["faults"].as_array().unwrap()[..] else { panic!("{trouble}: {}", game["faults"]) };
        assert_eq!(json!([fault["seat"], fault["kind"]]), json!(["w1", kind]), "{trouble}: {fault}");
        assert_says(fault["message"].as_str().unwrap(), &[said]);
    }
    assert!(listener.accept().is_err() && !yard.path("made.txt").exists());
}

#[test]
fn printing_costs_nothing_and_goes_to_the_log() {
    let yard = Yard::new();
    let printing = "print('héllo'); os.write(1, b'raw'); print('oh', file=sys.stderr); print('x' * 10 ** 6)";
    let game = play_troubled(&yard, printing);
    assert_eq!(json!([game["moves"], game["faults"]]), json!([["uuuu", "uuuu", "uuuu"], []]));
    assert_says(&yard.run("replay show game.json").ok(), &["héllo", "oh", "the log is full"]);
}

#[test]
fn a_bot_is_not_charged_for_waiting() {
    let yard = Yard::new();
    assert_eq!(play_troubled(&yard, "time.sleep(0.3)")["faults"], json!([]));
}

#[test]
fn a_bot_that_freezes_its_clock_is_still_charged() {
    let yard = Yard::new();
    yard.write(
        "frozen.py",
        "import time
time.perf_counter = lambda: 0.0
def move(turn):
    while time.process_time() < 0.6: pass
    return {'action': 'orders', 'orders': []} if turn['visible_state']['phase'] == 'orders' else {'action': 'pass'}
",
    );
    let game = yard.run("match diplomacy frozen.py still still still still --years 1 --deadline-ms 350 --json").json();
    assert_says(&game["faults"].to_string(), &["took more than 350 ms"]);
}

#[test]
fn a_file_plays_however_it_was_saved_and_one_that_cannot_is_explained() {
    let yard = Yard::new();
    let windows =
        format!("\u{feff}# -*- coding: utf-8 -*-\n{STEADY}if __name__ == '__main__': exit()").replace('\n', "\r\n");
    yard.write("bom.py", &windows);
    yard.write("Wide.PY", windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let game = yard.run("match ctf --west bom.py --east Wide.PY --size 1 --max-ticks 1 --json").json();
    assert_eq!(json!([game["moves"], game["faults"]]), json!([["uu"], []]));
    for (source, said) in [
        ("def move(state)\n    pass", "stdin.py:1: SyntaxError"),
        ("def play(state): pass", "defines no `move`"),
        ("import sys\nsys.exit(1)", "stdin.py:2: the bot exited"),
        ("module.exports = () => 'up';", "looks like JavaScript"),
        ("async def move(state): return 'up'", "coroutine"),
    ] {
        assert_says(&yard.feed("bot check --language python", source).stdout, &[said]);
    }
    assert_says(&yard.feed("bot check", STEADY).stdout, &["looks like Python"]);
}

#[test]
fn nothing_but_the_seed_decides_its_chance_and_nothing_is_left_for_another_seat_or_game() {
    let yard = Yard::new();
    yard.write(
        "dice.py",
        "import math, os, random, secrets, uuid
assert not hasattr(math, 'mark')
math.mark = first = random.random()
random.seed()
def move(state):
    words = list({'ash', 'elm', 'fir', 'oak', 'yew'})
    draws = [first, words, random.random(), random.Random().random(), os.urandom(4), secrets.token_hex(), uuid.uuid4()]
    return random.Random(repr(draws)).choice(['up', 'down', 'left', 'right'])
",
    );
    let games =
        |flags| yard.run(&format!("match ctf --west dice.py --east dice.py --size 2 --max-ticks 12 --json {flags}"));
    let both = games("--seed 1 --games 2").json_lines();
    assert_eq!((&both[1], &both[0]["faults"]), (&games("--seed 2").json(), &json!([])));
    assert_ne!(both[0]["moves"], both[1]["moves"]);
}

#[test]
fn the_starters_pass_their_checks_and_play_from_a_roster_and_a_folder() {
    let yard = Yard::new();
    for game in ["ctf", "diplomacy"] {
        yard.run(&format!("bot new {game}.py --game {game}")).ok();
        assert_says(&yard.run(&format!("bot check {game}.py --game {game}")).ok(), &["passed", "python 3."]);
        assert_says(&yard.run(&format!("bot add {game}.py --game {game}")).ok(), &[&format!("bots/{game}.py")]);
    }
    let talks = yard.run("match diplomacy diplomacy diplomat diplomat random random --years 3 --json").json();
    assert_eq!(talks["faults"], json!([]));

    yard.run("bot new bots/ctf.js").ok();
    let standings = &yard.run("tournament ctf bots --rounds 1 --size 1 --max-ticks 50 --json").json()["standings"];
    let mut names: Vec<_> = standings.as_array().unwrap().iter().map(|row| row["name"].as_str().unwrap()).collect();
    names.sort();
    assert_eq!(names, ["ctf", "ctf.py"]);
}

#[test]
fn a_reply_gives_up_its_python_which_takes_parameters_and_can_replace_javascript() {
    let yard = Yard::new();
    yard.feed("bot add --id mine", "module.exports = () => 'up';").ok();
    let reply = "Here it is:\n```python\ndef move(state):\n    return params.get('way', 'up')\n```\nGood luck.";
    yard.feed("bot add --id mine --replace", reply).ok();
    assert!(yard.path("bots/mine.js").exists(), "it may be its author's only copy");
    let game = yard.run("match ctf --west mine --east mine@way=down --size 1 --max-ticks 1 --json").json();
    assert_eq!(game["moves"][0], "ud");
}

fn play_with_path(yard: &Yard, command: &str, folder: &str) -> Ran {
    yard.write("steady.py", STEADY);
    yard.command(command).env("PATH", yard.path(folder)).output().unwrap().into()
}

#[test]
fn a_missing_python_is_named_before_any_game() {
    let yard = Yard::new();
    for command in ["match ctf --west steady.py --east still", "tournament ctf steady.py still rusher"] {
        let ran = play_with_path(&yard, command, "empty").fails(1, &["there is no `python3` on PATH"]);
        assert_eq!(ran.stdout, "");
    }
    assert_says(&play_with_path(&yard, "doctor", "empty").ok(), &["there is no `python3` on PATH"]);
}

#[test]
fn a_shim_and_a_virtual_environment_lead_to_the_real_python() {
    let yard = Yard::new();
    assert!(
        Command::new("python3")
            .args(["-m", "venv", "--without-pip"])
            .arg(yard.path("venv"))
            .status()
            .unwrap()
            .success()
    );
    yard.write("shims/python3", format!("#!/bin/sh\nexec {:?} \"$@\"\n", yard.path("venv/bin/python3")));
    fs::set_permissions(yard.path("shims/python3"), fs::Permissions::from_mode(0o755)).unwrap();
    for folder in ["venv/bin", "shims"] {
        let game =
            play_with_path(&yard, "match ctf --west steady.py --east steady.py --size 1 --max-ticks 1 --json", folder);
        assert_eq!(game.json()["moves"][0], "uu");
    }
}

#[test]
fn where_python_cannot_be_confined_it_has_to_be_asked_for() {
    let test = || {
        hide_landlock();
        let yard = Yard::new();
        yard.write("steady.py", STEADY);
        let game = "match ctf --west steady.py --east steady.py --max-ticks 1";
        yard.run(game).fails(1, &["cannot confine Python", "--unconfined"]);
        yard.run(&format!("{game} --unconfined")).fails(0, &["may do whatever you can"]);
    };
    std::thread::spawn(test).join().unwrap();
}
