/// Why a tournament could not start or go on. The games already played stay in the store.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// What was asked for makes no sense.
    #[error("{0}")]
    Usage(String),
    /// Too few of the entrants load.
    #[error("{0}")]
    Entrants(String),
    /// This machine cannot play, through no fault of an entrant.
    #[error("{0}")]
    Host(String),
    #[error("{0}")]
    Nats(String),
    #[error("interrupted before the first game")]
    Interrupted,
    #[error(transparent)]
    Store(#[from] std::sync::Arc<tiltyard_store::Error>),
}

impl From<tiltyard_store::Error> for Error {
    fn from(error: tiltyard_store::Error) -> Self {
        Self::Store(error.into())
    }
}
