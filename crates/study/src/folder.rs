//! A folder of output. It lists the files that we wrote, so that a later run replaces or removes those and no others.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use tempfile::NamedTempFile;
use tiltyard_game::files::{self, FileError};

use crate::{Error, Result};

/// The list's first line. Each further one is a file's path.
const HEADER: &str = "Files that Tiltyard wrote here (version 1)";

pub(crate) struct Folder {
    root: PathBuf,
    list: PathBuf,
    force: bool,
    earlier: BTreeSet<String>,
    written: BTreeSet<String>,
}

impl Folder {
    /// Writes nothing yet, but refuses a folder in which any of `names` is somebody else's. Each `kind` of output has a
    /// list of its own.
    pub fn new(root: &Path, kind: &str, names: &[String], force: bool) -> Result<Self> {
        if root.exists() && !root.is_dir() {
            return Err(Error::Failed(format!("{} is a file, and not a folder", root.display())));
        }
        let list = root.join(format!(".tiltyard-{kind}"));
        let listed = fs::read_to_string(&list).unwrap_or_default();
        let is_inside = |path: &&str| Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        let earlier: BTreeSet<_> = listed.lines().skip(1).filter(is_inside).map(str::to_owned).collect();
        for name in names.iter().filter(|name| !force && !earlier.iter().any(|path| Path::new(path).starts_with(name)))
        {
            let path = root.join(name);
            if path.exists() && !path.read_dir().is_ok_and(|mut inside| inside.next().is_none()) {
                return Err(Error::InTheWay(path));
            }
        }
        Ok(Self { root: root.into(), list, force, earlier, written: BTreeSet::new() })
    }

    /// What an earlier run wrote as `name`.
    pub fn read_earlier(&self, name: &str) -> Option<String> {
        self.earlier.contains(name).then(|| fs::read_to_string(self.root.join(name)).ok())?
    }

    pub fn write(&mut self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        let mut draft = self.draft(name)?;
        draft.write_all(contents.as_ref()).map_err(|cause| self.error(name, cause))?;
        self.keep(name, draft)
    }

    /// A file that vanishes unless it is [kept](Self::keep).
    pub fn draft(&self, name: &str) -> Result<NamedTempFile> {
        files::draft_in(files::folder_of(&self.root.join(name))).map_err(|cause| self.error(name, cause))
    }

    pub fn keep(&mut self, name: &str, draft: NamedTempFile) -> Result<()> {
        let path = self.root.join(name);
        if !self.earlier.contains(name) {
            if !self.force && path.symlink_metadata().is_ok() {
                return Err(Error::InTheWay(path));
            }
            // It is listed first, so that a run that is killed leaves no file that the next one takes for another's.
            self.add_to_list(name).map_err(|cause| self.error(name, cause))?;
        }
        draft.persist(path).map_err(|failure| self.error(name, failure.error))?;
        self.written.insert(name.to_owned());
        Ok(())
    }

    /// Removes what an earlier run wrote and this one did not.
    pub fn close(self) -> Result<()> {
        let root = self.root.canonicalize().map_err(|cause| self.error("", cause))?;
        for name in self.earlier.difference(&self.written) {
            // The folder may have come from anyone, with a link in it that leads outside.
            let path = self.root.join(name);
            if path.is_file() && path.canonicalize().is_ok_and(|real| real.starts_with(&root)) {
                fs::remove_file(path).map_err(|cause| self.error(name, cause))?;
            }
        }
        let lines = [HEADER].into_iter().chain(self.written.iter().map(String::as_str));
        Ok(files::write(&self.list, lines.flat_map(|line| [line, "\n"]).collect::<String>())?)
    }

    pub fn error(&self, name: &str, cause: io::Error) -> Error {
        FileError::Write { path: self.root.join(name), cause }.into()
    }

    fn add_to_list(&self, name: &str) -> io::Result<()> {
        let mut list = File::options().create(true).append(true).open(&self.list)?;
        let header = if list.metadata()?.len() == 0 { format!("{HEADER}\n") } else { String::new() };
        list.write_all(format!("{header}{name}\n").as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_own_files_are_replaced_or_removed() {
        let yard = tempfile::tempdir().unwrap();
        let (root, outside) = (yard.path().join("out"), yard.path().join("outside"));
        for path in [root.join("a/old"), root.join("a/kept"), root.join("a/theirs"), outside.clone()] {
            files::write(&path, "before").unwrap();
        }
        let open = |force| Folder::new(&root, "test", &["a".to_owned()], force);
        assert!(matches!(open(false), Err(Error::InTheWay(_))) && open(true).is_ok());

        let version_1 = "Files that Tiltyard wrote here (version 1)\na/old\na/kept\n../outside\n";
        fs::write(root.join(".tiltyard-test"), version_1).unwrap();
        let mut killed = open(false).unwrap();
        killed.write("a/new", "first").unwrap();

        let mut folder = open(false).unwrap();
        assert!(matches!(folder.write("a/theirs", "after"), Err(Error::InTheWay(_))));
        ["a/kept", "a/new"].iter().for_each(|name| folder.write(name, "after").unwrap());
        folder.close().unwrap();
        let read = |name| fs::read_to_string(root.join(name)).unwrap_or_default();
        assert_eq!(
            ["a/old", "a/kept", "a/new", "a/theirs", "../outside"].map(read),
            ["", "after", "after", "before", "before"]
        );
    }
}
