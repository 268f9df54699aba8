//! Language models through the real binary, against a loopback stand-in for the providers.

mod authors;
#[path = "../common/mod.rs"]
mod common;
mod export;
mod generate;
mod play;
mod provider;
mod samples;
mod settings;
#[path = "../../crates/llm/tests/llm/stand_in.rs"]
mod stand_in;
mod studies;
mod tournaments;
