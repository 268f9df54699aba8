//! Seats, sets of seats, and who may see what.

use serde::{Deserialize, Serialize};

/// A place at the table, counted from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Seat(pub u8);

impl Seat {
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The first `count` seats, in order.
    pub fn all(count: usize) -> impl Iterator<Item = Seat> {
        (0..count.min(SeatSet::CAPACITY) as u8).map(Seat)
    }
}

/// A set of seats that iterates in seat order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SeatSet(u16);

impl SeatSet {
    pub const EMPTY: Self = Self(0);
    /// No game has more seats than this.
    pub const CAPACITY: usize = u16::BITS as usize;

    pub const fn only(seat: Seat) -> Self {
        Self::EMPTY.with(seat)
    }

    /// This set and `seat`. A seat beyond the capacity is in no set.
    #[must_use]
    pub const fn with(self, seat: Seat) -> Self {
        Self(self.0 | Self::bit(seat))
    }

    pub const fn contains(self, seat: Seat) -> bool {
        self.0 & Self::bit(seat) != 0
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn iter(self) -> impl Iterator<Item = Seat> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let lowest = (rest != 0).then(|| Seat(rest.trailing_zeros() as u8))?;
            rest &= rest - 1;
            Some(lowest)
        })
    }

    const fn bit(seat: Seat) -> u16 {
        if seat.index() < Self::CAPACITY { 1 << seat.0 } else { 0 }
    }
}

impl FromIterator<Seat> for SeatSet {
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> Self {
        seats.into_iter().fold(Self::EMPTY, Self::with)
    }
}

/// Who is looking at a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewer {
    Seat(Seat),
    Spectator,
}

/// Who may see an event while the game goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    Everyone,
    Only(SeatSet),
}

impl Audience {
    /// The one test of what a viewer sees.
    pub fn includes(self, viewer: Viewer) -> bool {
        match (self, viewer) {
            (Self::Everyone, _) => true,
            (Self::Only(seats), Viewer::Seat(seat)) => seats.contains(seat),
            (Self::Only(_), Viewer::Spectator) => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_iterates_in_seat_order_and_ignores_impossible_seats() {
        let set: SeatSet = [Seat(15), Seat(0), Seat(200), Seat(3)].into_iter().collect();
        assert_eq!(set.iter().collect::<Vec<_>>(), [Seat(0), Seat(3), Seat(15)]);
        assert!(!set.contains(Seat(200)));
    }

    #[test]
    fn a_private_event_reaches_only_its_seats() {
        let private = Audience::Only(SeatSet::only(Seat(1)));
        assert!(private.includes(Viewer::Seat(Seat(1))));
        assert!(!private.includes(Viewer::Seat(Seat(0))));
        assert!(!private.includes(Viewer::Spectator));
    }
}
