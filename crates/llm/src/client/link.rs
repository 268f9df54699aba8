//! The connection to one model: a single call, through `genai`, with the key kept out of all that comes back.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use genai::chat::{ChatOptions, ChatRequest, ChatStreamEvent};
use genai::resolver::{AuthData, Endpoint};
use genai::{ModelIden, ServiceTarget};
use serde_json::Value;
use tiltyard_game::text;
use tracing::instrument::WithSubscriber;
use tracing::subscriber::NoSubscriber;

use super::failure::{Cause, Failure};
use super::key::Key;
use super::request::{self, Features};
use super::response::Response;
use super::{Answer, Question};
use crate::{BaseUrl, Error, Profile, Settings};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_DETAIL_CHARS: usize = 400;

pub(super) struct Link {
    /// With the run's settings filled in.
    pub profile: Profile,
    pub url: BaseUrl,
    pub key: Key,
    client: genai::Client,
}

impl Link {
    pub fn open(written: &Profile, settings: &Settings) -> Result<Self, Error> {
        let (profile, provider) = (settings.complete(written), written.model.provider());
        let setup = |detail: String| Error::Setup { provider, detail };
        let key = Key::read(written, settings)?;
        let url = profile.base_url.clone().unwrap_or_else(|| provider.default_url());
        let http = http_client(&url).map_err(|error| setup(error.to_string()))?;
        let client = genai::Client::builder().with_reqwest(http).build().map_err(|error| setup(error.to_string()))?;
        Ok(Self { profile, url, key, client })
    }

    pub async fn call(&self, question: &Question, features: Features) -> Result<Answer, Failure> {
        let started = Instant::now();
        // genai traces responses as they came, and an error may repeat the key.
        let response = self.exchange(question, features).with_subscriber(NoSubscriber::new()).await;
        match response.and_then(|response| response.read(question)) {
            Ok(answer) => Ok(Answer {
                text: self.key.redact(&answer.text),
                reasoning: self.key.redact(&answer.reasoning),
                answered_by: answer.answered_by.map(|name| text::printable(&self.key.redact(&name)).into_owned()),
                time: started.elapsed(),
                is_without_schema: question.schema.is_some() && !features.schema,
                ..answer
            }),
            Err(failure) => {
                let words = self.key.redact(&failure.detail).split_whitespace().collect::<Vec<_>>().join(" ");
                let detail = format!("{}: {}", self.url, text::printable(&text::shorten(&words, MAX_DETAIL_CHARS)));
                Err(Failure { detail, ..failure })
            }
        }
    }

    async fn exchange(&self, question: &Question, features: Features) -> Result<Response, Failure> {
        let (target, messages) = (self.target(features), request::messages(question));
        let options = request::options(&self.profile, question, features);
        if features.stream {
            return self.stream(target, messages, options).await;
        }
        match self.client.exec_chat(target, messages, Some(&options)).await {
            Ok(response) => Ok(response.into()),
            Err(genai::Error::ChatResponseGeneration { response_body, .. }) => {
                Response::with_loose_tool_call(&response_body).ok_or_else(|| Failure::from_body(&response_body))
            }
            Err(error) => Err(error.into()),
        }
    }

    async fn stream(
        &self,
        target: ServiceTarget,
        messages: ChatRequest,
        options: ChatOptions,
    ) -> Result<Response, Failure> {
        // genai keeps nothing of the first message, which says who answers.
        let first = Arc::new(OnceLock::<Value>::new());
        let kept = first.clone();
        let options = options.with_raw_frame_fn(move |_, frame| {
            if let (None, Ok(Value::Object(mut data))) = (kept.get(), serde_json::from_str(frame.data)) {
                kept.get_or_init(|| data.remove("message").unwrap_or_default());
            }
        });
        let mut events = self.client.exec_chat_stream(target, messages, Some(&options)).await?.stream;
        let mut reasoning = String::new();
        while let Some(event) = events.next().await {
            match event? {
                ChatStreamEvent::ReasoningChunk(chunk) => reasoning += &chunk.content,
                ChatStreamEvent::End(end) if end.captured_stop_reason.is_some() => {
                    return Ok(Response {
                        content: end.captured_content.unwrap_or_default(),
                        reasoning,
                        stop: end.captured_stop_reason,
                        usage: end.captured_usage.unwrap_or_default(),
                        body: first.get().cloned().unwrap_or_default(),
                    });
                }
                _ => {}
            }
        }
        let cause = if first.get().is_some() { Cause::Unavailable } else { Cause::NoStream };
        Err(Failure::new(cause, "the stream ended before the reply did"))
    }

    fn target(&self, features: Features) -> ServiceTarget {
        let (model, provider) = (&self.profile.model, self.profile.model.provider());
        ServiceTarget {
            endpoint: Endpoint::from_owned(self.url.for_provider(provider)),
            auth: AuthData::from_single(self.key.to_send()),
            // genai drops everything up to the first `::`, and the names of fine-tuned models hold one.
            model: ModelIden::new(features.adapter(provider), format!("{provider}::{}", model.name_to_send())),
        }
    }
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
