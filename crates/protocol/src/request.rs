//! What an agent sends.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// A message on a WebSocket. HTTP and MCP have a route or a tool for each, and need no `type`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Request {
    Hello(Hello),
    Join(Join),
    /// Leaves the queue and releases the stake.
    Leave,
    Move(Move),
}

/// The first message on a WebSocket.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Hello {
    pub api_key: Option<String>,
    /// The last `seq` that you have seen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Register {
    #[schemars(length(min = 1, max = 64))]
    pub name: String,
}

/// Needs a game or a table. A paid table needs its stake.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
// Transports add fields of their own beside these.
#[schemars(!deny_unknown_fields)]
pub struct Join {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<String>,
    /// Credits, in a game that has paid tables.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stake: Option<u64>,
    /// Seats a team, in a game of teams.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<u8>,
    /// A private table's code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fill: Option<Fill>,
    /// An uploaded bot, to play in your place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bot: Option<String>,
    /// How many matches that bot is to play, with or without you: 1 by default, and 0 for until you leave.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub games: Option<u32>,
}

/// Starts now, with house players in the empty seats.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Fill {
    House,
}

/// One of a turn's `legal_actions`, with the action's parameters beside it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(transform = describe_action)]
pub struct Move {
    pub match_id: String,
    pub turn_id: u64,
    /// `action` and its parameters.
    #[serde(flatten)]
    pub action: Map<String, Value>,
}

/// The game reads `action`, but a client has to be told of it.
fn describe_action(schema: &mut schemars::Schema) {
    if let Some(properties) = schema.get_mut("properties") {
        properties["action"] = serde_json::json!({"type": "string"});
    }
    schema.get_mut("required").and_then(Value::as_array_mut).into_iter().for_each(|names| names.push("action".into()));
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Poll {
    /// The last `seq` that you have seen.
    pub after: Option<u64>,
    /// How long to wait for a message.
    pub wait_ms: Option<u64>,
}

/// Makes a move, if it has an `action`, and then waits for your next turn.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Play {
    /// The number that the last answer gave you. Without it, you are told your match from its start.
    pub after: Option<u64>,
    /// How long to wait for your turn.
    pub wait_ms: Option<u64>,
    /// Your move in the turn that `after` stands for. Its parameters go beside it.
    pub action: Option<String>,
    #[serde(flatten)]
    pub parameters: Map<String, Value>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(!deny_unknown_fields)]
pub struct OpenTable {
    pub game: String,
    /// Credits from each seat, in a game that has paid tables.
    pub stake: Option<u64>,
    /// Seats a team. It may also be given among the options.
    pub size: Option<u8>,
    pub options: Option<Map<String, Value>>,
}
