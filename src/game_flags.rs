//! The flags that set up a game, shared by every command that plays one.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context as _;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use tiltyard_catalog::GameKind;
use tiltyard_game::files;
use tiltyard_sandbox::{Clock, RuntimeChoice, Settings};

const MAX_MAP_BYTES: u64 = 1 << 20;
/// A day.
const MAX_DEADLINE_MS: u64 = 86_400_000;

/// Reads a game's name.
pub fn game_name() -> impl TypedValueParser<Value = &'static dyn GameKind> {
    PossibleValuesParser::new(tiltyard_catalog::games().map(|game| game.about().name))
        .try_map(|name| tiltyard_catalog::game(&name))
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "JavaScript bots")]
pub struct SandboxFlags {
    /// The engine: auto takes Node if a suitable one is on PATH and can be confined, and the built-in QuickJS otherwise
    #[arg(long, value_name = "auto|node|quickjs", default_value_t)]
    runtime: RuntimeChoice,

    /// Charge a bot its own CPU time, which a busy machine cannot change, or elapsed time
    #[arg(long, value_name = "cpu|wall", default_value_t)]
    clock: Clock,

    /// Run bots on Node where this system cannot confine it, as on macOS. Only for bots that you trust
    #[arg(long)]
    unconfined: bool,
}

impl SandboxFlags {
    pub fn settings(&self) -> Settings {
        Settings { runtime: self.runtime, clock: self.clock, unconfined: self.unconfined }
    }
}

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Capture the Flag")]
pub struct CtfFlags {
    /// How many seats a lone player fills, from 1 to 4
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u8).range(1..=4))]
    pub size: u8,

    /// The field's width: odd, from 9 to 201
    #[arg(long, value_name = "W", default_value_t = tiltyard_ctf::Options::default().width)]
    width: u64,

    /// The field's height: odd, from 9 to 201
    #[arg(long, value_name = "H", default_value_t = tiltyard_ctf::Options::default().height)]
    height: u64,

    /// The tick at which time runs out, up to 200000
    #[arg(long, value_name = "N", default_value_t = tiltyard_ctf::Options::default().max_ticks)]
    max_ticks: u64,

    /// How many captures end the game
    #[arg(long, value_name = "N", default_value_t = tiltyard_ctf::Options::default().captures_to_win)]
    captures_to_win: u64,

    /// The time for a move of an exec: player; JavaScript bots always have 150 ms [default: 1000]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(1..=MAX_DEADLINE_MS))]
    pub deadline_ms: Option<u64>,
}

impl CtfFlags {
    pub fn options(&self) -> tiltyard_ctf::Options {
        let Self { width, height, max_ticks, captures_to_win, .. } = *self;
        tiltyard_ctf::Options { west_seats: None, width, height, max_ticks, captures_to_win }
    }
}

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Diplomacy")]
pub struct DiplomacyFlags {
    /// The last year
    #[arg(long, value_name = "N", default_value_t = tiltyard_diplomacy::Options::default().years)]
    years: u32,

    /// How many turns to talk each power has in a year
    #[arg(long, value_name = "N", default_value_t = tiltyard_diplomacy::Options::default().negotiation_rounds)]
    negotiation_rounds: u32,

    /// The time for a turn [default: 10000, and 180000 for a model]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(1..=MAX_DEADLINE_MS))]
    pub deadline_ms: Option<u64>,

    #[command(flatten)]
    map: MapFlag,
}

impl DiplomacyFlags {
    pub fn options(&self) -> anyhow::Result<tiltyard_diplomacy::Options> {
        let Self { years, negotiation_rounds, .. } = *self;
        Ok(tiltyard_diplomacy::Options { years, negotiation_rounds, map: self.map.load()? })
    }
}

#[derive(Clone, Debug, clap::Args)]
pub struct MapFlag {
    /// Another five-power map, as JSON [default: The Ring]
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
}

impl MapFlag {
    pub fn load(&self) -> anyhow::Result<Arc<tiltyard_diplomacy::Map>> {
        let Some(path) = &self.map else { return Ok(tiltyard_diplomacy::Map::ring()) };
        let map = tiltyard_diplomacy::Map::read(&files::read_text(path, MAX_MAP_BYTES)?);
        map.map(Arc::new).with_context(|| path.display().to_string())
    }
}
