//! The connection to one provider: a single call, through `genai`, with the key kept out of all that comes back.

use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use genai::adapter::AdapterKind;
use genai::chat::{
    CacheControl, ChatMessage, ChatOptions, ChatRequest, ChatResponse, JsonSpec, ReasoningEffort, StopReason,
};
use genai::resolver::{AuthData, Endpoint};
use genai::{ModelIden, ServiceTarget};
use serde_json::Value;
use tiltyard_game::text;
use tokio::sync::Semaphore;
use tracing::instrument::WithSubscriber;
use tracing::subscriber::NoSubscriber;

use super::failure::{Cause, Failure};
use super::{Answer, Ending, Question, estimate_tokens};
use crate::{BaseUrl, Error, Model, Provider, Settings};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_DETAIL_CHARS: usize = 400;
/// Several times what any model can write in one reply.
const MAX_REPLY_BYTES: usize = 1 << 20;
/// Shorter keys are placeholders such as `none`, and blanking those would garble replies.
const MIN_SECRET_BYTES: usize = 8;

pub(super) struct Link {
    client: genai::Client,
    url: BaseUrl,
    key: Option<String>,
    /// One permit for each call that may be under way.
    pub slots: Semaphore,
}

impl Link {
    pub fn open(model: &Model, settings: &Settings) -> Result<Self, Error> {
        let provider = model.provider();
        let setup = |detail: String| Error::Setup { provider, detail };
        let own_url = settings.base_urls.get(provider);
        let key = read_key(provider, settings);
        if key.is_none() && own_url.is_none() && !provider.is_self_hosted() {
            return Err(Error::NoKey(model.clone()));
        }
        if key.as_ref().is_some_and(|key| !key.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(setup(format!("{} holds a space or a character that no key has", provider.key_variable())));
        }
        let url = own_url.cloned().map_or_else(|| provider.default_url().parse(), Ok).map_err(setup)?;
        let http = http_client(&url).map_err(|error| setup(error.to_string()))?;
        let client = genai::Client::builder().with_reqwest(http).build().map_err(|error| setup(error.to_string()))?;
        Ok(Self { client, url, key, slots: Semaphore::new(settings.calls_at_once(provider)) })
    }

    pub async fn call(
        &self,
        model: &Model,
        question: &Question,
        schema: Option<&Value>,
        max_tokens: Option<NonZeroU32>,
    ) -> Result<Answer, Failure> {
        let started = Instant::now();
        let options = options(model, schema, max_tokens);
        let call = self.client.exec_chat(self.target(model), request(question), Some(&options));
        // genai traces responses as they came, and an error may repeat the key.
        let response = call.with_subscriber(NoSubscriber::new()).await;
        match response.map_err(Failure::from).and_then(|response| self.read(&response, question)) {
            Ok(answer) => Ok(Answer { time: started.elapsed(), ..answer }),
            Err(failure) if failure.cause == Cause::Filtered => {
                Ok(Answer::empty(Ending::Filtered, question, started.elapsed()))
            }
            Err(failure) => {
                let words = self.redact(&failure.detail).split_whitespace().collect::<Vec<_>>().join(" ");
                let detail = format!("{}: {}", self.url, text::printable(&text::shorten(&words, MAX_DETAIL_CHARS)));
                Err(Failure { detail, ..failure })
            }
        }
    }

    fn target(&self, model: &Model) -> ServiceTarget {
        let adapter = match model.provider() {
            Provider::Anthropic => AdapterKind::Anthropic,
            Provider::Gemini => AdapterKind::Gemini,
            _ => AdapterKind::OpenAI,
        };
        ServiceTarget {
            endpoint: Endpoint::from_owned(self.url.for_provider(model.provider())),
            auth: AuthData::from_single(self.key.as_deref().unwrap_or("none")),
            // genai drops everything up to the first `::`, and the names of fine-tuned models hold one.
            model: ModelIden::new(adapter, format!("{}::{}", model.provider(), model.name())),
        }
    }

