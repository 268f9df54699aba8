//! The tournaments that the command line has stored.

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use serde::Deserialize;
use tiltyard_tournament::history::{self, GameRow, Report, Summary};

use super::Shared;
use super::stored::PRIVATE;
use crate::error::{ApiError, ApiResult, to_completion};
use crate::http::extract::{Json, Operator, Path, Query};
use crate::limits::PAGE_ROWS;
use crate::privacy::Onlooker;
use crate::shelf::Shelf;

#[derive(Deserialize)]
pub(super) struct Page {
    before: Option<i64>,
    limit: u32,
}

#[derive(Deserialize)]
pub(super) struct GamesPage {
    player: Option<String>,
    rival: Option<String>,
    #[serde(default)]
    from: u32,
    limit: u32,
}

/// Lets a page find out whether its key is the operator's.
pub(super) async fn is_operator(_: Operator) -> Json<bool> {
    Json(true)
}

pub(super) async fn list(
    State(arena): Shared,
    who: Onlooker,
    Query(page): Query<Page>,
) -> ApiResult<Json<Vec<Summary>>> {
    let limit = page.limit.min(PAGE_ROWS);
    arena.db.browse(move |store| history::tournaments(store, who.audience, page.before, limit)).await.map(Json)
}

pub(super) async fn report(
    State(arena): Shared,
    who: Onlooker,
    Path(id): Path<String>,
) -> ApiResult<impl IntoResponse> {
    let number = id.parse().map_err(|_| unknown(&id))?;
    who.may_see_tournament(&arena.db, number).await?;
    let revision =
        arena.db.browse(move |store| store.tournament_revision(number)).await?.ok_or_else(|| unknown(&id))?;
    let name = format!("report {number} at {revision} for {:?}", who.audience);
    // The fit runs on if the visitor hangs up, so it has to keep its turn.
    let report = to_completion(async move {
        let fit =
            async { arena.db.browse(move |store| history::report(store, number)).await?.ok_or_else(|| unknown(&id)) };
        let pack = move |mut report: Report, shelf: &Shelf| {
            who.censor_report(&mut report);
            shelf.pack(|out| Ok(serde_json::to_writer(out, &report)?))
        };
        arena.archive.shelf.get(name, &arena.archive.lanes.reports, fit, pack).await
    });
    Ok(([(header::CONTENT_TYPE, "application/json"), PRIVATE], report.await?))
}

pub(super) async fn games(
    State(arena): Shared,
    who: Onlooker,
    Path(id): Path<String>,
    Query(page): Query<GamesPage>,
) -> ApiResult<Json<Vec<GameRow>>> {
    let number = id.parse().map_err(|_| unknown(&id))?;
    who.may_see_tournament(&arena.db, number).await?;
    let games = arena.db.browse(move |store| {
        let names: Vec<_> = page.player.iter().chain(&page.rival).map(String::as_str).collect();
        history::games(store, number, &names, page.from, page.limit.min(PAGE_ROWS) as usize)
    });
    let mut games = games.await?.ok_or_else(|| unknown(&id))?;
    who.censor_games(&mut games);
    Ok(Json(games))
}

fn unknown(id: &str) -> ApiError {
    ApiError::not_found(format!("there is no tournament {id}"))
}
