//! Where `match` saves its replays.

use std::fs;
use std::path::{Path, PathBuf};

use tiltyard_game::{Replay, files};

use crate::destination::{Destination, ForceFlag, Output};

pub struct Replays<'a> {
    path: &'a Path,
    count: u64,
    force: ForceFlag,
}

impl<'a> Replays<'a> {
    /// Checks every file that `count` games would replace.
    pub fn new(path: &'a Path, count: u64, force: ForceFlag) -> anyhow::Result<Self> {
        let replays = Self { path, count, force };
        replays.destination(1)?;
        // Whichever exist, since the games may be too many to look for each.
        for entry in fs::read_dir(files::folder_of(path)).into_iter().flatten().flatten() {
            let number = entry.path().file_stem().and_then(|stem| stem.to_str()?.rsplit_once('-')?.1.parse().ok());
            if let Some(number) = number.filter(|number| (2..=count).contains(number)) {
                replays.destination(number)?;
            }
        }
        Ok(replays)
    }

    /// Games are numbered from 1. Returns where the replay is.
    pub fn save(&self, number: u64, replay: &Replay) -> anyhow::Result<PathBuf> {
        let name = format!("{}-{}-seed-{}.json", replay.game, self.padded(number), replay.seed);
        self.destination(number)?.write(&name, replay.to_json())
    }

    fn destination(&self, number: u64) -> anyhow::Result<Destination> {
        let is_numbered = self.count > 1 && !Destination::is_folder(self.path);
        let path = if is_numbered { files::numbered(self.path, self.padded(number)) } else { self.path.into() };
        Destination::new(&path, Output::Replay, self.force)
    }

    fn padded(&self, number: u64) -> String {
        format!("{number:0width$}", width = self.count.to_string().len())
    }
}
