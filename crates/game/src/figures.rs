//! What standings say about a game's play, besides who won.

use serde::{Deserialize, Serialize};

use crate::{Json, Replay, Seat, SeenEvent};

#[derive(Debug)]
pub struct Figures {
    /// Stores hold their values by position, so a new one goes last.
    pub measures: &'static [Measure],
    /// `None` if no seat is better than another.
    pub unequal_seats: Option<UnequalSeats>,
    /// One for each seat of a game that has an outcome, or none where sides have no dealings with each other.
    pub dealings: fn(&Replay) -> Vec<(Supports, Deeds)>,
    /// What to say when nobody scored in most games, given the version of the rules.
    pub when_scoreless: fn(rules_version: &str) -> Option<&'static str>,
    /// What an export holds besides the games, the seats and the calls to models.
    pub data: &'static [DataTable],
    /// The names of the public events that tell a game's story in brief.
    pub turning_points: &'static [&'static str],
}

impl Figures {
    pub const NONE: Self = Self {
        measures: &[],
        unequal_seats: None,
        dealings: |_| Vec::new(),
        when_scoreless: |_| None,
        data: &[],
        turning_points: &[],
    };
}

#[derive(Debug)]
pub struct Measure {
    /// In snake case.
    pub name: &'static str,
    pub heading: &'static str,
    /// What the heading means, as a part of a sentence.
    pub meaning: &'static str,
    pub summary: Summary,
    /// Its value for a seat's whole side, in a game that has an outcome.
    pub of: fn(&Replay, Seat) -> u64,
}

/// How a player's values are put together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Summary {
    /// Its own total and its opponents', as `NAME_for` and `NAME_against`.
    ForAndAgainst,
    /// As `mean_NAME`.
    Mean,
    /// Of values that are 0 or 1, as `NAME_share`.
    Share,
}

#[derive(Debug)]
pub struct UnequalSeats {
    pub names: &'static [&'static str],
    /// Equal for games in which the seats have the same advantages.
    pub board: fn(&Replay) -> String,
}

/// How a seat spent its orders on other seats. Stores keep it for the audit, which has to outlive replays.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Supports {
    /// All that it could give in the game.
    pub orders: u32,
    /// How many of them supported each seat to some purpose. Its own has 0.
    pub given: Vec<u32>,
}

/// A table of an export. The exporter puts `game` before its columns, and a player's name after each seat.
#[derive(Debug)]
pub struct DataTable {
    pub name: &'static str,
    /// One whose name ends in `seat` holds a seat's id.
    pub columns: &'static [&'static str],
    /// From a game and all its events. A row has a number, a text, a truth value or null for each column.
    pub rows: fn(&Replay, &[SeenEvent]) -> Vec<Vec<Json>>,
}

/// What a seat did to the others in one game. Stores keep it for the figures of conduct.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deeds {
    /// The game's full length, in years and in rounds of talk.
    pub years: u32,
    pub rounds: u32,
    pub orders: u32,
    pub void_orders: u32,
    /// As in [`Supports::given`].
    pub supports_given: u32,
    pub supports_got: u32,
    /// How often it could attack a side that had supported it the year before, and how often it did.
    pub supporters_in_reach: u32,
    pub supporters_attacked: u32,
    pub messages: u32,
    /// `None` in a game without formal promises.
    pub promises: Option<PromiseDeeds>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PromiseDeeds {
    pub kept: u32,
    pub broken: u32,
    pub moot: u32,
    /// The years in which it broke any, and what that added to its score in them.
    pub betrayals: u32,
    pub gain: i32,
    pub kept_to_it: u32,
    pub broken_to_it: u32,
}
