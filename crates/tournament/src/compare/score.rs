//! What a game is worth to each of the two versions.

use serde::Serialize;
use tiltyard_game::{Descriptor, Placing};
use tiltyard_store::{GameResult, SeatResult};

use crate::schedule::{NEW, OLD};

/// Payouts are whole credits, and in a pot this large their rounding does not show.
const POT: u64 = 1_000_000;

/// What a player is out to get.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Score {
    /// To finish above others.
    #[default]
    Rank,
    /// To finish first. Those who share first place share the win.
    Win,
    /// Its share of a paid table's pot.
    Payout,
}

impl Score {
    /// A cap that a comparison at the usual margin seldom reaches. Most games say little of who wins more.
    pub fn usual_games(self) -> u32 {
        if self == Self::Rank { 2_000 } else { 8_000 }
    }

    /// What each side got, from 0 to 1. A side that forfeits is last, and has no claim on the pot.
    pub(crate) fn shares(self, game: &Descriptor, result: &GameResult) -> Vec<f64> {
        let placing = |seats: &[SeatResult]| Placing {
            rank: seats[0].place(),
            score: if seats[0].forfeit { 0 } else { seats[0].score },
        };
        let placings: Vec<Placing> = result.sides().map(placing).collect();
        let ranks = || placings.iter().map(|placing| placing.rank);
        match (self, game.split_pot) {
            (Self::Rank, _) => {
                // Less the half point that a side draws with itself.
                let total = |rank| ranks().map(|other| points(rank, other)).sum::<f64>() - 0.5;
                ranks().map(|rank| total(rank) / (placings.len() - 1) as f64).collect()
            }
            (Self::Payout, Some(split_pot)) => {
                split_pot(POT, 0, &placings).payouts.into_iter().map(|payout| payout as f64 / POT as f64).collect()
            }
            (Self::Win | Self::Payout, _) => {
                let is_first = |rank| ranks().all(|other| rank <= other);
                let winners = ranks().filter(|&rank| is_first(rank)).count();
                ranks().map(|rank| f64::from(is_first(rank)) / winners as f64).collect()
            }
        }
    }

    /// The shares of [`NEW`] and [`OLD`], where they are among a game's `entrants`.
    pub(crate) fn takings(self, game: &Descriptor, entrants: &[usize], result: &GameResult) -> Takings {
        let shares = self.shares(game, result);
        let share =
            |version| entrants.iter().zip(&shares).find_map(|(&entrant, &own)| (entrant == version).then_some(own));
        Takings(match (self, [NEW, OLD].map(share)) {
            // At one table, all that counts is which of the two is higher.
            (Self::Rank, [Some(new), Some(old)]) => [points(old, new), points(new, old)].map(Some),
            (_, shares) => shares,
        })
    }
}

/// What a game gave the new version and the old one, if they played in it.
#[derive(Clone, Copy)]
pub(crate) struct Takings(pub(crate) [Option<f64>; 2]);

impl Takings {
    /// How much the game speaks for the new version, from 0 to 1.
    pub(crate) fn for_new(self) -> f64 {
        match self.0 {
            [Some(new), Some(old)] => 0.5 + (new - old) / 2.0,
            [Some(new), None] => new,
            [None, old] => old.map_or(0.5, |old| 1.0 - old),
        }
    }
}

/// 1 for the lower of two, and a half if they are equal.
fn points<T: PartialOrd>(own: T, other: T) -> f64 {
    (f64::from(own < other) + f64::from(own <= other)) / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(ranks_and_centres: [(u8, u64); 5]) -> GameResult {
        let seat = |(side, (rank, score))| SeatResult { side, rank, score, ..SeatResult::default() };
        GameResult { seats: (0..).zip(ranks_and_centres).map(seat).collect(), ..GameResult::default() }
    }

    fn diplomacy() -> &'static Descriptor {
        tiltyard_catalog::game("diplomacy").unwrap().about()
    }

    #[test]
    fn a_game_speaks_for_whichever_version_did_well() {
        let result = table([(1, 6), (2, 3), (2, 3), (4, 2), (5, 0)]);
        let tables =
            [[2, 2, NEW, OLD, 2], [2, OLD, NEW, 2, 2], [2, NEW, 3, 4, 5], [2, OLD, 3, 4, 5], [OLD, 2, 3, 4, 5]];
        let speaks = |score: Score| tables.map(|table| score.takings(diplomacy(), &table, &result).for_new());
        assert_eq!(speaks(Score::Rank), [1.0, 0.5, 0.625, 0.375, 0.0]);
        assert_eq!(speaks(Score::Win), [0.5, 0.5, 0.0, 1.0, 0.0]);
    }

    #[test]
    fn firsts_are_shared_and_a_forfeit_gets_nothing() {
        let mut result = table([(1, 5), (1, 5), (1, 5), (4, 2), (5, 1)]);
        result.seats[0].forfeit = true;
        assert_eq!(Score::Win.shares(diplomacy(), &result), [0.0, 0.5, 0.5, 0.0, 0.0]);
        assert_eq!(Score::Payout.shares(diplomacy(), &result), [0.0, 0.35, 0.35, 0.2, 0.1]);
    }
}
