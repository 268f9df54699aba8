//! The tournaments that the command line has stored.

use axum::extract::State;
use serde::Deserialize;
use tiltyard_tournament::history::{self, GameRow, Report, Summary};

use super::{HEAVY_WORK, Shared};
use crate::error::{ApiError, ApiResult, to_completion};
use crate::http::extract::{Json, Path, Query};
use crate::limits::PAGE_ROWS;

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

pub(super) async fn list(State(arena): Shared, Query(page): Query<Page>) -> ApiResult<Json<Vec<Summary>>> {
    arena.read(move |store| history::tournaments(store, page.before, page.limit.min(PAGE_ROWS))).await.map(Json)
}

pub(super) async fn report(State(arena): Shared, Path(id): Path<String>) -> ApiResult<Json<Report>> {
    let number = id.parse().map_err(|_| unknown(&id))?;
    let place = HEAVY_WORK.acquire().await.map_err(ApiError::internal)?;
    let fit = to_completion(async move {
        let _place = place;
        arena.read(move |store| history::report(store, number)).await
    });
    fit.await?.map(Json).ok_or_else(|| unknown(&id))
}

pub(super) async fn games(
    State(arena): Shared,
    Path(id): Path<String>,
    Query(page): Query<GamesPage>,
) -> ApiResult<Json<Vec<GameRow>>> {
    let number = id.parse().map_err(|_| unknown(&id))?;
    let games = arena.read(move |store| {
        let names: Vec<_> = page.player.iter().chain(&page.rival).map(String::as_str).collect();
        history::games(store, number, &names, page.from, page.limit.min(PAGE_ROWS) as usize)
    });
    games.await?.map(Json).ok_or_else(|| unknown(&id))
}

fn unknown(id: &str) -> ApiError {
    ApiError::not_found(format!("there is no tournament {id}"))
}
