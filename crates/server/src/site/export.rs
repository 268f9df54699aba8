//! A replay and its viewer as one HTML file.
//!
//! All that came from the replay is gzipped and in Base64, so none of its text is ever part of the markup.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use serde::Serialize;
use sha2::{Digest, Sha256};
use tiltyard_catalog::Error;
use tiltyard_game::{Replay, json};

use super::{assets, gzip};

/// A page that plays `replay` with no server and no network. It fails if the replay does not verify.
pub fn export_html(replay: &Replay) -> Result<String, Error> {
    let data = data_block("timeline", &tiltyard_catalog::timeline(replay)?) + &data_block("states", &states(replay)?);
    let script = assets::script("js/export.js");
    let inline_font = |style: String, path| style.replace(path, &data_url("font/woff2", path));
    let style = assets::FONTS.into_iter().fold(assets::stylesheet(), inline_font);
    let policy = format!(
        "default-src 'none'; script-src '{}'; style-src '{}'; font-src data:; img-src data:; base-uri 'none'; \
         form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
        hash_source(&script),
        hash_source(&style),
    );
    Ok(assets::text_of("export.html")
        .replace("{{policy}}", &policy)
        .replace("{{title}}", tiltyard_catalog::game(&replay.game)?.about().title)
        .replace("{{icon}}", &data_url("image/svg+xml", "icon.svg"))
        .replace("<!--{{style}}-->", &format!("<style>{style}</style>"))
        .replace("<!--{{scripts}}-->", &format!("{data}<script type=\"module\">{script}</script>")))
}

/// What a seat was given at a step. The JSON text is cut at every comma, and only the pieces that differ from the
/// seat's last state are kept, so that the page can put it together again byte for byte.
#[derive(Serialize)]
struct State {
    step: usize,
    seat: usize,
    pieces: usize,
    changes: BTreeMap<usize, String>,
}

fn states(replay: &Replay) -> Result<Vec<State>, Error> {
    let (mut states, mut latest) = (Vec::new(), vec![String::new(); replay.seats.len()]);
    tiltyard_catalog::each_turn(replay, |step, turn| {
        let (seat, text) = (turn.seat.index(), turn.visible_state.get());
        let (mut before, mut state) =
            (latest[seat].split(','), State { step, seat, pieces: 0, changes: BTreeMap::new() });
        for piece in text.split(',') {
            if before.next() != Some(piece) {
                state.changes.insert(state.pieces, piece.into());
            }
            state.pieces += 1;
        }
        states.push(state);
        latest[seat] = text.into();
    })?;
    Ok(states)
}

fn data_block(id: &str, data: &impl Serialize) -> String {
    let packed = BASE64_STANDARD.encode(gzip(&json::to_string(data), Compression::default()));
    format!("<script type=\"text/plain\" id=\"{id}\">{packed}</script>\n")
}

fn data_url(media_type: &str, path: &str) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(assets::file(path)))
}

fn hash_source(inline: &str) -> String {
    format!("sha256-{}", BASE64_STANDARD.encode(Sha256::digest(inline)))
}
