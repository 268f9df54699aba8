//! A player that is a command line.

use serde::{Deserialize, Serialize};

use crate::Params;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Program {
    /// For `sh -c`.
    pub command: String,
    pub params: Params,
}

impl Program {
    pub fn new(command: impl Into<String>) -> Self {
        Self { command: command.into(), params: Params::default() }
    }
}
