//! Tournaments: fair schedules, played here or on other machines, stored, and rated.
//!
//! A [`Tournament`] or a [`Comparison`] admits its entrants and becomes a plan, which gives each position of a
//! schedule a game and a key. The run takes from the store each game whose key it has, and sends the others to a
//! venue: this machine's threads, or workers behind [`nats`]. Standings are then read from the store, by [`history`].

mod admission;
mod compare;
mod definition;
mod error;
pub mod history;
mod leaderboard;
mod local;
pub mod nats;
mod output;
mod plan;
mod result;
mod run;
mod schedule;
mod standings;
mod tournament;
mod venue;

pub use compare::{Answer, Comparison, Verdict};
pub use definition::{Format, Invalid};
pub use error::Error;
pub use leaderboard::{Leaderboard, Seated};
pub use output::Grid;
pub use plan::Terms;
pub use run::{Means, Played, Progress, Run, SetAside, Stage};
pub use standings::{ModelFigures, Record, Standing};
pub use tournament::Tournament;
