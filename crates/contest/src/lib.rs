//! Contests. Entrants upload bots while one is open, a ladder rates them as they come, and a final decides.
//!
//! A contest is its rows in the store and nothing else. So the command line can change one while a server runs it, and
//! a server that is killed goes on where it was. Everything here blocks.

mod audit;
mod class_list;
mod contest;
mod entering;
mod export;
mod games;
mod organising;
mod overview;
mod running;
mod settings;
mod standings;
mod time;

pub use audit::SuspiciousPair;
pub use class_list::{CLASS_LIST_BYTES, read_class_list};
pub use contest::{About, Contest, Status};
pub use entering::{Entry, Greeting, Opponent, Source, Version, redeem};
pub use export::{Export, Part};
pub use games::{GamePage, GameQuery, GameRow, Reader, Showing};
pub use organising::{Invited, KEPT_REPLAYS, invitations_csv};
pub use overview::Overview;
pub use running::{Activity, Runner, Watch};
pub use settings::{Admission, NewContest};
pub use standings::{Row, Standings};
pub use time::Time;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    NotFound(String),
    /// It is not allowed to this caller, or at this time.
    #[error("{0}")]
    Refused(String),
    #[error("{0}")]
    Taken(String),
    #[error("{0}")]
    OverLimit(String),
    /// It can be asked for again soon.
    #[error("{0}")]
    Busy(String),
    #[error(transparent)]
    Store(#[from] tiltyard_store::Error),
    #[error(transparent)]
    Play(#[from] tiltyard_tournament::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

fn damaged(what: impl std::fmt::Display) -> tiltyard_store::Error {
    tiltyard_store::Error::Damaged(what.to_string())
}

impl From<std::sync::Arc<tiltyard_store::Error>> for Error {
    /// A write's failure is shared with the others of its group.
    fn from(error: std::sync::Arc<tiltyard_store::Error>) -> Self {
        Self::Play(error.into())
    }
}
