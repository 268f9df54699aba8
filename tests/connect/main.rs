//! `tiltyard connect` and the example agents, against the real server on loopback.

mod arena;
#[path = "../common/mod.rs"]
mod common;
mod examples;
mod players;
mod reconnecting;
#[path = "../../crates/llm/tests/llm/stand_in.rs"]
mod stand_in;
