//! JavaScript bots through the real binary, on both runtimes.

#[path = "../common/mod.rs"]
mod common;

mod check;
#[cfg(target_os = "linux")]
mod children;
mod play;
mod runtimes;
mod vectors;

const IDLE: &str = "@/bots/workload/idle.js";
