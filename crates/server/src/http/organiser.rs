//! Contests, for the operator who organises them.

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tiltyard_contest::{Greeting, Invited, KEPT_REPLAYS, NewContest, SuspiciousPair, Time, read_class_list};

use super::extract::{BigJson, ClassList, Json, Operator, Path, Query};
use super::{Empty, Shared};
use crate::Arena;
use crate::contests::{File, OrganisersView};
use crate::error::{ApiError, ApiResult, blocking};
use crate::site::PRIVATE;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Names {
    names: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct OfColumn {
    /// The heading of the column that has the names, where that is not plain.
    column: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Invitations {
    invitations: Vec<Invited>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Deadline {
    closes_at: Time,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct EntrantChange {
    name: Option<String>,
    removed: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Why {
    /// Everyone who sees the game sees this.
    reason: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct SuspiciousPairs {
    pairs: Vec<SuspiciousPair>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Pruning {
    /// How many of each entrant's latest replays stay. By default, 100.
    keep: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Pruned {
    replays: usize,
}

pub(super) async fn create(
    State(arena): Shared,
    _: Operator,
    BigJson(new): BigJson<NewContest>,
) -> ApiResult<impl IntoResponse> {
    Ok((StatusCode::CREATED, Json(arena.contests.create(new).await?)))
}

pub(super) async fn overview(
    State(arena): Shared,
    _: Operator,
    Path(id): Path<String>,
) -> ApiResult<Json<OrganisersView>> {
    arena.contests.overview(&id).await.map(Json)
}

pub(super) async fn invite(
    State(arena): Shared,
    _: Operator,
    Path(id): Path<String>,
    BigJson(Names { names }): BigJson<Names>,
) -> ApiResult<Json<Invitations>> {
    invitations_for(&arena, &id, names).await
}

pub(super) async fn invite_class(
    State(arena): Shared,
    _: Operator,
    Path(id): Path<String>,
    Query(OfColumn { column }): Query<OfColumn>,
    ClassList(file): ClassList,
) -> ApiResult<Json<Invitations>> {
    invitations_for(&arena, &id, blocking(move || read_class_list(&file, column.as_deref())).await??).await
}

async fn invitations_for(arena: &Arena, id: &str, names: Vec<String>) -> ApiResult<Json<Invitations>> {
    let origin = arena.contests.origin.clone();
    let invitations =
        arena.contests.with(id, move |it, store, writer| it.invite(store, writer, &names, &origin)).await?;
    Ok(Json(Invitations { invitations }))
}

pub(super) async fn withdraw(
    State(arena): Shared,
    _: Operator,
    Path((id, code)): Path<(String, String)>,
) -> ApiResult<Json<Empty>> {
    let withdraw = arena.contests.with(&id, move |contest, store, writer| {
        let invitation = Greeting::of(store, &code)?;
        Ok(invitation.contest == contest.id() && contest.withdraw_invitation(writer, &invitation.name)?)
    });
    let used =
        || ApiError::bad("that is no unused invitation of this contest; if it has been used, remove its entrant");
    withdraw.await?.then_some(Json(Empty {})).ok_or_else(used)
}

pub(super) async fn move_deadline(
    State(arena): Shared,
    _: Operator,
    Path(id): Path<String>,
    Json(Deadline { closes_at }): Json<Deadline>,
) -> ApiResult<Json<Empty>> {
    arena.contests.with(&id, move |contest, _, writer| contest.move_deadline(writer, closes_at)).await?;
    Ok(Json(Empty {}))
}

pub(super) async fn close(State(arena): Shared, _: Operator, Path(id): Path<String>) -> ApiResult<Json<Empty>> {
    arena.contests.with(&id, |contest, _, writer| contest.close(writer)).await?;
    Ok(Json(Empty {}))
}

pub(super) async fn remove(state: Shared, operator: Operator, path: Path<(String, String)>) -> ApiResult<Json<Empty>> {
    change_entrant(state, operator, path, Json(EntrantChange { name: None, removed: Some(true) })).await
}

pub(super) async fn change_entrant(
    State(arena): Shared,
    _: Operator,
    Path((id, entrant)): Path<(String, String)>,
    Json(EntrantChange { name, removed }): Json<EntrantChange>,
) -> ApiResult<Json<Empty>> {
    let change = arena.contests.with(&id, move |contest, _, writer| {
        name.map_or(Ok(()), |name| contest.rename(writer, &entrant, &name))?;
        removed.map_or(Ok(()), |removed| contest.set_removed(writer, &entrant, removed).map(drop))
    });
    change.await.map(|()| Json(Empty {}))
}

pub(super) async fn void(
    State(arena): Shared,
    _: Operator,
    Path((id, game)): Path<(String, i64)>,
    Query(Why { reason }): Query<Why>,
) -> ApiResult<Json<Empty>> {
    arena
        .contests
        .with(&id, move |contest, store, writer| contest.void(store, writer, game, reason.as_deref()))
        .await?;
    Ok(Json(Empty {}))
}

pub(super) async fn audit(
    State(arena): Shared,
    _: Operator,
    Path(id): Path<String>,
) -> ApiResult<Json<SuspiciousPairs>> {
    arena.contests.report(&id, |contest, store| Ok(Json(SuspiciousPairs { pairs: contest.audit(store)? }))).await
}

pub(super) async fn export(
    State(arena): Shared,
    _: Operator,
    Path((id, file)): Path<(String, File)>,
) -> ApiResult<impl IntoResponse> {
    let headers = [(header::CONTENT_TYPE, file.media_type()), (header::CONTENT_DISPOSITION, "attachment"), PRIVATE];
    Ok((headers, arena.contests.export(&id, file).await?))
}

pub(super) async fn prune(
    State(arena): Shared,
    _: Operator,
    Path(id): Path<String>,
    Json(Pruning { keep }): Json<Pruning>,
) -> ApiResult<Json<Pruned>> {
    let (keep, writer) = (keep.unwrap_or(KEPT_REPLAYS), arena.db.writer());
    let replays =
        arena.contests.report(&id, move |contest, store| Ok(contest.prune_and_log(store, &writer, keep)?)).await?;
    Ok(Json(Pruned { replays }))
}
