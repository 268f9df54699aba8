//! Deciding what to play next. A scheduler neither plays nor stores.

use std::ops::ControlFlow;

use tiltyard_store::{Fixture, GameResult};

use crate::schedule::{Precedence, Schedule};

/// Few enough that storing them never locks the store for long.
pub(crate) const BATCH: u32 = 2_048;

/// A run tells it of every fixture that the store holds, so it needs no memory of an earlier run. What it decides
/// must not depend on the order in which it hears, or the number of jobs would change the result.
pub(crate) trait Scheduler {
    /// Takes what came of a fixture, which is `None` if it was set aside. `Break` ends the run.
    fn hear(&mut self, fixture: &Fixture, result: Option<&GameResult>) -> ControlFlow<()>;

    /// The next fixtures, numbered from `position` on. There are none if it is done, or must hear more first.
    fn plan(&self, position: u32) -> Vec<Fixture>;

    /// Of the fixtures that wait, the least is played first. By default they go by position.
    fn precedence(&self, _: &Fixture) -> Precedence {
        Precedence::default()
    }
}

/// The first `games` of a schedule, whatever their results.
pub(crate) struct FixedSchedule {
    pub(crate) schedule: Schedule,
    pub(crate) games: u32,
    /// How many have a result that is not void.
    pub(crate) rated: u32,
}

impl FixedSchedule {
    pub(crate) fn new(schedule: Schedule, games: u32) -> Self {
        Self { schedule, games, rated: 0 }
    }
}

impl Scheduler for FixedSchedule {
    fn hear(&mut self, _: &Fixture, result: Option<&GameResult>) -> ControlFlow<()> {
        self.rated += u32::from(result.is_some_and(|result| !result.void));
        ControlFlow::Continue(())
    }

    fn plan(&self, position: u32) -> Vec<Fixture> {
        (position..self.games).take(BATCH as usize).map(|position| self.schedule.fixture(position)).collect()
    }

    fn precedence(&self, fixture: &Fixture) -> Precedence {
        self.schedule.precedence(fixture)
    }
}
