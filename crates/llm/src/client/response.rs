//! From what a provider sent to an answer, or to a failure that is not the model's.

use genai::chat::{ChatResponse, MessageContent, StopReason, Usage};
use serde_json::{Value, json};

use super::failure::{Cause, Failure};
use super::{Answer, Ending, Question, estimate_tokens};

/// Several times what any model can write in one reply.
const MAX_REPLY_BYTES: usize = 1 << 20;
/// The words by which servers' own finish reasons are known. The first row that fits counts.
const OTHER_REASONS: [(&[&str], Option<Ending>); 4] = [
    (&["error", "abort", "aborted"], None),
    (&["sensitive", "safety", "filter", "filtered", "guardrail"], Some(Ending::Filtered)),
    (&["length", "max", "repetition"], Some(Ending::CutOff)),
    (&["eos", "eot", "stop", "end", "complete", "finished", "call"], Some(Ending::Complete)),
];

/// A response in any format, streamed or not.
#[derive(Default)]
pub(super) struct Response {
    pub content: MessageContent,
    pub reasoning: String,
    pub stop: Option<StopReason>,
    pub usage: Usage,
    /// For what `genai` does not read. Of a stream, it is the first message.
    pub body: Value,
}

impl From<ChatResponse> for Response {
    fn from(response: ChatResponse) -> Self {
        let body = response.captured_raw_body.unwrap_or_default();
        // genai misses this field where the server also sends `"reasoning": null`.
        let missed = || body["choices"][0]["message"]["reasoning_content"].as_str().map(str::to_owned);
        let reasoning = response.reasoning_content.or_else(missed).unwrap_or_default();
        Self { content: response.content, reasoning, stop: response.stop_reason, usage: response.usage, body }
    }
}

impl Response {
    /// `genai` gives up on a tool call whose arguments are not strict JSON, though they are the model's own words.
    pub fn with_loose_tool_call(body: &Value) -> Option<Self> {
        let choice = &body["choices"][0];
        choice["message"]["tool_calls"][0].is_object().then(|| Self {
            content: choice["message"]["content"].as_str().unwrap_or_default().into(),
            stop: choice["finish_reason"].as_str().map(|reason| reason.to_owned().into()),
            usage: serde_json::from_value(body["usage"].clone()).unwrap_or_default(),
            body: body.clone(),
            ..Self::default()
        })
    }

    pub fn read(self, question: &Question) -> Result<Answer, Failure> {
        let (input_tokens, output_tokens) = (self.input_tokens(), self.output_tokens());
        let refusal = self.refusal();
        let text = refusal.map_or_else(|| self.text(), str::to_owned);
        let is_blank = text.trim().is_empty() && self.reasoning.is_empty() && output_tokens.is_none();
        // Some servers never give a reason, so its absence tells only beside a move that stops halfway.
        let is_broken_off = self.stop.is_none() && text.matches('{').count() > text.matches('}').count();
        let ending = match self.ending() {
            _ if refusal.is_some() => Ending::Refused,
            Some(withheld @ (Ending::Filtered | Ending::Refused)) => withheld,
            Some(_) if text.len() > MAX_REPLY_BYTES => Ending::CutOff,
            Some(ending) if !is_blank && !is_broken_off => ending,
            _ => {
                return Err(Failure {
                    tokens: input_tokens.unwrap_or(0) + output_tokens.unwrap_or(0),
                    ..self.failure()
                });
            }
        };
        let answered_by = self.body["model"].as_str().or(self.body["modelVersion"].as_str()).and_then(model_name);
        // Without an estimate, a server that reports no usage would never reach the budget.
        Ok(Answer {
            input_tokens: input_tokens.unwrap_or_else(|| question.estimated_tokens()),
            output_tokens: output_tokens.unwrap_or_else(|| estimate_tokens(text.len() + self.reasoning.len())),
            is_input_counted: input_tokens.is_some(),
            text: within_limit(text),
            reasoning: within_limit(self.reasoning),
            answered_by,
            ending,
            ..Answer::default()
        })
    }

