//! `backup`: a copy of the store as it is at one moment.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context as _, bail};
use tiltyard_game::text::printable;
use tiltyard_store::FILE_NAME;

use crate::context::Context;
use crate::destination::Destination;

#[derive(clap::Args)]
#[command(after_help = "`tiltyard restore` puts the copy back.")]
pub struct Args {
    /// The file to write, or a folder to write tiltyard.db in
    target: PathBuf,

    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

pub fn run(Args { target, force }: Args, context: &Context) -> anyhow::Result<()> {
    let store = context.existing_store()?;
    let target = std::path::absolute(if Destination::is_folder(&target) { target.join(FILE_NAME) } else { target })?;
    if target.exists() {
        if tiltyard_store::has_journal(&target) || fs::canonicalize(&target)? == fs::canonicalize(&store)? {
            bail!("{} is a store that is in use; choose another file", target.display());
        }
        if !force || !target.is_file() {
            bail!("{} exists; choose another file, or add --force to replace it", target.display());
        }
    }
    tiltyard_store::back_up(&store, &target)
        .with_context(|| format!("cannot copy the store to {}", target.display()))?;
    say!("Copied the store to {}", printable(&target.to_string_lossy()));
    Ok(())
}
