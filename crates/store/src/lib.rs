//! Tiltyard's SQLite store: one file in the data folder, shared by tournaments and the server.
//!
//! A [`Store`] is one connection. Any number of them, in any number of processes, may be open at once: readers
//! never wait, and writers take turns.

pub mod arena;
mod error;
mod open;
mod replays;
mod tournaments;

pub use error::{Error, Result};
pub use open::{FILE_NAME, Store};
pub use replays::PackedReplay;
pub use tournaments::{Key, Place, StoredGame, StoredTournament};
