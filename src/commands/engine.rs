//! `tiltyard ctf engine` and `tiltyard diplomacy engine`.

use std::path::PathBuf;

use crate::destination::{Destination, ForceFlag, Output};

#[derive(clap::Args)]
pub struct Args {
    /// [default: standard output]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: ForceFlag,
}

pub fn run(args: Args, source: &'static str) -> anyhow::Result<()> {
    match args.out.filter(|path| path.as_os_str() != "-") {
        Some(path) => drop(Destination::new(&path, Output::Engine(source), args.force)?.write("engine.js", source)?),
        None => say!("{}", source.trim_end()),
    }
    Ok(())
}
