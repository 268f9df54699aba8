//! The flags that every command takes: where things are kept.

use std::path::{Path, PathBuf};
use std::{env, fs};

use etcetera::BaseStrategy;
use tiltyard_catalog::GameKind;
use tiltyard_game::files::{self, FileError};
use tiltyard_game::text;
use tiltyard_players::{Entrant, Host, NameError};

use crate::failure::wrong_call;
use crate::game_flags::SandboxFlags;
use crate::model_flags::ModelFlags;

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Files")]
pub struct Context {
    /// The folder for the store [default: ~/.local/share/tiltyard]
    #[arg(long, global = true, value_name = "DIR", env = "TILTYARD_DATA")]
    data: Option<PathBuf>,

    /// The list of bots that can be named by id [default: bots.json]
    #[arg(long, global = true, value_name = "FILE", env = "TILTYARD_ROSTER")]
    roster: Option<PathBuf>,
}

impl Context {
    pub fn data_dir(&self) -> PathBuf {
        self.data.clone().unwrap_or_else(|| {
            let folders = etcetera::base_strategy::Xdg::new();
            folders.map_or_else(|_| ".tiltyard".into(), |folders| folders.data_dir().join("tiltyard"))
        })
    }

    /// The store's file. A mistyped folder must not pass for an empty store.
    pub fn existing_store(&self) -> anyhow::Result<PathBuf> {
        let folder = self.data_dir();
        let store = folder.join(tiltyard_store::FILE_NAME);
        let mend = "name its folder with --data, or start `tiltyard serve`";
        anyhow::ensure!(store.exists(), "there is no store in {}; {mend}", folder.display());
        Ok(store)
    }

    pub fn roster_path(&self) -> &Path {
        self.roster.as_deref().unwrap_or(Path::new("bots.json"))
    }

    /// For a command that will work in another folder. The usual roster is then the one there.
    pub fn anchored(&self) -> std::io::Result<Self> {
        let roster = self.roster.as_ref().map(std::path::absolute).transpose()?;
        Ok(Self { data: Some(std::path::absolute(self.data_dir())?), roster })
    }

    /// The usual roster need not exist, but one that was named must. The variable may name one that is yet to be made.
    pub fn require_named_roster(&self) -> anyhow::Result<()> {
        let is_from_variable = |path: &&PathBuf| env::var_os("TILTYARD_ROSTER").is_some_and(|set| set == **path);
        let Some(missing) = self.roster.as_ref().filter(|path| !is_from_variable(path) && !path.exists()) else {
            return Ok(());
        };
        let beside = fs::read_dir(files::folder_of(missing)).into_iter().flatten().flatten();
        let beside: Vec<String> = beside.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        let name = missing.file_name().unwrap_or_default().to_string_lossy();
        let hint = match text::nearest(&name, beside.iter().map(String::as_str)) {
            Some(nearest) => format!("did you mean {}?", missing.with_file_name(nearest).display()),
            None => "`tiltyard bot add` starts one".to_owned(),
        };
        Err(wrong_call(format!("there is no roster {}: {hint}", missing.display())))
    }

    /// The player that the user means by `spelling`.
    pub fn entrant(&self, game: &dyn GameKind, spelling: &str) -> anyhow::Result<Entrant> {
        tiltyard_players::resolve(game, spelling, self.roster_path()).map_err(|error| match error {
            NameError::Player(_) | NameError::File(FileError::Read { .. }) => wrong_call(error),
            other => other.into(),
        })
    }

    /// Where runs keep models' replies, and programs' builds.
    pub fn work_dirs(&self) -> [PathBuf; 2] {
        ["unfinished", "builds"].map(|name| self.data_dir().join(name))
    }

    pub fn host(&self, sandbox: &SandboxFlags, models: Option<&ModelFlags>) -> Host {
        let mut models = models.map(ModelFlags::settings).unwrap_or_default();
        let [unfinished, builds] = self.work_dirs();
        models.unfinished_dir = Some(unfinished);
        Host::new(sandbox.settings(), models).building_in(builds)
    }
}
