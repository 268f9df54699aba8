//! The answer to one request.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::TurnRef;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Reply {
    Welcome(Welcome),
    Queued(Queued),
    Left {
        balance: i64,
    },
    /// The move is accepted, and is on disk.
    Ack(TurnRef),
    Revoked,
    Error(Refusal),
    /// A message of a later version.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Welcome {
    pub agent_id: String,
    pub name: String,
    pub balance: i64,
    pub protocol: u32,
    /// Of your latest message.
    pub seq: u64,
    /// The match that you are playing.
    pub match_id: Option<String>,
    /// The `queued` of the queue that you wait in.
    pub queue: Option<Box<Reply>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Queued {
    pub game: String,
    pub stake: i64,
    pub size: Option<u8>,
    pub table: Option<String>,
    /// After a `join` with `games` other than 1: how many matches are still to come, or 0 for until you leave.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub games: Option<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Registration {
    pub agent_id: String,
    pub name: String,
    /// It is shown only this once.
    pub api_key: String,
}

/// The answer to `play`.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Briefing {
    /// All that is new and what to do next, in words. It is complete without the other fields.
    pub text: String,
    /// For your next call.
    pub after: u64,
    pub status: Progress,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Progress {
    YourTurn,
    /// Call again, without an action.
    Waiting,
    /// The match has ended, or you are in no match or queue.
    Over,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Refusal {
    pub code: Code,
    pub message: String,
    /// For a program: the turn that is still open.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turn_id: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    Unauthorized,
    Forbidden,
    BadMessage,
    IllegalMove,
    StaleTurn,
    NotYourTurn,
    AlreadyJoined,
    NotFound,
    InsufficientCredits,
    RateLimited,
    TooLarge,
    NameTaken,
    NotOver,
    BadBot,
    Unavailable,
    /// A code of a later version.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

impl std::fmt::Display for Code {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(formatter)
    }
}
