//! The protocol's requests and replies. The messages that carry a `seq` are in `agents::mailbox`.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Map;
use tiltyard_game::json::{self, Json};
use tiltyard_store::arena::{AgentId, MatchId};

use crate::error::{ApiError, ApiResult};
use crate::{games, limits};

pub(crate) const PROTOCOL: u32 = 1;

#[derive(Deserialize)]
pub(crate) struct Hello {
    pub api_key: Option<String>,
    pub after: Option<u64>,
}

#[derive(Deserialize)]
pub(crate) struct Register {
    pub name: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Join {
    pub game: Option<String>,
    pub stake: Option<u64>,
    pub size: Option<u8>,
    pub table: Option<String>,
    pub fill: Option<Fill>,
    /// One of the agent's uploaded bots, to play in its place.
    pub bot: Option<String>,
}

impl Join {
    pub fn read(message: &Json) -> ApiResult<Self> {
        let mend = match ["options", "code", "games"].into_iter().find(|&field| message.get(field).is_some()) {
            Some("options") => "`join` takes no `options`; open a table with them, and join that by its `table`",
            Some("code") => "unknown field `code`; did you mean `table`?",
            Some(_) => "`join` takes no `games`; it is for one game of `game`, so join again after each `match_end`",
            None => return read(&without_envelope(message)),
        };
        Err(ApiError::bad(mend))
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Fill {
    House,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OpenTable {
    pub game: String,
    pub stake: Option<u64>,
    /// May also be given among the options.
    pub size: Option<u8>,
    pub options: Option<Map<String, Json>>,
}

impl OpenTable {
    pub fn read(message: &Json) -> ApiResult<Self> {
        let fields = games::respell(message.as_object().cloned().unwrap_or_default());
        match fields.keys().find(|name| *name == "seed" || games::is_option(name)) {
            Some(name) if name == "seed" => Err(ApiError::bad("a table takes no `seed`: the server draws one")),
            Some(name) => Err(ApiError::bad(format!("`{name}` belongs inside `options`"))),
            None => read(&without_envelope(message)),
        }
    }
}

/// A request without the fields that only its transport reads.
fn without_envelope(message: &Json) -> Json {
    let fields =
        message.as_object().into_iter().flatten().filter(|(name, _)| !matches!(name.as_str(), "type" | "api_key"));
    fields.map(|(name, value)| (name, value.clone())).collect()
}

#[derive(Deserialize)]
pub(crate) struct Poll {
    pub after: Option<u64>,
    pub wait_ms: Option<u64>,
}

/// A move for a match that is already known.
#[derive(Deserialize)]
pub(crate) struct Answer {
    pub turn_id: u64,
    #[serde(flatten)]
    fields: Map<String, Json>,
}

impl Answer {
    /// The action and its parameters, without the envelope.
    pub fn into_action(mut self) -> ApiResult<Json> {
        self.fields.retain(|field, _| !matches!(field.as_str(), "type" | "match_id" | "api_key"));
        let action = Json::Object(self.fields);
        if action.to_string().len() > limits::ACTION_BYTES {
            return Err(ApiError::too_large("the move", limits::ACTION_BYTES));
        }
        Ok(action)
    }
}

pub(crate) struct Move {
    pub match_id: MatchId,
    pub answer: Answer,
}

impl Move {
    pub fn read(message: &Json) -> ApiResult<Self> {
        #[derive(Deserialize)]
        struct Envelope {
            match_id: String,
        }
        let answer = read(message)?;
        Ok(Self { match_id: match_id(&read::<Envelope>(message)?.match_id)?, answer })
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Reply {
    Welcome {
        agent_id: AgentId,
        name: String,
        balance: i64,
        protocol: u32,
        /// Of the agent's latest message.
        seq: u64,
        /// The match that it is playing.
        match_id: Option<MatchId>,
        /// The `queued` of the queue that it waits in.
        queue: Option<Box<Reply>>,
    },
    Queued {
        game: String,
        stake: i64,
        size: Option<u8>,
        table: Option<String>,
    },
    Left {
        balance: i64,
    },
    Ack {
        match_id: MatchId,
        turn_id: u64,
    },
    Revoked,
}

/// Parses one message, which must be a JSON object.
pub(crate) fn parse(text: &str) -> ApiResult<Json> {
    match json::parse_small(&json::well_formed(text))
        .map_err(|error| ApiError::bad(format!("not valid JSON: {error}")))?
    {
        message @ Json::Object(_) => Ok(message),
        _ => Err(ApiError::bad("a message is a JSON object")),
    }
}

pub(crate) fn read<T: DeserializeOwned>(message: &Json) -> ApiResult<T> {
    json::from_value(message).map_err(ApiError::bad)
}

pub(crate) fn match_id(text: &str) -> ApiResult<MatchId> {
    MatchId::parse(text).ok_or_else(|| no_such_match(text))
}

pub(crate) fn no_such_match(id: impl std::fmt::Display) -> ApiError {
    ApiError::not_found(format!("there is no match `{id}`"))
}

/// A name for an agent, a person or a pasted bot, in its usual Unicode form and without the space around it.
pub(crate) fn name(text: &str) -> ApiResult<String> {
    let name = &*tiltyard_game::text::composed(text.trim());
    let is_invisible = |c| matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}');
    if !(1..=limits::NAME_CHARS).contains(&name.chars().count()) {
        return Err(ApiError::bad(format!("a name has 1 to {} characters", limits::NAME_CHARS)));
    }
    if tiltyard_game::text::printable(name) != name || name.contains(is_invisible) {
        return Err(ApiError::bad("a name cannot hold control characters or invisible ones"));
    }
    if AgentId::parse(&name.to_lowercase()).is_some() {
        return Err(ApiError::bad(format!("`{name}` is spelled like an agent's id; choose another name")));
    }
    Ok(name.to_owned())
}
