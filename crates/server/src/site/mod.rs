//! Serving the site, and the data that only its pages ask for.
//!
//! Routes under `/api/site` serve these pages alone, and change with them.

mod assets;
mod pages;
mod replays;
mod setup;
mod stored;
mod tournaments;

use std::sync::Arc;

use axum::Router;
use axum::routing::{get, post};

pub(crate) use pages::{is_wanted_as_page, page, problem};
pub(crate) use stored::{PRIVATE, Stored};

use crate::Arena;

type Shared = axum::extract::State<Arc<Arena>>;

pub(crate) fn routes() -> Router<Arc<Arena>> {
    pages::routes()
        .route("/assets/{*path}", get(assets::serve))
        .route("/api/site/players/{game}", get(setup::players))
        .route("/api/site/opening/{game}", get(setup::opening))
        .route("/api/site/starter/{game}", get(setup::starter))
        .route("/api/site/check/{game}", post(setup::check))
        .route("/api/site/replays/{id}/timeline", get(replays::stored_timeline))
        .route("/api/site/replays/{id}/state", get(replays::stored_state))
        .route("/api/site/replays/{id}/json", get(replays::file))
        .route("/api/site/replays/{id}/html", get(replays::page))
        .route("/api/site/timeline", post(replays::uploaded_timeline))
        .route("/api/site/state", post(replays::uploaded_state))
        .route("/api/site/operator", get(tournaments::is_operator))
        .route("/api/site/tournaments", get(tournaments::list))
        .route("/api/site/tournaments/{id}", get(tournaments::report))
        .route("/api/site/tournaments/{id}/games", get(tournaments::games))
}
