//! `tactician`: forecasts what the others will order, then searches for its own best reply.
//!
//! The forecast gives every power a small pool of plans and lets regret matching find how each would mix them. All
//! effort is counted in adjudications, never in time, so a busy machine plays the same moves.

mod forecast;
mod plan;
mod worth;

use rand::Rng;

pub(super) use plan::Terms;

use super::{Dice, greedy};
use crate::adjudicate::adjudicate;
use crate::map::Map;
use crate::order::Orders;
use crate::position::Position;
use crate::power::Power;
use crate::view::View;

/// How many sets of replies the final search tries each plan against.
const SCENARIOS: usize = 24;
/// How many variations the final search tries, for each army.
const VARIATIONS_PER_ARMY: usize = 30;
/// The share of a rival's replies that are taken to be greedy, since not every rival thinks ahead.
const GREEDY_SHARE: f64 = 0.35;

pub(super) fn orders(view: &View, dice: &mut Dice) -> Orders {
    let search = Search::new(view);
    let scenarios = search.scenarios(dice);
    search.best_reply(view.power(), &Terms::default(), &scenarios, dice).orders
}

/// One power's orders, and what they are expected to be worth to it.
#[derive(Clone, Copy)]
pub(super) struct Rated {
    pub(super) orders: Orders,
    pub(super) worth: f32,
}

pub(super) struct Search<'a> {
    map: &'a Map,
    position: &'a Position,
    /// The powers that will give orders this year.
    active: Vec<Power>,
    /// How many years follow this one.
    years_left: u32,
}

impl<'a> Search<'a> {
    pub(super) fn new(view: &'a View) -> Search<'a> {
        let is_active = |&power: &Power| !view.in_civil_disorder(power) && !view.units().of(power).is_empty();
        Search {
            map: view.map(),
            position: &view.table.position,
            active: Power::ALL.into_iter().filter(is_active).collect(),
            years_left: view.years_total().saturating_sub(view.year()),
        }
    }

    /// Likely orders for the whole board.
    pub(super) fn scenarios(&self, dice: &mut Dice) -> Vec<Orders> {
        let mixes = forecast::mixes(self, dice);
        let mut scenarios = vec![Orders::default(); SCENARIOS];
        for scenario in &mut scenarios {
            for mix in &mixes {
                let plan = if dice.random_bool(GREEDY_SHARE) { &self.greedy(mix.power, dice) } else { mix.draw(dice) };
                self.overlay(scenario, mix.power, plan);
            }
        }
        scenarios
    }

    /// The best plan that `power` finds against `scenarios`, among those that keep to `terms`.
    pub(super) fn best_reply(&self, power: Power, terms: &Terms, scenarios: &[Orders], dice: &mut Dice) -> Rated {
        let own = self.position.units.of(power);
        let starts = scenarios.iter().map(|scenario| {
            let mut plan = Orders::default();
            plan.copy_from(scenario, own);
            self.rate(power, terms.bind(plan, own), scenarios)
        });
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
        let own = self.position.units.of(power);
        (0..tries).fold(start, |best, _| {
            let orders = terms.bind(plan::vary(self.map, own, best.orders, dice), own);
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
        let (mut orders, mut position) = (*scenario, *self.position);
        self.overlay(&mut orders, power, plan);
        position.settle(self.map, adjudicate(&self.position.units, &orders).units_after());
        worth::worth(self.map, &position, power, self.years_left)
    }

    fn overlay(&self, scenario: &mut Orders, power: Power, plan: &Orders) {
        scenario.copy_from(plan, self.position.units.of(power));
    }

    fn greedy(&self, power: Power, dice: &mut Dice) -> Orders {
        greedy::orders(self.map, self.position, power, dice)
    }
}
