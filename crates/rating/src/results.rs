use std::collections::{BTreeMap, BTreeSet};

use crate::likelihood::Sums;
use crate::{Fit, Strengths};

/// Where one side finished in a game. A lower rank is better, and equal ranks are a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finish {
    pub rank: u32,
    pub entrant: usize,
    /// Seats that may have different advantages have different numbers, which should be small.
    pub seat: usize,
}

/// The games of one unit, each sorted from first to last.
pub(crate) type Unit = Vec<Vec<Finish>>;

/// The games to be rated.
///
/// Equal units are counted, not listed. So the order in which they are added cannot change even the last bit of a
/// rating, and memory does not grow with the rounds of a round robin.
#[derive(Clone, Debug, Default)]
pub struct Results {
    pub(crate) units: BTreeMap<Unit, u32>,
    pub(crate) sums: Sums,
    /// How often each entrant has had each seat.
    seatings: BTreeMap<usize, BTreeMap<usize, u64>>,
}

impl Results {
    /// Adds games that share their luck, such as a side-swapped pair on one seed, or one game on its own.
    /// Intervals take units to be independent of each other, and assume nothing about the games within one.
    ///
    /// An entrant may hold several sides of a game. A game that it has to itself says nothing, and is left out.
    pub fn add_unit(&mut self, mut games: Vec<Vec<Finish>>) {
        games.retain(|game| game.iter().any(|finish| finish.entrant != game[0].entrant));
        games.iter_mut().for_each(|game| game.sort_unstable());
        games.sort_unstable();
        games.iter().for_each(|game| self.sums.add(game, 1.0));
        for finish in games.iter().flatten() {
            *self.seatings.entry(finish.entrant).or_default().entry(finish.seat).or_default() += 1;
        }
        if !games.is_empty() {
            *self.units.entry(games).or_default() += 1;
        }
    }

    /// The seats whose advantages have to be fitted. There are none if every entrant has had every seat equally often.
    pub(crate) fn uneven_seats(&self) -> BTreeSet<usize> {
        let seats: BTreeSet<usize> = self.seatings.values().flat_map(BTreeMap::keys).copied().collect();
        let is_even = |own: &BTreeMap<usize, u64>| own.len() == seats.len() && own.values().min() == own.values().max();
        if self.seatings.values().all(is_even) { BTreeSet::new() } else { seats }
    }

    /// Fits all games at once. The time grows with the cube of the number of entrants.
    pub fn fit(&self) -> Fit {
        Fit::new(self, &Strengths::default())
    }

    /// For games whose pairings were chosen by their results. If who meets whom clearly matters beyond the ratings, every
    /// pairing counts alike, as in a round robin.
    pub fn fit_evenly(&self) -> Fit {
        Fit::evenly(self)
    }

    /// As [`fit`](Self::fit), but sooner if `earlier` is from a fit of most of these games.
    pub fn refit(&self, earlier: &Strengths) -> Fit {
        Fit::new(self, earlier)
    }
}
