//! The agents in examples/agents.

use std::process::Command;

use serde_json::Value;

use crate::arena::{Arena, Process};

/// Plays a game, and returns the agent's seat and the replay.
fn play(interpreter: &str, file: &str) -> (usize, Value) {
    let arena = Arena::start();
    let mut command = Command::new(interpreter);
    command.arg(format!("{}/examples/agents/{file}", env!("CARGO_MANIFEST_DIR"))).args([&arena.url, "example"]);
    command.env("no_proxy", "*");
    let replay = arena.faultless_replay(&Process::start(command).finish().json());
    (replay["seats"].as_array().unwrap().iter().position(|seat| seat["name"] == "example").unwrap(), replay)
}

#[test]
fn the_python_agent_finishes_a_game_of_diplomacy() {
    let (_, replay) = play("python3", "agent.py");
    assert!(replay["steps"].as_array().unwrap().iter().all(|step| !step[0].is_null()));
}

#[test]
fn the_javascript_agent_finishes_a_game_of_capture_the_flag() {
    let (seat, replay) = play("node", "agent.mjs");
    let moves = replay["steps"].as_array().unwrap().iter().map(|step| step.as_str().unwrap().as_bytes()[seat]);
    assert!(moves.filter(|&letter| letter != b's').count() > 10);
}
