use std::path::PathBuf;

use rusqlite::ErrorCode;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why the store could not do something. A write that fails leaves nothing behind.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot open {}: {cause}", path.display())]
    Open { path: PathBuf, cause: Box<Error> },
    #[error("the store is locked by another program; close that program and try again")]
    Locked,
    #[error("a server is using {}; stop it first, or choose another folder with --data", .0.display())]
    Served(PathBuf),
    #[error(
        "the store is damaged ({0}); restore it from a backup with `tiltyard restore`, or choose another folder with --data"
    )]
    Damaged(String),
    #[error(
        "the store was written by a newer Tiltyard (schema version {found}; this one knows up to {known}); \
         upgrade Tiltyard, or choose another folder with --data"
    )]
    Newer { found: i64, known: i64 },
    #[error("the database belongs to another program, and is no Tiltyard store")]
    Foreign,
    #[error("{} is not a backup of a store, or is damaged", .0.display())]
    NoBackup(PathBuf),
    #[error("the disk that holds the store is full; free some space and try again")]
    Full,
    #[error("cannot write to the store or read it ({0}); check that its disk has room and may be written to")]
    Disk(rusqlite::Error),
    #[error("{0}")]
    Io(std::io::Error),
    #[error("the store failed: {0}")]
    Sqlite(rusqlite::Error),
}

impl Error {
    /// Whether any other write would fail as well, for now.
    pub fn stops_all_writes(&self) -> bool {
        matches!(self, Self::Locked | Self::Full | Self::Disk(_))
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Locked,
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::Damaged(error.to_string()),
            Some(ErrorCode::DiskFull) => Self::Full,
            Some(ErrorCode::SystemIoFailure | ErrorCode::ReadOnly | ErrorCode::CannotOpen) => Self::Disk(error),
            _ => Self::Sqlite(error),
        }
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Io(error)
    }
}

/// The only JSON that the store reads is what it wrote.
impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(format!("a record cannot be read: {error}"))
    }
}
