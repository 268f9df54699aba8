//! What a game is set up from: the user's options, and the config that a replay stores.

use serde::{Deserialize, Serialize};
use tiltyard_game::{Lineup, SetupError};

use crate::seed::to_uint32;
use crate::{AgentId, Field, Rules, Size, Team};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    #[serde(skip_serializing_if = "Rules::is_first")]
    pub rules: Rules,
    /// How many of the players, from the first, are on West. By default, half.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub west_seats: Option<usize>,
    pub width: u64,
    pub height: u64,
    pub max_ticks: u64,
    pub captures_to_win: u64,
}

impl Options {
    /// For a new game, whose replay and bots' histories grow with each tick.
    pub const MOST_TICKS: u64 = 200_000;
    pub(crate) const USUAL_TICKS: u64 = 1200;
    pub(crate) const USUAL_CAPTURES: u64 = 3;
}

impl Default for Options {
    fn default() -> Self {
        let (width, height) = (Size::DEFAULT.width().into(), Size::DEFAULT.height().into());
        Self {
            rules: Rules::default(),
            west_seats: None,
            width,
            height,
            max_ticks: Self::USUAL_TICKS,
            captures_to_win: Self::USUAL_CAPTURES,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Config {
    #[serde(default, skip_serializing_if = "Rules::is_first")]
    pub rules: Rules,
    pub seats: Vec<SeatSpec>,
    pub max_ticks: u64,
    pub captures_to_win: u64,
    /// The field for the game's seed, so that a replay can be drawn without the generator.
    pub grid: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeatSpec {
    pub id: AgentId,
    pub team: Team,
    /// By default, the id.
    #[serde(default)]
    pub name: Option<String>,
}

impl Config {
    /// Seats West's players first, as `w1`.., then East's as `e1`...
    pub(crate) fn for_lineup(options: &Options, lineup: &Lineup) -> Result<Self, SetupError> {
        if options.max_ticks > Options::MOST_TICKS {
            let (most, asked) = (Options::MOST_TICKS, options.max_ticks);
            return Err(SetupError(format!("the tick limit must be from 1 to {most}, not {asked}")));
        }
        let west_seats = options.west_seats.unwrap_or(lineup.names.len().div_ceil(2));
        let seat = |(index, name): (usize, &String)| {
            let (team, id) = match index.checked_sub(west_seats) {
                None => (Team::West, format!("w{}", index + 1)),
                Some(index) => (Team::East, format!("e{}", index + 1)),
            };
            SeatSpec { id: AgentId::Text(id), team, name: Some(name.clone()) }
        };
        Self::new(lineup.names.iter().enumerate().map(seat).collect(), options, lineup.seed)
    }

    pub fn new(seats: Vec<SeatSpec>, options: &Options, seed: u64) -> Result<Self, SetupError> {
        let field = Field::generate(field_seed(seed), Size::new(options.width, options.height)?);
        let Options { rules, max_ticks, captures_to_win, .. } = *options;
        Ok(Self { rules, seats, max_ticks, captures_to_win, grid: field.rows() })
    }
}

/// A seed passes through a JavaScript number on its way to the generator.
pub(crate) fn field_seed(seed: u64) -> u32 {
    to_uint32(seed as f64)
}
