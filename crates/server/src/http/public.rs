//! What anyone may read.

use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::Response;
use schemars::JsonSchema;
use serde::Serialize;

use super::Shared;
use super::extract::{Json, Path, Query, may_exhibit_without_key};
use crate::archive::{MatchDetails, MatchPage, MatchQuery, Player};
use crate::error::ApiResult;
use crate::leaderboards::{Page, PageQuery};
use crate::lobby::{Queue, Terms};
use crate::privacy::Onlooker;
use crate::site::Stored;
use crate::wire::match_id;

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Lobby")]
pub(super) struct LobbyState {
    /// The public ones that have agents in them.
    queues: Vec<Queue>,
    live: usize,
    agents: i64,
    /// Who may start one: `open` or `operator`.
    exhibitions: &'static str,
}

pub(super) async fn lobby(State(arena): Shared, headers: HeaderMap) -> ApiResult<Json<LobbyState>> {
    Ok(Json(LobbyState {
        queues: arena.lobby.queues.public_queues(),
        live: arena.tables.count(),
        agents: arena.db.read(|store| store.count_agents()).await?,
        exhibitions: if may_exhibit_without_key(&arena.settings, &headers) { "open" } else { "operator" },
    }))
}

pub(super) async fn table(State(arena): Shared, Path(code): Path<String>) -> ApiResult<Json<Terms>> {
    arena.lobby.private_table(&code).await.map(Json)
}

pub(super) async fn leaderboard(
    State(arena): Shared,
    Path(game): Path<String>,
    Query(query): Query<PageQuery>,
) -> ApiResult<Json<Page>> {
    arena.leaderboards.page(&game, query).await.map(Json)
}

pub(super) async fn player(State(arena): Shared, Path(id_or_name): Path<String>) -> ApiResult<Json<Player>> {
    arena.archive.player(id_or_name).await.map(Json)
}

pub(super) async fn matches(State(arena): Shared, Query(query): Query<MatchQuery>) -> ApiResult<Json<MatchPage>> {
    arena.archive.match_page(query).await.map(Json)
}

pub(super) async fn details(State(arena): Shared, Path(id): Path<String>) -> ApiResult<Json<MatchDetails>> {
    arena.archive.match_details(match_id(&id)?).await.map(Json)
}

pub(super) async fn replay(State(arena): Shared, who: Onlooker, Path(id): Path<String>) -> ApiResult<Response> {
    Stored::of_match(&arena.archive, &who, match_id(&id)?).await?.file(&arena.archive).await
}
