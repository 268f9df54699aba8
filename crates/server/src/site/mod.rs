//! The site: its embedded files, the data that only its pages ask for, and the export of a replay as one page.
//!
//! Routes under `/api/site` serve these pages alone, and change with them.

mod assets;
mod export;
mod link;
mod pages;
mod replays;
mod setup;
mod tournaments;

use std::io::Write;
use std::sync::Arc;

use axum::Router;
use axum::routing::{get, post};
use flate2::Compression;
use flate2::write::GzEncoder;
use tokio::sync::Semaphore;

pub use export::export_html;
pub(crate) use pages::document;

use crate::Arena;
use crate::error::{ApiError, ApiResult};

type Shared = axum::extract::State<Arc<Arena>>;

/// Visitors wait their turn for replaying and fitting, which leaves threads and memory for the games in progress.
static HEAVY_WORK: Semaphore = Semaphore::const_new(2);

pub(crate) fn routes() -> Router<Arc<Arena>> {
    pages::routes()
        .route("/assets/{*path}", get(assets::serve))
        .route("/api/site/players/{game}", get(setup::players))
        .route("/api/site/opening/{game}", get(setup::opening))
        .route("/api/site/check/{game}", post(setup::check))
        .route("/api/site/replays/{id}/timeline", get(replays::stored_timeline))
        .route("/api/site/replays/{id}/state", get(replays::stored_state))
        .route("/api/site/replays/{id}/json", get(replays::file))
        .route("/api/site/replays/{id}/html", get(replays::page))
        .route("/api/site/timeline", post(replays::uploaded_timeline))
        .route("/api/site/state", post(replays::uploaded_state))
        .route("/api/site/tournaments", get(tournaments::list))
        .route("/api/site/tournaments/{id}", get(tournaments::report))
        .route("/api/site/tournaments/{id}/games", get(tournaments::games))
}

/// Runs `work` where it may block. Its place stays taken until it ends, even if the visitor hangs up.
async fn heavy<T: Send + 'static>(work: impl FnOnce() -> ApiResult<T> + Send + 'static) -> ApiResult<T> {
    let place = HEAVY_WORK.acquire().await.map_err(ApiError::internal)?;
    crate::error::blocking(move || {
        let _place = place;
        work()
    })
    .await?
}

fn gzip(text: &str, level: Compression) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), level);
    encoder.write_all(text.as_bytes()).and_then(|()| encoder.finish()).expect("writing to memory cannot fail")
}
