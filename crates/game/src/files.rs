//! Reading users' files within a limit, and writing ours whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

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
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // `File::create_new` gives the usual permissions, where a plain temporary file would be private.
    let mut draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    draft.write_all(contents)?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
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
}
