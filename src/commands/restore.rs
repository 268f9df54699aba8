//! `restore`: a backup in the place of the store.

use std::path::PathBuf;

use anyhow::Context as _;
use tiltyard_game::text::printable;
use tiltyard_store::{Claim, FILE_NAME};

use crate::context::Context;

#[derive(clap::Args)]
#[command(after_help = "The store that it replaces is kept in the data folder, as tiltyard-replaced.db.")]
pub struct Args {
    /// A file that `tiltyard backup` wrote, or the folder that it is in
    backup: PathBuf,
}

pub fn run(Args { backup }: Args, context: &Context) -> anyhow::Result<()> {
    let (backup, folder) = (if backup.is_dir() { backup.join(FILE_NAME) } else { backup }, context.data_dir());
    let restored = Claim::take(&folder).and_then(|claim| tiltyard_store::restore(&claim, &backup));
    let replaced = restored.context("nothing was restored")?;
    let kept = replaced.map(|path| format!(" The store that was there is now {}.", path.display())).unwrap_or_default();
    say!("{}", printable(&format!("Restored {} to {}.{kept}", backup.display(), folder.display())));
    Ok(())
}
