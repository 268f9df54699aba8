//! The arena server.
//!
//! ```text
//! WebSocket, HTTP, MCP -> lobby -> table (one task a match) -> store (one writer, grouped commits)
//!          ^                          |
//!          +---- agent's mailbox <----+   only after the commit
//! ```
//!
//! A match's log is the one record of it while it is played. Agents' messages are derived from the log, so recovering
//! after a crash and catching up after a lost connection are both a matter of playing it back.

mod agents;
mod archive;
mod arena;
mod bots;
mod checks;
mod contests;
mod db;
mod error;
mod exhibitions;
mod fair_play;
#[cfg(fuzzing)]
mod fuzzing;
mod games;
mod gatherings;
mod http;
mod keys;
mod lanes;
mod leaderboards;
mod limits;
mod lobby;
mod metrics;
mod packed;
mod privacy;
mod rates;
mod room;
mod server;
mod settings;
mod shelf;
mod site;
mod table;
mod watching;
mod wire;

use std::sync::{Mutex, MutexGuard, PoisonError};

use arena::Arena;
#[cfg(fuzzing)]
pub use fuzzing::fuzz_message;
pub use http::mcp::{INSTRUCTIONS as MCP_INSTRUCTIONS, tools_without_keys as mcp_tools};
pub use server::{Server, StartError, Stopped};
pub use settings::Settings;

/// A panic in one request must not take every later one down with it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
