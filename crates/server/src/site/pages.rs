//! The site's pages, over HTTP.

use axum::Router;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use tiltyard_site as site;

pub(super) fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let app = || async { page(site::app_page()) };
    site::PAGE_PATHS.into_iter().fold(Router::new(), |router, path| router.route(path, get(app))).fallback(not_found)
}

pub(super) async fn not_found() -> Response {
    (StatusCode::NOT_FOUND, page(site::not_found_page())).into_response()
}

pub(crate) fn page(html: String) -> Response {
    ([(header::CONTENT_SECURITY_POLICY, site::POLICY), (header::REFERRER_POLICY, "same-origin")], Html(html))
        .into_response()
}
