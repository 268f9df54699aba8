//! Finds this machine's Python, and starts it with nothing but its standard library.

use std::path::PathBuf;

use serde::Deserialize;

use crate::confine::{Confinement, Guest};
use crate::engine::{Engine, Runtime};
use crate::probe::ask;

pub(crate) const SUITABLE: &str = "Python 3.9 or later";
const OLDEST: (u32, u32) = (3, 9);
/// As on Node, the main program comes in the environment. `-c` puts the current folder first on the path.
const RUN_MAIN: &str = "import os, sys; del sys.path[0]; exec(os.environ.pop('TILTYARD_SANDBOX'))";

/// What lies behind a name on `PATH`, which may be a version manager's shim or a virtual environment.
#[derive(Deserialize)]
pub(crate) struct Installation {
    version: String,
    release: (u32, u32),
    /// In the virtual environment, if there is one.
    pub launcher: PathBuf,
    pub executable: PathBuf,
    home: String,
    pub prefixes: Vec<PathBuf>,
    /// The folders of the standard library.
    library: Vec<PathBuf>,
}

impl Installation {
    pub fn called(name: &str) -> Result<Self, String> {
        let found = which::which(name).map_err(|_| format!("there is no `{name}` on PATH"))?;
        let said = ask(&found, &["-I", "-c", include_str!("../py/describe.py")])?;
        let last_line = said.lines().last().unwrap_or_default();
        serde_json::from_str(last_line).map_err(|_| format!("{} does not answer as Python does", found.display()))
    }

    /// All of the standard library. Packages that the user has installed inside it are no part of a bot's version.
    fn modules(&self) -> Vec<PathBuf> {
        let entries = self.library.iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
        entries.map(|entry| entry.path()).filter(|path| !path.ends_with("site-packages")).collect()
    }
}

/// An error says why there is none.
pub(crate) fn engine() -> Result<Engine, String> {
    let python = Installation::called("python3")?;
    if python.release < OLDEST {
        return Err(format!("{} is version {}", python.launcher.display(), python.version));
    }
    Ok(Engine {
        confinement: Confinement::new(Guest::Python, &python.executable, &python.modules(), &python.library),
        runtime: Runtime::Python(python.version),
        executable: python.executable,
        arguments: ["-S", "-B", "-c", RUN_MAIN].map(String::from).into(),
        environment: vec![
            ("TZ", "UTC".into()),
            ("PYTHONHASHSEED", "0".into()),
            ("PYTHONHOME", python.home),
            ("PYTHONUTF8", "1".into()),
            ("TILTYARD_SANDBOX", include_str!("../py/host.py").into()),
        ],
    })
}
