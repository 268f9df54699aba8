//! What the store keeps about a tournament besides its games.

use std::fmt;

use serde::{Deserialize, Serialize};
use tiltyard_game::{Json, ModelSettings, PlayerInfo};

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
    /// A comparison's answer.
    pub(crate) conclusion: Option<String>,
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
    /// Two versions play until one is known to be better.
    Comparison,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::RoundRobin => "round robin",
            Self::Gauntlet => "gauntlet",
            Self::Tables => "balanced tables",
            Self::Comparison => "comparison",
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    #[serde(flatten)]
    pub(crate) player: PlayerInfo,
    /// The player's, which cannot be read back through `flatten`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) settings: Option<Box<ModelSettings>>,
    /// A house player that only fills short tables. It is rated, since others' ratings depend on it, but not ranked.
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
