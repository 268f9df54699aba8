//! Contests, for their entrants and for anyone who follows one.

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tiltyard_contest::{
    About, Contest, Entry, GamePage, GameQuery, GameRow, Greeting, Opponent, Source as EntrySource,
};

use super::extract::{Caller, InLanguage, Json, Path, Query, Source};
use super::{Empty, Shared};
use crate::contests::{PublicView, Submitted};
use crate::error::ApiResult;
use crate::privacy::Onlooker;
use crate::site::{PRIVATE, Stored};

#[derive(Serialize, JsonSchema)]
pub(super) struct ContestList {
    /// Newest first.
    contests: Vec<About>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ChosenVersion {
    version: u32,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct OfVersion {
    /// By default, the one that plays.
    version: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Trial {
    version: u32,
    against: Opponent,
}

pub(super) async fn list(State(arena): Shared) -> ApiResult<Json<ContestList>> {
    Ok(Json(ContestList { contests: arena.contests.in_store(|store, _| Contest::all(store)).await? }))
}

pub(super) async fn view(State(arena): Shared, Path(id): Path<String>) -> ApiResult<Json<PublicView>> {
    arena.contests.view(&id).await.map(Json)
}

pub(super) async fn games(
    State(arena): Shared,
    who: Onlooker,
    Path(id): Path<String>,
    Query(query): Query<GameQuery>,
) -> ApiResult<impl IntoResponse> {
    let reader = who.as_reader(&arena.db).await?;
    let page: GamePage =
        arena.contests.with(&id, move |contest, store, _| contest.games(store, reader, &query)).await?;
    Ok(([PRIVATE], Json(page)))
}

pub(super) async fn game(
    State(arena): Shared,
    who: Onlooker,
    Path((id, game)): Path<(String, i64)>,
) -> ApiResult<impl IntoResponse> {
    let reader = who.as_reader(&arena.db).await?;
    let row: GameRow = arena.contests.with(&id, move |contest, store, _| contest.game_row(store, game, reader)).await?;
    Ok(([PRIVATE], Json(row)))
}

pub(super) async fn replay(
    State(arena): Shared,
    who: Onlooker,
    Path((id, game)): Path<(String, i64)>,
) -> ApiResult<Response> {
    Stored::of_contest(&arena.archive, &who, &id, game).await?.file(&arena.archive).await
}

pub(super) async fn source(
    State(arena): Shared,
    who: Onlooker,
    Path((id, entrant)): Path<(String, String)>,
    Query(OfVersion { version }): Query<OfVersion>,
) -> ApiResult<impl IntoResponse> {
    let reader = who.as_reader(&arena.db).await?;
    let source: EntrySource =
        arena.contests.with(&id, move |it, store, _| it.source(store, reader, &entrant, version)).await?;
    Ok(([PRIVATE], Json(source)))
}

pub(super) async fn invitation(State(arena): Shared, Path(code): Path<String>) -> ApiResult<Json<Greeting>> {
    arena.contests.in_store(move |store, _| Greeting::of(store, &code)).await.map(Json)
}

pub(super) async fn redeem(State(arena): Shared, Path(code): Path<String>) -> ApiResult<impl IntoResponse> {
    Ok((StatusCode::CREATED, Json(arena.contests.redeem(code).await?)))
}

pub(super) async fn submit(
    State(arena): Shared,
    Caller(agent): Caller,
    Path(id): Path<String>,
    Query(InLanguage { language }): Query<InLanguage>,
    Source(source): Source,
) -> ApiResult<Json<Submitted>> {
    arena.rates.upload(agent.id)?;
    arena.contests.submit(id, agent, language, source).await.map(Json)
}

pub(super) async fn entry(
    State(arena): Shared,
    Caller(agent): Caller,
    Path(id): Path<String>,
) -> ApiResult<Json<Entry>> {
    arena.rates.message(agent.id)?;
    arena.contests.with(&id, move |contest, store, _| contest.account(store, agent.id, &agent.name)).await.map(Json)
}

pub(super) async fn make_current(
    State(arena): Shared,
    Caller(agent): Caller,
    Path(id): Path<String>,
    Json(ChosenVersion { version }): Json<ChosenVersion>,
) -> ApiResult<Json<Empty>> {
    arena.rates.upload(agent.id)?;
    arena.contests.make_current(&id, &agent, version).await?;
    Ok(Json(Empty {}))
}

pub(super) async fn try_out(
    State(arena): Shared,
    Caller(agent): Caller,
    Path(id): Path<String>,
    Json(Trial { version, against }): Json<Trial>,
) -> ApiResult<impl IntoResponse> {
    arena.rates.trial(agent.id)?;
    arena.contests.with(&id, move |it, store, writer| it.try_out(store, writer, agent.id, version, &against)).await?;
    Ok((StatusCode::CREATED, Json(Empty {})))
}
