//! Tournaments, comparisons and workers, through the real binary.

mod adaptive;
mod backups;
mod bad_input;
mod cluster;
#[path = "../common/mod.rs"]
mod common;
mod compare;
mod conduct;
mod explained;
mod models;
mod output;
mod queue_failures;
mod resuming;
#[path = "../../crates/llm/tests/llm/stand_in.rs"]
mod stand_in;
mod stored;
mod support;
mod tuning;
mod verdicts;
mod warden;
mod watching;
mod workers;
