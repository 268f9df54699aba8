//! Searching one year's orders, for any way of judging where they lead.
//!
//! All effort is counted in adjudications, never in time, so a busy machine plays the same moves.

mod forecast;
mod plan;
mod shortlist;

use std::borrow::Borrow;

pub(super) use forecast::{Effort, draw};
pub(super) use plan::{Terms, vary};

use super::{Dice, greedy};
use crate::adjudicate::adjudicate;
use crate::map::Map;
use crate::order::Orders;
use crate::position::Position;
use crate::power::{ByPower, Power};
use crate::region::{Holdings, RegionSet};
use crate::view::View;

/// How many variations a best reply tries, for each army.
const VARIATIONS_PER_ARMY: usize = 30;

/// A game as it stands before a year's orders.
#[derive(Clone, Copy)]
pub(super) struct Board<'a> {
    pub(super) map: &'a Map,
    pub(super) position: Position,
    /// How many years are yet to be played, counting this one.
    pub(super) years_left: u32,
    pub(super) civil_disorder: ByPower<bool>,
}

impl<'a> Board<'a> {
    pub(super) fn of(view: &'a View) -> Board<'a> {
        Board {
            map: view.map(),
            position: view.table.position,
            years_left: view.years_total().saturating_sub(view.year()).saturating_add(1),
            civil_disorder: view.table.civil_disorder,
        }
    }

    pub(super) fn armies(&self, power: Power) -> RegionSet {
        self.position.units.of(power)
    }

    /// The powers that will give orders this year.
    pub(super) fn active(&self) -> impl Iterator<Item = Power> {
        Power::ALL.into_iter().filter(|&power| !self.civil_disorder[power] && !self.armies(power).is_empty())
    }

    /// Where `orders` leave the armies, before builds.
    pub(super) fn movement(&self, orders: &Orders) -> Holdings {
        adjudicate(&self.position.units, orders).units_after()
    }

    /// Next year's board, if this year's movement leaves the armies at `moved`.
    pub(super) fn after(mut self, moved: Holdings) -> Board<'a> {
        self.position.settle(self.map, moved);
        self.years_left -= 1;
        self
    }

    pub(super) fn is_over(&self) -> bool {
        let has_majority = |power| self.position.owners.of(power).len() >= self.map.win_centres();
        self.years_left == 0 || Power::ALL.into_iter().any(has_majority)
    }

    /// `scenario`, but with `power` playing `plan`.
    pub(super) fn overlaid(&self, mut scenario: Orders, power: Power, plan: &Orders) -> Orders {
        scenario.copy_from(plan, self.armies(power));
        scenario
    }

    /// A scenario in which each active power plays as `plan_of` says.
    pub(super) fn scenario<P: Borrow<Orders>>(&self, mut plan_of: impl FnMut(Power) -> P) -> Orders {
        self.active().fold(Orders::default(), |scenario, power| self.overlaid(scenario, power, plan_of(power).borrow()))
    }

    /// The part of `scenario` that is `power`'s.
    pub(super) fn plan_in(&self, scenario: &Orders, power: Power) -> Orders {
        self.overlaid(Orders::default(), power, scenario)
    }

    pub(super) fn greedy(&self, power: Power, dice: &mut Dice) -> Orders {
        greedy::orders(self.map, &self.position, power, dice)
    }
}

pub(super) trait Judge {
    /// What it is worth to `power` that the year's movement on `board` leaves the armies at `moved`.
    fn worth(&self, board: &Board, moved: Holdings, power: Power) -> f32;
}

/// One power's orders, and what they are expected to be worth to it.
#[derive(Clone, Copy)]
pub(super) struct Rated {
    pub(super) orders: Orders,
    pub(super) worth: f32,
}

/// A *plan* is one power's orders, and a *scenario* is orders for the whole board.
pub(super) struct Search<'a, J> {
    pub(super) board: Board<'a>,
    pub(super) judge: J,
}

impl<J: Judge> Search<'_, J> {
    /// The best plan that `power` finds against `scenarios`, among those that keep to `terms`.
    pub(super) fn best_reply(&self, power: Power, terms: &Terms, scenarios: &[Orders], dice: &mut Dice) -> Rated {
        let own = self.board.armies(power);
        let starts = scenarios
            .iter()
            .map(|scenario| self.rate(power, terms.bind(self.board.plan_in(scenario, power), own), scenarios));
        let start = starts.max_by(|a, b| a.worth.total_cmp(&b.worth));
        let start = start.unwrap_or(Rated { orders: Orders::default(), worth: f32::MIN });
        self.climb(power, start, terms, scenarios, VARIATIONS_PER_ARMY * own.len(), dice)
    }

    /// Hill climbing. It takes equally good variations too, which carries it across plateaus.
    fn climb(
        &self,
        power: Power,
        start: Rated,
        terms: &Terms,
        scenarios: &[Orders],
        tries: usize,
        dice: &mut Dice,
    ) -> Rated {
        let own = self.board.armies(power);
        (0..tries).fold(start, |best, _| {
            let orders = terms.bind(plan::vary(self.board.map, own, best.orders, dice), own);
            let varied = if orders == best.orders { best } else { self.rate(power, orders, scenarios) };
            if varied.worth >= best.worth { varied } else { best }
        })
    }

    fn rate(&self, power: Power, orders: Orders, scenarios: &[Orders]) -> Rated {
        let total: f32 = scenarios.iter().map(|scenario| self.try_out(power, &orders, scenario)).sum();
        Rated { orders, worth: total / scenarios.len() as f32 }
    }

    /// What the board is worth to `power` if it plays `plan` and the others play as in `scenario`.
    fn try_out(&self, power: Power, plan: &Orders, scenario: &Orders) -> f32 {
        let moved = self.board.movement(&self.board.overlaid(*scenario, power, plan));
        self.judge.worth(&self.board, moved, power)
    }
}
