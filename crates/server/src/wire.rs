//! Reading the protocol's requests, with errors that say how to mend them.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::Map;
use tiltyard_game::json::{self, Json};
use tiltyard_protocol::{Join, Move, OpenTable, TurnRef};
use tiltyard_store::MatchId;

use crate::error::{ApiError, ApiResult};
use crate::{games, limits};

pub(crate) fn join(message: &Json) -> ApiResult<Join> {
    let mend = match ["options", "code"].into_iter().find(|&field| message.get(field).is_some()) {
        Some("options") => "`join` takes no `options`; open a table with them, and join that by its `table`",
        Some(_) => "unknown field `code`; did you mean `table`?",
        None if !message["games"].is_null() && message["bot"].is_null() => {
            "`games` is for a hosted `bot`; without one, join again after each `match_end`"
        }
        None => return read(&without_envelope(message)),
    };
    Err(ApiError::bad(mend))
}

pub(crate) fn open_table(message: &Json) -> ApiResult<OpenTable> {
    let mut given =
        message.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()).map(|(name, _)| name);
    match given.find(|name| *name == "seed" || games::is_option(name)) {
        Some(name) if name == "seed" => Err(ApiError::bad("a table takes no `seed`: the server draws one")),
        Some(name) => Err(ApiError::bad(format!("`{name}` belongs inside `options`"))),
        None => read(&without_envelope(message)),
    }
}

/// A request without the fields that only its transport reads.
fn without_envelope(message: &Json) -> Json {
    let fields =
        message.as_object().into_iter().flatten().filter(|(name, _)| !matches!(name.as_str(), "type" | "api_key"));
    fields.map(|(name, value)| (name, value.clone())).collect()
}

/// As [`read`], which would copy the action twice.
pub(crate) fn read_move(message: Json) -> ApiResult<Move> {
    let TurnRef { match_id, turn_id } = read(&message)?;
    let mut action = if let Json::Object(fields) = message { fields } else { Map::new() };
    action.retain(|field, _| !matches!(field.as_str(), "match_id" | "turn_id"));
    Ok(Move { match_id, turn_id, action })
}

/// A move's action and its parameters, without the envelope.
pub(crate) fn action(mut fields: Map<String, Json>) -> ApiResult<Arc<Json>> {
    fields.retain(|field, _| !matches!(field.as_str(), "type" | "match_id" | "api_key"));
    let action = Json::Object(fields);
    if json::to_string(&action).len() > limits::ACTION_BYTES {
        return Err(ApiError::too_large("the move", limits::ACTION_BYTES));
    }
    Ok(action.into())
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
    tiltyard_store::arena::proper_name(text).map_err(ApiError::bad)
}
