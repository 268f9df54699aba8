//! What the store keeps about a tournament besides its games.

use std::fmt;

use serde::{Deserialize, Serialize};
use tiltyard_game::{Json, PlayerInfo};
use tiltyard_players::Credit;

/// A new field needs a default, so that stored tournaments still load.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Definition {
    pub(crate) game: String,
    pub(crate) rules_version: String,
    pub(crate) format: Format,
    pub(crate) rounds: u32,
    pub(crate) seed: u64,
    pub(crate) options: Json,
    pub(crate) entrants: Vec<Entry>,
    pub(crate) invalid: Vec<Invalid>,
    /// A comparison's answer, a tuning run's choice, or why an adaptive schedule ended.
    pub(crate) conclusion: Option<String>,
    /// The factor on the width of its intervals, where games were chosen by earlier results.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) widening: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// Every two entrants meet.
    RoundRobin,
    /// The challengers meet everyone.
    Gauntlet,
    /// Entrants rotate through the seats of a table.
    Tables,
    /// Games go where the order is in doubt.
    Adaptive,
    /// Two versions play until one is known to be better.
    Comparison,
    /// Variants of one player are halved until one is left.
    Tuning,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::RoundRobin => "round robin",
            Self::Gauntlet => "gauntlet",
            Self::Tables => "balanced tables",
            Self::Adaptive => "adaptive schedule",
            Self::Comparison => "comparison",
            Self::Tuning => "tuning",
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    #[serde(flatten)]
    pub(crate) player: PlayerInfo,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) credit: Option<Credit>,
    /// A house player that only fills short tables or is the baseline. It is rated, but not ranked.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) filler: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) price: Option<Price>,
}

/// What the user says a million of a model's tokens cost.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Price {
    pub(crate) input: f64,
    pub(crate) output: f64,
}

/// An entrant that cannot play, and so is not ranked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invalid {
    pub name: String,
    pub reason: String,
}
