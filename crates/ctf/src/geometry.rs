//! Cells and the moves between them.

use serde::{Deserialize, Serialize};

/// `x` grows to the right and `y` downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell {
    pub x: u8,
    pub y: u8,
}

impl Cell {
    /// The Manhattan distance, which ignores walls.
    pub fn distance(self, other: Self) -> u16 {
        u16::from(self.x.abs_diff(other.x)) + u16::from(self.y.abs_diff(other.y))
    }

    /// The next cell along. A step off the top or the left wraps to 255, which is outside every field.
    #[must_use]
    pub fn towards(self, direction: Direction) -> Self {
        let (dx, dy) = [(0, -1), (0, 1), (-1, 0), (1, 0), (0, 0)][direction as usize];
        Self { x: self.x.wrapping_add_signed(dx), y: self.y.wrapping_add_signed(dy) }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
    #[default]
    Stay,
}

impl Direction {
    pub const ALL: [Self; 5] = [Self::Up, Self::Down, Self::Left, Self::Right, Self::Stay];
    pub(crate) const MOVING: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The string that a bot returns.
    pub fn name(self) -> &'static str {
        ["up", "down", "left", "right", "stay"][self as usize]
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|direction| direction.name() == name)
    }

    /// The letter in a replay's steps.
    pub fn letter(self) -> char {
        char::from(self.name().as_bytes()[0])
    }

    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|direction| direction.letter() == letter)
    }
}
