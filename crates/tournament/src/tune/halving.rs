//! Successive halving: all candidates play the same games, the better half go on, and each rung gets an equal part of
//! the budget. A rung is planned only when the one before it is whole, so the number of jobs changes nothing.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use tiltyard_store::{Fixture, GameResult};

use crate::Score;
use crate::compare::Design;
use crate::schedule::{NEW, Schedule};
use crate::scheduler::{BATCH, Scheduler};

/// Candidates play in pairs of games, so that sides are swapped.
const PAIR: u32 = 2;
/// With fewer in the first rung, the halving would be a lottery.
const LEAST_GAMES_EACH: u32 = 4;
const MOST_CANDIDATES: u32 = 256;
/// Points are whole numbers, so that their sum does not depend on the order in which games end.
const POINTS_A_GAME: f64 = 1e9;

/// The fewest games that can choose between two candidates.
pub(super) const LEAST_GAMES: u32 = 2 * LEAST_GAMES_EACH;

/// The most candidates that `games` can choose among.
pub(super) fn most_candidates(games: u32) -> usize {
    candidates_with(games, |_| LEAST_GAMES_EACH)
}

/// How many to draw where there is no end of them. More games go partly into more candidates, and partly into knowing each.
pub(super) fn usual_candidates(games: u32) -> usize {
    candidates_with(games, |count| (count / 4 * PAIR).max(LEAST_GAMES_EACH))
}

fn candidates_with(games: u32, games_each: impl Fn(u32) -> u32) -> usize {
    (2..=MOST_CANDIDATES).rfind(|&count| count * games_each(count) * halvings(count) <= games).unwrap_or(0) as usize
}

fn halvings(candidates: u32) -> u32 {
    candidates.next_power_of_two().ilog2()
}

#[derive(Clone, Copy)]
struct Rung {
    /// The positions of its first fixture, and of the next rung's.
    start: u32,
    end: u32,
    /// How many games each of its contenders has played before it.
    earlier_games: u32,
}

/// The candidates are the first entrants. Their opponents follow: the field, or else the starting values and a filler.
pub(super) struct Halving {
    design: Design,
    /// A comparison's, in which each candidate takes the new version's place.
    schedule: Schedule,
    score: Score,
    /// Those that are not over, the last first.
    rungs: Vec<Rung>,
    contenders: Vec<usize>,
    points: Vec<u64>,
    pub(super) games: u32,
    /// How many games have a result that is not void.
    rated: u32,
}

impl Halving {
    /// There are from 2 to [`most_candidates`]. Of two that are level, the earlier goes on.
    pub(super) fn new(design: Design, score: Score, candidates: usize, most_games: u32) -> Self {
        let (mut rungs, mut count, mut start, mut earlier_games) = (Vec::new(), candidates as u32, 0, 0);
        while count > 1 {
            let games_each = (most_games - start) / halvings(count) / count / PAIR * PAIR;
            let end = start + count * games_each;
            rungs.insert(0, Rung { start, end, earlier_games });
            (count, start, earlier_games) = (count.div_ceil(2), end, earlier_games + games_each);
        }
        Self {
            schedule: design.schedule(u32::MAX),
            design,
            score,
            rungs,
            contenders: (0..candidates).collect(),
            points: vec![0; candidates],
            games: start,
            rated: 0,
        }
    }

    /// `None` until every game has a result.
    pub(super) fn winner(&self) -> Option<usize> {
        self.rungs.is_empty().then(|| self.contenders[0])
    }

    /// The candidate that plays at a position of `rung`, and that game as the comparison has it.
    fn game_at(&self, rung: Rung, position: u32) -> (usize, Fixture) {
        let (pair, count) = ((position - rung.start) / PAIR, self.contenders.len() as u32);
        let game = rung.earlier_games + pair / count * PAIR + position % PAIR;
        // Against a field every other game is the old version's, which tells nothing of a candidate.
        let game = if self.design.has_field { 2 * game } else { game };
        (self.contenders[(pair % count) as usize], self.schedule.fixture(game))
    }
}

impl Scheduler for Halving {
    fn hear(&mut self, fixture: &Fixture, result: Option<&GameResult>) -> ControlFlow<()> {
        let (Some(&rung), Some(result)) = (self.rungs.last(), result.filter(|result| !result.void)) else {
            return ControlFlow::Continue(());
        };
        let (candidate, game) = self.game_at(rung, fixture.position);
        let score = self.score.takings(self.design.game, &game.sides, result).for_new();
        self.points[candidate] += (score * POINTS_A_GAME).round() as u64;
        self.rated += 1;
        if self.rated == rung.end {
            self.contenders.sort_by_key(|&candidate| (Reverse(self.points[candidate]), candidate));
            self.contenders.truncate(self.contenders.len().div_ceil(2));
            self.rungs.pop();
        }
        ControlFlow::Continue(())
    }

    fn plan(&self, position: u32) -> Vec<Fixture> {
        let Some(&rung) = self.rungs.last() else { return Vec::new() };
        let first_opponent = if self.design.has_field { 2 } else { 1 };
        let fixture = |position| {
            let (candidate, Fixture { seed, sides, .. }) = self.game_at(rung, position);
            let entrant = |side| if side == NEW { candidate } else { self.points.len() + side - first_opponent };
            Fixture { position, unit: position / PAIR, seed, sides: sides.into_iter().map(entrant).collect() }
        };
        (position..rung.end).take(BATCH as usize).map(fixture).collect()
    }
}
