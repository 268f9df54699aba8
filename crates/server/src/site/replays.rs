//! What the viewer asks about a replay, stored or uploaded.

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use serde::{Deserialize, Serialize};
use tiltyard_catalog::{Error, Timeline};
use tiltyard_game::{Replay, Seat, text};
use tiltyard_site::{ExportError, export_html};

use super::stored::PRIVATE;
use super::{Shared, Stored};
use crate::Arena;
use crate::error::{ApiError, ApiResult, Code};
use crate::http::extract::{Path, Query, ReplayFile};
use crate::limits::REPLAY_STEPS;
use crate::packed::Packed;
use crate::privacy::Onlooker;
use crate::shelf::Shelf;

const JSON: (header::HeaderName, &str) = (header::CONTENT_TYPE, "application/json");
const HTML: (header::HeaderName, &str) = (header::CONTENT_TYPE, "text/html; charset=utf-8");
const ATTACHMENT: (header::HeaderName, &str) = (header::CONTENT_DISPOSITION, "attachment");

#[derive(Serialize)]
struct Viewing<'a> {
    #[serde(flatten)]
    timeline: Timeline<'a>,
    /// Each seat's part of a pot of 1,000 credits, in a game that has paid tables.
    pot_shares: Option<Vec<u64>>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub(super) struct Moment {
    step: usize,
    seat: Seat,
}

pub(super) async fn stored_timeline(
    State(arena): Shared,
    who: Onlooker,
    Path(id): Path<String>,
) -> ApiResult<impl IntoResponse> {
    let stored = Stored::named(&arena.archive, &who, &id).await?;
    Ok(([JSON, PRIVATE], stored.answer(&arena.archive, "timeline", &arena.archive.lanes.viewing, timeline).await?))
}

pub(super) async fn stored_state(
    State(arena): Shared,
    who: Onlooker,
    Path(id): Path<String>,
    Query(at): Query<Moment>,
) -> ApiResult<impl IntoResponse> {
    let (stored, name) = (Stored::named(&arena.archive, &who, &id).await?, format!("state at {at:?}"));
    let build = move |replay: &Replay, shelf: &Shelf| state(replay, at, shelf);
    Ok(([JSON, PRIVATE], stored.answer(&arena.archive, &name, &arena.archive.lanes.viewing, build).await?))
}

pub(super) async fn uploaded_timeline(State(arena): Shared, file: ReplayFile) -> ApiResult<impl IntoResponse> {
    Ok(([JSON], uploaded(&arena, file, timeline).await?))
}

pub(super) async fn uploaded_state(
    State(arena): Shared,
    Query(at): Query<Moment>,
    file: ReplayFile,
) -> ApiResult<impl IntoResponse> {
    Ok(([JSON], uploaded(&arena, file, move |replay, shelf| state(replay, at, shelf)).await?))
}

pub(super) async fn file(State(arena): Shared, who: Onlooker, Path(id): Path<String>) -> ApiResult<impl IntoResponse> {
    Ok(([ATTACHMENT], Stored::named(&arena.archive, &who, &id).await?.file(&arena.archive).await?))
}

pub(super) async fn page(State(arena): Shared, who: Onlooker, Path(id): Path<String>) -> ApiResult<impl IntoResponse> {
    let build = |replay: &Replay, shelf: &Shelf| {
        let page = export_html(short_enough(replay)?).map_err(|error| match error {
            ExportError::Replay(error) => refusal(error),
            too_large => ApiError::new(Code::TooLarge, too_large),
        })?;
        shelf.pack(|out| out.write_all(page.as_bytes()))
    };
    let stored = Stored::named(&arena.archive, &who, &id).await?;
    Ok(([HTML, ATTACHMENT, PRIVATE], stored.answer(&arena.archive, "page", &arena.archive.lanes.exports, build).await?))
}

async fn uploaded(
    arena: &Arena,
    ReplayFile(file): ReplayFile,
    build: impl FnOnce(&Replay, &Shelf) -> ApiResult<Packed> + Send + 'static,
) -> ApiResult<Packed> {
    let shelf = arena.archive.shelf.clone();
    let answer = move || build(&Replay::parse(&text::decode(&file)).map_err(ApiError::bad)?, &shelf);
    arena.archive.lanes.uploads.turn().await?.run(answer).await
}

fn timeline(replay: &Replay, shelf: &Shelf) -> ApiResult<Packed> {
    let timeline = tiltyard_catalog::timeline(short_enough(replay)?).map_err(refusal)?;
    let game = tiltyard_catalog::game(&replay.game).map_err(refusal)?;
    let pot = replay.outcome().zip(game.about().split_pot).map(|(outcome, split)| split(1_000, 0, &outcome.placings));
    shelf.pack(|out| Ok(serde_json::to_writer(out, &Viewing { timeline, pot_shares: pot.map(|pot| pot.payouts) })?))
}

fn state(replay: &Replay, at: Moment, shelf: &Shelf) -> ApiResult<Packed> {
    let moment = replay.clock.moment(at.step.min(REPLAY_STEPS));
    let turn = tiltyard_catalog::turn_at(short_enough(replay)?, moment, at.seat).map_err(refusal)?;
    shelf.pack(|out| out.write_all(turn.visible_state.get().as_bytes()))
}

fn short_enough(replay: &Replay) -> ApiResult<&Replay> {
    let steps = replay.steps.len();
    if steps > REPLAY_STEPS {
        let message = format!(
            "the replay has {steps} steps, and the site opens up to {REPLAY_STEPS}: use `tiltyard replay export`"
        );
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
