//! Inviting people and agents to an exhibition.

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tiltyard_game::Seat;
use tiltyard_protocol::Fill;
use tiltyard_store::MatchId;

use super::extract::{BigJson, Exhibitor, Json, Path, bearer};
use super::{Empty, Shared};
use crate::error::{ApiResult, to_completion};
use crate::exhibitions::Exhibition;
use crate::gatherings::{Arrival, Seated};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Start {
    /// Puts house players in the seats that nobody has come to.
    fill: Option<Fill>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct FirstMatch {
    match_id: MatchId,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Invitation {
    invitation: String,
}

pub(super) async fn open(
    State(arena): Shared,
    Exhibitor(who): Exhibitor,
    BigJson(exhibition): BigJson<Exhibition>,
) -> ApiResult<impl IntoResponse> {
    Ok((StatusCode::CREATED, Json(arena.gatherings.open(exhibition, &who).await?)))
}

pub(super) async fn view(
    State(arena): Shared,
    Path(id): Path<String>,
    headers: HeaderMap,
) -> ApiResult<impl IntoResponse> {
    let gathering = arena.gatherings.view(&id, bearer(&headers).unwrap_or_default()).await?;
    Ok(([(header::CACHE_CONTROL, "no-store")], Json(gathering)))
}

pub(super) async fn arrive(
    State(arena): Shared,
    Path(id): Path<String>,
    headers: HeaderMap,
    Json(arrival): Json<Arrival>,
) -> ApiResult<Json<Seated>> {
    to_completion(async move { arena.gatherings.arrive(&id, arrival, bearer(&headers)).await }).await.map(Json)
}

pub(super) async fn invite_again(
    State(arena): Shared,
    Path((id, seat)): Path<(String, u8)>,
    headers: HeaderMap,
) -> ApiResult<Json<Invitation>> {
    let invited = to_completion(async move { arena.gatherings.invite_again(&id, Seat(seat), bearer(&headers)).await });
    Ok(Json(Invitation { invitation: invited.await? }))
}

pub(super) async fn start(
    State(arena): Shared,
    Path(id): Path<String>,
    headers: HeaderMap,
    Json(Start { fill }): Json<Start>,
) -> ApiResult<Json<FirstMatch>> {
    let started = to_completion(async move { arena.gatherings.start(&id, fill, bearer(&headers)).await });
    Ok(Json(FirstMatch { match_id: started.await? }))
}

pub(super) async fn call_off(
    State(arena): Shared,
    Path(id): Path<String>,
    headers: HeaderMap,
) -> ApiResult<Json<Empty>> {
    to_completion(async move { arena.gatherings.call_off(&id, bearer(&headers)).await }).await?;
    Ok(Json(Empty {}))
}
