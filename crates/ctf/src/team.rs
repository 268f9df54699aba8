//! The two teams.

use std::fmt;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Team {
    West,
    East,
}

impl Team {
    pub const BOTH: [Self; 2] = [Self::West, Self::East];

    pub const fn other(self) -> Self {
        match self {
            Self::West => Self::East,
            Self::East => Self::West,
        }
    }
}

impl fmt::Display for Team {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::West => "West",
            Self::East => "East",
        })
    }
}

/// One value for each team.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ByTeam<T> {
    pub west: T,
    pub east: T,
}

impl<T> ByTeam<T> {
    pub fn from_fn(mut value: impl FnMut(Team) -> T) -> Self {
        Self { west: value(Team::West), east: value(Team::East) }
    }
}

impl<T: Ord> ByTeam<T> {
    /// The team with the greater value.
    pub fn leader(&self) -> Option<Team> {
        Team::BOTH.into_iter().find(|&team| self[team] > self[team.other()])
    }
}

impl<T> Index<Team> for ByTeam<T> {
    type Output = T;

    fn index(&self, team: Team) -> &T {
        match team {
            Team::West => &self.west,
            Team::East => &self.east,
        }
    }
}

impl<T> IndexMut<Team> for ByTeam<T> {
    fn index_mut(&mut self, team: Team) -> &mut T {
        match team {
            Team::West => &mut self.west,
            Team::East => &mut self.east,
        }
    }
}