    /// `None` if the server ended the reply, and not the model. An unknown reason counts as that, so it is never scored.
    fn ending(&self) -> Option<Ending> {
        let reason = self.stop.as_ref().map_or("", StopReason::raw).to_ascii_lowercase();
        let says = |words: &[&str]| reason.split(['_', '-', ' ']).any(|word| words.contains(&word));
        match &self.stop {
            _ if self.has_error() => None,
            _ if self.body["incomplete_details"]["reason"] == "content_filter" => Some(Ending::Filtered),
            _ if reason == "refusal" => Some(Ending::Refused),
            Some(StopReason::ContentFilter(_)) => Some(Ending::Filtered),
            Some(StopReason::MaxTokens(_)) => Some(Ending::CutOff),
            Some(StopReason::Other(_)) if !reason.is_empty() => OTHER_REASONS.iter().find(|(words, _)| says(words))?.1,
            _ => Some(Ending::Complete),
        }
    }

    fn has_error(&self) -> bool {
        !self.body["error"].is_null() || !self.body["choices"][0]["error"].is_null()
    }

    fn failure(&self) -> Failure {
        match &self.stop {
            Some(reason) if !self.has_error() && self.ending().is_none() => {
                Failure::new(Cause::Unavailable, format!("the server ended the reply with `{reason}`"))
            }
            Some(_) if !self.has_error() => Failure::new(Cause::Unavailable, "an empty reply, with no tokens"),
            _ => Failure::from_body(&self.body),
        }
    }

    /// The words, and after them any tool calls. Several calls are one list, so that none counts as the last word.
    fn text(&self) -> String {
        let call = |name: &Value, arguments: &Value| match arguments.as_str().map(str::trim) {
            Some("") => json!({"name": name, "arguments": {}}).to_string(),
            Some(loose) => format!(r#"{{"name": {name}, "arguments": {loose}}}"#),
            None => json!({"name": name, "arguments": arguments}).to_string(),
        };
        let mut calls: Vec<String> = match self.body["choices"][0]["message"]["tool_calls"].as_array() {
            Some(calls) => {
                calls.iter().map(|made| call(&made["function"]["name"], &made["function"]["arguments"])).collect()
            }
            None => {
                self.content.tool_calls().iter().map(|made| call(&json!(made.fn_name), &made.fn_arguments)).collect()
            }
        };
        let legacy = &self.body["choices"][0]["message"]["function_call"];
        calls.extend(legacy.is_object().then(|| call(&legacy["name"], &legacy["arguments"])));
        calls.dedup();
        let words = self.content.texts().concat();
        match &calls[..] {
            [] => words,
            [only] => format!("{words}\n{only}").trim_start().to_owned(),
            several => format!("{words}\n[{}]", several.join(", ")).trim_start().to_owned(),
        }
    }

    fn refusal(&self) -> Option<&str> {
        let items = self.body["output"].as_array().into_iter().flatten();
        let parts = items.filter_map(|item| item["content"].as_array()).flatten();
        let places = std::iter::once(&self.body["choices"][0]["message"]).chain(parts);
        places.filter_map(|place| place["refusal"].as_str()).find(|refusal| !refusal.is_empty())
    }

    /// Cached tokens are included. A server that gives more of them than its total has left them out of it.
    fn input_tokens(&self) -> Option<u64> {
        let cached = self.usage.prompt_tokens_details.as_ref().and_then(|details| details.cached_tokens);
        let (total, cached) = (reported(self.usage.prompt_tokens).unwrap_or(0), reported(cached).unwrap_or(0));
        Some(if cached > total { total + cached } else { total }).filter(|&tokens| tokens > 0)
    }

    /// Gemini gives no total for a reply that holds only thoughts.
    fn output_tokens(&self) -> Option<u64> {
        let thoughts = self.usage.completion_tokens_details.as_ref().and_then(|details| details.reasoning_tokens);
        reported(self.usage.completion_tokens).max(reported(thoughts))
    }
}

fn reported(tokens: Option<i32>) -> Option<u64> {
    u64::try_from(tokens?).ok().filter(|&tokens| tokens > 0)
}

fn within_limit(mut text: String) -> String {
    text.truncate(text.floor_char_boundary(MAX_REPLY_BYTES));
    text
}

/// A local server may name its model by the file's whole path, which a published replay should not show.
fn model_name(said: &str) -> Option<String> {
    let is_path = said.starts_with(['/', '~', '.']) || said.contains('\\');
    let name = if is_path { said.trim_end_matches('/').rsplit(['/', '\\']).next()? } else { said };
    Some(tiltyard_game::text::shorten(name, tiltyard_game::text::NAME_CHARS).into_owned())
        .filter(|name| !name.is_empty())
}
