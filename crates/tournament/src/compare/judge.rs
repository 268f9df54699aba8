//! Feeds the sequential test in the schedule's order. In the order of arrival, short games would count first.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use tiltyard_rating::{Sprt, Verdict};

use crate::plan::Plan;
use crate::result::GameResult;
use crate::schedule::{NEW, OLD};

pub(super) struct Judge<'a> {
    plan: &'a Plan,
    pub(super) test: Sprt,
    /// How many games are played between two looks at the evidence.
    step: u32,
    /// The scores of games that wait for earlier ones. A game that is void or set aside has none.
    early: BTreeMap<u32, Option<f64>>,
    /// How many positions have been looked at, and how many of their games counted.
    pub(super) judged: u32,
    pub(super) counted: usize,
    pub(super) verdict: Option<Verdict>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(plan: &'a Plan, test: Sprt, step: u32) -> Self {
        Self { plan, test, step, early: BTreeMap::new(), judged: 0, counted: 0, verdict: None }
    }

    pub(super) fn hear(&mut self, position: u32, result: Option<&GameResult>) -> ControlFlow<()> {
        let sides = self.plan.schedule.fixture(position).place.sides;
        self.early.insert(position, result.filter(|result| !result.void).map(|result| score(&sides, result)));
        while self.verdict.is_none() && self.early.range(..self.judged + self.step).count() == self.step as usize {
            self.look();
        }
        if self.verdict.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    pub(super) fn is_at_cap(&self) -> bool {
        self.judged == self.plan.games
    }

    fn look(&mut self) {
        let scores: Vec<Option<f64>> = (0..self.step).map(|_| self.early.pop_first()?.1).collect();
        let size = self.plan.schedule.games_per_unit();
        // A unit is fair only when it is whole.
        let whole_units = scores.chunks(size).filter_map(|unit| unit.iter().copied().sum::<Option<f64>>());
        let means: Vec<f64> = whole_units.map(|total| total / size as f64).collect();
        self.judged += self.step;
        self.counted += means.len() * size;
        self.verdict = self.test.observe(means);
    }
}

/// How much a game speaks for the new version, from 0 to 1.
fn score(entrants: &[usize], result: &GameResult) -> f64 {
    let rank = |version| entrants.iter().position(|&entrant| entrant == version).map(|side| result.sides[side].rank);
    let points = |rank: u8, against: u8| (f64::from(rank < against) + f64::from(rank <= against)) / 2.0;
    // Less the half point that a side draws with itself.
    let share = |rank| {
        (result.sides.iter().map(|side| points(rank, side.rank)).sum::<f64>() - 0.5) / (entrants.len() - 1) as f64
    };
    match (rank(NEW), rank(OLD)) {
        (Some(new), Some(old)) => points(new, old),
        (Some(new), None) => share(new),
        (None, old) => old.map_or(0.5, |old| 1.0 - share(old)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::result::SideResult;

    #[test]
    fn a_game_speaks_for_whichever_version_did_well() {
        let sides = [1, 2, 2, 4, 5].map(|rank| SideResult { rank, ..SideResult::default() }).into();
        let result = GameResult { seed: 0, reason: String::new(), void: false, sides, first_faults: Vec::new() };
        let tables =
            [[2, 2, NEW, OLD, 2], [2, OLD, NEW, 2, 2], [2, NEW, 3, 4, 5], [2, OLD, 3, 4, 5], [OLD, 2, 3, 4, 5]];
        assert_eq!(tables.map(|table| score(&table, &result)), [1.0, 0.5, 0.625, 0.375, 0.0]);
    }
}
