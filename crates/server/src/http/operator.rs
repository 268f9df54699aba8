//! What the operator can do and see without a shell on the machine.

use axum::extract::State;
use axum::http::{Method, header};
use axum::response::IntoResponse;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tiltyard_protocol::Reply;
use tiltyard_store::AgentId;
use tiltyard_store::arena::{Action, Grant, MAX_CREDITS};

use super::extract::{Json, Operator, Path};
use super::{Empty, Shared};
use crate::error::{ApiError, ApiResult};
use crate::fair_play::Audit;
use crate::metrics::Gauges;
use crate::wire::match_id;

const ACTIONS_SHOWN: u32 = 1000;

#[derive(Deserialize, JsonSchema)]
pub(super) struct GrantRequest {
    agent: String,
    amount: i64,
    /// Required here, because a request whose answer is lost will be sent again.
    id: String,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Granted {
    agent_id: AgentId,
    balance: i64,
    /// Whether the same grant had been made before.
    repeated: bool,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct NewKey {
    api_key: String,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Actions {
    /// Newest first.
    actions: Vec<Action>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Health {
    status: &'static str,
    version: &'static str,
}

pub(super) async fn grant(
    State(arena): Shared,
    _: Operator,
    Json(GrantRequest { agent, amount, id }): Json<GrantRequest>,
) -> ApiResult<Json<Granted>> {
    let agent = arena.accounts.find(agent).await?.id;
    match arena.db.write(move |batch| Ok((batch.grant(agent, amount, &id)?, batch.balance(agent)?))).await? {
        (Grant::Conflict, _) => Err(ApiError::bad("that `id` was used for another agent or amount")),
        (Grant::OutOfRange, _) => {
            Err(ApiError::bad(format!("`amount` must be positive, and all grants together at most {MAX_CREDITS}")))
        }
        (grant, balance) => Ok(Json(Granted { agent_id: agent, balance, repeated: grant == Grant::Repeated })),
    }
}

pub(super) async fn revoke(State(arena): Shared, _: Operator, Path(agent): Path<String>) -> ApiResult<Json<Reply>> {
    let agent = arena.accounts.find(agent).await?;
    let action = format!("Revoked the key of {agent}.");
    arena.lobby.expel(agent, Some(action)).await.map(Json)
}

pub(super) async fn replace_key(
    State(arena): Shared,
    _: Operator,
    Path(agent): Path<String>,
) -> ApiResult<Json<NewKey>> {
    let agent = arena.accounts.find(agent).await?;
    Ok(Json(NewKey { api_key: arena.accounts.replace_key(agent).await? }))
}

/// `DELETE` takes the agent off the leaderboards, and `PUT` puts it back.
pub(super) async fn list(
    State(arena): Shared,
    _: Operator,
    method: Method,
    Path(agent): Path<String>,
) -> ApiResult<Json<Empty>> {
    let agent = arena.accounts.find(agent).await?;
    arena.fair_play.set_listed(&agent, method == Method::PUT).await.map(|()| Json(Empty {}))
}

/// `DELETE` takes the match out of the ratings, and `PUT` puts it back.
pub(super) async fn rate(
    State(arena): Shared,
    _: Operator,
    method: Method,
    Path(id): Path<String>,
) -> ApiResult<Json<Empty>> {
    let summary = arena.archive.match_summary(match_id(&id)?).await?;
    arena.fair_play.set_rated(&summary, method == Method::PUT).await.map(|()| Json(Empty {}))
}

pub(super) async fn audit(State(arena): Shared, _: Operator) -> ApiResult<Json<Audit>> {
    arena.fair_play.audit().await.map(Json)
}

pub(super) async fn actions(State(arena): Shared, _: Operator) -> ApiResult<Json<Actions>> {
    Ok(Json(Actions { actions: arena.db.read(|store| store.actions(None, ACTIONS_SHOWN)).await? }))
}

pub(super) async fn void(State(arena): Shared, _: Operator, Path(id): Path<String>) -> ApiResult<Json<Empty>> {
    let id = match_id(&id)?;
    let table = arena.tables.in_progress(id).await?;
    arena.db.write(move |batch| batch.log_action(None, &format!("Stopped match {id}."))).await?;
    arena.tables.stop_series(&table, "stopped by the operator").await;
    Ok(Json(Empty {}))
}

pub(super) async fn health(State(arena): Shared) -> ApiResult<Json<Health>> {
    arena.db.read(|store| store.agent_with_key(&Default::default())).await?;
    arena.db.check_writes(&arena.settings.data).await?;
    Ok(Json(Health { status: "ok", version: env!("CARGO_PKG_VERSION") }))
}

pub(super) async fn metrics(State(arena): Shared, _: Operator) -> impl IntoResponse {
    let gauges = Gauges {
        connections: arena.connections.count(),
        open_matches: arena.tables.count(),
        queued_agents: arena.lobby.queues.waiting().len(),
    };
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4")], arena.metrics.render(&gauges))
}
