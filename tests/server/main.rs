//! `tiltyard serve`, as its clients and its operator meet it: the real binary, on loopback.

mod briefings;
mod clocks;
mod contests;
mod costs;
mod crashes;
mod credits;
mod documents;
mod exhibitions;
mod fair_play;
mod games;
mod gatherings;
mod hosted;
mod identity;
#[cfg(target_os = "linux")]
#[path = "../common/landlock.rs"]
mod landlock;
mod limits;
mod lobby;
mod operator;
mod privacy;
mod requests;
mod stints;
mod support;
mod turns;
