//! Reading requests. Unlike axum's own extractors, these refuse with the protocol's `error` message.

use std::sync::Arc;

use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tiltyard_game::text;
use tiltyard_players::Language;

use crate::agents::Agent;
use crate::error::{ApiError, ApiResult, Code};
use crate::privacy::Onlooker;
use crate::{Arena, Settings, limits, wire};

/// A JSON object, whatever the request calls its type: `curl -d` sends the wrong one. Also a JSON response.
pub(crate) struct Json<T>(pub T);

/// As [`Json`], with room for the source of bots.
pub(crate) struct BigJson<T>(pub T);

/// A body that is the source of one bot.
pub(crate) struct Source(pub Vec<u8>);

/// A body that is a replay's file.
pub(crate) struct ReplayFile(pub Vec<u8>);

/// A body that is a spreadsheet of names.
pub(crate) struct ClassList(pub Vec<u8>);

pub(crate) struct Query<T>(pub T);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct InLanguage {
    #[serde(default)]
    pub language: Language,
}

pub(crate) struct Path<T>(pub T);

/// The agent whose key the request bears.
pub(crate) struct Caller(pub Arc<Agent>);

/// Proof that the request may act as the operator.
pub(crate) struct Operator;

/// Proof that the request may start exhibitions, and so run code in the sandbox.
pub(crate) struct Exhibitor(pub Onlooker);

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
        whole(request, "the bot", limits::BOT_BYTES).await.map(Self)
    }
}

impl<S: Sync> FromRequest<S> for ReplayFile {
    type Rejection = ApiError;

    async fn from_request(request: Request, _: &S) -> ApiResult<Self> {
        whole(request, "the replay", limits::REPLAY_BYTES).await.map(Self)
    }
}

impl<S: Sync> FromRequest<S> for ClassList {
    type Rejection = ApiError;

    async fn from_request(request: Request, _: &S) -> ApiResult<Self> {
        whole(request, "the class list", tiltyard_contest::CLASS_LIST_BYTES).await.map(Self)
    }
}

async fn json_body<T: DeserializeOwned>(request: Request, limit: usize) -> ApiResult<T> {
    let bytes = whole(request, "the message", limit).await?;
    let text = text::decode(&bytes);
    wire::read(&wire::parse(if text.trim().is_empty() { "{}" } else { &text })?)
}

async fn whole(request: Request, what: &str, limit: usize) -> ApiResult<Vec<u8>> {
    let (parts, body) = request.into_parts();
    super::body::read(&parts, body, what, limit).await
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
        arena.accounts.authenticate(bearer(&parts.headers).ok_or_else(missing)?).await.map(Self)
    }
}

impl FromRequestParts<Arc<Arena>> for Operator {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, arena: &Arc<Arena>) -> ApiResult<Self> {
        Onlooker::from_request_parts(parts, arena).await?.is_operator().then_some(Self).ok_or_else(needs_operator)
    }
}

impl FromRequestParts<Arc<Arena>> for Exhibitor {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, arena: &Arc<Arena>) -> ApiResult<Self> {
        let who = Onlooker::from_request_parts(parts, arena).await?;
        let is_welcome = who.is_operator() || may_exhibit_without_key(&arena.settings, &parts.headers);
        is_welcome.then_some(Self(who)).ok_or_else(needs_operator)
    }
}

impl FromRequestParts<Arc<Arena>> for Onlooker {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, arena: &Arc<Arena>) -> ApiResult<Self> {
        Ok(Self::new(&arena.operator_key, bearer(&parts.headers)))
    }
}

/// Someone at a server's own machine needs no key to play, unless the operator has chosen one or a proxy is in between.
pub(super) fn may_exhibit_without_key(settings: &Settings, headers: &HeaderMap) -> bool {
    let proxy_headers = ["forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-real-ip"];
    let is_proxied = proxy_headers.iter().any(|&name| headers.contains_key(name));
    settings.open_exhibitions || !(settings.is_exposed() || settings.operator_key.is_some() || is_proxied)
}

fn needs_operator() -> ApiError {
    ApiError::new(Code::Unauthorized, "that needs the operator's key, which is in operator.key unless one was chosen")
}

pub(super) fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, key) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(key)
}
