//! A replay and its viewer as one HTML file.
//!
//! All that came from the replay is gzipped and in Base64, so none of its text is ever part of the markup.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::ControlFlow;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Serialize;
use sha2::{Digest, Sha256};
use tiltyard_catalog::Revision;
use tiltyard_game::Replay;

use crate::{assets, gzip};

/// A browser cannot read a longer text.
const MOST_TIMELINE_BYTES: usize = 500 << 20;
/// A page holds the states that seats were given up to this size in all. A game of the usual length has under 30 MB.
const MOST_STATE_BYTES: usize = 128 << 20;

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error(transparent)]
    Replay(#[from] tiltyard_catalog::Error),
    #[error("the game is too long for a browser: its frames take more than {} MiB", MOST_TIMELINE_BYTES >> 20)]
    TooLong,
}

/// A page that plays `replay` with no server and no network. It fails if the replay does not verify.
pub fn export_html(replay: &Replay) -> Result<String, ExportError> {
    let timeline = tiltyard_catalog::timeline(replay)?;
    let data = data_block("timeline", |out| Ok(serde_json::to_writer(out, &timeline)?))?
        + &data_block("states", |out| write_states(replay, out))?;
    let script = assets::script("js/export.js");
    let inline_font = |style: String, path| style.replace(path, &data_url("font/woff2", path));
    let style = assets::FONTS.into_iter().fold(assets::stylesheet(), inline_font);
    let policy = format!(
        "default-src 'none'; script-src '{}'; style-src '{}'; font-src data:; img-src data:; base-uri 'none'; \
         form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
        hash_source(&script),
        hash_source(&style),
    );
    let scripts = format!("{data}<script type=\"module\">{script}</script>");
    page(replay, &policy, &data_url("image/svg+xml", "icon.svg"), [&format!("<style>{style}</style>"), "", &scripts])
}

/// As [`export_html`], for one of many pages in a folder of a static site. It needs the [`linked_files`] and an
/// `index.html` in the folder above, and holds no seat's state.
pub fn export_linked(replay: &Replay) -> Result<String, ExportError> {
    let timeline = tiltyard_catalog::timeline(replay)?;
    let scripts = data_block("timeline", |out| Ok(serde_json::to_writer(out, &timeline)?))?
        + &data_block("states", |out| out.write_all(b"[]"))?
        // A browser loads no module from a file on disk.
        + r#"<script src="../assets/replay.js"></script>"#;
    let policy = "default-src 'self' file:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; \
                  trusted-types 'none'";
    let style = r#"<link rel="stylesheet" href="../assets/site.css">"#;
    page(replay, policy, "../assets/icon.svg", [style, r#"<nav><a href="../index.html">Standings</a></nav>"#, &scripts])
}

/// Each with its path from the site's root.
pub fn linked_files() -> Vec<(String, Cow<'static, [u8]>)> {
    let shared = assets().into_iter().filter(|asset| asset.path != "site.js").map(|asset| (asset.path, asset.body));
    let script = format!("'use strict';\n{}", assets::script("js/export.js")).into_bytes();
    shared.chain([("replay.js", script.into())]).map(|(path, body)| (format!("assets/{path}"), body)).collect()
}

fn page(replay: &Replay, policy: &str, icon: &str, [style, links, scripts]: [&str; 3]) -> Result<String, ExportError> {
    Ok(assets::text_of("export.html")
        .replace("{{policy}}", policy)
        .replace("{{title}}", tiltyard_catalog::game(&replay.game)?.about().title)
        .replace("{{icon}}", icon)
        .replace("<!--{{links}}-->", links)
        .replace("<!--{{style}}-->", style)
        .replace("<!--{{scripts}}-->", scripts))
}

/// Whether a file that begins with `start` is a page that [`export_html`] wrote.
pub fn is_exported_html(start: &[u8]) -> bool {
    let start = String::from_utf8_lossy(start);
    start.starts_with("<!doctype html>") && start.contains(" replay · Tiltyard</title>")
}

/// What a seat was given at a step, as a revision of its last state.
#[derive(Serialize)]
struct State<'a> {
    step: usize,
    seat: usize,
    revision: Revision<'a>,
}

fn write_states(replay: &Replay, out: &mut dyn Write) -> io::Result<()> {
    let (mut latest, mut bytes, mut written) = (vec![String::new(); replay.seats.len()], 0, out.write_all(b"["));
    let write_turn = |step, turn: tiltyard_catalog::WireTurn| {
        let (seat, text) = (turn.seat.index(), turn.visible_state.get());
        let state = State { step, seat, revision: Revision { before: &latest[seat], text } };
        let comma: &[u8] = if bytes == 0 { b"" } else { b"," };
        written = out.write_all(comma).and_then(|()| Ok(serde_json::to_writer(&mut *out, &state)?));
        text.clone_into(&mut latest[seat]);
        bytes += text.len();
        if written.is_ok() && bytes < MOST_STATE_BYTES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    tiltyard_catalog::each_turn(replay, write_turn).map_err(io::Error::other)?;
    written.and_then(|()| out.write_all(b"]"))
}

/// The replay has been verified by now, so only its size can make this fail.
fn data_block(id: &str, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<String, ExportError> {
    let packed = BASE64_STANDARD.encode(gzip(MOST_TIMELINE_BYTES, write).map_err(|_| ExportError::TooLong)?);
    Ok(format!("<script type=\"text/plain\" id=\"{id}\">{packed}</script>\n"))
}

fn data_url(media_type: &str, path: &str) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(assets::file(path)))
}

fn hash_source(inline: &str) -> String {
    format!("sha256-{}", BASE64_STANDARD.encode(Sha256::digest(inline)))
}
