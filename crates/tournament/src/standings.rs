//! From results to a ranking.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use tiltyard_game::ModelUsage;
use tiltyard_rating::{Finish, Fit, Results, UNRATED};

use crate::definition::Price;
use crate::result::SideResult;

/// One row of a ranking.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standing {
    pub name: String,
    /// Equal ratings share a rank: 1, 1, 3. It is 0 for a house player that only filled tables.
    pub rank: usize,
    /// On the Elo scale, with a mean of 1500.
    pub rating: f64,
    /// The ends of the rating's 95% interval.
    pub low: f64,
    pub high: f64,
    pub games: u64,
    /// First places, alone.
    pub wins: u64,
    /// First places, shared.
    pub draws: u64,
    pub losses: u64,
    pub faults: u64,
    /// Whether the games so far cannot tell this entrant from the one in the next row.
    pub level_with_next: bool,
    /// Only for language models.
    #[serde(flatten)]
    pub model: Option<ModelFigures>,
}

/// Void games count here, since their tokens were spent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ModelFigures {
    /// The share of replies that could not be played, from 0 to 1, if any came in time.
    pub illegal_share: Option<f64>,
    pub tokens_per_game: u64,
    /// Of all its games, if the user gave prices.
    pub cost: Option<f64>,
}

/// How often one entrant finished above another, level with it, and below it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Record {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Record {
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// From 0 to 1, with a draw as half.
    pub fn score(&self) -> Option<f64> {
        (self.games() > 0).then(|| (self.wins as f64 + self.draws as f64 / 2.0) / self.games() as f64)
    }

    pub(crate) fn add(&mut self, rank: u8, against: u8) {
        match rank.cmp(&against) {
            Ordering::Less => self.wins += 1,
            Ordering::Equal => self.draws += 1,
            Ordering::Greater => self.losses += 1,
        }
    }
}

/// One seat of a finished game, for [`leaderboard`].
#[derive(Clone, Debug)]
pub struct Seated {
    pub name: String,
    /// Seats with the same team played together.
    pub team: Option<usize>,
    /// 1 is best.
    pub rank: u8,
    pub faults: u64,
}

/// Ranks the players of games that are independent of each other, such as an arena's.
///
/// A game between teams of different players counts as a game between each two opponents, all in one unit.
/// The time grows with the cube of the number of players.
pub fn leaderboard(games: impl IntoIterator<Item = Vec<Seated>>) -> Vec<Standing> {
    let mut ids = BTreeMap::new();
    let mut tally = Tally::default();
    for game in games {
        let mut sides: Vec<(usize, Option<usize>, SideResult)> = Vec::new();
        for Seated { name, team, rank, faults } in game {
            let next = ids.len();
            let id = *ids.entry(name).or_insert(next);
            match sides.iter_mut().find(|side| team.is_some() && (side.0, side.1) == (id, team)) {
                Some((.., side)) => side.faults += faults,
                None => sides.push((id, team, SideResult { rank, faults, ..SideResult::default() })),
            }
        }
        tally.add_mixed_game(&sides);
    }
    let rows = ids.iter().map(|(name, &id)| Candidate { id, name, price: None });
    tally.rank(&tally.fit(), rows).into_iter().map(|(_, standing)| standing).collect()
}

/// An entrant to be ranked.
pub(crate) struct Candidate<'a> {
    pub(crate) id: usize,
    pub(crate) name: &'a str,
    pub(crate) price: Option<Price>,
}

#[derive(Clone, Copy, Default)]
struct Totals {
    record: Record,
    void_games: u64,
    faults: u64,
    usage: ModelUsage,
}

/// Running totals. Their size depends on the entrants, not on the number of games.
#[derive(Default)]
pub(crate) struct Tally {
    totals: HashMap<usize, Totals>,
    meetings: HashMap<(usize, usize), Record>,
    open_unit: Vec<Vec<Finish>>,
    results: Results,
}

impl Tally {
    /// Adds a game to the open unit.
    pub(crate) fn add_game(&mut self, entrants: &[usize], sides: &[SideResult]) {
        let winners = sides.iter().filter(|side| side.rank == 1).count();
        let seated = || entrants.iter().copied().zip(sides);
        for (entrant, side) in seated() {
            self.count(entrant, side, winners > 1);
            for (other, against) in seated().filter(|&(other, _)| other != entrant) {
                self.meetings.entry((entrant, other)).or_default().add(side.rank, against.rank);
            }
        }
        self.open_unit.push(seated().map(|(entrant, side)| finish(entrant, side)).collect());
    }

    pub(crate) fn add_void_game(&mut self, entrants: &[usize], sides: &[SideResult]) {
        for (&entrant, side) in entrants.iter().zip(sides) {
            let totals = self.totals.entry(entrant).or_default();
            totals.void_games += 1;
            totals.usage += side.usage;
        }
    }

    pub(crate) fn close_unit(&mut self) {
        self.results.add_unit(std::mem::take(&mut self.open_unit));
    }

