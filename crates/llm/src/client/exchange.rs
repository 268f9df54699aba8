//! A question to a model, and its answer.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tiltyard_game::ModelCall;

use crate::Model;

#[derive(Clone)]
pub(crate) struct Question {
    /// The part that is the same from call to call, which providers can cache.
    pub system: Arc<str>,
    pub prompt: String,
    pub schema: Option<&'static Value>,
    /// In place of the model's own limit.
    pub max_tokens: Option<NonZeroU32>,
    /// The model's own time: queueing and retries come on top.
    pub time: Duration,
    /// When to give up, whatever took the time.
    pub until: Option<Instant>,
}

impl Question {
    pub fn plain(prompt: String, time: Duration) -> Self {
        Self { system: Arc::default(), prompt, schema: None, max_tokens: None, time, until: None }
    }

    /// A question that any model can answer at once.
    pub(super) fn trivial(time: Duration) -> Self {
        Self::plain("Reply with the single word OK.".to_owned(), time)
    }

    pub(super) fn bytes(&self) -> usize {
        self.system.len() + self.prompt.len()
    }

    pub(super) fn estimated_tokens(&self) -> u64 {
        estimate_tokens(self.bytes())
    }
}

pub fn estimate_tokens(bytes: usize) -> u64 {
    bytes.div_ceil(4) as u64
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Answer {
    pub text: String,
    /// Reasoning that the provider sent apart from the text.
    pub reasoning: String,
    #[serde(default)]
    pub answered_by: Option<String>,
    pub ending: Ending,
    pub input_tokens: u64,
    /// Whether `input_tokens` is the server's count, and not our estimate.
    #[serde(skip)]
    pub is_input_counted: bool,
    pub output_tokens: u64,
    /// Whether a move was asked for in words alone.
    #[serde(default)]
    pub is_without_schema: bool,
    pub time: Duration,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ending {
    #[default]
    Complete,
    CutOff,
    Filtered,
    Refused,
    Late,
}

impl Answer {
    pub(super) fn empty(ending: Ending, question: &Question, time: Duration) -> Self {
        Self { ending, input_tokens: question.estimated_tokens(), time, ..Self::default() }
    }

    /// The text of a reply that the model finished. Whatever an unfinished one holds may be a draft.
    pub fn finished(&self) -> Result<&str, String> {
        match self.ending {
            Ending::Complete => Ok(&self.text),
            Ending::CutOff => Err("the reply was cut off at the token limit".to_owned()),
            Ending::Filtered => Err("the provider's content filter withheld the reply".to_owned()),
            Ending::Refused => Err("the model sent a refusal".to_owned()),
            Ending::Late => Err("no reply came before the deadline".to_owned()),
        }
    }

    pub fn record(self, model: &Model, question: Question, error: Option<String>) -> ModelCall {
        ModelCall {
            model: model.to_string(),
            answered_by: self.answered_by,
            system: None,
            prompt: question.prompt,
            reasoning: Some(self.reasoning).filter(|reasoning| !reasoning.is_empty()),
            reply: self.text,
            input_tokens: self.input_tokens,
            output_tokens: self.output_tokens,
            millis: self.time.as_millis().try_into().unwrap_or(u64::MAX),
            error,
            without_schema: self.is_without_schema,
            late: self.ending == Ending::Late,
        }
    }
}
