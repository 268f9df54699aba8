//! Opening the store: nothing is written until the file is known to be ours, sound and not too new.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use rusqlite::{Connection, OpenFlags, TransactionBehavior};
use rusqlite_migration::{M, Migrations};

use crate::{Error, Result};

/// The store's name inside the data folder.
pub const FILE_NAME: &str = "tiltyard.db";

/// A released migration never changes. The schema's version is the number that have run.
const MIGRATIONS: &[M] =
    &[M::up(include_str!("../migrations/0001_tournaments.sql")), M::up(include_str!("../migrations/0002_arena.sql"))];

const APPLICATION_ID: i64 = 0x5449_4C54;

/// How long a write waits for another connection's.
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);

/// Checking every page takes time in step with the file. Damage to a larger one shows when the page is read.
const LARGEST_CHECKED_BYTES: u64 = 256 << 20;

/// One connection to the store. Transactions take the write lock when they begin, and are on disk when they commit.
#[derive(Debug)]
pub struct Store {
    pub(crate) connection: Connection,
    path: PathBuf,
}

impl Store {
    /// Opens the store in `folder`, making both if need be, and brings its schema up to date.
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let open = || {
            if folder.is_file() {
                return Err(io::Error::other(format!("{} is a file, not a folder", folder.display())).into());
            }
            create_private_folder(folder)?;
            let mut store = Self::connect(&path, OpenFlags::SQLITE_OPEN_CREATE)?;
            keep_private_if_new(&path);
            store.check_owner_and_version()?;
            store.check_pages()?;
            store.use_write_ahead_log()?;
            store.migrate()?;
            Ok(store)
        };
        open().map_err(|cause| Error::Open { path: path.clone(), cause: Box::new(cause) })
    }

    /// A further connection to the same store, for another thread.
    pub fn try_clone(&self) -> Result<Self> {
        Self::connect(&self.path, OpenFlags::empty())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Stops this connection from waiting for the disk at each commit. A crash of the process still loses nothing;
    /// a power cut may undo the last few commits, each as a whole. That suits work that can be done again.
    pub fn skip_sync_on_commit(&self) -> Result<()> {
        Ok(self.connection.pragma_update(None, "synchronous", "NORMAL")?)
    }

    fn connect(path: &Path, extra: OpenFlags) -> Result<Self> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX | extra;
        // Absolute, because SQLite reads a name that starts with `file:` as a URI.
        let mut connection = Connection::open_with_flags(std::path::absolute(path)?, flags)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        connection.set_transaction_behavior(TransactionBehavior::Immediate);
        connection.set_prepared_statement_cache_capacity(64);
        connection.pragma_update(None, "foreign_keys", true)?;
        connection.pragma_update(None, "synchronous", "FULL")?;
        Ok(Self { connection, path: path.to_owned() })
    }

    /// Returns whether the schema is up to date.
    fn check_owner_and_version(&self) -> Result<bool> {
        let (owner, found, tables): (i64, i64, i64) = self.connection.query_row(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
             FROM pragma_application_id, pragma_user_version",
            [],
            |row| row.try_into(),
        )?;
        let known = MIGRATIONS.len();
        if owner != APPLICATION_ID && (owner != 0 || tables > 0) {
            return Err(Error::Foreign);
        }
        if found > known as i64 {
            return Err(Error::Newer { found, known });
        }
        Ok(found == known as i64)
    }

    fn check_pages(&self) -> Result<()> {
        if fs::metadata(&self.path)?.len() > LARGEST_CHECKED_BYTES {
            return Ok(());
        }
        let finding: String = self.connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
        match finding.lines().last() {
            Some("ok") | None => Ok(()),
            Some(problem) => Err(Error::Damaged(problem.to_owned())),
        }
    }

    /// SQLite does not apply the busy timeout to a change of journal, so two first runs at once need a retry.
    fn use_write_ahead_log(&self) -> Result<()> {
        let started = Instant::now();
        loop {
            match self.connection.pragma_update(None, "journal_mode", "WAL").map_err(Error::from) {
                Err(Error::Locked) if started.elapsed() < BUSY_TIMEOUT => thread::sleep(Duration::from_millis(10)),
                outcome => return outcome,
            }
        }
    }

    fn migrate(&mut self) -> Result<()> {
        let Err(error) = Migrations::from_slice(MIGRATIONS).to_latest(&mut self.connection) else { return Ok(()) };
        // The version is read before the lock is taken, so another process may have done the work meanwhile.
        if self.check_owner_and_version()? {
            return Ok(());
        }
        Err(match error {
            rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
            other => Error::Damaged(other.to_string()),
        })
    }
}

/// The store holds bots' sources, and the seeds and sealed orders of games in progress.
fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// SQLite gives its log the mode of the file. An older store keeps whatever mode its owner gave it.
fn keep_private_if_new(path: &Path) {
    #[cfg(unix)]
    if fs::metadata(path).is_ok_and(|file| file.len() == 0) {
        // Some file systems have no modes.
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600)).ok();
    }
}
