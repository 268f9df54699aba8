//! The protocol over plain HTTP.

use axum::Extension;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use serde::Deserialize;
use serde_json::{Value, json};

use super::extract::{Caller, Json, Path, Query, Source};
use super::guard::Sender;
use super::{Shared, raw_json};
use crate::error::ApiResult;
use crate::wire::{Join, Move, OpenTable, Poll, Register, Reply};

#[derive(Deserialize)]
pub(super) struct OfGame {
    game: String,
}

pub(super) async fn register(
    State(arena): Shared,
    Extension(Sender(sender)): Extension<Sender>,
    Json(Register { name }): Json<Register>,
) -> ApiResult<impl IntoResponse> {
    Ok((StatusCode::CREATED, Json(arena.register(sender, &name).await?)))
}

pub(super) async fn me(State(arena): Shared, Caller(agent): Caller) -> ApiResult<Json<Reply>> {
    arena.welcome(&agent).await.map(Json)
}

pub(super) async fn revoke(State(arena): Shared, Caller(agent): Caller) -> ApiResult<Json<Reply>> {
    arena.revoke(agent).await.map(Json)
}

pub(super) async fn join(State(arena): Shared, Caller(agent): Caller, body: Body) -> ApiResult<Json<Reply>> {
    let join = body.and_then(|Json(message)| Join::read(&message)).map_err(|error| arena.unreadable(&agent, error))?;
    arena.join(agent, join).await.map(Json)
}

pub(super) async fn leave(State(arena): Shared, Caller(agent): Caller, body: Body) -> ApiResult<Json<Reply>> {
    body.map_err(|error| arena.unreadable(&agent, error))?;
    arena.leave(agent).await.map(Json)
}

pub(super) async fn play(State(arena): Shared, Caller(agent): Caller, body: Body) -> ApiResult<Json<Reply>> {
    let play = body.and_then(|Json(message)| Move::read(&message)).map_err(|error| arena.unreadable(&agent, error))?;
    arena.play(&agent, play).await.map(Json)
}

type Body = ApiResult<Json<Value>>;

pub(super) async fn next(
    State(arena): Shared,
    Caller(agent): Caller,
    Query(poll): Query<Poll>,
) -> ApiResult<impl IntoResponse> {
    Ok(([(header::CACHE_CONTROL, "no-store")], raw_json(arena.poll(agent, poll).await?)))
}

pub(super) async fn open_table(
    State(arena): Shared,
    Caller(agent): Caller,
    Json(request): Json<Value>,
) -> ApiResult<impl IntoResponse> {
    Ok((StatusCode::CREATED, Json(arena.open_private_table(&agent, OpenTable::read(&request)?).await?)))
}

pub(super) async fn bots(State(arena): Shared, Caller(agent): Caller) -> ApiResult<Json<Value>> {
    arena.rates.message(agent.id)?;
    Ok(Json(json!({"bots": arena.read(move |store| store.bots_of(agent.id)).await?})))
}

pub(super) async fn upload(
    State(arena): Shared,
    Caller(agent): Caller,
    Path(id): Path<String>,
    Query(OfGame { game }): Query<OfGame>,
    Source(source): Source,
) -> ApiResult<impl IntoResponse> {
    let upload = arena.upload(&agent, &game, id, source).await?;
    Ok((if upload.is_stored() { StatusCode::OK } else { StatusCode::UNPROCESSABLE_ENTITY }, Json(upload)))
}

pub(super) async fn delete_bot(
    State(arena): Shared,
    Caller(agent): Caller,
    Path(id): Path<String>,
    Query(OfGame { game }): Query<OfGame>,
) -> ApiResult<Json<Value>> {
    arena.delete_bot(&agent, &game, id).await?;
    Ok(Json(json!({})))
}
