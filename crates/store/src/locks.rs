//! Who is using a data folder. The system frees each of these locks when its process ends.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use tiltyard_game::files;

use crate::{Error, Result};

const CLAIM_FILE: &str = "serve.lock";
const USE_FILE: &str = "store.lock";
pub const OPERATOR_KEY_FILE: &str = "operator.key";

/// Whether `path` is named as a store, its journals, its locks or the operator's key are. No output may take its place.
pub fn is_own_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let ending = name.strip_prefix(crate::FILE_NAME);
    [CLAIM_FILE, USE_FILE, OPERATOR_KEY_FILE].contains(&&*name)
        || ending.is_some_and(|ending| ending.is_empty() || ending.starts_with('-'))
}

/// The sole right to serve, migrate or restore a folder's store. Other connections may still read and write it.
#[derive(Debug)]
pub struct Claim {
    pub(crate) folder: PathBuf,
    _lock: File,
}

impl Claim {
    pub fn take(folder: &Path) -> Result<Self> {
        let lock = lock_file(folder, CLAIM_FILE)?;
        exclusively(&lock, Error::Served(folder.into()))?;
        Ok(Self { folder: folder.into(), _lock: lock })
    }

    /// Fails if the store is open anywhere, and keeps it from being opened until the result is dropped.
    pub(crate) fn keep_closed(&self) -> Result<File> {
        let lock = lock_file(&self.folder, USE_FILE)?;
        exclusively(&lock, Error::Locked).map(|()| lock)
    }
}

/// Held for as long as the store is open.
pub(crate) fn mark_in_use(folder: &Path) -> Result<File> {
    let lock = lock_file(folder, USE_FILE)?;
    lock.lock_shared()?;
    Ok(lock)
}

fn exclusively(lock: &File, if_held: Error) -> Result<()> {
    lock.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => if_held,
        TryLockError::Error(cause) => cause.into(),
    })
}

fn lock_file(folder: &Path, name: &str) -> io::Result<File> {
    if folder.is_file() {
        return Err(io::Error::other(format!("{} is a file, not a folder", folder.display())));
    }
    let path = folder.join(name);
    // The store holds bots' sources, and the seeds and sealed orders of games in progress.
    let opened = files::create_private_folder(folder).and_then(|()| File::create(&path));
    opened.map_err(|cause| io::Error::new(cause.kind(), format!("cannot use {}: {cause}", path.display())))
}
