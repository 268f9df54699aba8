//! The keys that this machine has registered: one file for each arena and name, readable by its owner alone.
//!
//! An arena shows a key only once, and credits hang on it. So a file is only ever added to, one JSON line for each
//! registration, and a key that the arena does not know today stays for the day that it does again.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tiltyard_game::{files, json, text};

use crate::{Arena, Error};

const VERSION: u32 = 1;
/// Short enough for any arena, with a number after it.
const SUGGESTED_CHARS: usize = 36;
const MAX_NUMBER: u32 = 50;

/// What to call an agent.
#[derive(Clone, Copy, Debug)]
pub enum Name<'a> {
    Exactly(&'a str),
    /// This name, or else the first that is free of `NAME-2`, `NAME-3` and so on.
    Like(&'a str),
}

/// An agent's key, and the claim to be the one process on this machine that uses it.
pub struct Identity {
    pub(crate) key: String,
    _claim: Option<KeyFile>,
}

impl Identity {
    pub fn from_key(key: &str) -> Self {
        Self { key: key.trim().to_owned(), _claim: None }
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    /// Takes the key that `folder` holds for this arena and name, or registers and keeps a new one.
    pub fn obtain(arena: &Arena, name: Name, folder: &Path) -> Result<Self, Error> {
        let stem: String = match name {
            Name::Exactly(name) => return Self::claim(arena, name.trim(), folder),
            Name::Like(name) => name.trim().chars().take(SUGGESTED_CHARS).collect(),
        };
        let mut claimed = Self::claim(arena, &stem, folder);
        for number in 2..=MAX_NUMBER {
            match &claimed {
                Err(error)
                    if matches!(error, Error::InUse(_)) || error.has_code(tiltyard_protocol::Code::NameTaken) =>
                {
                    claimed = Self::claim(arena, &format!("{stem}-{number}"), folder);
                }
                _ => break,
            }
        }
        claimed
    }

    fn claim(arena: &Arena, name: &str, folder: &Path) -> Result<Self, Error> {
        let mut file = KeyFile::of(arena, name, folder)?;
        if let Some(key) = file.working_key(arena)? {
            return Ok(Self { key, _claim: Some(file) });
        }
        let had_keys = !file.keys().map_err(|source| file.failure(source))?.is_empty();
        let key = arena.register(name)?;
        file.keep(arena, name, &key)?;
        let reason = if had_keys { "The arena does not know the earlier key. " } else { "" };
        tracing::info!("{reason}Registered {}; its key is in {}", text::printable(name), file.path.display());
        Ok(Self { key, _claim: Some(file) })
    }

    /// The latest key that was [kept](Self::keep) under this label, of those that the arena knows.
    pub(crate) fn kept(arena: &Arena, label: &str, folder: &Path) -> Result<Option<String>, Error> {
        KeyFile::of(arena, label, folder)?.working_key(arena)
    }

    pub(crate) fn keep(arena: &Arena, label: &str, key: &str, folder: &Path) -> Result<(), Error> {
        KeyFile::of(arena, label, folder)?.keep(arena, label, key)
    }
}

#[derive(Serialize, Deserialize)]
struct Line {
    version: u32,
    arena: String,
    name: String,
    api_key: String,
}

/// Locked for as long as it is open.
struct KeyFile {
    file: File,
    path: PathBuf,
}

impl KeyFile {
    fn of(arena: &Arena, name: &str, folder: &Path) -> Result<Self, Error> {
        let path = folder.join(&text::sha256(format!("{arena} {name}"))[..16]).with_extension("jsonl");
        let failed = |source| Error::KeyFile { path: path.display().to_string(), source };
        Self::open(&path).map_err(failed)?.ok_or_else(|| Error::InUse(text::printable(name.trim()).into()))
    }

    fn failure(&self, source: io::Error) -> Error {
        Error::KeyFile { path: self.path.display().to_string(), source }
    }

    fn working_key(&mut self, arena: &Arena) -> Result<Option<String>, Error> {
        let mut newest_first = self.keys().map_err(|source| self.failure(source))?.into_iter().rev();
        newest_first.find_map(|key| arena.knows(&key).map(|is_known| is_known.then_some(key)).transpose()).transpose()
    }

    fn keep(&mut self, arena: &Arena, name: &str, key: &str) -> Result<(), Error> {
        let line = Line { version: VERSION, arena: arena.to_string(), name: name.into(), api_key: key.into() };
        self.add(&line).map_err(|source| self.failure(source))
    }

    /// `None` if another process has it.
    fn open(path: &Path) -> io::Result<Option<Self>> {
        path.parent().map_or(Ok(()), files::create_private_folder)?;
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.read(true).append(true).create(true).open(path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self { file, path: path.to_owned() })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// Oldest first.
    fn keys(&mut self) -> io::Result<Vec<String>> {
        let mut bytes = Vec::new();
        self.file.rewind()?;
        self.file.read_to_end(&mut bytes)?;
        Ok(text::decode(&bytes).lines().filter_map(|line| Some(json::parse::<Line>(line).ok()?.api_key)).collect())
    }

    fn add(&mut self, line: &Line) -> io::Result<()> {
        // An editor or a crash may have left the last line without its end.
        let gap = if self.file.metadata()?.len() == 0 { "" } else { "\n" };
        self.file.write_all(format!("{gap}{}\n", json::to_string(line)).as_bytes())?;
        self.file.sync_all()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERSION_1: &str = r#"{"version":1,"arena":"http://127.0.0.1:7878","name":"ada","api_key":"old"}"#;

    #[test]
    fn version_1_is_read_as_an_editor_left_it_and_is_never_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("key.jsonl");
        std::fs::write(&path, format!("\u{feff}{VERSION_1}\r\n\r\n{{\"torn")).unwrap();
        let line = Line { version: VERSION, arena: String::new(), name: String::new(), api_key: "new".to_owned() };
        KeyFile::open(&path).unwrap().unwrap().add(&line).unwrap();

        let mut file = KeyFile::open(&path).unwrap().unwrap();
        assert_eq!(file.keys().unwrap(), ["old", "new"]);
        assert!(KeyFile::open(&path).unwrap().is_none());
    }
}
