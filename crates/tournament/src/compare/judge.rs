//! Feeds the sequential test in the schedule's order. In the order of arrival, short games would count first.

use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;

use tiltyard_rating::{Sprt, Verdict};
use tiltyard_store::{Fixture, GameResult};

use crate::schedule::{NEW, OLD};
use crate::scheduler::{FixedSchedule, Scheduler};

/// Players with few dice repeat a game now and then by chance, but not this many times in a row.
const LEAST_REPEATED_UNITS: usize = 30;

pub(super) struct Judge {
    /// Those up to the cap.
    fixtures: FixedSchedule,
    pub(super) test: Sprt,
    /// How many games are played between two looks at the evidence.
    step: u32,
    /// Games that wait for earlier ones. One that is void or set aside is `None`.
    early: BTreeMap<u32, Option<Evidence>>,
    seen: HashSet<i64>,
    /// How many units in a row have held only games that were seen before.
    repeated_units: usize,
    /// How many positions have been looked at, how many of their games counted, and how many of those were no draw.
    pub(super) judged: u32,
    pub(super) counted: usize,
    pub(super) decided: usize,
    pub(super) has_seen_repeats: bool,
    pub(super) end: Option<End>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    Verdict(Verdict),
    Cap,
    /// New games have stopped coming, for a whole round at least.
    Repetition,
}

#[derive(Clone, Copy)]
struct Evidence {
    score: f64,
    is_decided: bool,
    fingerprint: Option<i64>,
}

impl Judge {
    pub(super) fn new(fixtures: FixedSchedule, test: Sprt, step: u32) -> Self {
        let (early, seen) = Default::default();
        Self {
            fixtures,
            test,
            step,
            early,
            seen,
            repeated_units: 0,
            judged: 0,
            counted: 0,
            decided: 0,
            has_seen_repeats: false,
            end: None,
        }
    }

    fn look(&mut self) {
        let games: Vec<Option<Evidence>> = (0..self.step).map(|_| self.early.pop_first()?.1).collect();
        // A unit is fair only when it is whole.
        let units = games.chunks(self.fixtures.schedule.games_per_unit());
        let whole_units = units.filter_map(|unit| unit.iter().copied().collect::<Option<Vec<_>>>());
        let means: Vec<f64> = whole_units.filter_map(|unit| self.weigh(&unit)).collect();
        self.judged += self.step;
        let out_of_games =
            match self.repeated_units >= self.fixtures.schedule.units_per_round().max(LEAST_REPEATED_UNITS) {
                true => Some(End::Repetition),
                false => (self.judged == self.fixtures.games).then_some(End::Cap),
            };
        let verdict = self.test.observe(means).or_else(|| out_of_games.and_then(|_| self.test.conclude()));
        self.end = verdict.map(End::Verdict).or(out_of_games);
    }

    /// The unit's mean score, unless all of its games have been counted before.
    fn weigh(&mut self, unit: &[Evidence]) -> Option<f64> {
        let is_new = |game: &&Evidence| game.fingerprint.is_none_or(|fingerprint| self.seen.insert(fingerprint));
        if unit.iter().filter(is_new).count() == 0 {
            (self.repeated_units, self.has_seen_repeats) = (self.repeated_units + 1, true);
            return None;
        }
        self.repeated_units = 0;
        self.counted += unit.len();
        self.decided += unit.iter().filter(|game| game.is_decided).count();
        Some(unit.iter().map(|game| game.score).sum::<f64>() / unit.len() as f64)
    }
}

impl Scheduler for Judge {
    fn hear(&mut self, fixture: &Fixture, result: Option<&GameResult>) -> ControlFlow<()> {
        let evidence = |result: &GameResult| Evidence {
            score: score(&fixture.sides, result),
            is_decided: !result.is_drawn(),
            fingerprint: result.fingerprint,
        };
        self.early.insert(fixture.position, result.filter(|result| !result.void).map(evidence));
        while self.end.is_none() && self.early.range(..self.judged + self.step).count() == self.step as usize {
            self.look();
        }
        if self.end.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn plan(&self, position: u32) -> Vec<Fixture> {
        self.fixtures.plan(position)
    }
}

/// How much a game speaks for the new version, from 0 to 1.
fn score(entrants: &[usize], result: &GameResult) -> f64 {
    let places = || result.sides().map(|seats| seats[0].place());
    let rank =
        |version| entrants.iter().zip(places()).find_map(|(&entrant, place)| (entrant == version).then_some(place));
    let points = |rank: u8, against: u8| (f64::from(rank < against) + f64::from(rank <= against)) / 2.0;
    // Less the half point that a side draws with itself.
    let share = |rank| (places().map(|other| points(rank, other)).sum::<f64>() - 0.5) / (entrants.len() - 1) as f64;
    match (rank(NEW), rank(OLD)) {
        (Some(new), Some(old)) => points(new, old),
        (Some(new), None) => share(new),
        (None, old) => old.map_or(0.5, |old| 1.0 - share(old)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_speaks_for_whichever_version_did_well() {
        let seat = |(side, rank)| tiltyard_store::SeatResult { side, rank, ..Default::default() };
        let result = GameResult { seats: (0..).zip([1, 2, 2, 4, 5]).map(seat).collect(), ..GameResult::default() };
        let tables =
            [[2, 2, NEW, OLD, 2], [2, OLD, NEW, 2, 2], [2, NEW, 3, 4, 5], [2, OLD, 3, 4, 5], [OLD, 2, 3, 4, 5]];
        assert_eq!(tables.map(|table| score(&table, &result)), [1.0, 0.5, 0.625, 0.375, 0.0]);
    }
}
