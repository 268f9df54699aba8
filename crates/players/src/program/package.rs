//! The files that make a program's version, as they were when its player file was read.

use std::collections::BTreeMap;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};
use std::{fmt, fs, io};

use serde::Serialize;
use tiltyard_game::{files, json, text};

use super::ProgramFile;

const MAX_BYTES: u64 = 256 << 20;
const MAX_FILES: usize = 10_000;

#[derive(Serialize)]
pub struct Package {
    /// The SHA-256 of the files, the command, the build and whether it is confined, in hexadecimal.
    pub hash: String,
    #[serde(skip)]
    pub(super) contents: Contents,
}

pub(super) struct Contents {
    /// The player file, as the user named it.
    pub path: PathBuf,
    pub build: Option<String>,
    pub confined: bool,
    /// The player file's folder within the snapshot. It is empty unless a path leads out of that folder.
    pub home: PathBuf,
    /// The words of the command that name a file beside the player file.
    pub mentioned: Vec<String>,
    files: BTreeMap<PathBuf, Member>,
}

struct Member {
    bytes: Vec<u8>,
    is_executable: bool,
}

/// What a player file's `files` come to.
pub(super) struct Listing {
    /// The nearest folder that holds both them and the player file.
    root: PathBuf,
    pub paths: Vec<PathBuf>,
    /// Folders count too.
    entries: usize,
    bytes: u64,
}

impl Package {
    pub(super) fn read(file: &ProgramFile, path: &Path) -> Result<Self, String> {
        let folder = files::folder_of(path).canonicalize().map_err(|error| error.to_string())?;
        let Listing { root, paths, .. } = Listing::of(&file.files, &folder)?;
        let read = |path: &PathBuf| {
            let name = path.strip_prefix(&root).unwrap_or(path);
            let member =
                Member::read(path).map_err(|error| format!("`files`: cannot read {}: {error}", name.display()));
            member.map(|member| (name.to_owned(), member))
        };
        let files: BTreeMap<PathBuf, Member> = paths.iter().map(read).collect::<Result<_, _>>()?;
        let home = folder.strip_prefix(&root).unwrap_or(&folder).to_owned();
        let members = files.iter().map(|(path, Member { bytes, is_executable })| {
            (text::sha256(path.as_os_str().as_bytes()), is_executable, text::sha256(bytes))
        });
        let all = (&file.command, &file.build, file.confined, home.to_string_lossy(), members.collect::<Vec<_>>());
        let hash = text::sha256(json::to_string(&all));
        let mut mentioned = shell_words::split(&file.command).unwrap_or_default();
        mentioned.retain(|word| folder.join(word).is_file());
        let (path, build) = (path.to_owned(), file.build.clone());
        Ok(Self { hash, contents: Contents { path, build, confined: file.confined, home, mentioned, files } })
    }

    /// Writes its files beneath `root`.
    pub(super) fn unpack(&self, root: &Path) -> io::Result<()> {
        fs::create_dir_all(root.join(&self.contents.home))?;
        for (path, Member { bytes, is_executable }) in &self.contents.files {
            let path = root.join(path);
            fs::create_dir_all(files::folder_of(&path))?;
            fs::write(&path, bytes)?;
            fs::set_permissions(&path, fs::Permissions::from_mode(if *is_executable { 0o755 } else { 0o644 }))?;
        }
        Ok(())
    }
}

impl Member {
    fn read(path: &Path) -> io::Result<Self> {
        Ok(Self { bytes: fs::read(path)?, is_executable: fs::metadata(path)?.permissions().mode() & 0o100 != 0 })
    }
}

impl Listing {
    /// `folder` is the player file's, in full.
    pub fn of(names: &[String], folder: &Path) -> Result<Self, String> {
        let listed = names.iter().map(|name| within(folder, name)).collect::<Result<Vec<_>, _>>()?;
        let holds_all = |root: &&Path| listed.iter().all(|path| path.starts_with(root));
        let root = folder.ancestors().find(holds_all).unwrap_or(folder).to_owned();
        let mut listing = Self { root, paths: Vec::new(), entries: 0, bytes: 0 };
        for (path, name) in listed.iter().zip(names) {
            let is_pattern = name.contains('*') && !path.exists();
            let hint = if is_pattern { "; patterns are not expanded, so name the folder" } else { "" };
            listing.add(path).map_err(|why| format!("`files`: {why}{hint}"))?;
        }
        Ok(listing)
    }

    /// Links are followed, so that the snapshot holds none.
    fn add(&mut self, path: &Path) -> Result<(), String> {
        let name = path.strip_prefix(&self.root).unwrap_or(path).to_owned();
        let unreadable = |error: io::Error| format!("cannot read {}: {error}", name.display());
        let about = fs::metadata(path).map_err(unreadable)?;
        self.entries += 1;
        self.bytes += if about.is_file() { about.len() } else { 0 };
        if self.entries > MAX_FILES || self.bytes > MAX_BYTES {
            return Err(format!("they are over the limit of {MAX_FILES} files and {} MiB", MAX_BYTES >> 20));
        } else if about.is_file() {
            self.paths.push(path.into());
            return Ok(());
        } else if !about.is_dir() {
            return Err(format!("{} is neither a file nor a folder", name.display()));
        } else if is_a_data_folder(path) {
            return Err("one of them is a data folder of Tiltyard's; list the program's own files".into());
        }
        for entry in fs::read_dir(path).map_err(unreadable)? {
            let path = entry.map_err(unreadable)?.path();
            if !is_left_by_a_tool(&path) && !is_a_data_folder(&path) {
                self.add(&path)?;
            }
        }
        Ok(())
    }
}

/// Hidden files and caches, such as Cargo's `target`, change although the program does not.
fn is_left_by_a_tool(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_bytes().starts_with(b".") || name == "__pycache__" || path.join("CACHEDIR.TAG").exists()
}

/// It has keys, and the snapshots themselves.
fn is_a_data_folder(path: &Path) -> bool {
    ["tiltyard.db", "builds/CACHEDIR.TAG"].iter().any(|sign| path.join(sign).exists())
}

/// The full path of `listed`, with no `..` left in it.
fn within(folder: &Path, listed: &str) -> Result<PathBuf, String> {
    if listed.trim().is_empty() {
        return Err("`files`: a name is empty".into());
    }
    let mut path = folder.to_owned();
    for part in Path::new(listed).components() {
        match part {
            Component::Normal(name) => path.push(name),
            Component::ParentDir => _ = path.pop(),
            Component::CurDir => {}
            _ => return Err(format!("`files`: {listed} must be a path from the player file's folder")),
        }
    }
    Ok(path)
}

impl PartialEq for Package {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl Eq for Package {}

impl fmt::Debug for Package {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Package").field("hash", &self.hash).finish_non_exhaustive()
    }
}
