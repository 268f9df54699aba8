//! What is sent for one call.

use genai::adapter::AdapterKind;
use genai::chat::{CacheControl, ChatMessage, ChatOptions, ChatRequest, JsonSpec, ReasoningEffort};
use serde_json::{Map, Value, json};

use super::failure::{Cause, Failure};
use super::{Question, thinking};
use crate::{Profile, Provider};

/// Anthropic wants a stream for a reply that may be longer, since that could take ten minutes.
const MOST_TOKENS_WITHOUT_A_STREAM: u32 = 21_333;

/// The ways of asking that not every server takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Features {
    pub schema: bool,
    pub stream: bool,
    /// OpenAI's Responses API, in place of its chat completions.
    pub responses: bool,
}

impl Features {
    pub fn to_try_first(profile: &Profile, schema: bool) -> Self {
        let may_be_long = profile.tuning.max_tokens.is_none_or(|limit| limit.get() > MOST_TOKENS_WITHOUT_A_STREAM);
        Self { schema, stream: profile.model.provider() == Provider::Anthropic && may_be_long, responses: false }
    }

    /// Others that may get past `failure`.
    pub fn after(self, failure: &Failure, provider: Provider) -> Option<Self> {
        match failure.cause {
            Cause::NeedsResponses if !self.responses && self.adapter(provider) == AdapterKind::OpenAI => {
                Some(Self { responses: true, ..self })
            }
            Cause::NoStream if self.stream => Some(Self { stream: false, ..self }),
            Cause::BadRequest if self.schema => Some(Self { schema: false, ..self }),
            _ => None,
        }
    }

    pub fn adapter(self, provider: Provider) -> AdapterKind {
        match provider {
            Provider::Anthropic => AdapterKind::Anthropic,
            Provider::Gemini => AdapterKind::Gemini,
            _ if self.responses => AdapterKind::OpenAIResp,
            _ => AdapterKind::OpenAI,
        }
    }
}

pub(super) fn messages(question: &Question) -> ChatRequest {
    let system = (!question.system.is_empty())
        .then(|| ChatMessage::system(question.system.to_string()).with_options(CacheControl::Ephemeral));
    ChatRequest::from_messages(system.into_iter().chain([ChatMessage::user(question.prompt.as_str())]).collect())
}

pub(super) fn options(profile: &Profile, question: &Question, features: Features) -> ChatOptions {
    let (tuning, schema) = (&profile.tuning, question.schema.filter(|_| features.schema));
    let in_stream = features.stream.then_some(true);
    let options = ChatOptions {
        capture_raw_body: Some(true),
        capture_content: in_stream,
        capture_tool_calls: in_stream,
        capture_usage: in_stream,
        temperature: tuning.temperature.as_ref().and_then(|temperature| temperature.0.as_f64()),
        max_tokens: question.max_tokens.or(tuning.max_tokens).map(u32::from),
        response_format: schema.map(|schema| JsonSpec::new("move", schema.clone()).into()),
        reasoning_effort: thinking::effort(profile),
        ..ChatOptions::default()
    };
    let mut extra = tuning.extra.as_ref().map(|extra| extra.0.clone()).unwrap_or_default();
    match profile.model.provider() {
        Provider::OpenRouter if !question.system.is_empty() && !features.responses => {
            extra.insert("messages".to_owned(), messages_marked_for_caching(question));
        }
        Provider::Gemini => {
            if let Some(Value::Object(config)) = extra.get_mut("generationConfig") {
                fill_in(config, generation_config(&options, schema));
            }
        }
        _ => {}
    }
    ChatOptions { extra_body: (!extra.is_empty()).then(|| extra.into()), ..options }
}

/// `genai` drops the mark for OpenAI-compatible servers, and OpenRouter needs it for Anthropic's and Google's models.
fn messages_marked_for_caching(question: &Question) -> Value {
    let system = json!({"type": "text", "text": question.system, "cache_control": {"type": "ephemeral"}});
    json!([{"role": "system", "content": [system]}, {"role": "user", "content": question.prompt}])
}

/// An extra field replaces a whole field of that name, and Gemini keeps all of its settings in this one.
fn generation_config(options: &ChatOptions, schema: Option<&Value>) -> Value {
    let thinking = options.reasoning_effort.as_ref().map(|effort| match effort {
        ReasoningEffort::Budget(tokens) => json!({"thinkingBudget": tokens}),
        ReasoningEffort::XHigh | ReasoningEffort::Max => json!({"thinkingLevel": "high"}),
        level => json!({"thinkingLevel": level.as_keyword()}),
    });
    json!({
        "temperature": options.temperature,
        "maxOutputTokens": options.max_tokens,
        "responseMimeType": schema.map(|_| "application/json"),
        "responseJsonSchema": schema,
        "thinkingConfig": thinking,
    })
}

fn fill_in(fields: &mut Map<String, Value>, defaults: Value) {
    let Value::Object(defaults) = defaults else { return };
    for (name, default) in defaults.into_iter().filter(|(_, default)| !default.is_null()) {
        match fields.get_mut(&name) {
            Some(Value::Object(inner)) if name == "thinkingConfig" => fill_in(inner, default),
            Some(_) => {}
            None => drop(fields.insert(name, default)),
        }
    }
}