    fn read(&self, response: &ChatResponse, question: &Question) -> Result<Answer, Failure> {
        let mut text = self.redact(&response.texts().concat());
        let ending = match &response.stop_reason {
            _ if text.len() > MAX_REPLY_BYTES => Ending::CutOff,
            Some(StopReason::MaxTokens(_)) => Ending::CutOff,
            Some(StopReason::ContentFilter(_)) => Ending::Filtered,
            Some(reason) if reason.raw() != "error" => Ending::Complete,
            None if !text.is_empty() => Ending::Complete,
            _ => return Err(Failure::from_body(response.captured_raw_body.as_ref().unwrap_or(&Value::Null))),
        };
        text.truncate(text.floor_char_boundary(MAX_REPLY_BYTES));
        let mut reasoning = self.redact(response.reasoning_content.as_deref().unwrap_or_default());
        reasoning.truncate(reasoning.floor_char_boundary(MAX_REPLY_BYTES));
        // Without an estimate, a server that reports no usage would never reach the budget.
        let reported = |tokens: Option<i32>| tokens.and_then(|tokens| u64::try_from(tokens).ok()).filter(|&n| n > 0);
        Ok(Answer {
            input_tokens: reported(response.usage.prompt_tokens).unwrap_or_else(|| question.estimated_tokens()),
            output_tokens: reported(response.usage.completion_tokens)
                .unwrap_or_else(|| estimate_tokens(text.len() + reasoning.len())),
            text,
            reasoning,
            ending,
            time: Duration::ZERO,
        })
    }

    fn redact(&self, text: &str) -> String {
        match &self.key {
            Some(key) if key.len() >= MIN_SECRET_BYTES => text.replace(key, "[key]"),
            _ => text.to_owned(),
        }
    }
}

fn read_key(provider: Provider, settings: &Settings) -> Option<String> {
    let variables = std::iter::once(provider.key_variable()).chain(provider.second_key_variable());
    variables.filter_map(settings.environment).map(|key| key.trim().to_owned()).find(|key| !key.is_empty())
}

fn http_client(url: &BaseUrl) -> reqwest::Result<reqwest::Client> {
    // An error means that another part of the program has installed one.
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds with a C compiler alone")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let mut builder = reqwest::Client::builder()
        .user_agent(concat!("tiltyard/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(CONNECT_TIMEOUT)
        // A redirect would carry `x-api-key` to whichever host it names.
        .redirect(reqwest::redirect::Policy::none());
    if url.is_loopback() {
        builder = builder.no_proxy();
    }
    if !url.is_encrypted() {
        // Plain HTTP should work on a machine that has no certificates.
        builder = builder.tls_certs_only([]);
    }
    builder.build()
}

fn request(question: &Question) -> ChatRequest {
    let system = (!question.system.is_empty())
        .then(|| ChatMessage::system(question.system.to_string()).with_options(CacheControl::Ephemeral));
    ChatRequest::from_messages(system.into_iter().chain([ChatMessage::user(question.prompt.as_str())]).collect())
}

fn options(model: &Model, schema: Option<&Value>, max_tokens: Option<NonZeroU32>) -> ChatOptions {
    ChatOptions {
        capture_raw_body: Some(true),
        max_tokens: max_tokens.map(NonZeroU32::get),
        response_format: schema.map(|schema| JsonSpec::new("move", schema.clone()).into()),
        // Unless it is given an effort, genai takes one from the end of the name, and so turns `qwen3-max` into `qwen3`.
        // A budget is the one kind of effort that it does not send to OpenAI-compatible servers.
        reasoning_effort: (!takes_effort_suffix(model)).then_some(ReasoningEffort::Budget(0)),
        ..ChatOptions::default()
    }
}

/// Whether an ending such as `-high` chooses a reasoning effort, and is no part of the model's name.
fn takes_effort_suffix(model: &Model) -> bool {
    match model.provider() {
        Provider::Anthropic | Provider::Gemini => true,
        Provider::OpenAi => matches!(model.name().as_bytes(), [b'g', b'p', b't', b'-', ..] | [b'o', b'0'..=b'9', ..]),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Opening a link makes no connection.
    fn open(model: &str, environment: fn(&str) -> Option<String>) -> Result<Option<String>, String> {
        let settings = Settings { environment, ..Settings::default() };
        Link::open(&model.parse().unwrap(), &settings).map(|link| link.key).map_err(|error| error.to_string())
    }

    #[test]
    fn only_hosted_providers_need_a_key() {
        assert!(open("openrouter/a/b", |_| Some(" ".to_owned())).unwrap_err().contains("set OPENROUTER_API_KEY"));
        assert_eq!(open("ollama/a", |_| None), Ok(None));
    }

    #[test]
    fn a_key_is_trimmed_and_never_repeated_in_an_error() {
        assert_eq!(open("vllm/a", |_| Some("key\r\n".to_owned())), Ok(Some("key".to_owned())));
        let error = open("vllm/a", |_| Some("two secrets".to_owned())).unwrap_err();
        assert!(error.contains("VLLM_API_KEY") && !error.contains("secrets"), "{error}");
    }
}
