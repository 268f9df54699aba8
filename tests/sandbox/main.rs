//! Bots and confined programs through the real binary, on every runtime.

#[path = "../common/mod.rs"]
mod common;

mod check;
#[cfg(target_os = "linux")]
mod children;
#[cfg(target_os = "linux")]
#[path = "../common/landlock.rs"]
mod landlock;
mod play;
#[cfg(target_os = "linux")]
mod programs;
#[cfg(target_os = "linux")]
mod python;
mod runtimes;
mod vectors;

const IDLE: &str = "@/bots/workload/idle.js";
