use std::path::PathBuf;

pub type Result<T> = std::result::Result<T, Error>;

/// Why a study or an export could not go on. Whatever has been played or written by a model is kept.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{} exists, and Tiltyard did not write it there; choose another folder, or add --force to replace it", .0.display())]
    InTheWay(PathBuf),
    #[error("{0}")]
    Failed(String),
    #[error(transparent)]
    Tournament(#[from] tiltyard_tournament::Error),
    #[error(transparent)]
    Store(#[from] tiltyard_store::Error),
    #[error(transparent)]
    File(#[from] tiltyard_game::files::FileError),
}

pub(crate) fn failed(cause: impl ToString) -> Error {
    Error::Failed(cause.to_string())
}
