//! What anyone may read.

use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::Response;
use serde_json::{Value, json};

use super::Shared;
use super::extract::{Json, Path, Query, may_exhibit_without_key};
use crate::error::ApiResult;
use crate::history::{MatchDetails, MatchPage, MatchQuery, Player};
use crate::leaderboards::{Page, PageQuery};
use crate::lobby::Terms;
use crate::privacy::Onlooker;
use crate::site::Stored;
use crate::wire::match_id;

pub(super) async fn lobby(State(arena): Shared, headers: HeaderMap) -> ApiResult<Json<Value>> {
    Ok(Json(json!({
        "queues": arena.lobby.public_queues(),
        "live": arena.tables.count(),
        "agents": arena.read(|store| store.count_agents()).await?,
        "exhibitions": if may_exhibit_without_key(&arena.settings, &headers) { "open" } else { "operator" },
    })))
}

pub(super) async fn table(State(arena): Shared, Path(code): Path<String>) -> ApiResult<Json<Terms>> {
    arena.private_table(&code).await.map(Json)
}

pub(super) async fn leaderboard(
    State(arena): Shared,
    Path(game): Path<String>,
    Query(query): Query<PageQuery>,
) -> ApiResult<Json<Page>> {
    arena.leaderboard_page(&game, query).await.map(Json)
}

pub(super) async fn player(State(arena): Shared, Path(id_or_name): Path<String>) -> ApiResult<Json<Player>> {
    arena.player(id_or_name).await.map(Json)
}

pub(super) async fn matches(State(arena): Shared, Query(query): Query<MatchQuery>) -> ApiResult<Json<MatchPage>> {
    arena.match_page(query).await.map(Json)
}

pub(super) async fn details(State(arena): Shared, Path(id): Path<String>) -> ApiResult<Json<MatchDetails>> {
    arena.match_details(match_id(&id)?).await.map(Json)
}

pub(super) async fn replay(State(arena): Shared, who: Onlooker, Path(id): Path<String>) -> ApiResult<Response> {
    Stored::of_match(&arena, &who, match_id(&id)?).await?.file(&arena).await
}
