//! Where each unknown stands in a fit's vectors: first the entrants' strengths, then the seats' advantages.

use std::collections::BTreeSet;

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    /// The callers' numbers, in order.
    pub(crate) entrants: Vec<usize>,
    /// Empty if seats are not fitted.
    pub(crate) seats: Vec<usize>,
    /// The inverses of those two, for the hot loops.
    entrant_places: Vec<u32>,
    seat_places: Vec<u32>,
}

/// An entrant in a seat, as two places in the vectors. The second means nothing if seats are not fitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Side {
    pub(crate) entrant: u32,
    pub(crate) seat: u32,
}

impl Layout {
    pub(crate) fn new(entrants: Vec<usize>, seats: BTreeSet<usize>) -> Self {
        let seats = Vec::from_iter(seats);
        let places = |numbers: &[usize], first: usize| {
            let mut places = vec![0; numbers.last().map_or(0, |last| last + 1)];
            numbers.iter().zip(first as u32..).for_each(|(&number, place)| places[number] = place);
            places
        };
        Self { entrant_places: places(&entrants, 0), seat_places: places(&seats, entrants.len()), entrants, seats }
    }

    pub(crate) fn len(&self) -> usize {
        self.entrants.len() + self.seats.len()
    }

    pub(crate) fn has_seats(&self) -> bool {
        !self.seats.is_empty()
    }

    pub(crate) fn entrant(&self, number: usize) -> Option<usize> {
        self.entrants.binary_search(&number).ok()
    }

    pub(crate) fn seat(&self, number: usize) -> Option<usize> {
        Some(self.entrants.len() + self.seats.binary_search(&number).ok()?)
    }

    /// Without seats, every side has the place just past the vectors' end, which [`Self::padded`] fills.
    pub(crate) fn side(&self, (entrant, seat): (u32, u32)) -> Side {
        let seat = if self.has_seats() { self.seat_places[seat as usize] } else { self.len() as u32 };
        Side { entrant: self.entrant_places[entrant as usize], seat }
    }

    /// `vector` and a zero, so that a side's sum needs no test of whether seats are fitted.
    pub(crate) fn padded(vector: &[f64]) -> Vec<f64> {
        vector.iter().copied().chain([0.0]).collect()
    }
}

impl Side {
    /// Of a padded vector.
    pub(crate) fn sum(self, vector: &[f64]) -> f64 {
        vector[self.entrant as usize] + vector[self.seat as usize]
    }

    /// Of the [`odds`](crate::likelihood::odds).
    pub(crate) fn odds(self, odds: &[f64]) -> f64 {
        odds[self.entrant as usize] * odds[self.seat as usize]
    }
}
