//! The lines between `tiltyard lend`, which runs some of a game's players, and a process that keeps the game.
//!
//! Each side plays its own copy of the game, so only moves pass between them. Both come from one build.

use serde::{Deserialize, Serialize};

use crate::{Json, Notes, PlayerInfo, Seat};

/// Actions as an agent would send them.
pub type Moves = Vec<(Seat, Json)>;

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// The first line: the player to run in each seat, as users name players. The answer is [`Answer::Players`].
    Seat(Vec<Option<String>>),
    /// Begins a game, and gives up any that is under way. It has no answer.
    Start { options: Json, seed: u64, players: Vec<PlayerInfo> },
    /// Plays a step, with these moves for the other seats. The answer is [`Answer::Moves`].
    Step(Moves),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Answer {
    Players(Vec<Option<PlayerInfo>>),
    Moves(Moves, Notes),
    /// The last line: why it cannot go on.
    Failure(String),
}
