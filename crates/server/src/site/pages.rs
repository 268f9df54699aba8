//! The one page that every address of the site opens, and the policy that it is held to.

use axum::Router;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;

use super::assets;

/// Only our own files load, and no script may turn a string into markup or code.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

/// `web/js/site.js` draws each of these.
const PATHS: [&str; 11] = [
    "/",
    "/play/ctf",
    "/play/diplomacy",
    "/matches",
    "/matches/{id}",
    "/leaderboards",
    "/players/{name}",
    "/tournaments",
    "/tournaments/{id}",
    "/tournaments/games/{id}",
    "/replay",
];

pub(super) fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let blank = || async { shell("Tiltyard", "<noscript>This page needs JavaScript.</noscript>") };
    PATHS.into_iter().fold(Router::new(), |router, path| router.route(path, get(blank))).fallback(not_found)
}

/// A page of prose in the site's dress. `body_html` must be ours, and never a user's text.
pub(crate) fn document(title: &str, body_html: &str) -> Response {
    shell(&format!("{title} · Tiltyard"), &format!("<article class=\"prose\">{body_html}</article>"))
}

pub(super) async fn not_found() -> Response {
    let body = "<div class=\"problem\"><h1>Not found</h1><p>There is no page at this address.</p>\
        <a class=\"button primary\" href=\"/\">Back to the arena</a></div>";
    (StatusCode::NOT_FOUND, shell("Not found · Tiltyard", body)).into_response()
}

fn shell(title: &str, main_html: &str) -> Response {
    let title = title.replace('&', "&amp;").replace('<', "&lt;");
    let page = assets::text_of("shell.html").replace("{{title}}", &title).replace("{{main}}", main_html);
    let headers = [(header::CONTENT_SECURITY_POLICY, POLICY), (header::REFERRER_POLICY, "same-origin")];
    (headers, Html(page)).into_response()
}
