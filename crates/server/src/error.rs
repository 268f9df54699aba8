//! The protocol's `error` message, which is also the body of every HTTP refusal.

use std::fmt::Display;

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::FutureExt;
use serde::Serialize;
use tiltyard_game::{Refusal, text};
pub(crate) use tiltyard_protocol::Code;
use tiltyard_protocol::Reply;
use tokio::sync::oneshot;

/// A message may quote what a client sent, but never at any length.
const MESSAGE_CHARS: usize = 1_000;

pub(crate) type ApiResult<T> = Result<T, ApiError>;

fn status(code: Code) -> StatusCode {
    match code {
        Code::BadMessage => StatusCode::BAD_REQUEST,
        Code::Unauthorized => StatusCode::UNAUTHORIZED,
        Code::InsufficientCredits => StatusCode::PAYMENT_REQUIRED,
        Code::Forbidden => StatusCode::FORBIDDEN,
        Code::NotFound => StatusCode::NOT_FOUND,
        Code::StaleTurn | Code::NotYourTurn | Code::AlreadyJoined | Code::NameTaken | Code::NotOver => {
            StatusCode::CONFLICT
        }
        Code::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        Code::IllegalMove | Code::BadBot => StatusCode::UNPROCESSABLE_ENTITY,
        Code::RateLimited => StatusCode::TOO_MANY_REQUESTS,
        Code::Unavailable | Code::Unknown => StatusCode::SERVICE_UNAVAILABLE,
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(into = "Reply")]
pub(crate) struct ApiError {
    pub code: Code,
    pub message: String,
}

impl ApiError {
    pub fn new(code: Code, message: impl Display) -> Self {
        Self { code, message: text::shorten(&message.to_string(), MESSAGE_CHARS).into_owned() }
    }

    pub fn bad(message: impl Display) -> Self {
        Self::new(Code::BadMessage, message)
    }

    pub fn not_found(message: impl Display) -> Self {
        Self::new(Code::NotFound, message)
    }

    pub fn too_large(what: &str, limit: usize) -> Self {
        Self::new(Code::TooLarge, format!("{what} is larger than the limit of {} KiB", limit >> 10))
    }

    /// The cause may name files on this machine, so it goes to the operator's log and not to the client.
    pub fn internal(cause: impl Display) -> Self {
        tracing::error!("{cause}");
        Self::new(Code::Unavailable, "the server could not do that just now; try again")
    }
}

impl From<ApiError> for Reply {
    fn from(ApiError { code, message }: ApiError) -> Self {
        Self::Error(tiltyard_protocol::Refusal { code, message, turn_id: None })
    }
}

impl From<Refusal> for ApiError {
    fn from(refusal: Refusal) -> Self {
        let code = match refusal {
            Refusal::Stale => Code::StaleTurn,
            Refusal::NotYourTurn => Code::NotYourTurn,
            Refusal::Illegal(_) => Code::IllegalMove,
        };
        Self::new(code, refusal)
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let mut response = (status(self.code), axum::Json(&self)).into_response();
        let hint = match self.code {
            Code::Unauthorized => Some((header::WWW_AUTHENTICATE, "Bearer")),
            Code::RateLimited | Code::Unavailable => Some((header::RETRY_AFTER, "1")),
            _ => None,
        };
        response.headers_mut().extend(hint.map(|(name, value)| (name, HeaderValue::from_static(value))));
        // For the guard, which words it as a page if a browser came looking for one.
        response.extensions_mut().insert(self);
        response
    }
}

/// Runs `work` where it may block.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> ApiResult<T> {
    let (done, result) = oneshot::channel();
    // Boxed, or tokio's whole task would be compiled again for each caller. So is the one below.
    let work: Box<dyn FnOnce() + Send> = Box::new(move || drop(done.send(work())));
    tokio::task::spawn_blocking(work).await.map_err(ApiError::internal)?;
    result.await.map_err(ApiError::internal)
}

/// Runs `work` to its end, even if the client hangs up and the caller is dropped.
pub(crate) async fn to_completion<T: Send + 'static>(
    work: impl Future<Output = ApiResult<T>> + Send + 'static,
) -> ApiResult<T> {
    let (done, result) = oneshot::channel();
    tokio::spawn(async move { drop(done.send(work.await)) }.boxed()).await.map_err(ApiError::internal)?;
    result.await.map_err(ApiError::internal)?
}
