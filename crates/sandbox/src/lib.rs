//! Runs untrusted bots in confined child processes: JavaScript on Node or the embedded QuickJS, and Python.
//!
//! It knows no rules. A [`Program`] is one bot's file together with a game's adapter script, and a [`Session`] is the
//! seats that this program plays in one game, each in a context of its own. A [`Sandbox`] keeps the processes, which
//! only ever hold one program and are reused across its games. In Python, a seat's context is a whole new process.
//! An [`Enclosure`] lends the same confinement to a program that its caller runs.

mod confine;
mod cores;
mod enclosure;
mod engine;
mod explain;
mod language;
pub mod memory;
mod meter;
mod name_service;
mod node;
mod pool;
mod probe;
mod process;
mod program;
mod python;
mod quickjs;
mod reply;
mod report;
mod sandbox;
mod session;
mod settings;
mod wire;

pub use cores::Cores;
pub use enclosure::Enclosure;
pub use engine::Runtime;
pub use language::Language;
pub use name_service::use_built_in_name_service;
pub use program::Program;
pub use quickjs::run_if_child;
pub use reply::{Answer, Fault, FaultKind, Reply};
pub use report::{Finding, Report};
pub use sandbox::Sandbox;
pub use session::{Deadlines, Session};
pub use settings::{Clock, RuntimeChoice, Settings};
pub use wire::Input;

/// Changes whenever the same bot on the same runtime could play another game.
pub const VERSION: u32 = 1;

/// What one seat may hold, in bytes.
const MEMORY_CAP: u64 = 256 << 20;
/// Room beside the cap for the engine's young generation and compilers.
const ENGINE_ROOM: u64 = 32 << 20;

/// A failure of this machine, never of a bot.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);
