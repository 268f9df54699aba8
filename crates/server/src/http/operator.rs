//! What the operator can do and see without a shell on the machine.

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use serde::Deserialize;
use serde_json::{Value, json};
use tiltyard_store::arena::{Grant, MAX_CREDITS};

use super::Shared;
use super::extract::{Json, Operator, Path};
use crate::error::{ApiError, ApiResult};
use crate::metrics::Gauges;
use crate::wire::{Reply, match_id};

#[derive(Deserialize)]
pub(super) struct GrantRequest {
    agent: String,
    amount: i64,
    /// Required here, because a request whose answer is lost will be sent again.
    id: String,
}

pub(super) async fn grant(
    State(arena): Shared,
    _: Operator,
    Json(GrantRequest { agent, amount, id }): Json<GrantRequest>,
) -> ApiResult<Json<Value>> {
    let agent = arena.find_agent(agent).await?.id;
    match arena.db.write(move |batch| Ok((batch.grant(agent, amount, &id)?, batch.balance(agent)?))).await? {
        (Grant::Conflict, _) => Err(ApiError::bad("that `id` was used for another agent or amount")),
        (Grant::OutOfRange, _) => {
            Err(ApiError::bad(format!("`amount` must be positive, and all grants together at most {MAX_CREDITS}")))
        }
        (grant, balance) => {
            Ok(Json(json!({"agent_id": agent, "balance": balance, "repeated": grant == Grant::Repeated})))
        }
    }
}

pub(super) async fn revoke(State(arena): Shared, _: Operator, Path(agent): Path<String>) -> ApiResult<Json<Reply>> {
    arena.revoke(arena.find_agent(agent).await?).await.map(Json)
}

pub(super) async fn void(State(arena): Shared, _: Operator, Path(id): Path<String>) -> ApiResult<Json<Value>> {
    let table = arena.open_table(match_id(&id)?).await?;
    arena.stop_series(&table, "stopped by the operator").await;
    Ok(Json(json!({})))
}

pub(super) async fn health(State(arena): Shared) -> ApiResult<Json<Value>> {
    arena.read(|store| store.agent_with_key(&Default::default())).await?;
    arena.db.check_writes(&arena.settings.data).await?;
    Ok(Json(json!({"status": "ok", "version": env!("CARGO_PKG_VERSION")})))
}

pub(super) async fn metrics(State(arena): Shared, _: Operator) -> impl IntoResponse {
    let gauges = Gauges {
        connections: arena.door.connections(),
        open_matches: arena.tables.count(),
        queued_agents: arena.lobby.waiting().len(),
    };
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4")], arena.metrics.render(&gauges))
}
