//! Tournaments: fair schedules, played here or on other machines, stored, and rated.

mod definition;
pub mod history;
mod output;
mod result;
mod schedule;
mod standings;

pub use definition::{Format, Invalid};
pub use output::Grid;
pub use standings::{ModelFigures, Record, Seated, Standing, leaderboard};
