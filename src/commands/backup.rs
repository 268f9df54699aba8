//! `backup`: a copy of the store as it is at one moment.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail};
use tiltyard_game::text::printable;
use tiltyard_store::{FILE_NAME, Store};

use crate::context::Context;

#[derive(clap::Args)]
#[command(after_help = "To restore, put the copy in an empty folder as tiltyard.db, and name that folder with --data.")]
pub struct Args {
    /// The file to write, or a folder to write tiltyard.db in
    target: PathBuf,

    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

pub fn run(Args { target, force }: Args, context: &Context) -> anyhow::Result<()> {
    let store = existing_store(context)?;
    let is_folder = target.is_dir() || target.to_string_lossy().ends_with('/');
    let target = std::path::absolute(if is_folder { target.join(FILE_NAME) } else { target })?;
    if target.exists() {
        // SQLite would apply a leftover journal to whatever takes the file's place.
        if journal_of(&target).exists() || fs::canonicalize(&target)? == fs::canonicalize(store.path())? {
            bail!("{} is a store that is in use; choose another file", target.display());
        }
        if !force || !target.is_file() {
            bail!("{} exists; choose another file, or add --force to replace it", target.display());
        }
    }
    copy(&store, &target).with_context(|| format!("cannot write {}", target.display()))?;
    say!("Copied the store to {}", printable(&target.to_string_lossy()));
    Ok(())
}

fn journal_of(store: &Path) -> PathBuf {
    let mut name = store.as_os_str().to_owned();
    name.push("-wal");
    name.into()
}

/// Through a draft, so that a backup that fails leaves the last one as it was.
fn copy(store: &Store, target: &Path) -> anyhow::Result<()> {
    let folder = target.parent().context("it has no folder")?;
    fs::create_dir_all(folder)?;
    let draft = tempfile::NamedTempFile::new_in(folder)?.into_temp_path();
    store.copy_to(&draft)?;
    draft.persist(target)?;
    Ok(File::open(folder)?.sync_all()?)
}

/// A mistyped folder must not pass for an empty store.
pub(super) fn existing_store(context: &Context) -> anyhow::Result<Store> {
    let folder = context.data_dir();
    if !folder.join(FILE_NAME).exists() {
        bail!("there is no store in {}; name its folder with --data, or start `tiltyard serve`", folder.display());
    }
    Ok(Store::open(&folder)?)
}
