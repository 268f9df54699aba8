//! The one list of Tiltyard's games: from a name to playing, verifying and viewing it.
//!
//! Everything above this crate works through [`GameKind`] and knows no game's types. A new game is listed in `games.rs`.

mod cores;
mod games;
mod host;
mod kind;
mod listed;
mod live;
mod local;
mod naming;
mod seating;
mod spec;
mod timeline;

pub use games::{game, games};
pub use host::Host;
pub use kind::{About, GameKind, HousePlayer};
pub use live::{LiveMatch, WirePlace, WireTurn};
pub use local::LocalPlayer;
pub use naming::{resolve, resolve_id};
pub use spec::{GameSpec, shuffle_seats};
pub use tiltyard_diplomacy::PotSplit;
pub use tiltyard_players::javascript::Check;
pub use tiltyard_players::{Bot, Entrant, Roster, RosterEntry, RosterError, Source};
pub use tiltyard_sandbox::memory;
pub use timeline::{Frames, Timeline, attendance, each_turn, recount, timeline, turn_at, verify};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no game called {0:?}: the games are ctf and diplomacy")]
    UnknownGame(String),
    /// A player's name means nothing, or that player cannot play this game.
    #[error("{0}")]
    Player(String),
    /// A replay has no such moment or seat.
    #[error("{0}")]
    NoSuchTurn(String),
    #[error(transparent)]
    Roster(#[from] RosterError),
    #[error(transparent)]
    File(#[from] tiltyard_game::files::FileError),
    #[error(transparent)]
    Mismatch(#[from] tiltyard_game::Mismatch),
}
