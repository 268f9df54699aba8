//! What anyone may read.

use axum::extract::State;
use axum::response::Response;
use serde_json::{Value, json};

use super::extract::{Json, Path, Query};
use super::{Shared, raw_json};
use crate::error::ApiResult;
use crate::history::{MatchDetails, MatchPage, MatchQuery, Player};
use crate::leaderboards::{Page, PageQuery};
use crate::lobby::Terms;
use crate::wire::match_id;

pub(super) async fn lobby(State(arena): Shared) -> ApiResult<Json<Value>> {
    let needs_operator = arena.operator_key.is_some() && !arena.settings.open_exhibitions;
    Ok(Json(json!({
        "queues": arena.lobby.public_queues(),
        "live": arena.tables.count(),
        "agents": arena.read(|store| store.count_agents()).await?,
        "exhibitions": if needs_operator { "operator" } else { "open" },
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

pub(super) async fn replay(State(arena): Shared, Path(id): Path<String>) -> ApiResult<Response> {
    arena.replay_file(match_id(&id)?).await.map(raw_json)
}