    fn add_mixed_game(&mut self, sides: &[(usize, Option<usize>, SideResult)]) {
        if sides.iter().all(|(_, team, _)| team.is_none()) {
            let (entrants, sides): (Vec<_>, Vec<_>) = sides.iter().map(|&(id, _, side)| (id, side)).unzip();
            self.add_game(&entrants, &sides);
            return self.close_unit();
        }
        for (id, team, side) in sides {
            let opponents = || sides.iter().filter(|(_, other, _)| other != team);
            self.count(*id, side, opponents().any(|(.., against)| against.rank == 1));
            let duels = opponents().filter(|(other, ..)| other < id);
            self.open_unit.extend(duels.map(|(other, _, against)| vec![finish(*id, side), finish(*other, against)]));
        }
        self.close_unit();
    }

    fn count(&mut self, entrant: usize, side: &SideResult, first_is_shared: bool) {
        let totals = self.totals.entry(entrant).or_default();
        match (side.rank, first_is_shared) {
            (1, false) => totals.record.wins += 1,
            (1, true) => totals.record.draws += 1,
            _ => totals.record.losses += 1,
        }
        totals.faults += side.faults;
        totals.usage += side.usage;
    }

    pub(crate) fn fit(&self) -> Fit {
        self.results.fit()
    }

    pub(crate) fn meetings(&self, entrant: usize, other: usize) -> Record {
        self.meetings.get(&(entrant, other)).copied().unwrap_or_default()
    }

    /// The candidates' ids and rows, best first.
    pub(crate) fn rank<'a>(
        &self,
        fit: &Fit,
        candidates: impl Iterator<Item = Candidate<'a>>,
    ) -> Vec<(usize, Standing)> {
        let mut rows: Vec<_> = candidates.map(|candidate| (candidate.id, self.row(fit, &candidate))).collect();
        rows.sort_by(|(_, a), (_, b)| b.rating.total_cmp(&a.rating).then_with(|| a.name.cmp(&b.name)));
        for index in 0..rows.len() {
            let equal_above = rows[..index].last().filter(|(_, above)| above.rating == rows[index].1.rating);
            rows[index].1.rank = equal_above.map_or(index + 1, |(_, above)| above.rank);
            if let Some(&(next, _)) = rows.get(index + 1) {
                rows[index].1.level_with_next = fit.difference(rows[index].0, next).is_none_or(|lead| lead.low <= 0.0);
            }
        }
        rows
    }

    fn row(&self, fit: &Fit, candidate: &Candidate) -> Standing {
        let Totals { record, void_games, faults, usage } = self.totals.get(&candidate.id).copied().unwrap_or_default();
        let rating = fit.rating(candidate.id).unwrap_or(UNRATED);
        let cost =
            |price: Price| (usage.input_tokens as f64 * price.input + usage.output_tokens as f64 * price.output) / 1e6;
        let model = (usage.calls > 0).then(|| ModelFigures {
            illegal_share: usage.illegal_share(),
            tokens_per_game: usage.tokens() / (record.games() + void_games),
            cost: candidate.price.map(cost),
        });
        Standing {
            name: candidate.name.to_owned(),
            rank: 0,
            rating: to_tenths(rating.value),
            low: to_tenths(rating.low),
            high: to_tenths(rating.high),
            games: record.games(),
            wins: record.wins,
            draws: record.draws,
            losses: record.losses,
            faults,
            level_with_next: false,
            model,
        }
    }
}

fn finish(entrant: usize, side: &SideResult) -> Finish {
    Finish { entrant, rank: side.rank.into() }
}

pub(crate) fn to_tenths(figure: f64) -> f64 {
    // Adding zero turns a negative zero into a plain one.
    (figure * 10.0).round() / 10.0 + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seat(name: &str, team: Option<usize>, rank: u8) -> Seated {
        Seated { name: name.into(), team, rank, faults: 1 }
    }

    fn summary(rows: &[Standing]) -> Vec<(&str, usize, [u64; 4], bool)> {
        rows.iter()
            .map(|r| (r.name.as_str(), r.rank, [r.wins, r.draws, r.losses, r.faults], r.level_with_next))
            .collect()
    }

    #[test]
    fn equal_ratings_share_a_rank_and_a_shared_first_place_is_a_draw() {
        let game = vec![seat("c", None, 3), seat("b", None, 1), seat("a", None, 1)];
        assert_eq!(
            summary(&leaderboard(vec![game; 20])),
            [("a", 1, [0, 20, 0, 20], true), ("b", 1, [0, 20, 0, 20], false), ("c", 3, [0, 0, 20, 20], false)]
        );
    }

    #[test]
    fn teammates_win_together_and_a_player_in_two_seats_plays_one_game() {
        let game = vec![seat("a", Some(0), 1), seat("b", Some(0), 1), seat("c", Some(1), 2), seat("c", Some(1), 2)];
        assert_eq!(
            summary(&leaderboard([game])),
            [("a", 1, [1, 0, 0, 1], true), ("b", 1, [1, 0, 0, 1], true), ("c", 3, [0, 0, 1, 2], false)]
        );
    }

    #[test]
    fn no_games_give_no_rows() {
        assert_eq!(leaderboard([]), []);
    }
}
