//! Spends games where the order is in doubt, and stops once it is settled.
//!
//! It plans a batch only when it has heard all earlier ones, and reads them in the order of their positions. So the
//! number of jobs, and where a run was interrupted, change nothing.

mod doubt;
#[cfg(test)]
mod simulation;

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use tiltyard_game::text::counted;
use tiltyard_players::shuffle_seats;
use tiltyard_store::{Fixture, GameResult};

use self::doubt::{Meetings, Question};
use crate::schedule::{Schedule, seed_for};
use crate::scheduler::Scheduler;
use crate::standings::Tally;

/// A batch gives each entrant about this many games, or adds a tenth to all so far if that is more.
const GAMES_EACH: usize = 4;
/// So many batches are spread evenly, since the first few results are mostly luck.
const EVEN_BATCHES: usize = 2;

pub(crate) struct Adaptive {
    question: Question,
    names: Vec<String>,
    seed: u64,
    sides: usize,
    most_games: u32,
    /// Where everyone sits at every table, there is nothing to choose but when to stop.
    only_table: Option<Schedule>,
    /// Results that wait for earlier ones.
    early: BTreeMap<u32, (Fixture, Option<GameResult>)>,
    meetings: Meetings,
    tally: Tally,
    pub(crate) heard: u32,
    /// How many of those have a result that is not void.
    pub(crate) rated: u32,
}

impl Adaptive {
    /// The first `ranked` of `names` are to be put in order, or with `top` only parted into the best and the rest.
    /// The first `playing` take turns at the tables, and any other fills them.
    pub(crate) fn new(
        names: Vec<String>,
        seed: u64,
        sides: usize,
        [ranked, playing]: [usize; 2],
        top: Option<usize>,
        most_games: u32,
    ) -> Self {
        Self {
            question: Question { ranked, playing, top },
            only_table: (sides > 2 && playing <= sides)
                .then(|| Schedule::rotations(names.clone(), seed, most_games, playing, sides)),
            names,
            seed,
            sides,
            most_games,
            early: BTreeMap::new(),
            meetings: Meetings::default(),
            tally: Tally::default(),
            heard: 0,
            rated: 0,
        }
    }

    /// How much wider than a fixed schedule's its intervals must be. Entrants that have been lucky are paired with each
    /// other, unlucky ones are dropped, and the run ends when gaps look large. All three make gaps look larger than they
    /// are. The factors are those at which the simulations cover 95%.
    pub(crate) fn widening(&self) -> f64 {
        if self.sides == 2 && self.question.top.is_some() { 1.25 } else { 1.12 }
    }

    pub(crate) fn is_settled(&self) -> bool {
        self.question.is_settled(&self.tally.fit_evenly())
    }

    /// Why it ended, in a sentence.
    pub(crate) fn conclusion(&self) -> String {
        let what = match self.question.top {
            None => "The order".to_owned(),
            Some(1) => "Who is best".to_owned(),
            Some(top) => format!("Who the best {top} are"),
        };
        match (self.is_settled(), counted(self.heard, "game")) {
            (true, games) => format!("{what} is settled after {games}."),
            (false, games) => format!("{what} is not settled after {games}. A higher --max-games goes on from here."),
        }
    }

    /// A table's games: each of its entrants in each seat, on one seed. Pairs get a round robin's seeds, and so its games.
    fn fixtures(&self, unit: u32, mut table: Vec<usize>, times_met: usize) -> impl Iterator<Item = Fixture> + use<> {
        table.sort_unstable();
        let names = table.iter().map(|&entrant| self.names[entrant].as_str()).collect();
        let seed = seed_for(self.seed, if self.sides == 2 { times_met } else { unit as usize }, names);
        let table = if self.sides == 2 { table } else { shuffle_seats(table, seed) };
        (0..table.len()).map(move |turn| {
            let sides = (0..table.len()).map(|seat| table[(seat + turn) % table.len()]).collect();
            Fixture { position: unit * table.len() as u32 + turn as u32, unit, seed, sides }
        })
    }
}

impl Scheduler for Adaptive {
    fn hear(&mut self, fixture: &Fixture, result: Option<&GameResult>) -> ControlFlow<()> {
        self.early.insert(fixture.position, (fixture.clone(), result.filter(|result| !result.void).cloned()));
        while let Some((fixture, result)) = self.early.remove(&self.heard) {
            if let Some(result) = &result {
                self.tally.add_game(|seat| fixture.sides.get(usize::from(result.seats[seat].side)).copied(), result);
            }
            (self.heard, self.rated) = (self.heard + 1, self.rated + u32::from(result.is_some()));
            if (self.heard as usize).is_multiple_of(self.sides) {
                self.tally.close_unit();
                self.meetings.add(&fixture.sides);
            }
        }
        ControlFlow::Continue(())
    }

    fn plan(&self, position: u32) -> Vec<Fixture> {
        let (first, room) =
            (position as usize / self.sides, self.most_games.saturating_sub(position) as usize / self.sides);
        if self.heard < position || room == 0 {
            return Vec::new();
        }
        let usual = (GAMES_EACH * self.question.playing).div_ceil(self.sides * self.sides);
        let (fit, units) = (self.tally.fit_evenly(), usual.max(first / 10).min(room));
        let is_opening = first < EVEN_BATCHES * usual;
        if !is_opening && self.question.is_settled(&fit) {
            return Vec::new();
        }
        if let Some(schedule) = &self.only_table {
            return (position..).take(units * self.sides).map(|position| schedule.fixture(position)).collect();
        }
        let lots = shuffle_seats((0..self.question.playing).collect(), self.seed ^ u64::from(position));
        let (mut doubts, mut meetings) = (self.question.doubts(&fit, is_opening), self.meetings.clone());
        let next_unit = |unit| {
            let table = doubts.take_table(self.sides, &meetings, &lots);
            let times_met = meetings.between(table[0], table[1]) as usize;
            meetings.add(&table);
            self.fixtures(unit, table, times_met)
        };
        (first as u32..).take(units).flat_map(next_unit).collect()
    }
}
