//! Pairs of players that may not be independent of each other. It flags them with evidence, and a person decides.
//!
//! `docs/fair-play.md` explains the method, and what it cannot see.

mod chance;
mod dealings;
#[cfg(test)]
mod simulation;
mod sources;
mod strengths;
mod tokens;

use schemars::JsonSchema;
use serde::Serialize;

pub use dealings::Dealings;
pub use sources::{given_sources, similar_sources};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suspicion {
    /// Where one of them helps the other, the helper is first.
    pub players: [usize; 2],
    pub kind: Kind,
    /// A plain sentence with the figures, which calls the players "the first" and "the second".
    pub evidence: String,
    /// The ids of a few telling games, latest first.
    pub games: Vec<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "SuspicionKind")]
pub enum Kind {
    SameSource,
    SimilarSource,
    Feeding,
    Supporting,
}
