//! The record of one request to a language model, and sums over such records.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ModelCall {
    /// `PROVIDER/MODEL`.
    pub model: String,
    /// The model that the server says answered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answered_by: Option<String>,
    /// The rules, sent before every prompt of a seat and recorded with its first call only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub system: Option<String>,
    pub prompt: String,
    /// Reasoning that the provider returned apart from the reply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reasoning: Option<String>,
    pub reply: String,
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub millis: u64,
    /// Why nothing could be played, or `None` if the reply was.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// Whether a move was asked for in words alone, with no JSON schema.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub without_schema: bool,
    /// Whether the deadline came before any reply.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
}

/// What some calls add up to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModelUsage {
    pub calls: u64,
    /// The calls that were answered in time.
    pub replies: u64,
    /// The replies that were illegal, unreadable, withheld, refused or cut off.
    pub illegal: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
}

impl ModelUsage {
    pub fn of<'a>(calls: impl IntoIterator<Item = &'a ModelCall>) -> Self {
        let mut usage = Self::default();
        for call in calls {
            usage += Self {
                calls: 1,
                replies: u64::from(!call.late),
                illegal: u64::from(!call.late && call.error.is_some()),
                input_tokens: call.input_tokens,
                output_tokens: call.output_tokens,
            };
        }
        usage
    }

    pub fn tokens(&self) -> u64 {
        self.input_tokens.saturating_add(self.output_tokens)
    }

    /// From 0 to 1, or `None` without a reply.
    pub fn illegal_share(&self) -> Option<f64> {
        (self.replies > 0).then(|| self.illegal as f64 / self.replies as f64)
    }
}

impl AddAssign for ModelUsage {
    fn add_assign(&mut self, other: Self) {
        self.calls += other.calls;
        self.replies += other.replies;
        self.illegal += other.illegal;
        // Token counts come from replay files, which may hold any number.
        self.input_tokens = self.input_tokens.saturating_add(other.input_tokens);
        self.output_tokens = self.output_tokens.saturating_add(other.output_tokens);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_call_is_no_illegal_reply() {
        let played = ModelCall { input_tokens: 10, output_tokens: 1, ..ModelCall::default() };
        let refused = ModelCall { error: Some("no".to_owned()), ..played.clone() };
        let late = ModelCall { late: true, ..refused.clone() };
        let usage = ModelUsage::of([&played, &refused, &late]);
        assert_eq!((usage.calls, usage.illegal_share(), usage.tokens()), (3, Some(0.5), 33));
        assert_eq!(ModelUsage::of([&late]).illegal_share(), None);
    }
}
