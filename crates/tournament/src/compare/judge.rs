//! Feeds the sequential test in the schedule's order. In the order of arrival, short games would count first.

use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;

use tiltyard_game::Descriptor;
use tiltyard_rating::{Scores, Sprt, Verdict};
use tiltyard_store::{Fixture, GameResult};

use super::criteria::Scale;
use super::score::Takings;
use super::{Criteria, Design};
use crate::Error;
use crate::scheduler::{FixedSchedule, Scheduler};

/// Players with few dice repeat a game now and then by chance, but not this many times in a row.
const LEAST_REPEATED_UNITS: usize = 30;

pub(super) struct Judge {
    /// Those up to the cap.
    pub(super) fixtures: FixedSchedule,
    game: &'static Descriptor,
    pub(super) has_field: bool,
    pub(super) criteria: Criteria,
    pub(super) scale: Scale,
    pub(super) test: Sprt,
    /// Each version's own share in the games that counted.
    pub(super) shares: [Scores; 2],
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
    takings: Takings,
    is_decided: bool,
    fingerprint: Option<i64>,
}

impl Judge {
    pub(super) fn new(design: &Design, criteria: Criteria, max_games: u32) -> Result<Self, Error> {
        let (step, round) = (design.step(), design.schedule(1).games() as u32);
        let games = max_games / step * step;
        if games == 0 {
            return Err(Error::Usage(format!("one round of this field takes {round} games; allow at least that many")));
        }
        let scale = Scale::new(criteria.score, design.game.sides, design.has_field);
        let (early, seen, shares) = Default::default();
        Ok(Self {
            fixtures: FixedSchedule::new(design.schedule(games.div_ceil(round)), games),
            game: design.game,
            has_field: design.has_field,
            criteria,
            scale,
            test: criteria.test(scale),
            shares,
            step,
            early,
            seen,
            repeated_units: 0,
            judged: 0,
            counted: 0,
            decided: 0,
            has_seen_repeats: false,
            end: None,
        })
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
        for (shares, taking) in self.shares.iter_mut().zip(0..) {
            unit.iter().filter_map(|game| game.takings.0[taking]).for_each(|share| shares.add(share));
        }
        Some(unit.iter().map(|game| game.takings.for_new()).sum::<f64>() / unit.len() as f64)
    }
}

impl Scheduler for Judge {
    fn hear(&mut self, fixture: &Fixture, result: Option<&GameResult>) -> ControlFlow<()> {
        let evidence = |result: &GameResult| Evidence {
            takings: self.criteria.score.takings(self.game, &fixture.sides, result),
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
