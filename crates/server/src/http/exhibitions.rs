//! Starting an exhibition, and playing and controlling it with its key.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use tiltyard_protocol::Reply;

use super::extract::{BigJson, Exhibitor, Json, Path, bearer};
use super::{Empty, Shared};
use crate::Arena;
use crate::error::{ApiError, ApiResult, Code};
use crate::exhibitions::{self, Exhibition};
use crate::table::{Hold, Mover, Table, ack};
use crate::wire;

/// One of a turn's `legal_actions`, with the action's parameters beside it.
#[derive(Deserialize, JsonSchema)]
pub(super) struct PersonsMove {
    turn_id: u64,
    #[serde(flatten)]
    action: Map<String, Value>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Pace {
    pace_ms: u64,
}

pub(super) async fn start(
    State(arena): Shared,
    Exhibitor(who): Exhibitor,
    BigJson(exhibition): BigJson<Exhibition>,
) -> ApiResult<impl IntoResponse> {
    Ok((StatusCode::CREATED, Json(arena.exhibitions.start(exhibition, &who).await?)))
}

pub(super) async fn hold(
    State(arena): Shared,
    Path(id): Path<String>,
    headers: HeaderMap,
    Json(hold): Json<Hold>,
) -> ApiResult<Json<Empty>> {
    // A key is often still down when the game ends, which is no error.
    if let Some(table) = arena.tables.unless_over(wire::match_id(&id)?).await? {
        table.hold(hold, arena.gatherings.access(&table, bearer(&headers)).await?.seats).await?;
    }
    Ok(Json(Empty {}))
}

pub(super) async fn play(
    State(arena): Shared,
    Path(id): Path<String>,
    headers: HeaderMap,
    Json(PersonsMove { turn_id, action }): Json<PersonsMove>,
) -> ApiResult<Json<Reply>> {
    let table = arena.tables.in_progress(wire::match_id(&id)?).await?;
    let access = arena.gatherings.access(&table, bearer(&headers)).await?;
    let verdict = table.submit(Mover::People(access.seats), turn_id, wire::action(action)?).await;
    verdict.unwrap_or_else(|| Err(Table::over(table.id)))?;
    Ok(Json(ack(table.id, turn_id)))
}

pub(super) async fn pace(
    State(arena): Shared,
    Path(id): Path<String>,
    headers: HeaderMap,
    Json(Pace { pace_ms }): Json<Pace>,
) -> ApiResult<Json<Empty>> {
    let (table, pace_ms) = (controlled(&arena, &id, &headers).await?, exhibitions::pace(pace_ms)?);
    for table in arena.tables.series(&table) {
        table.set_pace(pace_ms).await;
    }
    Ok(Json(Empty {}))
}

pub(super) async fn stop(State(arena): Shared, Path(id): Path<String>, headers: HeaderMap) -> ApiResult<Json<Empty>> {
    let table = controlled(&arena, &id, &headers).await?;
    arena.tables.stop_series(&table, "stopped by whoever started it").await;
    Ok(Json(Empty {}))
}

/// What is left of a series, for whoever started it.
async fn controlled(arena: &Arena, id: &str, headers: &HeaderMap) -> ApiResult<Arc<Table>> {
    let table = arena.tables.series_in_progress(wire::match_id(id)?).await?;
    if !bearer(headers).is_some_and(|key| table.is_started_by(key)) {
        return Err(ApiError::new(Code::Unauthorized, "that needs the key of the exhibition"));
    }
    Ok(table)
}
