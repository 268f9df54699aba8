//! Draws a replay as an animated GIF.
//!
//! Like the browser, it draws the catalog's timeline and knows no rules.

mod canvas;
mod ctf;
mod diplomacy;
mod film;
mod lettering;
mod scripts;
mod theme;

use tiltyard_game::Replay;

use crate::film::Film;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Replay(#[from] tiltyard_catalog::Error),
    #[error("there is no way to draw a game of {0}")]
    NoArtist(String),
    #[error("cannot read the game's timeline: {0}")]
    Timeline(#[from] serde_json::Error),
    #[error("cannot encode the GIF: {0}")]
    Encoding(#[from] gif::EncodingError),
}

/// The most pictures in one GIF. A longer game is shown in larger strides.
const MAX_FRAMES: usize = 400;

/// Verifies `replay`, and draws it as a looping GIF that ends on the result.
pub fn gif(replay: &Replay) -> Result<Vec<u8>, Error> {
    let timeline = tiltyard_catalog::timeline(replay)?;
    let mut film = Film::new(&theme::ALL);
    match timeline.game {
        "ctf" => ctf::shoot(&timeline, &mut film)?,
        "diplomacy" => diplomacy::shoot(&timeline, &mut film)?,
        other => return Err(Error::NoArtist(other.to_owned())),
    }
    Ok(film.encode()?)
}

/// Whether a file that begins with `start` is one that [`gif`] wrote.
pub fn is_our_gif(start: &[u8]) -> bool {
    start.starts_with(b"GIF89a") && start.windows(film::SIGNATURE.len()).any(|bytes| bytes == film::SIGNATURE)
}
