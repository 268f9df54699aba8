use tiltyard_game::Abort;

use crate::{Model, Provider};

/// Why a model gave no answer. No message holds a key.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{0}")]
    BadName(String),
    #[error("{model} needs a key: set {variable}")]
    NoKey { model: Model, variable: String },
    #[error("{model}: the provider refused the key; {mend} ({detail})")]
    WrongKey { model: Model, mend: String, detail: String },
    #[error("{model}: unknown model, or a wrong --llm-base-url or base_url ({detail})")]
    UnknownModel { model: Model, detail: String },
    #[error("{model}: the account is out of credit, or its quota is spent ({detail})")]
    NoCredit { model: Model, detail: String },
    #[error("{model}: the provider refused the request ({detail})")]
    BadRequest { model: Model, detail: String },
    #[error("{model}: the provider is unavailable ({detail})")]
    Outage { model: Model, detail: String },
    #[error("{model}: the server cut a prompt to {tokens} tokens, so the model did not see all of it; {mend}")]
    PromptCut { model: Model, tokens: u64, mend: &'static str },
    #[error(
        "{0}: its replies use tokens but have no content, so the server files the answer somewhere else; turn off its \
         reasoning parser (in vLLM leave out --reasoning-parser, and in llama.cpp add --reasoning-format none)"
    )]
    NoContent(Model),
    #[error("{model}: the server answered as {before} when the run began, and now as {now}")]
    ModelChanged { model: Model, before: String, now: String },
    #[error("--max-tokens-total {0} is spent")]
    BudgetSpent(u64),
    #[error("interrupted")]
    Interrupted,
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
