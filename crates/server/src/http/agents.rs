//! The protocol over plain HTTP.

use axum::Extension;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tiltyard_players::Language;
use tiltyard_protocol::{Briefing, Poll, Register, Reply};
use tiltyard_store::arena::HostedBot;

use super::extract::{Caller, Json, Path, Query, Source};
use super::guard::Sender;
use super::{Empty, Shared};
use crate::error::ApiResult;
use crate::wire;

#[derive(Deserialize, JsonSchema)]
pub(super) struct OfGame {
    pub game: String,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct UploadQuery {
    game: String,
    #[serde(default)]
    language: Language,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct HostedBots {
    bots: Vec<HostedBot>,
}

pub(super) async fn register(
    State(arena): Shared,
    Extension(Sender(sender)): Extension<Sender>,
    Json(Register { name }): Json<Register>,
) -> ApiResult<impl IntoResponse> {
    Ok((StatusCode::CREATED, Json(arena.accounts.register(sender, &name).await?)))
}

pub(super) async fn me(State(arena): Shared, Caller(agent): Caller) -> ApiResult<Json<Reply>> {
    arena.accounts.welcome(&agent).await.map(Json)
}

pub(super) async fn revoke(State(arena): Shared, Caller(agent): Caller) -> ApiResult<Json<Reply>> {
    arena.lobby.expel(agent, None).await.map(Json)
}

pub(super) async fn join(State(arena): Shared, Caller(agent): Caller, body: Body) -> ApiResult<Json<Reply>> {
    let join = body
        .and_then(|Json(message)| wire::join(&message))
        .map_err(|error| arena.accounts.unreadable(&agent, error))?;
    arena.lobby.join(agent, join).await.map(Json)
}

pub(super) async fn leave(State(arena): Shared, Caller(agent): Caller, body: Body) -> ApiResult<Json<Reply>> {
    body.map_err(|error| arena.accounts.unreadable(&agent, error))?;
    arena.lobby.leave(agent).await.map(Json)
}

pub(super) async fn make_move(State(arena): Shared, Caller(agent): Caller, body: Body) -> ApiResult<Json<Reply>> {
    let play = body
        .and_then(|Json(message)| wire::read_move(message))
        .map_err(|error| arena.accounts.unreadable(&agent, error))?;
    arena.tables.play(&agent, play).await.map(Json)
}

pub(super) async fn play(State(arena): Shared, Caller(agent): Caller, body: Body) -> ApiResult<Json<Briefing>> {
    let play = body
        .and_then(|Json(message)| wire::read(&message))
        .map_err(|error| arena.accounts.unreadable(&agent, error))?;
    arena.briefings.play(agent, play).await.map(Json)
}

type Body = ApiResult<Json<Value>>;

pub(super) async fn next(
    State(arena): Shared,
    Caller(agent): Caller,
    Query(poll): Query<Poll>,
) -> ApiResult<impl IntoResponse> {
    Ok(([(header::CACHE_CONTROL, "no-store")], Json(arena.polls.poll(agent, poll).await?)))
}

pub(super) async fn open_table(
    State(arena): Shared,
    Caller(agent): Caller,
    Json(request): Json<Value>,
) -> ApiResult<impl IntoResponse> {
    Ok((StatusCode::CREATED, Json(arena.lobby.open_private_table(&agent, wire::open_table(&request)?).await?)))
}

pub(super) async fn bots(State(arena): Shared, Caller(agent): Caller) -> ApiResult<Json<HostedBots>> {
    arena.rates.message(agent.id)?;
    Ok(Json(HostedBots { bots: arena.db.read(move |store| store.bots_of(agent.id)).await? }))
}

pub(super) async fn upload(
    State(arena): Shared,
    Caller(agent): Caller,
    Path(id): Path<String>,
    Query(UploadQuery { game, language }): Query<UploadQuery>,
    Source(source): Source,
) -> ApiResult<impl IntoResponse> {
    let upload = arena.bots.upload(&agent, &game, id, language, source).await?;
    Ok((if upload.is_stored() { StatusCode::OK } else { StatusCode::UNPROCESSABLE_ENTITY }, Json(upload)))
}

pub(super) async fn delete_bot(
    State(arena): Shared,
    Caller(agent): Caller,
    Path(id): Path<String>,
    Query(OfGame { game }): Query<OfGame>,
) -> ApiResult<Json<Empty>> {
    arena.bots.delete(&agent, &game, id).await?;
    Ok(Json(Empty {}))
}
