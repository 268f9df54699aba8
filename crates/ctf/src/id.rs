//! Agents' ids, which are JavaScript strings or safe integers.

use std::fmt;

use serde::{Deserialize, Serialize};
use tiltyard_game::Json;

/// JavaScript's `Number.MAX_SAFE_INTEGER`.
pub(crate) const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, try_from = "Json")]
pub enum AgentId {
    Text(String),
    Integer(i64),
}

impl AgentId {
    /// Ids are ordered, and told apart, by the UTF-16 code units of `String(id)`, which is not how `str` orders.
    pub(crate) fn sort_key(&self) -> Vec<u16> {
        self.to_string().encode_utf16().collect()
    }
}

/// `value` if JavaScript would call it a safe integer, as it does `3.0`.
pub(crate) fn safe_integer(value: &Json) -> Option<i64> {
    value.as_f64().filter(|n| n.fract() == 0.0 && n.abs() <= MAX_SAFE_INTEGER as f64).map(|n| n as i64)
}

impl TryFrom<Json> for AgentId {
    type Error = String;

    fn try_from(id: Json) -> Result<Self, String> {
        match id {
            Json::String(text) if !text.is_empty() => Ok(Self::Text(text)),
            other => safe_integer(&other)
                .map(Self::Integer)
                .ok_or_else(|| format!("an id is a string that is not empty, or a safe integer, not {other}")),
        }
    }
}

impl fmt::Display for AgentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Integer(number) => number.fmt(f),
        }
    }
}
