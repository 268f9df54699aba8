//! `tiltyard ctf`.

use std::path::PathBuf;

use tiltyard_ctf::{ENGINE_JS, Field, Options, Size};

use super::engine;
use crate::failure::wrong_call;
use crate::input::Input;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    tool: Tool,
}

#[derive(clap::Subcommand)]
enum Tool {
    /// Print the field for a seed
    Field {
        /// Any number; it is reduced to 32 bits as JavaScript does
        #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = seed)]
        seed: u32,
        /// Odd, from 9 to 201
        #[arg(long, value_name = "W", default_value_t = Options::default().width)]
        width: u64,
        /// Odd, from 9 to 201
        #[arg(long, value_name = "H", default_value_t = Options::default().height)]
        height: u64,
    },
    /// Play written moves: JSON Lines of {seats, options, moves} in, and of {events, state, result} out
    Simulate {
        /// [default: standard input]
        file: Option<PathBuf>,
    },
    /// Write out engine.js, the FlagEngine that bots see, for your own tests in Node
    Engine(engine::Args),
}

fn seed(text: &str) -> Result<u32, &'static str> {
    tiltyard_ctf::seed_from_text(text).ok_or("a seed is a number")
}

pub fn run(args: Args) -> anyhow::Result<()> {
    match args.tool {
        Tool::Field { seed, width, height } => {
            let size = Size::new(width, height).map_err(wrong_call)?;
            say!("{}", Field::generate(seed, size).rows().join("\n"));
        }
        Tool::Simulate { file } => {
            Input::open(file.as_deref())?.filter_lines(|script| Ok(tiltyard_ctf::simulate(script)?))?
        }
        Tool::Engine(args) => engine::run(args, ENGINE_JS)?,
    }
    Ok(())
}
