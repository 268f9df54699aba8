//! The five powers.

use std::fmt;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};
use tiltyard_game::Seat;

/// One of the five sides. Its place in [`Power::ALL`] is its seat, and it serialises as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Power {
    Red,
    Blue,
    Green,
    Yellow,
    Violet,
}

impl Power {
    pub const COUNT: usize = 5;
    pub const ALL: [Power; Power::COUNT] = [Power::Red, Power::Blue, Power::Green, Power::Yellow, Power::Violet];
    pub(crate) const NAMES: [&str; Power::COUNT] = ["Red", "Blue", "Green", "Yellow", "Violet"];

    pub fn from_seat(seat: usize) -> Option<Power> {
        Power::ALL.get(seat).copied()
    }

    pub fn seat(self) -> usize {
        self as usize
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self.seat()]
    }

    pub(crate) fn others(self) -> impl Iterator<Item = Power> {
        Power::ALL.into_iter().filter(move |&other| other != self)
    }
}

impl fmt::Display for Power {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl From<Power> for Seat {
    fn from(power: Power) -> Seat {
        Seat(power as u8)
    }
}

/// One value for each power.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ByPower<T>(pub(crate) [T; Power::COUNT]);

impl<T> ByPower<T> {
    pub(crate) fn from_fn(value: impl FnMut(Power) -> T) -> Self {
        ByPower(Power::ALL.map(value))
    }
}

impl<T> Index<Power> for ByPower<T> {
    type Output = T;

    #[inline]
    fn index(&self, power: Power) -> &T {
        &self.0[power as usize]
    }
}

impl<T> IndexMut<Power> for ByPower<T> {
    #[inline]
    fn index_mut(&mut self, power: Power) -> &mut T {
        &mut self.0[power as usize]
    }
}
