//! Diplomacy, `exec:` players and GIFs, through the command line.

#[path = "../common/mod.rs"]
mod common;

mod adjudicate;
mod games;
mod pictures;
mod programs;
