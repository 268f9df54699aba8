//! From results to a ranking.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;
use tiltyard_game::{Deeds, Figures, Json, ModelUsage, SeatSet};
use tiltyard_players::Credit;
use tiltyard_rating::{Estimate, Finish, Fit, Results, Strengths, UNRATED};
use tiltyard_store::{GameResult, SeatResult};

use crate::conduct::{Conduct, ConductSums, PromiseCounts};
use crate::definition::Price;
use crate::measures::MeasureSums;

/// One row of a ranking.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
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
    /// The turns that it lost to faults.
    pub faults: u64,
    /// The games in which its side lost more than half of its turns, and so was last.
    pub forfeits: u64,
    /// Whether the games so far cannot tell this entrant from the one in the next row.
    pub level_with_next: bool,
    /// Only for language models.
    #[serde(flatten)]
    pub model: Option<ModelFigures>,
    /// Only for bots from a roster.
    #[serde(flatten)]
    pub credit: Option<Credit>,
    /// Only where the games had formal promises.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub promises: Option<PromiseCounts>,
    /// Only in a game whose sides have dealings with each other.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conduct: Option<Box<Conduct>>,
    /// The game's own measures of play, such as `captures_for` or `mean_centres`.
    #[serde(flatten)]
    #[schemars(with = "HashMap<String, Json>")]
    pub measures: serde_json::Map<String, Json>,
}

/// What a seat adds to its player's rating, against the mean seat. The ratings have it taken out.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct SeatAdvantage {
    pub seat: &'static str,
    pub advantage: f64,
    /// The ends of its 95% interval.
    pub low: f64,
    pub high: f64,
}

/// Void games count here, since their tokens were spent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ModelFigures {
    /// The share of replies that could not be played, from 0 to 1, if any came in time.
    pub illegal_share: Option<f64>,
    pub tokens_per_game: u64,
    /// Of all its games, if the user gave prices.
    pub cost: Option<f64>,
}

/// How often one entrant finished above another, level with it, and below it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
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

    /// Counts a game for whoever had `seat` in it: first alone, first with another side, or not first.
    pub fn add_game(&mut self, game: &GameResult, seat: &SeatResult) {
        let opponents = game.seats.iter().filter(|other| other.side != seat.side);
        self.add(seat.place(), opponents.map(SeatResult::place).min().unwrap_or(u8::MAX));
    }

    fn add(&mut self, rank: u8, against: u8) {
        match rank.cmp(&against) {
            Ordering::Less => self.wins += 1,
            Ordering::Equal => self.draws += 1,
            Ordering::Greater => self.losses += 1,
        }
    }
}

/// An entrant to be ranked.
pub(crate) struct Candidate<'a> {
    pub(crate) id: usize,
    pub(crate) name: &'a str,
    pub(crate) price: Option<Price>,
    pub(crate) credit: Option<&'a Credit>,
}

#[derive(Clone, Default)]
struct Totals {
    record: Record,
    void_games: u64,
    faults: u64,
    forfeits: u64,
    usage: ModelUsage,
    measures: MeasureSums,
    conduct: ConductSums,
}

/// Running totals. Each game adds only its fingerprint to their size.
#[derive(Default)]
pub(crate) struct Tally {
    totals: HashMap<usize, Totals>,
    meetings: HashMap<(usize, usize), Record>,
    open_unit: Vec<Vec<Finish>>,
    results: Results,
    last_fit: Strengths,
    seen: HashSet<i64>,
    /// Each board that has been played on, in the order that they came, and the place of the latest among them.
    boards: Vec<u32>,
    latest_board: usize,
    /// The games in which nobody scored.
    pub(crate) scoreless: u32,
    /// How many games were identical to an earlier one. They are in the records, but are no evidence for the ratings.
    pub(crate) repeats: u32,
}

impl Tally {
    /// Adds a game to the open unit. `entrant_in` says who had each seat, or `None` for someone who is not rated.
    pub(crate) fn add_game(&mut self, entrant_in: impl Fn(usize) -> Option<usize>, game: &GameResult) {
        // An entrant's seats on one side are one part in the game.
        let mut parts: Vec<(usize, &SeatResult)> = Vec::new();
        for (entrant, seat) in
            game.seats.iter().enumerate().filter_map(|(index, seat)| Some((entrant_in(index)?, seat)))
        {
            let totals = self.totals.entry(entrant).or_default();
            totals.usage += seat.usage;
            totals.faults += if game.void { 0 } else { seat.lost_turns };
            if parts.iter().any(|&(other, theirs)| (other, theirs.side) == (entrant, seat.side)) {
                continue;
            }
            parts.push((entrant, seat));
            if game.void {
                totals.void_games += 1;
            } else {
                totals.record.add_game(game, seat);
                totals.measures.add(game, seat);
                totals.forfeits += u64::from(seat.forfeit);
            }
        }
        if !game.void {
            self.scoreless += u32::from(game.seats.iter().all(|seat| seat.score == 0));
            let is_repeat = game.fingerprint.is_some_and(|fingerprint| !self.seen.insert(fingerprint));
            self.add_conduct(&parts, is_repeat);
            self.add_evidence(&parts, game, is_repeat);
        }
    }

