//! The protocol's `error` message, which is also the body of every HTTP refusal.

use std::fmt::Display;

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use tiltyard_game::{Refusal, text};

/// A message may quote what a client sent, but never at any length.
const MESSAGE_CHARS: usize = 1_000;

pub(crate) type ApiResult<T> = Result<T, ApiError>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Code {
    Unauthorized,
    Forbidden,
    BadMessage,
    IllegalMove,
    StaleTurn,
    NotYourTurn,
    AlreadyJoined,
    NotFound,
    InsufficientCredits,
    RateLimited,
    TooLarge,
    NameTaken,
    NotOver,
    BadBot,
    /// The fault is the server's, and the same request may work later.
    Unavailable,
}

impl Code {
    fn status(self) -> StatusCode {
        match self {
            Self::BadMessage => StatusCode::BAD_REQUEST,
            Self::Unauthorized => StatusCode::UNAUTHORIZED,
            Self::InsufficientCredits => StatusCode::PAYMENT_REQUIRED,
            Self::Forbidden => StatusCode::FORBIDDEN,
            Self::NotFound => StatusCode::NOT_FOUND,
            Self::StaleTurn | Self::NotYourTurn | Self::AlreadyJoined | Self::NameTaken | Self::NotOver => {
                StatusCode::CONFLICT
            }
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::IllegalMove | Self::BadBot => StatusCode::UNPROCESSABLE_ENTITY,
            Self::RateLimited => StatusCode::TOO_MANY_REQUESTS,
            Self::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        }
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", rename = "error")]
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
        let mut response = (self.code.status(), axum::Json(&self)).into_response();
        let hint = match self.code {
            Code::Unauthorized => Some((header::WWW_AUTHENTICATE, "Bearer")),
            Code::RateLimited | Code::Unavailable => Some((header::RETRY_AFTER, "1")),
            _ => None,
        };
        response.headers_mut().extend(hint.map(|(name, value)| (name, HeaderValue::from_static(value))));
        response
    }
}

/// Runs `work` where it may block.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> ApiResult<T> {
    tokio::task::spawn_blocking(work).await.map_err(ApiError::internal)
}

/// Runs `work` to its end, even if the client hangs up and the caller is dropped.
pub(crate) async fn to_completion<T: Send + 'static>(
    work: impl Future<Output = ApiResult<T>> + Send + 'static,
) -> ApiResult<T> {
    tokio::spawn(work).await.map_err(ApiError::internal)?
}
