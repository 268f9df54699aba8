//! Which runtime is taken, and what is said about it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::IDLE;
use crate::common::{Ran, Yard, assert_says};

/// Plays three games with nothing on `PATH` but `node`, a shell script, if there is one. Gives the last replay too.
fn play_with(node: Option<&str>, flags: &str) -> (Ran, String) {
    let yard = Yard::new();
    if let Some(script) = node {
        yard.write("bin/node", format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(yard.path("bin/node"), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let games = format!("match ctf --west {IDLE} --east rusher --max-ticks 5 --games 3 --jobs 3 --replay game.json");
    let mut command = yard.command(&format!("{games} {flags}"));
    let ran = command.env("PATH", yard.path("bin")).env("NODE_OPTIONS", "--no-such-option").output().unwrap().into();
    (ran, fs::read_to_string(yard.path("game-3.json")).unwrap_or_default())
}

#[test]
fn without_node_quickjs_is_taken_and_that_is_said_once() {
    let (ran, replay) = play_with(None, "");
    assert_eq!((ran.code, ran.stderr.matches("warning: there is no `node` on PATH").count()), (Some(0), 1));
    assert_says(&ran.stderr, &["QuickJS", "ten times"]);
    assert_says(&replay, &["\"quickjs 0."]);
}

#[test]
fn a_node_that_is_too_old_or_broken_is_passed_over() {
    let old = r#"if [ "$1" = --version ]; then echo v18.19.0; else echo "$0"; fi"#;
    for (node, why) in [(old, "is version 18.19.0"), ("exit 3", "did not run")] {
        let (ran, replay) = play_with(Some(node), "");
        assert_says(&ran.stderr, &[why, "QuickJS"]);
        assert_says(&replay, &["\"quickjs 0."]);
        play_with(Some(node), "--runtime node").0.fails(1, &[why, "20.18", "--runtime quickjs"]);
    }
}

#[test]
fn a_version_managers_shim_leads_to_the_real_node() {
    let real = Command::new("node").args(["--print", "process.execPath"]).output().unwrap().stdout;
    let (ran, replay) = play_with(Some(&format!("exec '{}' \"$@\"", String::from_utf8(real).unwrap().trim())), "");
    assert!(!ran.stderr.contains("QuickJS"), "{}", ran.stderr);
    assert_says(&replay, &["\"node 2"]);
}

#[test]
fn a_default_export_is_played_before_a_global_move() {
    for export in
        ["exports.default = play", "exports.default = { move: play }", "exports.move = play; exports.default = move"]
    {
        let yard = Yard::new();
        yard.write(
            "bot.js",
            format!("{export}; function move() {{ return 'stay'; }} function play() {{ return 'up'; }}"),
        );
        for runtime in ["node", "quickjs"] {
            let game =
                format!("match ctf --west bot.js --east {IDLE} --size 1 --max-ticks 1 --runtime {runtime} --json");
            assert_eq!(yard.run(&game).json()["moves"][0], "us", "{export}");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn where_node_cannot_be_confined_it_has_to_be_asked_for() {
    let test = || {
        crate::landlock::hide_landlock();
        let yard = Yard::new();
        let play = |flags: &str| {
            yard.run(&format!("match ctf --west {IDLE} --east {IDLE} --max-ticks 1 --replay g.json {flags}"))
        };
        play("").fails(0, &["cannot confine Node", "--unconfined", "QuickJS"]);
        assert_says(&yard.read("g.json"), &["\"quickjs 0."]);
        play("--runtime node").fails(1, &["cannot confine Node", "--unconfined"]);
        play("--unconfined").fails(0, &["can read your files"]);
        assert_says(&yard.read("g.json"), &["\"node 2"]);
    };
    std::thread::spawn(test).join().unwrap();
}
