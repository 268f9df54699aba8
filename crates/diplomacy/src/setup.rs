//! What a game starts from.

use std::ops::{Not, RangeInclusive};
use std::sync::Arc;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use tiltyard_game::{Json, Lineup, SetupError, text};

use crate::map::Map;
use crate::power::Power;
use crate::rules::Rules;

/// What a user may choose.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    #[serde(skip_serializing_if = "Rules::is_first")]
    pub rules: Rules,
    /// The game ends after this many years, unless it is won sooner.
    pub years: u32,
    /// How many negotiation turns each power gets in a year.
    pub negotiation_rounds: u32,
    /// Whether messages may carry formal promises.
    #[serde(skip_serializing_if = "Not::not")]
    pub promises: bool,
    #[serde(deserialize_with = "named_or_whole")]
    pub map: Arc<Map>,
}

fn named_or_whole<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<Map>, D::Error> {
    match Json::deserialize(deserializer)? {
        Json::String(name) => Map::named(&name).map_err(D::Error::custom),
        whole => serde_json::from_value(whole).map_err(D::Error::custom),
    }
}

impl Options {
    pub const YEARS: RangeInclusive<u32> = 1..=100;
    pub const NEGOTIATION_ROUNDS: RangeInclusive<u32> = 0..=20;
    pub(crate) const USUAL_YEARS: u32 = 10;
    pub(crate) const USUAL_ROUNDS: u32 = 2;
}

impl Default for Options {
    fn default() -> Options {
        Options {
            rules: Rules::default(),
            years: Self::USUAL_YEARS,
            negotiation_rounds: Self::USUAL_ROUNDS,
            promises: false,
            map: Map::ring(),
        }
    }
}

/// The options and the seating, as a replay stores them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    #[serde(default, skip_serializing_if = "Rules::is_first")]
    pub(crate) rules: Rules,
    pub(crate) names: [String; Power::COUNT],
    pub(crate) years: u32,
    pub(crate) negotiation_rounds: u32,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(crate) promises: bool,
    /// The longest that any seat has.
    pub(crate) turn_deadline_ms: u64,
    /// Only where the seats' deadlines differ.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) seat_deadlines_ms: Option<[u64; Power::COUNT]>,
    pub(crate) map: Arc<Map>,
}

impl Setup {
    pub(crate) fn new(options: &Options, lineup: &Lineup) -> Result<Setup, SetupError> {
        let names = lineup.names.clone().try_into().map_err(|names: Vec<_>| {
            SetupError(format!("Diplomacy needs exactly {} players, not {}", Power::COUNT, names.len()))
        })?;
        let Options { rules, years, negotiation_rounds, promises, map } = options.clone();
        let turn_deadline_ms = lineup.deadlines_ms.iter().copied().max().unwrap_or_default();
        let seat_deadlines_ms =
            lineup.deadlines_ms.as_slice().try_into().ok().filter(|each| *each != [turn_deadline_ms; Power::COUNT]);
        let setup =
            Setup { rules, names, years, negotiation_rounds, promises, turn_deadline_ms, seat_deadlines_ms, map };
        setup.check()?;
        Ok(setup)
    }

    pub(crate) fn check(&self) -> Result<(), SetupError> {
        let within = |name: &str, value: u32, range: RangeInclusive<u32>| match range.contains(&value) {
            true => Ok(()),
            false => Err(SetupError(format!("{name} must be from {} to {}, not {value}", range.start(), range.end()))),
        };
        within("years", self.years, Options::YEARS)?;
        within("negotiation_rounds", self.negotiation_rounds, Options::NEGOTIATION_ROUNDS)
    }

    pub(crate) fn name(&self, power: Power) -> &str {
        &self.names[power.seat()]
    }

    pub(crate) fn deadline_ms(&self, power: Power) -> u64 {
        self.seat_deadlines_ms.map_or(self.turn_deadline_ms, |each| each[power.seat()])
    }

    /// "Red (tactician)", safe to print.
    pub(crate) fn title(&self, power: Power) -> String {
        format!("{power} ({})", text::printable(self.name(power)))
    }
}
