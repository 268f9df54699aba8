//! Opening the store: nothing is written until the file is known to be ours, sound and not too new.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{fs, thread};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use crate::arena::LogIndex;
use crate::upgrade::{SCHEMA_VERSION, migrations};
use crate::{Claim, Error, Result, locks};

/// The store's name inside the data folder.
pub const FILE_NAME: &str = "tiltyard.db";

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
    /// Shared with its clones.
    pub(crate) log_index: Arc<Mutex<LogIndex>>,
    /// Released after the connection has closed.
    in_use: Option<fs::File>,
}

impl Store {
    /// Opens the store in `folder`, making both if need be, and brings its schema up to date.
    pub fn open(folder: &Path) -> Result<Self> {
        Self::open_with(folder, None)
    }

    /// As [`open`](Self::open), for a server.
    pub fn open_claimed(claim: &Claim) -> Result<Self> {
        Self::open_with(&claim.folder, Some(claim))
    }

    fn open_with(folder: &Path, claim: Option<&Claim>) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let open = || {
            let in_use = Some(locks::mark_in_use(folder)?);
            let mut store = Self { in_use, ..Self::connect(&path, OpenFlags::SQLITE_OPEN_CREATE)? };
            keep_private_if_new(&path);
            store.schema_version()?;
            store.check_pages()?;
            store.use_write_ahead_log()?;
            store.migrate(folder, claim)?;
            Ok(store)
        };
        open().map_err(|cause| Error::Open { path: path.clone(), cause: Box::new(cause) })
    }

    /// Opens a store of any schema that we know, only to copy it.
    pub(crate) fn open_as_it_is(path: &Path) -> Result<Self> {
        let open = || {
            // The system's reason says more than SQLite's.
            fs::metadata(path)?;
            let store = Self::connect(path, OpenFlags::empty())?;
            if store.schema_version()? == 0 {
                return Err(Error::Damaged("it is empty".into()));
            }
            store.check_pages().map(|()| store)
        };
        open().map_err(|cause| Error::Open { path: path.into(), cause: Box::new(cause) })
    }

    /// A further connection to the same store, for another thread.
    pub fn try_clone(&self) -> Result<Self> {
        let in_use = self.in_use.as_ref().map(fs::File::try_clone).transpose()?;
        Ok(Self { in_use, log_index: self.log_index.clone(), ..Self::connect(&self.path, OpenFlags::empty())? })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Stops this connection from waiting for the disk at each commit. A crash of the process still loses nothing;
    /// a power cut may undo the last few commits, each as a whole. That suits work that can be done again.
    pub fn skip_sync_on_commit(&self) -> Result<()> {
        Ok(self.connection.pragma_update(None, "synchronous", "NORMAL")?)
    }

    /// How much of the store this connection keeps in memory. By default it is 2,000 KiB.
    pub fn set_cache_kib(&self, kib: i32) -> Result<()> {
        Ok(self.connection.pragma_update(None, "cache_size", -kib)?)
    }

    fn connect(path: &Path, extra: OpenFlags) -> Result<Self> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX | extra;
        // Absolute, because SQLite reads a name that starts with `file:` as a URI.
        let mut connection = Connection::open_with_flags(std::path::absolute(path)?, flags)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        connection.set_transaction_behavior(TransactionBehavior::Immediate);
        connection.set_prepared_statement_cache_capacity(64);
        // Or SQLite would compile a statement again for each value that might suit a partial index.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
        connection.pragma_update(None, "foreign_keys", true)?;
        connection.pragma_update(None, "synchronous", "FULL")?;
        // On macOS, a plain sync leaves the commit in the drive's cache.
        connection.pragma_update(None, "fullfsync", true)?;
        Ok(Self { connection, path: path.to_owned(), log_index: Arc::default(), in_use: None })
    }

    /// Fails unless the store is ours, and no newer than we are. It is 0 for an empty file.
    fn schema_version(&self) -> Result<i64> {
        let (owner, found, tables): (i64, i64, i64) = self.connection.query_row(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
             FROM pragma_application_id, pragma_user_version",
            [],
            |row| row.try_into(),
        )?;
        if owner != APPLICATION_ID && (owner != 0 || tables > 0) {
            return Err(Error::Foreign);
        }
        if found > SCHEMA_VERSION {
            return Err(Error::Newer { found, known: SCHEMA_VERSION });
        }
        Ok(found)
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

    /// A server of an older release must not have the schema changed under it, so this needs the folder's claim.
    fn migrate(&mut self, folder: &Path, claim: Option<&Claim>) -> Result<()> {
        let started = Instant::now();
        while self.schema_version()? < SCHEMA_VERSION {
            match claim.is_none().then(|| Claim::take(folder)).transpose() {
                Ok(_held) => self.run_migrations()?,
                // Another run may be doing this very work.
                Err(Error::Served(_)) if started.elapsed() < BUSY_TIMEOUT => thread::sleep(Duration::from_millis(10)),
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn run_migrations(&mut self) -> Result<()> {
        let version = self.schema_version()?;
        let copy =
            (1..SCHEMA_VERSION).contains(&version).then(|| self.keep_copy(&format!("tiltyard-schema-{version}.db")));
        let copy = copy.transpose()?;
        copy.iter()
            .for_each(|copy| tracing::info!("Upgrading the store. A copy of it as it was is in {}", copy.display()));
        // Rebuilding a table breaks references for a moment, so the migration checks them at its end.
        self.connection.pragma_update(None, "foreign_keys", false)?;
        let migrated = migrations().to_latest(&mut self.connection);
        self.connection.pragma_update(None, "foreign_keys", true)?;
        // The store is then as it was, and each further try would leave another copy.
        copy.filter(|_| migrated.is_err()).map(fs::remove_file);
        migrated.map_err(|error| match error {
            rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
            other => Error::Damaged(other.to_string()),
        })
    }
}

/// SQLite gives its log the mode of the file. An older store keeps whatever mode its owner gave it.
fn keep_private_if_new(path: &Path) {
    #[cfg(unix)]
    if fs::metadata(path).is_ok_and(|file| file.len() == 0) {
        // Some file systems have no modes.
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600)).ok();
    }
}
