//! The site's pages, over HTTP.

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use tiltyard_site as site;
use tiltyard_store::MatchId;

use super::Shared;
use crate::Arena;

pub(super) fn routes() -> Router<Arc<Arena>> {
    let page_at =
        |path| if path == "/matches/{id}" { get(match_page) } else { get(async || page(site::app_page(&[]))) };
    site::PAGE_PATHS
        .into_iter()
        .fold(Router::new(), |router, path| router.route(path, page_at(path)))
        .fallback(elsewhere)
}

/// Names what the viewer will ask for, if the match has a replay.
async fn match_page(State(arena): Shared, uri: Uri) -> Response {
    let mut preloads = Vec::new();
    if let Some(id) = uri.path().rsplit('/').next().and_then(MatchId::parse)
        && arena.archive.match_summary(id).await.is_ok_and(|summary| summary.replay.is_some())
    {
        preloads = vec![format!("/api/matches/{id}"), format!("/api/site/replays/{id}/timeline")];
    }
    page(site::app_page(&preloads))
}

/// An address that only has a slash too many leads to its page.
async fn elsewhere(uri: Uri) -> Response {
    // With a second slash at its start, or a backslash, a browser would take it for another site's.
    let path = uri.path().trim_matches('/');
    if !uri.path().ends_with('/') || path.contains('\\') {
        return not_found();
    }
    let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    Redirect::permanent(&format!("/{path}{query}")).into_response()
}

pub(super) fn not_found() -> Response {
    problem(StatusCode::NOT_FOUND, "there is no page at this address")
}

/// Whether a request is a browser's, for something to show.
pub(crate) fn is_wanted_as_page(headers: &HeaderMap) -> bool {
    let accepted = headers.get(header::ACCEPT).and_then(|accept| accept.to_str().ok()).unwrap_or_default();
    accepted.contains("text/html") && !accepted.contains("text/markdown")
}

pub(crate) fn problem(status: StatusCode, message: &str) -> Response {
    let title = if status == StatusCode::NOT_FOUND { "Not found" } else { "This page cannot be shown" };
    (status, page(site::problem_page(title, message))).into_response()
}

pub(crate) fn page(html: String) -> Response {
    ([(header::CONTENT_SECURITY_POLICY, site::POLICY), (header::REFERRER_POLICY, "same-origin")], Html(html))
        .into_response()
}
