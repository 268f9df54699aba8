//! What the viewer asks about a replay, stored or uploaded.

use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use flate2::Compression;
use serde::{Deserialize, Serialize};
use tiltyard_catalog::{Error, Timeline};
use tiltyard_game::{Replay, Seat, json, text};
use tiltyard_tournament::history;

use super::{Shared, export_html, gzip, heavy};
use crate::Arena;
use crate::error::{ApiError, ApiResult, Code};
use crate::http::extract::{self, Path, Query};

/// Every frame is held in memory, here and in the browser.
const MAX_STEPS: usize = 20_000;
const MAX_UPLOAD_BYTES: usize = 16 << 20;

const JSON: (header::HeaderName, &str) = (header::CONTENT_TYPE, "application/json");
const ATTACHMENT: (header::HeaderName, &str) = (header::CONTENT_DISPOSITION, "attachment");

#[derive(Serialize)]
struct Viewing {
    #[serde(flatten)]
    timeline: Timeline,
    /// Each seat's part of a pot of 1,000 credits, in a game that has paid tables.
    pot_shares: Option<Vec<u64>>,
}

#[derive(Deserialize)]
pub(super) struct Moment {
    step: usize,
    seat: Seat,
}

pub(super) async fn stored_timeline(
    State(arena): Shared,
    Path(id): Path<String>,
    request: HeaderMap,
) -> ApiResult<Response> {
    let replay = stored(&arena, &id).await?;
    heavy(move || timeline(&replay, &request)).await
}

pub(super) async fn stored_state(
    State(arena): Shared,
    Path(id): Path<String>,
    Query(at): Query<Moment>,
) -> ApiResult<Response> {
    let replay = stored(&arena, &id).await?;
    heavy(move || state(&replay, &at)).await
}

pub(super) async fn uploaded_timeline(request: HeaderMap, body: Body) -> ApiResult<Response> {
    let bytes = extract::body(body, "the replay", MAX_UPLOAD_BYTES).await?;
    heavy(move || timeline(&parse(&bytes)?, &request)).await
}

pub(super) async fn uploaded_state(Query(at): Query<Moment>, body: Body) -> ApiResult<Response> {
    let bytes = extract::body(body, "the replay", MAX_UPLOAD_BYTES).await?;
    heavy(move || state(&parse(&bytes)?, &at)).await
}

pub(super) async fn file(State(arena): Shared, Path(id): Path<String>) -> ApiResult<Response> {
    let replay = stored(&arena, &id).await?;
    heavy(move || Ok(([JSON, ATTACHMENT], replay.to_json()).into_response())).await
}

pub(super) async fn page(State(arena): Shared, Path(id): Path<String>) -> ApiResult<Response> {
    let replay = stored(&arena, &id).await?;
    let page = heavy(move || export_html(short_enough(&replay)?).map_err(refusal)).await?;
    Ok(([(header::CONTENT_TYPE, "text/html; charset=utf-8"), ATTACHMENT], page).into_response())
}

/// `id` is a match, such as `m7`, or a tournament's game, such as `g12`.
async fn stored(arena: &Arena, id: &str) -> ApiResult<Replay> {
    let Some(number) = id.strip_prefix('g') else { return arena.replay(id).await };
    let unknown = || ApiError::not_found(format!("there is no tournament game {number}"));
    let game = number.parse().map_err(|_| unknown())?;
    arena.read(move |store| history::replay(store, game)).await?.ok_or_else(unknown)
}

fn parse(bytes: &[u8]) -> ApiResult<Replay> {
    Replay::parse(&text::decode(bytes)).map_err(ApiError::bad)
}

fn timeline(replay: &Replay, request: &HeaderMap) -> ApiResult<Response> {
    let timeline = tiltyard_catalog::timeline(short_enough(replay)?).map_err(refusal)?;
    let game = tiltyard_catalog::game(&replay.game).map_err(refusal)?;
    let pot = replay.outcome().and_then(|outcome| game.split_pot(1_000, 0, outcome));
    let text = json::to_string(&Viewing { timeline, pot_shares: pot.map(|pot| pot.payouts) });
    let encodings = request.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok()).unwrap_or_default();
    if !encodings.split(',').any(|encoding| encoding.trim() == "gzip") {
        return Ok(([JSON], text).into_response());
    }
    Ok(([JSON, (header::CONTENT_ENCODING, "gzip")], gzip(&text, Compression::fast())).into_response())
}

fn state(replay: &Replay, at: &Moment) -> ApiResult<Response> {
    let moment = replay.clock.moment(at.step.min(MAX_STEPS));
    let turn = tiltyard_catalog::turn_at(short_enough(replay)?, moment, at.seat).map_err(refusal)?;
    Ok(([JSON], turn.visible_state.get().to_owned()).into_response())
}

fn short_enough(replay: &Replay) -> ApiResult<&Replay> {
    let steps = replay.steps.len();
    if steps > MAX_STEPS {
        let message =
            format!("the replay has {steps} steps, and the site opens up to {MAX_STEPS}: use `tiltyard replay export`");
        return Err(ApiError::new(Code::TooLarge, message));
    }
    Ok(replay)
}

fn refusal(error: Error) -> ApiError {
    match error {
        Error::NoSuchTurn(_) => ApiError::not_found(error),
        _ => ApiError::bad(format!("the replay does not play back: {error}")),
    }
}
