//! The trait for whatever chooses actions.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Game, Json, ModelCall, ModelSettings, Notes, Seat, SeenEvent, Turn};

/// Plays one or more seats of one game, from those seats' views alone.
///
/// A player's own mistakes are faults: it reports them in `notes` and answers `None`. Only what must not be scored
/// against it is an [`Abort`]. Dropping a player frees whatever it holds.
pub trait Player<G: Game>: Send {
    /// Called once, before anything else.
    fn join(&mut self, places: &[Place<G>], notes: &mut Notes) -> Result<(), Abort>;

    /// Starts work on `turns` without waiting, so that several players think at once. `answer` follows, with the same turns.
    fn prompt(&mut self, _turns: &[&Turn<G>]) -> Result<(), Abort> {
        Ok(())
    }

    /// One answer for each of `turns`, which is never empty.
    fn answer(&mut self, turns: &[&Turn<G>], notes: &mut Notes) -> Result<Vec<Option<G::Action>>, Abort>;

    /// Takes in a turn whose move already stands, from any `calls` that a model answered for it then. A player that
    /// returns false is asked the turn like any other, so that it has its memory.
    fn recall(&mut self, _turn: &Turn<G>, _calls: &[&ModelCall], _notes: &mut Notes) -> bool {
        false
    }

    /// Whether to call [`observe`](Self::observe). Events are put into JSON only for players that listen.
    fn listens(&self) -> bool {
        false
    }

    /// Tells one of this player's seats of an event that it may see.
    fn observe(&mut self, _seat: Seat, _event: &SeenEvent) {}

    /// Called once the game has ended, for any last notes.
    fn leave(&mut self, _notes: &mut Notes) {}
}

/// A seat as it is handed to its player.
pub struct Place<G: Game> {
    pub seat: Seat,
    /// The seed of this seat's own randomness: see [`Game::seat_seed`].
    pub seed: u64,
    /// The opening position.
    pub view: G::View,
}

/// Why a game cannot go on, through no fault of a player.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Abort {
    /// This machine failed, as when a child would not start. Playing the game again may work.
    #[error("{0}")]
    Host(String),
    /// Something that a player relies on failed, such as a model's provider. The game is kept, but not rated.
    #[error("{0}")]
    Void(String),
    /// The whole run must stop: it was interrupted, or a budget is spent.
    #[error("{0}")]
    Stop(String),
}

/// Who played a seat, as the replay records it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerInfo {
    pub name: String,
    pub kind: PlayerKind,
    /// The SHA-256 of a bot's source, of a program's files or of a model's settings, in hexadecimal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_hash: Option<String>,
    /// What ran it: a bot's runtime and its version, a house player's version, or a model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runtime: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settings: Option<Box<ModelSettings>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub params: BTreeMap<String, Json>,
}

impl PlayerInfo {
    pub fn new(name: impl Into<String>, kind: PlayerKind) -> Self {
        Self { name: name.into(), kind, source_hash: None, runtime: None, settings: None, params: BTreeMap::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PlayerKind {
    /// One of Tiltyard's own samples.
    House,
    /// A user's JavaScript or Python bot.
    Bot,
    Exec,
    Llm,
    /// An agent connected to the server.
    Remote,
    Human,
}
