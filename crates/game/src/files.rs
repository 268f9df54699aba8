//! Reading users' files within a limit, and writing ours whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::text;

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("{} is larger than the limit of {} KiB", path.display(), limit / 1024)]
    TooLarge { path: PathBuf, limit: u64 },
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
}

/// All of `source`, which errors call `name`, if it holds at most `limit` bytes.
pub fn read_from(source: impl Read, name: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes).map_err(|cause| FileError::Read { path: name.into(), cause })?;
    if bytes.len() as u64 > limit {
        return Err(FileError::TooLarge { path: name.into(), limit });
    }
    Ok(bytes)
}

pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    read_from(File::open(path).map_err(|cause| FileError::Read { path: path.into(), cause })?, path, limit)
}

/// A text file, decoded by [`text::decode`].
pub fn read_text(path: &Path, limit: u64) -> Result<String, FileError> {
    Ok(text::decode(&read_bytes(path, limit)?).into_owned())
}

/// Replaces `path` in one step, making its folder if need be, so that a crash never leaves half a file.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), FileError> {
    replace(path, contents.as_ref()).map_err(|cause| FileError::Write { path: path.into(), cause })
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    // A device or a pipe, such as /dev/stdout, is written to and never replaced.
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return fs::write(path, contents);
    }
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let mut draft = draft_in(folder_of(&path))?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    draft.write_all(contents)?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

/// Writes a new file in `folder`, called `name` or else the first that is free of `name-2`, `name-3` and so on.
pub fn add(folder: &Path, name: &str, contents: impl AsRef<[u8]>) -> Result<PathBuf, FileError> {
    let add = || {
        let mut draft = draft_in(folder)?;
        draft.write_all(contents.as_ref())?;
        draft.as_file().sync_all()?;
        let (mut path, mut number) = (folder.join(name), 1);
        loop {
            match draft.persist_noclobber(&path) {
                Ok(_) => return Ok(path),
                Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => draft = taken.file,
                Err(failure) => return Err(failure.error),
            }
            number += 1;
            path = numbered(&folder.join(name), number);
        }
    };
    add().map_err(|cause| FileError::Write { path: folder.join(name), cause })
}

/// `game.json` as `game-2.json`.
pub fn numbered(path: &Path, number: impl std::fmt::Display) -> PathBuf {
    let extension = path.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
    path.with_file_name(format!("{}-{number}{extension}", path.file_stem().unwrap_or_default().display()))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A file that vanishes unless it is persisted. It has the usual permissions, where a temporary file is private.
pub fn draft_in(folder: &Path) -> io::Result<NamedTempFile> {
    fs::create_dir_all(folder)?;
    tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))
}

/// Makes `folder`, and whichever of its parents are missing, for their owner alone.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writing_replaces_the_file_and_leaves_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/file.txt");
        write(&path, "one").unwrap();
        write(&path, "two").unwrap();
        assert_eq!(read_text(&path, 3).unwrap(), "two");
        assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    }

    #[test]
    fn an_endless_source_is_cut_off_at_the_limit() {
        let error = read_from(io::repeat(0), Path::new("endless"), 2048).unwrap_err();
        assert_eq!(error.to_string(), "endless is larger than the limit of 2 KiB");
    }

    #[test]
    fn adding_takes_a_free_name() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["one", "two", "three"].map(|text| add(folder.path(), "game.json", text).unwrap());
        assert_eq!(paths, ["game.json", "game-2.json", "game-3.json"].map(|name| folder.path().join(name)));
        assert_eq!(read_text(&paths[0], 3).unwrap(), "one");
    }
}
