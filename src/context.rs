//! The flags that every command takes: where things are kept.

use std::env;
use std::path::{Path, PathBuf};

use tiltyard_catalog::{Entrant, Error, GameKind, Host};
use tiltyard_game::files::FileError;

use crate::failure::wrong_call;
use crate::game_flags::SandboxFlags;
use crate::model_flags::ModelFlags;

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Files")]
pub struct Context {
    /// The folder for the store [default: ~/.local/share/tiltyard]
    #[arg(long, global = true, value_name = "DIR", env = "TILTYARD_DATA")]
    data: Option<PathBuf>,

    /// The list of bots that can be named by id
    #[arg(long, global = true, value_name = "FILE", env = "TILTYARD_ROSTER", default_value = "bots.json")]
    roster: PathBuf,
}

impl Context {
    pub fn data_dir(&self) -> PathBuf {
        self.data.clone().unwrap_or_else(|| {
            let chosen = env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
            let shared = chosen.or_else(|| Some(env::home_dir()?.join(".local/share")));
            shared.map_or_else(|| ".tiltyard".into(), |folder| folder.join("tiltyard"))
        })
    }

    pub fn roster_path(&self) -> &Path {
        &self.roster
    }

    /// The player that the user means by `spelling`.
    pub fn entrant(&self, game: &dyn GameKind, spelling: &str) -> anyhow::Result<Entrant> {
        tiltyard_catalog::resolve(game, spelling, &self.roster).map_err(|error| match error {
            Error::Player(_) | Error::File(FileError::Read { .. }) => wrong_call(error),
            other => other.into(),
        })
    }

    pub fn host(&self, sandbox: &SandboxFlags, models: Option<&ModelFlags>) -> Host {
        let mut models = models.map(ModelFlags::settings).unwrap_or_default();
        models.unfinished_dir = Some(self.data_dir().join("unfinished"));
        Host::new(sandbox.settings(), models)
    }
}
