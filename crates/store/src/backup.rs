//! Copying a store, and putting a copy back. Neither migrates anything.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use rusqlite::backup::{Backup, StepResult};
use tempfile::TempPath;
use tiltyard_game::files;

use crate::{Claim, Error, FILE_NAME, Result, Store};

/// SQLite's files beside a store. It would apply a leftover one to whatever takes the store's place.
const JOURNALS: [&str; 3] = ["-wal", "-shm", "-journal"];

/// Copies the store at `source` as it is at one moment. Writers carry on, and a failure leaves `target` as it was.
pub fn back_up(source: &Path, target: &Path) -> Result<()> {
    put(Store::open_as_it_is(source)?.draft_in(files::folder_of(target))?, target)
}

/// Whether SQLite has `store` open, or left part of it in a journal.
pub fn has_journal(store: &Path) -> bool {
    JOURNALS.iter().any(|ending| beside(store, ending).exists())
}

/// Makes `backup` the claimed folder's store. Returns where the store that it replaced is kept, if there was one.
pub fn restore(claim: &Claim, backup: &Path) -> Result<Option<PathBuf>> {
    let _closed = claim.keep_closed()?;
    let unsound = |error| match error {
        Error::Open { path, cause } if matches!(*cause, Error::Damaged(_) | Error::Foreign) => Error::NoBackup(path),
        other => other,
    };
    let draft = Store::open_as_it_is(backup).map_err(unsound)?.draft_in(&claim.folder)?;
    let (store, kept) = (claim.folder.join(FILE_NAME), free_name(&claim.folder, "tiltyard-replaced.db"));
    // Moved and not copied, since it may be too damaged to read.
    for ending in [""].iter().chain(&JOURNALS).filter(|ending| beside(&store, ending).exists()) {
        fs::rename(beside(&store, ending), beside(&kept, ending))?;
    }
    put(draft, &store)?;
    Ok(kept.exists().then_some(kept))
}

impl Store {
    /// Returns the copy's path, beside the store.
    pub(crate) fn keep_copy(&self, name: &str) -> Result<PathBuf> {
        let folder = files::folder_of(self.path());
        let target = free_name(folder, name);
        put(self.draft_in(folder)?, &target).map(|()| target)
    }

    fn draft_in(&self, folder: &Path) -> Result<TempPath> {
        fs::create_dir_all(folder)?;
        let draft = tempfile::NamedTempFile::new_in(folder)?.into_temp_path();
        let mut copy = Connection::open(std::path::absolute(&draft)?)?;
        copy.pragma_update(None, "fullfsync", true)?;
        // All pages in one step: a backup in several starts again whenever another connection commits.
        if Backup::new(&self.connection, &mut copy)?.step(-1)? != StepResult::Done {
            return Err(Error::Locked);
        }
        // One file that is whole by itself, wherever it is moved to.
        copy.pragma_update(None, "journal_mode", "DELETE")?;
        copy.close().map_err(|(_, error)| error)?;
        Ok(draft)
    }
}

fn put(draft: TempPath, target: &Path) -> Result<()> {
    draft.persist(target).map_err(|failure| failure.error)?;
    Ok(File::open(files::folder_of(target))?.sync_all()?)
}

fn free_name(folder: &Path, name: &str) -> PathBuf {
    let first = folder.join(name);
    let mut names = std::iter::once(first.clone()).chain((2u64..).map(|number| files::numbered(&first, number)));
    names.find(|path| !path.exists() && !has_journal(path)).expect("the numbers do not run out")
}

fn beside(store: &Path, ending: &str) -> PathBuf {
    let mut name = store.as_os_str().to_owned();
    name.push(ending);
    name.into()
}
