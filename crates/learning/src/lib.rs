//! The games as environments for learning agents. It knows nothing of Python.
//!
//! An [`Encoding`] turns a seat's view into numbers, and numbers into its action. A [`Batch`] steps any number of games
//! with their house players, and a [`State`] is one game to search in. Both call the rules directly, and bring in the
//! referee only to make a replay.

mod batch;
mod crew;
pub mod ctf;
pub mod diplomacy;
mod encoding;
mod env;
mod episode;
mod house;
mod lender;
mod state;
mod terms;

pub use batch::{Batch, Outputs, Restart};
pub use encoding::{Encoding, Shape};
pub use state::State;
pub use terms::Request;
use tiltyard_game::{Illegal, SetupError, json};

/// Asked now and then during long work, on the thread that called for it. Once it says yes, the work stops.
pub type Interrupt<'a> = &'a mut dyn FnMut() -> bool;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The caller's mistake. Nothing has changed.
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    Failed(String),
    #[error("interrupted")]
    Interrupted,
}

impl From<SetupError> for Error {
    fn from(error: SetupError) -> Self {
        Self::Invalid(error.0)
    }
}

impl From<Illegal> for Error {
    fn from(error: Illegal) -> Self {
        Self::Invalid(error.0)
    }
}

impl From<json::JsonError> for Error {
    fn from(error: json::JsonError) -> Self {
        Self::Invalid(error.to_string())
    }
}
