//! How to start a child of any kind.

use std::fmt;
use std::path::PathBuf;
use std::process::Command;

use crate::confine::{Confinement, Guest};

/// The engine that runs bots, and its version. `Math.pow` and its kin differ between them in the last bits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Runtime {
    Node(String),
    QuickJs(String),
    Python(String),
}

impl Runtime {
    /// How many times a game's deadlines its bots get. QuickJS stands in for V8, on which they were set.
    pub(crate) fn allowance(&self) -> u32 {
        match self {
            Self::Node(_) | Self::Python(_) => 1,
            Self::QuickJs(_) => 10,
        }
    }
}

impl fmt::Display for Runtime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Node(version) => write!(f, "node {version}"),
            Self::QuickJs(version) => write!(f, "quickjs {version}"),
            Self::Python(version) => write!(f, "python {version}"),
        }
    }
}

pub(crate) struct Engine {
    pub runtime: Runtime,
    pub executable: PathBuf,
    pub arguments: Vec<String>,
    /// All of it: no key or option of the user's reaches a child.
    pub environment: Vec<(&'static str, String)>,
    pub confinement: Confinement,
}

impl Engine {
    pub fn javascript(runtime: Runtime, executable: PathBuf, arguments: Vec<String>) -> Self {
        // Dates read the same everywhere. Node refuses to start if OpenSSL's own file is there but cannot be read.
        let environment = vec![("TZ", "UTC".into()), ("OPENSSL_CONF", "/dev/null".into())];
        let confinement = Confinement::new(Guest::JavaScript, &executable, &[], &[]);
        Self { confinement, runtime, executable, arguments, environment }
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        command.args(&self.arguments).current_dir("/").env_clear().envs(self.environment.clone());
        self.confinement.apply_to(&mut command);
        command
    }
}
