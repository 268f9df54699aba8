//! What a failed call means. Providers agree on little beyond the status, so a few cases go by their wording.

use std::time::{Duration, SystemTime};

use genai::webc;
use reqwest::header::HeaderMap;
use serde_json::Value;

/// A provider that asks for a longer wait than this is as good as down.
pub(super) const MAX_RETRY_AFTER: Duration = Duration::from_secs(300);
const SPENT: [&str; 11] = [
    "insufficient_quota",
    "credit balance",
    "billing_hard_limit",
    "usage limit",
    "spend_limit_reached",
    "spending cap",
    "spending limit",
    "insufficient balance",
    "exceeded_current_quota",
    "key limit exceeded",
    "budget_exceeded",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    WrongKey,
    UnknownModel,
    NoCredit,
    BadRequest,
    /// The provider's content filter stopped the prompt.
    Filtered,
    RateLimit,
    /// The server is up, and is still reading its model from disk.
    Loading,
    /// OpenAI serves this model through its Responses API alone.
    NeedsResponses,
    /// A stream was asked for, and what came was none.
    NoStream,
    /// A server error, a broken connection, or an answer that is not the API's.
    Unavailable,
}

#[derive(Debug)]
pub(super) struct Failure {
    pub cause: Cause,
    pub detail: String,
    pub retry_after: Option<Duration>,
    /// What the provider says that the call used all the same.
    pub tokens: u64,
}

impl Failure {
    pub fn new(cause: Cause, detail: impl Into<String>) -> Self {
        Self { cause, detail: detail.into(), retry_after: None, tokens: 0 }
    }

    /// Reads a body that came with a good status and yet holds no answer.
    pub fn from_body(body: &Value) -> Self {
        if let Some(reason) = body["promptFeedback"]["blockReason"].as_str() {
            return Self::new(Cause::Filtered, reason);
        }
        // OpenRouter sends its status before the model has run, and puts the real one in the body.
        let error = if body["error"].is_null() { &body["choices"][0] } else { body };
        match error["error"]["code"].as_u64().and_then(|code| u16::try_from(code).ok()) {
            Some(status @ 400..600) => Self::from_status(status, &HeaderMap::new(), &error.to_string()),
            _ if SPENT.iter().any(|phrase| error["error"].to_string().to_lowercase().contains(phrase)) => {
                Self::new(Cause::NoCredit, message(&error.to_string()))
            }
            _ => Self::new(Cause::Unavailable, format!("a response without an answer: {}", message(&body.to_string()))),
        }
    }

    fn from_status(status: u16, headers: &HeaderMap, body: &str) -> Self {
        let lower = body.to_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| lower.contains(phrase));
        let asked = retry_after(headers);
        let cause = match status {
            400 | 403 | 429 if says(&SPENT) => Cause::NoCredit,
            // Gemini asks for a wait of seconds even when its quota is the day's.
            429 if says(&["perday"]) => Cause::NoCredit,
            429 if asked.map_or(says(&["per-day", "per day"]), |wait| wait > MAX_RETRY_AFTER) => Cause::NoCredit,
            // OpenRouter holds credit back for the calls that are under way.
            402 if asked.is_some_and(|wait| wait <= MAX_RETRY_AFTER) => Cause::RateLimit,
            402 => Cause::NoCredit,
            400 | 403 if says(&["content_filter", "content_policy", "invalid_prompt", "flagged"]) => Cause::Filtered,
            401 | 403 => Cause::WrongKey,
            400 if says(&["api_key_invalid", "api key not valid", "api key expired"]) => Cause::WrongKey,
            400 | 404 if says(&["v1/responses", "responses api", "not a chat model"]) => Cause::NeedsResponses,
            404 => Cause::UnknownModel,
            400 if says(&["model_not_found", "not a valid model"]) => Cause::UnknownModel,
            429 => Cause::RateLimit,
            503 if says(&["loading model", "model is loading", "currently loading"]) => Cause::Loading,
            408 | 409 | 425 | 500.. => Cause::Unavailable,
            _ => Cause::BadRequest,
        };
        let detail = format!("HTTP {status}: {}", message(body));
        Self { retry_after: asked.or_else(|| retry_delay(body)), ..Self::new(cause, detail) }
    }

    fn from_transport(error: reqwest::Error) -> Self {
        let error = error.without_url();
        let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
        Self::new(Cause::Unavailable, causes.last().map(ToString::to_string).unwrap_or_default())
    }
}

