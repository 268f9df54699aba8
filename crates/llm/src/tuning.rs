//! The settings that shape a model's replies.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Number, Value};

use crate::hide_secrets;

/// `None` leaves a setting to the provider.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tuning {
    pub temperature: Option<Temperature>,
    pub effort: Option<Effort>,
    /// The most tokens in one reply, reasoning included.
    pub max_tokens: Option<NonZeroU32>,
    /// Added to the system prompt.
    pub instructions: Option<String>,
    pub extra: Option<Extra>,
}

impl Tuning {
    pub(crate) fn or(self, other: &Self) -> Self {
        Self {
            temperature: self.temperature.or_else(|| other.temperature.clone()),
            effort: self.effort.or(other.effort),
            max_tokens: self.max_tokens.or(other.max_tokens),
            instructions: self.instructions.or_else(|| other.instructions.clone()).filter(|words| !words.is_empty()),
            extra: self.extra.or_else(|| other.extra.clone()).filter(|extra| !extra.0.is_empty()),
        }
    }

    /// The flags that would set these. A token limit is left out, since it only ever saves.
    pub(crate) fn flags(&self) -> impl Iterator<Item = &'static str> {
        let flags = [
            self.temperature.as_ref().map(|_| "--llm-temperature"),
            self.effort.map(|_| "--llm-effort"),
            self.instructions.as_ref().map(|_| "--llm-instructions"),
            self.extra.as_ref().map(|_| "--llm-extra"),
        ];
        flags.into_iter().flatten()
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Temperature(pub(crate) Number);

impl FromStr for Temperature {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.trim().parse().ok().filter(|&number: &f64| number >= 0.0).and_then(Number::from_f64);
        number.map(Self).ok_or_else(|| "expected a number that is 0 or more, such as 0.2".to_owned())
    }
}

/// How long a model reasons before it answers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Effort {
    None,
    Minimal,
    Low,
    Medium,
    High,
    XHigh,
    Max,
}

impl FromStr for Effort {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        serde_json::from_value(text.trim().to_ascii_lowercase().into())
            .map_err(|_| "expected none, minimal, low, medium, high, xhigh or max".to_owned())
    }
}

impl fmt::Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// More fields for the body of each request.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Extra(pub(crate) Map<String, Value>);

impl Extra {
    /// They would change who is asked, or what, without the replay showing it.
    const RESERVED: [&str; 8] =
        ["model", "messages", "input", "contents", "system", "instructions", "systemInstruction", "stream"];

    /// The fields in one order, and without the values that may be keys.
    pub(crate) fn for_the_record(&self) -> Value {
        let mut fields = Value::Object(self.0.clone());
        fields.sort_all_objects();
        hide_secrets(&mut fields);
        fields
    }
}

impl FromStr for Extra {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Ok(Value::Object(fields)) = tiltyard_game::json::parse_small(text) else {
            return Err(r#"expected fields with their values, such as {"top_k": 20}"#.to_owned());
        };
        match Self::RESERVED.iter().find(|name| fields.contains_key(**name)) {
            Some(name) => Err(format!("`{name}` is Tiltyard's own field, and cannot be replaced")),
            None => Ok(Self(fields)),
        }
    }
}
