//! Tiltyard's SQLite store: one file in the data folder, shared by tournaments and the server.
//!
//! A [`Store`] is one connection. Any number of them, in any number of processes, may be open at once: readers
//! never wait, and writers take turns.
//!
//! Reads are methods of [`Store`]. Writes are methods of [`Batch`], which is one transaction: [`Store::write`] commits
//! a batch at once, and a [`Writer`] lets many share one commit.

pub mod arena;
mod backup;
pub mod contests;
mod error;
mod games;
mod ids;
mod locks;
mod manuscripts;
mod open;
mod players;
mod replays;
mod result;
mod sql;
mod tournaments;
mod upgrade;
mod writer;

pub use backup::{back_up, has_journal, restore};
pub use error::{Error, Result};
pub use games::{FinishedGame, PackedGame, StoredGame};
pub use ids::{AgentId, MatchId, PlayerId};
pub use locks::{Claim, OPERATOR_KEY_FILE, is_own_file};
pub use open::{FILE_NAME, Store};
pub use players::Player;
pub use replays::PackedReplay;
pub use result::{GameResult, SeatResult};
pub use tournaments::{Audience, Fixture, Key, Sitting, StoredTournament};
pub use writer::{Batch, Writer};
