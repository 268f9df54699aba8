//! A power's best few plans, for a player that means to choose among them.

use super::{Judge, Rated, Search, Terms, plan};
use crate::house::Dice;
use crate::order::Orders;
use crate::power::Power;

/// A variation is dropped if it trails the best plan after one of these numbers of scenarios, up to half of them.
const HEATS: [usize; 3] = [6, 12, 24];

/// A plan, and its worth summed over the first scenario, the first two, and so on.
struct Runner {
    orders: Orders,
    totals: Vec<f32>,
}

impl Runner {
    fn total(&self) -> f32 {
        self.totals.last().copied().unwrap_or(0.0)
    }
}

impl<J: Judge> Search<'_, J> {
    /// Good plans for `power` that keep to `terms`, best first, and no two that fare just alike. There is at least one.
    ///
    /// They are found by hill climbing from `starts`, as a race: most variations are bad, and show it early.
    pub(in crate::house) fn shortlist(
        &self,
        power: Power,
        terms: &Terms,
        starts: &[Orders],
        scenarios: &[Orders],
        tries: usize,
        dice: &mut Dice,
    ) -> Vec<Rated> {
        let own = self.board.armies(power);
        let mut tried: Vec<Orders> = Vec::new();
        let mut run = |orders: Orders, pace: Option<&Runner>| {
            let orders = terms.bind(orders, own);
            if tried.iter().any(|old| own.iter().all(|unit| old.get(unit) == orders.get(unit))) {
                return None;
            }
            tried.push(orders);
            self.race(power, orders, scenarios, pace)
        };
        let starts = starts.iter().copied().chain([Orders::default()]);
        let mut field: Vec<_> = starts.filter_map(|start| run(self.board.plan_in(&start, power), None)).collect();
        field.sort_by(|a, b| b.total().total_cmp(&a.total()));
        for _ in 0..tries {
            if let Some(runner) = run(plan::vary(self.board.map, own, field[0].orders, dice), Some(&field[0])) {
                field.insert(field.partition_point(|ahead| ahead.total() > runner.total()), runner);
            }
        }
        field.dedup_by(|a, b| a.totals == b.totals);
        let rated = |runner: &Runner| Rated { orders: runner.orders, worth: runner.total() / scenarios.len() as f32 };
        field.iter().map(rated).collect()
    }

    /// Tries `orders` in every scenario, unless they fall behind `pace`.
    fn race(&self, power: Power, orders: Orders, scenarios: &[Orders], pace: Option<&Runner>) -> Option<Runner> {
        let (mut totals, mut total) = (Vec::with_capacity(scenarios.len()), 0.0);
        for (index, scenario) in scenarios.iter().enumerate() {
            total += self.try_out(power, &orders, scenario);
            totals.push(total);
            let ends_a_heat = HEATS.contains(&totals.len()) && 2 * totals.len() <= scenarios.len();
            if ends_a_heat && pace.is_some_and(|pace| total < pace.totals[index]) {
                return None;
            }
        }
        Some(Runner { orders, totals })
    }
}
