//! `tiltyard diplomacy`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, bail};
use serde::Deserialize;
use serde_json::json;
use tiltyard_diplomacy::{Diplomacy, ENGINE_JS, Holdings, Map, Orders, Power, Region, adjudicate};
use tiltyard_game::{Described, Json, text};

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

#[derive(Deserialize)]
#[serde(expecting = "an object with \"units\" and \"orders\"")]
struct Board {
    units: serde_json::Map<String, Json>,
    orders: Json,
}

pub fn run(args: Args, _context: &Context) -> anyhow::Result<()> {
    match args.tool {
        Tool::Adjudicate { file, map } => {
            let map = map.load()?;
            Input::open(file.as_deref())?.filter_lines(|board| resolve(&map, &board))?;
        }
        Tool::Engine(args) => engine::run(args, ENGINE_JS)?,
        Tool::Map { map } => say!("{:#}", json!(map.load()?)),
        Tool::Rules => say!("{}", Diplomacy::DESCRIPTOR.rules.trim_end()),
    }
    Ok(())
}

fn resolve(map: &Map, board: &Board) -> anyhow::Result<Json> {
    let units = read_units(map, board).context("units")?;
    let year = adjudicate(&units, &Orders::read(map, &units, None, &board.orders)?);
    let reasons = || units.all().iter().map(|unit| (map.id(unit), year.reason(unit)));
    Ok(json!({
        "results": reasons().map(|(id, reason)| (id, json!(reason.label()))).collect::<Json>(),
        "units": year.units_after().iter().map(|(region, power)| (map.id(region), power.seat())).collect::<Json>(),
        "reasons": reasons().map(|(id, why)| (id, format!("{}: {}", why.label(), why.describe(map)))).collect::<Json>(),
    }))
}

fn read_units(map: &Map, board: &Board) -> anyhow::Result<Holdings> {
    let mut armies: Vec<(Region, Power)> = Vec::new();
    for (spelling, seat) in &board.units {
        let region = map.find(spelling)?;
        let Some(power) = Power::ALL.into_iter().find(|power| *seat == power.seat()) else {
            let seat = seat.to_string();
            bail!("the unit in {} must belong to a seat from 0 to 4, not {}", map.id(region), text::shorten(&seat, 40));
        };
        if armies.iter().any(|&(taken, _)| taken == region) {
            bail!("{} is listed twice; a region holds one unit", map.id(region));
        }
        armies.push((region, power));
    }
    Ok(armies.into_iter().collect())
}
