//! A loopback server that speaks the OpenAI, Anthropic and Gemini wire formats, Anthropic's stream included, and says what a test tells it to.

#![allow(dead_code, reason = "the crate's tests, its benchmark and the command's tests each use a part")]

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use serde_json::{Value, json};

/// One provider for each wire format.
pub const FORMATS: [&str; 3] = ["openai", "anthropic", "gemini"];
pub const INPUT_TOKENS: u64 = 100;
pub const OUTPUT_TOKENS: u64 = 20;

#[derive(Clone, Debug)]
pub struct Request {
    pub format: &'static str,
    pub path: String,
    pub model: String,
    pub key: String,
    pub system: String,
    pub prompt: String,
    pub schema: Value,
    pub body: Value,
    pub at: Instant,
}

impl Request {
    /// Whether this is the trivial question that shows whether a provider works.
    pub fn is_probe(&self) -> bool {
        self.prompt.contains("the single word OK")
    }

    pub fn wants_orders(&self) -> bool {
        self.prompt.contains("# Your turn: orders")
    }

    /// The power whose turn it is.
    pub fn power(&self) -> &str {
        self.prompt.split("You are ").nth(1).and_then(|rest| rest.split([' ', '.']).next()).expect("a turn's prompt")
    }

    /// The least that is legal on this turn.
    pub fn idle(&self) -> Reply {
        Reply::text(if self.wants_orders() { r#"{"action":"orders","orders":[]}"# } else { r#"{"action":"pass"}"# })
    }
}

#[derive(Clone, Debug)]
pub enum Reply {
    Text(String),
    /// Reasoning in the format's own field, and then text.
    Reasoned(String, String),
    CutOff(String),
    Filtered,
    WrongKey,
    UnknownModel,
    NoCredit,
    /// An error in the format's own shape.
    Error(u16, &'static str),
    /// A 429 with `Retry-After`.
    RateLimit(&'static str),
    /// A status, a content type and a body.
    Raw(u16, &'static str, String),
    /// A status, headers and a JSON body.
    Whole(u16, Vec<(String, String)>, Value),
    /// A connection that breaks inside the body.
    Broken,
    Redirect(String),
    After(Duration, Box<Reply>),
}

impl Reply {
    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    /// A good response in OpenAI's format, with `changes` put in by their JSON pointers.
    pub fn completion(text: &str, changes: Value) -> Self {
        let mut body = answer_body("openai", None, text, "stop");
        body["model"] = "test-model".into();
        for (pointer, value) in changes.as_object().unwrap() {
            let (parent, key) = pointer.rsplit_once('/').unwrap();
            body.pointer_mut(parent).unwrap()[key] = value.clone();
        }
        Self::Whole(200, Vec::new(), body)
    }

    pub fn after(self, delay: Duration) -> Self {
        Self::After(delay, Box::new(self))
    }

    pub fn never() -> Self {
        Self::text("").after(Duration::from_secs(3600))
    }
}

struct Shared {
    script: Box<dyn Fn(&Request) -> Reply + Send + Sync>,
    requests: Mutex<Vec<Request>>,
    open: AtomicUsize,
    most_open: AtomicUsize,
}

pub struct StandIn {
    pub url: String,
    shared: Arc<Shared>,
    _runtime: tokio::runtime::Runtime,
}

impl StandIn {
    /// Answers every request by `script`.
    pub fn raw(script: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        let shared = Arc::new(Shared {
            script: Box::new(script),
            requests: Mutex::default(),
            open: AtomicUsize::new(0),
            most_open: AtomicUsize::new(0),
        });
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        runtime.spawn(axum::serve(listener, Router::new().fallback(handle).with_state(shared.clone())).into_future());
        Self { url, shared, _runtime: runtime }
    }

    /// Passes every probe, and answers the rest by `script`.
    pub fn start(script: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        Self::raw(move |request| if request.is_probe() { Reply::text("OK") } else { script(request) })
    }

    /// Gives `replies` in order, and then the last one for ever.
    pub fn saying(replies: impl IntoIterator<Item = Reply>) -> Self {
        let (replies, next) = (Vec::from_iter(replies), AtomicUsize::new(0));
        Self::start(move |_| replies[next.fetch_add(1, SeqCst).min(replies.len() - 1)].clone())
    }

    /// Every request so far but the probes.
    pub fn requests(&self) -> Vec<Request> {
        self.shared.requests.lock().unwrap().iter().filter(|request| !request.is_probe()).cloned().collect()
    }

    pub fn all_requests(&self) -> Vec<Request> {
        self.shared.requests.lock().unwrap().clone()
    }

    pub fn probes(&self) -> usize {
        self.shared.requests.lock().unwrap().iter().filter(|request| request.is_probe()).count()
    }

    /// The most requests that were ever open together.
    pub fn most_at_once(&self) -> usize {
        self.shared.most_open.load(SeqCst)
    }
}

async fn handle(State(shared): State<Arc<Shared>>, uri: Uri, headers: HeaderMap, Json(body): Json<Value>) -> Response {
    let Some(request) = read(uri.path(), &headers, body) else { return StatusCode::NOT_FOUND.into_response() };
    shared.requests.lock().unwrap().push(request.clone());
    shared.most_open.fetch_max(shared.open.fetch_add(1, SeqCst) + 1, SeqCst);
    let mut reply = (shared.script)(&request);
    while let Reply::After(delay, next) = reply {
        tokio::time::sleep(delay).await;
        reply = *next;
    }
    shared.open.fetch_sub(1, SeqCst);
    write(&request, reply)
}

fn read(path: &str, headers: &HeaderMap, body: Value) -> Option<Request> {
    let (format, key_header, system, schema) = match path {
        "/v1/chat/completions" => {
            ("openai", "authorization", "/messages/0/content", "/response_format/json_schema/schema")
        }
        "/v1/responses" => ("responses", "authorization", "/input/0/content", "/text/format/schema"),
        "/v1/messages" => ("anthropic", "x-api-key", "/system", "/output_config/format/schema"),
        _ => ("gemini", "x-goog-api-key", "/systemInstruction/parts", "/generationConfig/responseJsonSchema"),
    };
    let (model, prompt) = if format == "gemini" {
        (path.strip_prefix("/v1beta/models/")?.strip_suffix(":generateContent")?, &body["contents"][0]["parts"])
    } else {
        (body["model"].as_str()?, &body["messages"].as_array().or(body["input"].as_array())?.last()?["content"])
    };
    let text = |content: &Value| content.as_str().or(content[0]["text"].as_str()).unwrap_or_default().to_owned();
    Some(Request {
        format,
        path: path.to_owned(),
        model: model.to_owned(),
        key: headers.get(key_header)?.to_str().ok()?.trim_start_matches("Bearer ").to_owned(),
        system: body
            .pointer(system)
            .filter(|_| body["messages"][0]["role"] != "user" || format != "openai")
            .map(text)
            .unwrap_or_default(),
        prompt: text(prompt),
        schema: body.pointer(schema).cloned().unwrap_or_default(),
        at: Instant::now(),
        body,
    })
}

fn write(request: &Request, reply: Reply) -> Response {
    let format = if request.format == "responses" { "openai" } else { request.format };
    let answer = |format, reasoning, text, stop| {
        let mut body = answer_body(format, reasoning, text, stop);
        if format == "anthropic" {
            body["model"] = format!("{}-0601", request.model).into();
        }
        if request.body["stream"] == true { stream(body) } else { Json(body).into_response() }
    };
    let pick = |choices: [&'static str; 3]| choices[FORMATS.iter().position(|name| *name == format).unwrap()];
    let finished = pick(["stop", "end_turn", "STOP"]);
    match &reply {
        Reply::Text(text) => answer(format, None, text, finished),
        Reply::Reasoned(reasoning, text) => answer(format, Some(reasoning.as_str()), text, finished),
        Reply::CutOff(text) => answer(format, None, text, pick(["length", "max_tokens", "MAX_TOKENS"])),
        Reply::Filtered if format == "gemini" => {
            Json(json!({"promptFeedback": {"blockReason": "SAFETY"}})).into_response()
        }
        Reply::Filtered => answer(format, None, "", pick(["content_filter", "content_filter", ""])),
        Reply::WrongKey if format == "gemini" => error(format, 400, &format!("API key not valid: {}", request.key)),
        Reply::WrongKey => error(format, 401, &format!("Incorrect API key provided: {}", request.key)),
        Reply::UnknownModel => error(format, 404, &format!("The model {} does not exist", request.model)),
        Reply::NoCredit if format == "openai" => error(format, 429, "insufficient_quota"),
        Reply::NoCredit if format == "anthropic" => error(format, 400, "Your credit balance is too low"),
        Reply::NoCredit => error(format, 402, "Payment required"),
        Reply::Error(status, message) => error(format, *status, message),
        Reply::RateLimit(wait) => ([("retry-after", *wait)], error(format, 429, "Slow down")).into_response(),
        Reply::Raw(status, kind, body) => (code(*status), [("content-type", *kind)], body.clone()).into_response(),
        Reply::Whole(status, headers, body) => {
            (code(*status), axum::response::AppendHeaders(headers.clone()), Json(body)).into_response()
        }
        Reply::Broken => ([("content-type", "application/json")], broken_body()).into_response(),
        Reply::Redirect(to) => (code(307), [("location", to.clone())]).into_response(),
        Reply::After(..) => unreachable!("delays are served before this"),
    }
}

/// Anthropic's events for a whole message.
fn stream(mut message: Value) -> Response {
    let (content, stop, usage) = (message["content"].take(), message["stop_reason"].take(), message["usage"].clone());
    message["usage"]["output_tokens"] = 0.into();
    let mut events = vec![json!({"type": "message_start", "message": message})];
    for (index, block) in content.as_array().unwrap().iter().enumerate() {
        let kind = block["type"].as_str().unwrap();
        events.extend([
            json!({"type": "content_block_start", "index": index, "content_block": {"type": kind, kind: ""}}),
            json!({"type": "content_block_delta", "index": index, "delta": {"type": format!("{kind}_delta"), kind: block[kind]}}),
            json!({"type": "content_block_stop", "index": index}),
        ]);
    }
    events.push(json!({"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}));
    events.push(json!({"type": "message_stop"}));
    let frame = |event: &Value| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap());
    ([("content-type", "text/event-stream")], events.iter().map(frame).collect::<String>()).into_response()
}

pub fn answer_body(format: &str, reasoning: Option<&str>, text: &str, stop: &str) -> Value {
    let parts =
        |thought: fn(&str) -> Value, text: Value| Vec::from_iter(reasoning.map(thought).into_iter().chain([text]));
    match format {
        "openai" => json!({
            "object": "chat.completion",
            "choices": [{"index": 0, "finish_reason": stop,
                         "message": {"role": "assistant", "content": text, "reasoning_content": reasoning}}],
            "usage": {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS},
        }),
        "anthropic" => json!({
            "type": "message", "role": "assistant", "stop_reason": stop,
            "content": parts(|thought| json!({"type": "thinking", "thinking": thought, "signature": "s"}),
                             json!({"type": "text", "text": text})),
            "usage": {"input_tokens": 10, "cache_read_input_tokens": INPUT_TOKENS - 10, "output_tokens": OUTPUT_TOKENS},
        }),
        _ => json!({
            "candidates": [{"finishReason": stop, "content": {"role": "model",
                "parts": parts(|thought| json!({"text": thought, "thought": true}), json!({"text": text}))}}],
            "usageMetadata": {"promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS - 5, "thoughtsTokenCount": 5},
        }),
    }
}

fn error(format: &str, status: u16, message: &str) -> Response {
    let body = match format {
        "openai" => json!({"error": {"message": message, "type": "error", "param": null, "code": null}}),
        "anthropic" => json!({"type": "error", "error": {"type": "api_error", "message": message}}),
        _ => json!({"error": {"code": status, "message": message, "status": "ERROR"}}),
    };
    (code(status), Json(body)).into_response()
}

fn broken_body() -> Body {
    Body::from_stream(futures_util::stream::iter([Ok("{\"choices\":"), Err(std::io::Error::other("gone"))]))
}

fn code(status: u16) -> StatusCode {
    StatusCode::from_u16(status).unwrap()
}
