//! `tiltyard diplomacy`.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::json;
use tiltyard_diplomacy::{Board, Diplomacy, ENGINE_JS, Map};
use tiltyard_game::{Described, Json};

use super::engine;
use crate::context::Context;
use crate::input::Input;
use crate::option_flags::read_document;

#[derive(clap::Args)]
struct MapFlag {
    /// The map: ring, wheel, old-ring, or a JSON file [default: ring]
    #[arg(long, value_name = "NAME|FILE")]
    map: Option<PathBuf>,
}

impl MapFlag {
    fn load(&self) -> anyhow::Result<Arc<Map>> {
        let Some(path) = &self.map else { return Ok(Map::ring()) };
        Ok(match read_document("map", path, Map::BUILT_IN, |text| Map::read(text).map(|map| json!(map)))? {
            Json::String(name) => Map::named(&name)?,
            whole => serde_json::from_value(whole)?,
        })
    }
}

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    tool: Tool,
}

#[derive(clap::Subcommand)]
enum Tool {
    /// Resolve one year's movement: JSON Lines of {units, orders} in, and of {results, units, reasons} out
    Adjudicate {
        /// [default: standard input]
        file: Option<PathBuf>,
        #[command(flatten)]
        map: MapFlag,
    },
    /// Write out engine.js, the DiplomacyEngine that bots see, for your own tests in Node
    Engine(engine::Args),
    /// Print The Ring as JSON, to start a map of your own from; with --map, check that map and print it
    Map {
        #[command(flatten)]
        map: MapFlag,
    },
    /// Print the rules, as Markdown
    Rules,
}

pub fn run(args: Args, _context: &Context) -> anyhow::Result<()> {
    match args.tool {
        Tool::Adjudicate { file, map } => {
            let map = map.load()?;
            Input::open(file.as_deref())?.filter_lines(|board: Board| Ok(board.resolve(&map)?))?;
        }
        Tool::Engine(args) => engine::run(args, ENGINE_JS)?,
        Tool::Map { map } => say!("{:#}", json!(map.load()?)),
        Tool::Rules => say!("{}", Diplomacy::DESCRIPTOR.rules.trim_end()),
    }
    Ok(())
}
