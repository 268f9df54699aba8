//! What an agent is told unasked. The large parts are JSON that is already text, and may be borrowed.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Notice<'a> {
    MatchStart(MatchStart),
    YourTurn(YourTurn<'a>),
    /// Stands for a `your_turn` that closed before you fetched it.
    TurnClosed(TurnRef),
    Event(Event<'a>),
    MatchEnd(Box<MatchEnd>),
}

impl Notice<'_> {
    pub fn match_id(&self) -> &str {
        match self {
            Self::MatchStart(MatchStart { match_id, .. }) | Self::TurnClosed(TurnRef { match_id, .. }) => match_id,
            Self::YourTurn(YourTurn { match_id, .. }) | Self::Event(Event { match_id, .. }) => match_id,
            Self::MatchEnd(end) => &end.match_id,
        }
    }

    /// `None` for any other `type`. A derived reader could not leave the large parts as text.
    pub fn read(message: &Value) -> serde_json::Result<Option<Self>> {
        Ok(Some(match message["type"].as_str() {
            Some("match_start") => Self::MatchStart(Deserialize::deserialize(message)?),
            Some("your_turn") => Self::YourTurn(Deserialize::deserialize(message)?),
            Some("turn_closed") => Self::TurnClosed(Deserialize::deserialize(message)?),
            Some("event") => Self::Event(Deserialize::deserialize(message)?),
            Some("match_end") => Self::MatchEnd(Deserialize::deserialize(message)?),
            _ => return Ok(None),
        }))
    }
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Numbered<'a> {
    #[serde(flatten)]
    pub notice: &'a Notice<'a>,
    /// It counts from 1 without a gap, across matches and restarts.
    pub seq: u64,
}

/// The answer to a poll.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Messages {
    #[schemars(with = "Vec<Numbered>")]
    pub messages: Vec<Box<RawValue>>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MatchStart {
    pub match_id: String,
    pub game: String,
    /// From 0.
    pub seat: u8,
    pub stake: i64,
    /// Names, by seat.
    pub players: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct YourTurn<'a> {
    pub match_id: Cow<'a, str>,
    pub turn_id: u64,
    /// The time that was left when this was sent.
    pub deadline_ms: u64,
    pub legal_actions: Cow<'a, RawValue>,
    pub visible_state: Cow<'a, RawValue>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct TurnRef {
    pub match_id: String,
    pub turn_id: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Event<'a> {
    pub match_id: Cow<'a, str>,
    /// Its name.
    pub event: Cow<'a, str>,
    pub payload: Cow<'a, RawValue>,
    /// The same in words, if it is worth telling.
    pub text: Option<Cow<'a, str>>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MatchEnd {
    pub match_id: String,
    /// Best first. It is empty if the match is void.
    pub ranking: Vec<Placing>,
    /// Yours.
    pub payout: i64,
    /// The game's own account.
    pub result: Value,
    /// The path that the replay is served at.
    pub replay: Option<String>,
    /// Why the match was given up, if it was.
    pub void: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Placing {
    pub seat: u8,
    pub name: String,
    pub rank: u32,
    pub score: i64,
    pub payout: i64,
    /// Whatever the game adds.
    #[serde(flatten)]
    pub details: Map<String, Value>,
}
