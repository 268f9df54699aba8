//! Replays, which Python holds as their text.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use pyo3::exceptions::PyFileExistsError;
use pyo3::prelude::*;
use tiltyard_game::{Replay, files};

use crate::errors::{file_exception, invalid};

/// Enough of a file to tell whether it is a replay.
const TELLING_BYTES: u64 = 64;

#[pyfunction]
pub fn read_replay(path: PathBuf) -> PyResult<String> {
    let text = files::read_text(&path, Replay::MAX_BYTES).map_err(file_exception)?;
    Ok(Replay::parse(&text).map_err(|error| invalid(format!("{}: {error}", path.display())))?.to_json())
}

/// Like the command line, it replaces only a replay unless it is forced.
#[pyfunction]
pub fn write_replay(text: &str, path: PathBuf, force: bool) -> PyResult<()> {
    if !force && path.is_file() {
        let mut start = Vec::new();
        File::open(&path)?.take(TELLING_BYTES).read_to_end(&mut start)?;
        if !start.is_empty() && !Replay::begins(&start) {
            let message = format!("{} is not a replay; pass force=True to write over it", path.display());
            return Err(PyFileExistsError::new_err(message));
        }
    }
    files::write(&path, text).map_err(file_exception)
}

/// Plays it again, and returns its headline.
#[pyfunction]
pub fn verify_replay(py: Python, text: &str) -> PyResult<String> {
    py.detach(|| {
        let replay = Replay::parse(text).map_err(invalid)?;
        let game = tiltyard_catalog::game(&replay.game).map_err(invalid)?;
        let played = game.play_back(&replay, &mut |_| ());
        Ok(played.map_err(|why| invalid(format!("the replay does not verify: {why}")))?.headline())
    })
}
