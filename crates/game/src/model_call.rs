//! The record of one request to a language model.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelCall {
    /// `PROVIDER/MODEL`.
    pub model: String,
    pub prompt: String,
    pub reply: String,
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub millis: u64,
    /// Why the reply could not be played, or `None` if it was.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}
