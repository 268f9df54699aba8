//! The site's pages and their data.

use std::sync::Arc;

use axum::Router;
use axum::response::{Html, IntoResponse, Response};

use crate::Arena;

pub(crate) fn routes() -> Router<Arc<Arena>> {
    Router::new()
}

pub(crate) fn document(title: &str, body_html: &str) -> Response {
    Html(format!("<!doctype html><meta charset=\"utf-8\"><title>{title}</title>{body_html}")).into_response()
}
