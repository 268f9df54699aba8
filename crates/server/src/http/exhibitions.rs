//! Starting an exhibition, and playing and controlling it with its key.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Shared;
use super::extract::{BigJson, Exhibitor, Json, Path, bearer};
use crate::Arena;
use crate::error::ApiResult;
use crate::exhibitions::{self, Exhibition};
use crate::table::{Hold, Mover, Table};
use crate::wire::{self, Answer, Reply};

#[derive(Deserialize)]
pub(super) struct Pace {
    pace_ms: u64,
}

pub(super) async fn start(
    State(arena): Shared,
    Exhibitor(who): Exhibitor,
    BigJson(exhibition): BigJson<Exhibition>,
) -> ApiResult<impl IntoResponse> {
    Ok((StatusCode::CREATED, Json(arena.start_exhibition(exhibition, &who).await?)))
}

pub(super) async fn hold(
    State(arena): Shared,
    Path(id): Path<String>,
    headers: HeaderMap,
    Json(hold): Json<Hold>,
) -> ApiResult<Json<Value>> {
    // A key is often still down when the game ends, which is no error.
    if let Some(table) = arena.table_unless_over(wire::match_id(&id)?).await? {
        table.check_key(bearer(&headers))?;
        table.hold(hold).await?;
    }
    Ok(Json(json!({})))
}

pub(super) async fn play(
    State(arena): Shared,
    Path(id): Path<String>,
    headers: HeaderMap,
    Json(answer): Json<Answer>,
) -> ApiResult<Json<Reply>> {
    let table = controlled(&arena, &id, &headers).await?;
    let (match_id, turn_id) = (table.id, answer.turn_id);
    let verdict = table.submit(Mover::Person, turn_id, answer.into_action()?).await;
    verdict.unwrap_or_else(|| Err(Table::over(match_id)))?;
    Ok(Json(Reply::Ack { match_id, turn_id }))
}

pub(super) async fn pace(
    State(arena): Shared,
    Path(id): Path<String>,
    headers: HeaderMap,
    Json(Pace { pace_ms }): Json<Pace>,
) -> ApiResult<Json<Value>> {
    let (table, pace_ms) = (controlled(&arena, &id, &headers).await?, exhibitions::pace(pace_ms)?);
    for table in arena.tables.series(&table) {
        table.set_pace(pace_ms).await;
    }
    Ok(Json(json!({})))
}

pub(super) async fn stop(State(arena): Shared, Path(id): Path<String>, headers: HeaderMap) -> ApiResult<Json<Value>> {
    let table = controlled(&arena, &id, &headers).await?;
    arena.stop_series(&table, "stopped by whoever started it").await;
    Ok(Json(json!({})))
}

async fn controlled(arena: &Arena, id: &str, headers: &HeaderMap) -> ApiResult<Arc<Table>> {
    let table = arena.open_table(wire::match_id(id)?).await?;
    table.check_key(bearer(headers))?;
    Ok(table)
}
