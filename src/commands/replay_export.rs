//! `tiltyard replay export`.

use std::path::{Path, PathBuf};

use anyhow::Context as _;
use tiltyard_game::Replay;

use crate::context::Context;
use crate::destination::{Destination, ForceFlag, Output};
use crate::failure::wrong_call;
use crate::input::Input;
use crate::output;

#[derive(clap::Args)]
#[command(allow_missing_positional = true)]
pub struct Args {
    /// [default: standard input]
    file: Option<PathBuf>,
    /// The file to write. Its ending chooses the format
    #[arg(value_name = "OUT.html|OUT.gif")]
    out: PathBuf,
    #[command(flatten)]
    force: ForceFlag,
}

enum Format {
    Html,
    Gif,
}

impl Format {
    fn of(path: &Path) -> anyhow::Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("html" | "htm") => Ok(Self::Html),
            Some("gif") => Ok(Self::Gif),
            _ => Err(wrong_call(format!("cannot export to {}: its name must end in .html or .gif", path.display()))),
        }
    }

    fn render(&self, replay: &Replay) -> anyhow::Result<Vec<u8>> {
        Ok(match self {
            Self::Html => tiltyard_site::export_html(replay)?.into_bytes(),
            Self::Gif => tiltyard_picture::gif(replay)?,
        })
    }
}

pub fn run(args: Args, _context: &Context) -> anyhow::Result<()> {
    let format = Format::of(&args.out)?;
    let output = if matches!(format, Format::Html) { Output::Page } else { Output::Gif };
    let destination = Destination::new(&args.out, output, args.force)?;
    let mut input = Input::open(args.file.as_deref())?;
    let bytes = format.render(&input.replay()?).with_context(|| input.name.display().to_string())?;
    let path = destination.write(&args.out.file_name().unwrap_or_default().to_string_lossy(), &bytes)?;
    output::tell(&format!("Wrote {} ({} KB).", path.display(), bytes.len().div_ceil(1000)));
    Ok(())
}
