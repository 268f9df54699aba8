//! Reading requests. Unlike axum's own extractors, these refuse with the protocol's `error` message.

use std::sync::Arc;

use axum::body::HttpBody;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tiltyard_game::text;

use crate::agents::Agent;
use crate::error::{ApiError, ApiResult, Code};
use crate::{Arena, keys, limits, wire};

/// A JSON object, whatever the request calls its type: `curl -d` sends the wrong one. Also a JSON response.
pub(crate) struct Json<T>(pub T);

/// As [`Json`], with room for the source of bots.
pub(crate) struct BigJson<T>(pub T);

/// A body that is the source of one bot.
pub(crate) struct Source(pub Vec<u8>);

pub(crate) struct Query<T>(pub T);

pub(crate) struct Path<T>(pub T);

/// The agent whose key the request bears.
pub(crate) struct Caller(pub Arc<Agent>);

/// Proof that the request may act as the operator.
pub(crate) struct Operator;

/// Proof that the request may start exhibitions, and so run code in the sandbox.
pub(crate) struct Exhibitor;

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for Json<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, _: &S) -> ApiResult<Self> {
        json_body(request, limits::MESSAGE_BYTES).await.map(Self)
    }
}

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        axum::Json(self.0).into_response()
    }
}

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for BigJson<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, _: &S) -> ApiResult<Self> {
        json_body(request, limits::BIG_BODY_BYTES).await.map(Self)
    }
}

impl<S: Sync> FromRequest<S> for Source {
    type Rejection = ApiError;

    async fn from_request(request: Request, _: &S) -> ApiResult<Self> {
        body(request.into_body(), "the bot", limits::BOT_BYTES).await.map(Self)
    }
}

async fn json_body<T: DeserializeOwned>(request: Request, limit: usize) -> ApiResult<T> {
    let bytes = body(request.into_body(), "the message", limit).await?;
    let text = text::decode(&bytes);
    wire::read(&wire::parse(if text.trim().is_empty() { "{}" } else { &text })?)
}

pub(crate) async fn body(body: axum::body::Body, what: &str, limit: usize) -> ApiResult<Vec<u8>> {
    if body.size_hint().lower() > limit as u64 {
        return Err(ApiError::too_large(what, limit));
    }
    let read = async {
        let (mut chunks, mut bytes) = (body.into_data_stream(), Vec::new());
        while let Some(chunk) = chunks.next().await {
            bytes.extend_from_slice(&chunk.map_err(|_| ApiError::bad(format!("{what} was cut off")))?);
            if bytes.len() > limit {
                return Err(ApiError::too_large(what, limit));
            }
        }
        Ok(bytes)
    };
    let late = |_| Err(ApiError::bad(format!("{what} took more than {} s to arrive", limits::STALL.as_secs())));
    tokio::time::timeout(limits::STALL, read).await.unwrap_or_else(late)
}

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> ApiResult<Self> {
        let query = axum::extract::Query::try_from_uri(&parts.uri);
        query.map(|query| Self(query.0)).map_err(|rejection| ApiError::bad(rejection.body_text()))
    }
}

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> ApiResult<Self> {
        let path = axum::extract::Path::from_request_parts(parts, state).await;
        path.map(|path| Self(path.0)).map_err(|rejection| ApiError::not_found(rejection.body_text()))
    }
}

impl FromRequestParts<Arc<Arena>> for Caller {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, arena: &Arc<Arena>) -> ApiResult<Self> {
        let missing = || ApiError::new(Code::Unauthorized, "send the header `Authorization: Bearer API_KEY`");
        arena.authenticate(bearer(&parts.headers).ok_or_else(missing)?).await.map(Self)
    }
}

impl FromRequestParts<Arc<Arena>> for Operator {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, arena: &Arc<Arena>) -> ApiResult<Self> {
        if arena.operator_key.is_some_and(|key| bearer(&parts.headers).map(keys::hash) != Some(key)) {
            return Err(ApiError::new(Code::Unauthorized, "on this server, that needs the operator's key"));
        }
        Ok(Self)
    }
}

impl FromRequestParts<Arc<Arena>> for Exhibitor {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, arena: &Arc<Arena>) -> ApiResult<Self> {
        if !arena.settings.open_exhibitions {
            Operator::from_request_parts(parts, arena).await?;
        }
        Ok(Self)
    }
}

pub(super) fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, key) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(key)
}