impl From<genai::Error> for Failure {
    fn from(error: genai::Error) -> Self {
        match error {
            genai::Error::WebModelCall { webc_error, .. } => match webc_error {
                webc::Error::ResponseFailedStatus { status, body, headers } => {
                    Self::from_status(status.as_u16(), &headers, &body)
                }
                webc::Error::Reqwest(error) => Self::from_transport(error),
                _ => Self::new(Cause::Unavailable, "the response is not JSON"),
            },
            genai::Error::ChatResponseGeneration { response_body, .. } => Self::from_body(&response_body),
            genai::Error::ChatResponse { body, .. } => Self::from_body(&body),
            genai::Error::HttpError { status, body, headers, .. } => {
                Self::from_status(status.as_u16(), &headers, &body)
            }
            genai::Error::WebStream { error, .. } => match error.downcast::<genai::Error>() {
                Ok(error) => Self::from(*error),
                Err(error) => match error.downcast::<reqwest::Error>() {
                    Ok(error) => Self::from_transport(*error),
                    Err(_) => Self::new(Cause::Unavailable, "the stream broke off"),
                },
            },
            genai::Error::StreamParse { .. } | genai::Error::JsonValueExt(_) => {
                Self::new(Cause::Unavailable, "the stream is not the API's")
            }
            other => Self::new(Cause::BadRequest, other.to_string()),
        }
    }
}

/// The sentence in an error's body, or else the whole body.
fn message(body: &str) -> String {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let places = [&json["error"]["message"], &json["error"], &json["message"], &json["detail"]];
    places.into_iter().find_map(Value::as_str).unwrap_or(body).to_owned()
}

/// `Retry-After` in seconds or as a date, or the finer `retry-after-ms` that OpenAI adds.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let until =
        |date| Some(httpdate::parse_http_date(date).ok()?.duration_since(SystemTime::now()).unwrap_or_default());
    let millis = header("retry-after-ms").and_then(seconds).map(|thousandfold| thousandfold / 1000);
    millis.or_else(|| header("retry-after").and_then(|value| seconds(value).or_else(|| until(value))))
}

/// Gemini gives the wait in the body, as `"retryDelay": "37s"`.
fn retry_delay(body: &str) -> Option<Duration> {
    let json: Value = serde_json::from_str(body).ok()?;
    let details = json["error"]["details"].as_array()?;
    details.iter().find_map(|detail| seconds(detail["retryDelay"].as_str()?.strip_suffix('s')?))
}

fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.trim().parse().ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wait(name: &'static str, value: &str) -> Option<Duration> {
        retry_after(&HeaderMap::from_iter([(name.parse().unwrap(), value.parse().unwrap())]))
    }

    #[test]
    fn retry_after_is_read_in_every_form() {
        assert_eq!(wait("retry-after", "7"), Some(Duration::from_secs(7)));
        assert_eq!(wait("retry-after", "0.25"), Some(Duration::from_millis(250)));
        assert_eq!(wait("retry-after-ms", "40"), Some(Duration::from_millis(40)));
        assert_eq!(wait("retry-after", "Sun, 06 Nov 1994 08:49:37 GMT"), Some(Duration::ZERO));
        let in_an_hour = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(3600));
        assert!((3000..=3600).contains(&wait("retry-after", &in_an_hour).unwrap().as_secs()));
        for nonsense in ["soon", "-3", "NaN", "1e999"] {
            assert_eq!(wait("retry-after", nonsense), None);
        }
        let gemini = r#"{"error": {"details": [{"violations": []}, {"retryDelay": "37s"}]}}"#;
        assert_eq!(retry_delay(gemini), Some(Duration::from_secs(37)));
    }
}
