//! A player that is a command line, and what its player file adds to that.

mod builds;
mod file;
mod launch;
mod package;

use std::sync::Arc;

use serde::Serialize;

pub(crate) use self::builds::{Builds, Snapshot};
pub(crate) use self::file::ProgramFile;
pub use self::package::Package;
use crate::Params;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Program {
    /// For `sh -c`.
    pub command: String,
    pub params: Params,
    /// `None` for an `exec:` player, which has no file.
    pub package: Option<Arc<Package>>,
}

impl Program {
    pub fn new(command: impl Into<String>) -> Self {
        Self { command: command.into(), params: Params::default(), package: None }
    }
}
