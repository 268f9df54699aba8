//! Standings of a chosen part of a tournament: some of its entrants, under other names, and some of its games.

use std::ops::ControlFlow;

use tiltyard_store::{Result, Store};

use crate::history::figures_of;
use crate::standings::{Candidate, Tally};
use crate::{SeatAdvantage, Standing};

/// An entrant that is rated, by its number in the tournament's fixtures.
#[derive(Clone, Debug)]
pub struct Rated {
    pub number: usize,
    /// Without one it has no row, and only helps to rate the others.
    pub name: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Ranking {
    /// Best first, each with its number. One that has no result has no row.
    pub rows: Vec<(usize, Standing)>,
    pub seat_advantages: Vec<SeatAdvantage>,
    /// The games that have a result, trials apart.
    pub games: u32,
}

impl Ranking {
    /// A game counts only if `counts` accepts the entrants on its sides.
    pub fn of(
        store: &Store,
        (tournament, game): (i64, &str),
        rated: &[Rated],
        counts: impl Fn(&[usize]) -> bool,
    ) -> Result<Self> {
        let numbers: std::collections::HashSet<_> = rated.iter().map(|rated| rated.number).collect();
        let (mut tally, mut unit, mut games) = (Tally::default(), None, 0);
        store.visit_contest_games(tournament, None, u32::MAX, |game| {
            let sides = &game.fixture.sides;
            let Some(id) = game.id.filter(|_| game.trial_of.is_none() && counts(sides)) else {
                return Ok(ControlFlow::Continue(()));
            };
            games += 1;
            if sides.iter().any(|side| numbers.contains(side)) {
                if unit.replace(game.fixture.unit) != Some(game.fixture.unit) {
                    tally.close_unit();
                }
                let result = store.game(id)?.result;
                games -= u32::from(result.void);
                let entrant =
                    |seat: usize| sides.get(usize::from(result.seats[seat].side)).filter(|it| numbers.contains(it));
                tally.add_game(|seat| entrant(seat).copied(), &result);
            }
            Ok(ControlFlow::Continue(()))
        })?;
        tally.close_unit();
        let (fit, figures) = (tally.fit(), figures_of(game));
        let candidates =
            rated.iter().filter(|rated| tally.has_result(rated.number)).filter_map(|Rated { number, name }| {
                Some(Candidate { id: *number, name: name.as_deref()?, price: None, credit: None })
            });
        Ok(Self {
            rows: tally.rank(&fit, figures, candidates),
            seat_advantages: tally.advantages(&fit, figures),
            games,
        })
    }
}
