//! How a language model was set up, as replays and reports record it.

use serde::{Deserialize, Serialize};
use serde_json::Number;

use crate::{Json, text};

/// Whatever changes a model's play, besides its name. A setting that is `None` was left to the provider.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ModelSettings {
    /// The scheme, host and port of a server that is not the provider's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address: Option<String>,
    /// What the server called the model when it was first asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answered_by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub temperature: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effort: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_tokens: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instructions: Option<String>,
    #[serde(skip_serializing_if = "Json::is_null")]
    pub extra: Json,
    pub attempts: u32,
    /// Whether its replies were held to a JSON schema.
    pub schema: bool,
    pub prompt_version: u32,
}

impl ModelSettings {
    /// Takes out what tells of the operator's own servers.
    pub fn withhold(&mut self) {
        self.address = None;
        if !self.extra.is_null() {
            self.extra = "(withheld)".into();
        }
    }

    /// Says who played under `name`, safe to print. It is `None` if the name says it all.
    pub fn sentence(&self, name: &str, model: &str) -> Option<String> {
        let chosen = [
            self.temperature.as_ref().map(|temperature| format!("temperature {temperature}")),
            self.effort.as_ref().map(|effort| format!("{effort} effort")),
            self.max_tokens.map(|tokens| format!("at most {} in a reply", text::counted(tokens, "token"))),
            self.instructions.as_ref().map(|words| format!("the instructions “{}”", text::shorten(words, 60))),
            (!self.extra.is_null()).then(|| format!("the fields {}", text::shorten(&self.extra.to_string(), 60))),
        ];
        let with = match chosen.into_iter().flatten().collect::<Vec<_>>().as_slice() {
            [] => None,
            [only] => Some(format!(" with {only}")),
            [first @ .., last] => Some(format!(" with {} and {last}", first.join(", "))),
        };
        let other =
            self.answered_by.as_ref().filter(|&said| model.split_once('/').is_none_or(|(_, asked)| asked != said));
        let parts = [
            (name != model).then(|| format!(" as {model}")),
            self.address.as_ref().map(|address| format!(" at {address}")),
            with,
            other.map(|said| format!(", and the server says that {said} answered")),
        ];
        let parts: String = parts.into_iter().flatten().collect();
        (!parts.is_empty()).then(|| text::printable(&format!("{name} was asked{parts}.")).into_owned())
    }
}
