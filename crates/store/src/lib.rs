//! Tiltyard's SQLite store: one file in the data folder, shared by tournaments and the server.
//!
//! A [`Store`] is one connection. Any number of them, in any number of processes, may be open at once: readers
//! never wait, and writers take turns.

pub mod arena;
mod backup;
mod error;
mod locks;
mod open;
mod replays;
mod tournaments;
mod upgrade;

pub use backup::{back_up, has_journal, restore};
pub use error::{Error, Result};
pub use locks::Claim;
pub use open::{FILE_NAME, Store};
pub use replays::PackedReplay;
pub use tournaments::{Audience, Key, Place, Sitting, StoredGame, StoredTournament};
