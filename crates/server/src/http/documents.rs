//! The texts that teach an agent to play: Markdown for programs, and HTML for browsers.

use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use pulldown_cmark::{Options, Parser, html};

use super::extract::Path;
use super::raw_json;
use crate::error::ApiResult;
use crate::{games, site};

pub(super) const PROTOCOL: &str = include_str!("../../assets/protocol.md");

pub(super) async fn openapi() -> Response {
    raw_json(super::openapi::DOCUMENT.as_str())
}

pub(super) async fn protocol(headers: HeaderMap) -> Response {
    negotiate(&headers, PROTOCOL)
}

pub(super) async fn rules(headers: HeaderMap, Path(game): Path<String>) -> ApiResult<Response> {
    let about = games::named(&game).map_err(games::as_not_found)?.about;
    let python = about.python_starter_bot.map_or("", |_| include_str!("../../assets/python.md"));
    Ok(negotiate(&headers, &[about.rules, about.bot_file, python].join("\n")))
}

fn negotiate(headers: &HeaderMap, markdown: &str) -> Response {
    let response = if site::is_wanted_as_page(headers) {
        let mut body = String::new();
        html::push_html(&mut body, Parser::new_ext(markdown, Options::ENABLE_TABLES));
        site::page(tiltyard_site::document_page(
            markdown.lines().next().unwrap_or_default().trim_start_matches("# "),
            &body,
        ))
    } else {
        ([(header::CONTENT_TYPE, "text/markdown; charset=utf-8")], markdown.to_owned()).into_response()
    };
    ([(header::VARY, "Accept")], response).into_response()
}
