//! Seats a player on this machine at a remote arena.
//!
//! An [`Arena`] is an address, and an [`Identity`] is an agent there. [`play`] joins, hands each turn to an [`Agent`],
//! and reconnects for as long as it takes, so that a lost connection costs time and nothing else. An [`Entrant`]
//! uploads bots to a contest there, and a [`Bridge`] lets a chat application play.

mod arena;
mod bridge;
mod entrant;
mod identity;
mod session;
mod socket;
mod worker;

use std::num::NonZeroU32;

pub use arena::Arena;
pub use bridge::Bridge;
pub use entrant::{Credentials, Entrant};
pub use identity::{Identity, Name};
pub use socket::play;
use tiltyard_game::{Abort, Json, text};
use tiltyard_protocol::{Code, Join, Notice, Refusal, Reply, YourTurn};

/// Whatever plays. It runs on a thread of its own, so it may think for as long as it likes.
pub trait Agent: Send + 'static {
    /// Takes, in order, each `welcome`, `queued`, `match_start`, `event` and `match_end`.
    fn hear(&mut self, message: &Message) -> Result<(), Abort>;

    /// Answers a `your_turn` with an action and its parameters, or misses it.
    fn answer(&mut self, turn: &YourTurn) -> Result<Option<Json>, Abort>;
}

#[derive(Debug)]
pub enum Message {
    Reply(Reply),
    /// With its `seq`.
    Notice(Notice<'static>, u64),
}

/// Which games to play, and how many.
#[derive(Clone, Debug)]
pub struct Plan {
    pub join: Join,
    /// `None` plays until it is stopped.
    pub games: Option<NonZeroU32>,
}

/// Whatever an arena wrote is already safe to print.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot reach the arena at {arena}: {cause}")]
    Unreachable { arena: String, cause: String },
    #[error("the arena refused: {message} ({code})")]
    Refused { code: Code, message: String },
    #[error("the arena does not keep to the protocol: {0}")]
    Protocol(String),
    #[error("another connection with the same key took this agent's place")]
    Replaced,
    #[error("another `tiltyard connect` or `tiltyard mcp` is already playing as {0}; give this one another --name")]
    InUse(String),
    #[error("cannot keep the agent's key in {path}: {source}")]
    KeyFile { path: String, source: std::io::Error },
    /// An entrant has not said who it is, or to which contest.
    #[error("{0}")]
    Entry(String),
    #[error("cannot start the client: {0}")]
    Start(#[from] std::io::Error),
    #[error(transparent)]
    Player(#[from] Abort),
}

impl Error {
    fn refused(Refusal { code, message, .. }: &Refusal) -> Self {
        Self::Refused { code: *code, message: text::printable(&text::shorten(message, 500)).into_owned() }
    }

    fn has_code(&self, wanted: Code) -> bool {
        matches!(self, Self::Refused { code, .. } if *code == wanted)
    }
}

fn runtime() -> Result<tokio::runtime::Runtime, Error> {
    // An error means that another part of the program has installed one.
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds with a C compiler alone")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    Ok(tokio::runtime::Builder::new_current_thread().enable_all().build()?)
}
