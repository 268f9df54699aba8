//! Where an output is written. It replaces only an output of its own kind, unless it is forced.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use tiltyard_game::Replay;
use tiltyard_game::files;
use tiltyard_tournament::history::Report;

use crate::failure::wrong_call;

/// Each kind of output shows what it is within this many bytes.
const TELLING_BYTES: u64 = 16 << 10;

#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct ForceFlag {
    /// Write over a file that Tiltyard did not write as this kind of output
    #[arg(long)]
    pub force: bool,
}

#[derive(Clone, Copy)]
pub enum Output {
    Replay,
    Report,
    Page,
    Gif,
    /// With its source.
    Engine(&'static str),
}

impl Output {
    fn name(self) -> &'static str {
        match self {
            Self::Replay => "a replay",
            Self::Report => "a report",
            Self::Page | Self::Gif => "an export",
            Self::Engine(_) => "an engine for this game",
        }
    }

    pub fn is_at(self, path: &Path) -> bool {
        let mut start = Vec::new();
        let is_read = File::open(path).and_then(|file| file.take(TELLING_BYTES).read_to_end(&mut start)).is_ok();
        let first_line = |text: &[u8]| text.split(|&byte| byte == b'\n').next().map(<[u8]>::to_vec);
        is_read
            && match self {
                Self::Replay => Replay::begins(&start),
                Self::Report => Report::is_html(&start),
                Self::Page => tiltyard_site::is_exported_html(&start),
                Self::Gif => tiltyard_picture::is_our_gif(&start),
                Self::Engine(source) => first_line(&start) == first_line(source.as_bytes()),
            }
    }
}

/// A file or a folder that has been checked, before the work whose output it takes.
pub struct Destination {
    path: PathBuf,
    output: Output,
    force: bool,
}

impl Destination {
    pub fn new(path: &Path, output: Output, ForceFlag { force }: ForceFlag) -> anyhow::Result<Self> {
        let destination = Self { path: path.into(), output, force };
        destination.check()?;
        Ok(destination)
    }

    pub fn is_folder(path: &Path) -> bool {
        path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
    }

    /// In a folder the file is called `name`, or the like if that is taken. Returns where it is.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> anyhow::Result<PathBuf> {
        if Self::is_folder(&self.path) {
            return Ok(files::add(&self.path, name, contents)?);
        }
        // Again, since a long run may have passed.
        self.check()?;
        files::write(&self.path, contents)?;
        Ok(self.path.clone())
    }

    fn check(&self) -> anyhow::Result<()> {
        if tiltyard_store::is_own_file(&fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone())) {
            let path = self.path.display();
            return Err(wrong_call(format!(
                "{path} is named as the data folder's own files are, which not even --force replaces"
            )));
        }
        // A device or a pipe, such as /dev/stdout, holds nothing to lose, and nor does an empty file.
        let holds_something = fs::metadata(&self.path).is_ok_and(|found| found.is_file() && found.len() > 0);
        if holds_something && !self.force && !self.output.is_at(&self.path) {
            return Err(wrong_call(format!(
                "{} exists, and is not {} that Tiltyard wrote; choose another file, or add --force to replace it",
                self.path.display(),
                self.output.name()
            )));
        }
        Ok(())
    }
}