    fn add_conduct(&mut self, parts: &[(usize, &SeatResult)], is_repeat: bool) {
        let mut seats: HashMap<usize, Vec<&Deeds>> = HashMap::new();
        for (entrant, deeds) in parts.iter().filter_map(|&(entrant, seat)| Some((entrant, seat.deeds.as_ref()?))) {
            seats.entry(entrant).or_default().push(deeds);
        }
        for (entrant, seats) in seats {
            self.totals.entry(entrant).or_default().conduct.add_game(&seats, is_repeat);
        }
    }

    fn add_evidence(&mut self, parts: &[(usize, &SeatResult)], game: &GameResult, is_repeat: bool) {
        let first_seat = game.board.map(|board| self.first_seat_on(board));
        let finish = |(entrant, seat): (usize, &SeatResult)| Finish {
            entrant,
            rank: seat.place().into(),
            seat: first_seat.map_or(0, |first| first + usize::from(seat.side)),
        };
        let pairs = || parts.iter().enumerate().flat_map(|(index, a)| parts[..index].iter().map(move |b| (*a, *b)));
        let opponents = || pairs().filter(|((_, a), (_, b))| a.side != b.side);
        for (a, b) in opponents().filter(|((a, _), (b, _))| a != b).flat_map(|(a, b)| [(a, b), (b, a)]) {
            self.meetings.entry((a.0, b.0)).or_default().add(a.1.place(), b.1.place());
        }
        if is_repeat {
            self.repeats += 1;
        } else if opponents().count() == pairs().count() {
            self.open_unit.push(parts.iter().copied().map(finish).collect());
        } else {
            // Between mixed teams, it counts as a game between each two opponents.
            self.open_unit.extend(opponents().map(|(a, b)| vec![finish(a), finish(b)]));
        }
    }

    /// Each board's seats have numbers of their own. Seat 0 is for games whose board is not known.
    fn first_seat_on(&mut self, board: u32) -> usize {
        self.latest_board = self.boards.iter().position(|&known| known == board).unwrap_or_else(|| {
            self.boards.push(board);
            self.boards.len() - 1
        });
        1 + self.latest_board * SeatSet::CAPACITY
    }

    /// Those of the latest game's board. There are none where the seats were fully rotated.
    pub(crate) fn advantages(&self, fit: &Fit, figures: &Figures) -> Vec<SeatAdvantage> {
        let names = figures.unequal_seats.as_ref().map_or(&[][..], |seats| seats.names);
        let first = 1 + self.latest_board * SeatSet::CAPACITY;
        let seats = first..first + names.len();
        let advantage = |(&seat, number)| {
            let Estimate { value, low, high } = fit.advantage(number, seats.clone())?;
            Some(SeatAdvantage { seat, advantage: to_tenths(value), low: to_tenths(low), high: to_tenths(high) })
        };
        names.iter().zip(seats.clone()).filter_map(advantage).collect()
    }

    /// For an adaptive schedule. It does not depend on when earlier fits were made, even in its last bits.
    pub(crate) fn fit_evenly(&self) -> Fit {
        self.results.fit_evenly()
    }

    pub(crate) fn close_unit(&mut self) {
        self.results.add_unit(std::mem::take(&mut self.open_unit));
    }

    /// A second fit starts from the first.
    pub(crate) fn fit(&mut self) -> Fit {
        let fit = self.results.refit(&self.last_fit);
        self.last_fit = fit.strengths();
        fit
    }

    pub(crate) fn has_result(&self, entrant: usize) -> bool {
        self.totals.get(&entrant).is_some_and(|totals| totals.record.games() > 0)
    }

    pub(crate) fn meetings(&self, entrant: usize, other: usize) -> Record {
        self.meetings.get(&(entrant, other)).copied().unwrap_or_default()
    }

    /// The candidates' ids and rows, best first.
    pub(crate) fn rank<'a>(
        &self,
        fit: &Fit,
        figures: &Figures,
        candidates: impl Iterator<Item = Candidate<'a>>,
    ) -> Vec<(usize, Standing)> {
        let mut rows: Vec<_> = candidates.map(|candidate| (candidate.id, self.row(fit, figures, &candidate))).collect();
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

    fn row(&self, fit: &Fit, figures: &Figures, candidate: &Candidate) -> Standing {
        let Totals { record, void_games, faults, forfeits, usage, measures, conduct } =
            self.totals.get(&candidate.id).cloned().unwrap_or_default();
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
            forfeits,
            level_with_next: false,
            model,
            credit: candidate.credit.cloned(),
            promises: conduct.promises(),
            conduct: conduct.conduct(),
            measures: measures.fields(figures.measures),
        }
    }
}

pub(crate) fn to_tenths(figure: f64) -> f64 {
    // Adding zero turns a negative zero into a plain one.
    (figure * 10.0).round() / 10.0 + 0.0
}
