//! Copying a store that is in use.

use std::path::Path;

use rusqlite::Connection;
use rusqlite::backup::{Backup, StepResult};

use crate::{Error, Result, Store};

impl Store {
    /// Writes the store as it is at one moment into `target`, which must be empty or missing. Writers carry on.
    pub fn copy_to(&self, target: &Path) -> Result<()> {
        let mut copy = Connection::open(std::path::absolute(target)?)?;
        // All pages in one step: a backup in several starts again whenever another connection commits.
        if Backup::new(&self.connection, &mut copy)?.step(-1)? != StepResult::Done {
            return Err(Error::Locked);
        }
        // One file that is whole by itself, wherever it is moved to.
        copy.pragma_update(None, "journal_mode", "DELETE")?;
        copy.close().map_err(|(_, error)| error.into())
    }
}
