use tiltyard_game::Abort;

use crate::{Model, Provider};

/// Why a model gave no answer. No message holds a key.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{0}")]
    BadName(String),
    #[error("{0} needs a key: set {key}, or point --llm-base-url at a server of your own", key = .0.provider().key_variable())]
    NoKey(Model),
    #[error("{model}: the provider refused the key; check {key} ({detail})", key = model.provider().key_variable())]
    WrongKey { model: Model, detail: String },
    #[error("{model}: unknown model, or a wrong --llm-base-url ({detail})")]
    UnknownModel { model: Model, detail: String },
    #[error("{model}: the account is out of credit ({detail})")]
    NoCredit { model: Model, detail: String },
    #[error("{model}: the provider refused the request ({detail})")]
    BadRequest { model: Model, detail: String },
    #[error("{model}: the provider is unavailable ({detail})")]
    Outage { model: Model, detail: String },
    #[error("--max-tokens-total {0} is spent")]
    BudgetSpent(u64),
    #[error("cannot start the client for {provider}: {detail}")]
    Setup { provider: Provider, detail: String },
}

impl Error {
    /// Whether every later call would fail too, so that the whole run should stop.
    fn is_lasting(&self) -> bool {
        !matches!(self, Self::Outage { .. } | Self::BadRequest { .. })
    }
}

impl From<Error> for Abort {
    fn from(error: Error) -> Self {
        if error.is_lasting() { Self::Stop(error.to_string()) } else { Self::Void(error.to_string()) }
    }
}
