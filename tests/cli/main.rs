//! The command line, through the real binary.

#[path = "../common/mod.rs"]
mod common;

mod bots;
mod filters;
mod from_a_replay;
mod matches;
mod outputs;
mod params;
mod replays;
mod roster;
mod settings;
mod setup;
