//! The list of Tiltyard's games: from a name to opening, verifying and viewing one. It runs no player.
//!
//! Everything above this crate works through [`GameKind`], and knows no game's types.

mod kind;
mod live;
mod revision;
mod timeline;

use std::sync::{LazyLock, PoisonError, RwLock};

pub use kind::GameKind;
pub use live::{KeptTurn, LiveMatch, WireTurn};
pub use revision::Revision;
use tiltyard_game::{Described, text};
pub use timeline::{Frames, Timeline, attendance, each_turn, recount, timeline, turn_at, verify};

/// Whatever keeps something for each game, and needs the game's types to make it.
pub trait Registry {
    fn add<G: Described>(&mut self);
}

/// A new game is added here.
pub fn add_built_in_games(registry: &mut impl Registry) {
    registry.add::<tiltyard_ctf::Ctf>();
    registry.add::<tiltyard_diplomacy::Diplomacy>();
}

type Games = Vec<&'static dyn GameKind>;

impl Registry for Games {
    fn add<G: Described>(&mut self) {
        self.push(&kind::Kind::<G>::NEW);
    }
}

static GAMES: LazyLock<RwLock<Games>> = LazyLock::new(|| {
    let mut games = Games::new();
    add_built_in_games(&mut games);
    games.into()
});

/// Lists a game that is not built in.
pub fn register<G: Described>() {
    GAMES.write().unwrap_or_else(PoisonError::into_inner).add::<G>();
}

pub fn games() -> Games {
    GAMES.read().unwrap_or_else(PoisonError::into_inner).clone()
}

pub fn game(name: &str) -> Result<&'static dyn GameKind, Error> {
    let found = games().into_iter().find(|game| game.about().name == name);
    found.ok_or_else(|| Error::UnknownGame(text::shorten(name, 40).into()))
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no game called {0:?}: the games are {names}", names = names())]
    UnknownGame(String),
    /// A replay has no such moment or seat.
    #[error("{0}")]
    NoSuchTurn(String),
    #[error(transparent)]
    Mismatch(#[from] tiltyard_game::Mismatch),
}

fn names() -> String {
    games().iter().map(|game| game.about().name).collect::<Vec<_>>().join(" and ")
}
