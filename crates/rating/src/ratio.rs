//! A ratio of two counts that come a game at a time, such as the broken promises among those made.
//!
//! What happens within a game hangs together, so the interval goes by how much whole games vary. A few games cannot
//! show that, least of all when they agree. So each end allows for one more game that is extreme in its direction, as
//! Clopper and Pearson's interval does. With no case in `n` games that gives the "rule of three", about `3 / n`.

use std::ops::RangeInclusive;

use crate::interval::{Estimate, student_t_975};

#[derive(Clone, Copy, Debug, Default)]
pub struct Ratio {
    games: f64,
    amount: f64,
    cases: f64,
    amount_squared: f64,
    cases_squared: f64,
    product: f64,
    /// The lowest and highest ratio of any one game.
    extremes: Option<[f64; 2]>,
}

impl Ratio {
    /// Adds a game that had `amount` in so many `cases`. One without a case says nothing.
    pub fn add(&mut self, amount: f64, cases: f64) {
        if cases > 0.0 {
            let own = amount / cases;
            self.extremes = Some(self.extremes.map_or([own; 2], |[low, high]| [low.min(own), high.max(own)]));
            self.games += 1.0;
            self.amount += amount;
            self.cases += cases;
            self.amount_squared += amount * amount;
            self.cases_squared += cases * cases;
            self.product += amount * cases;
        }
    }

    pub fn cases(&self) -> f64 {
        self.cases
    }

    /// Of a ratio from 0 to 1, with a 95% interval. `None` without a case.
    pub fn share(&self) -> Option<Estimate> {
        let Estimate { value, low, high } = self.between([0.0, 1.0])?;
        Some(Estimate { value, low: low.max(0.0), high: high.min(1.0) })
    }

    /// As [`share`](Self::share), for a ratio without a bound. The extreme games are at the ends of `plausible`, or
    /// twice as far from zero as any so far if that is farther. A range that starts at zero is of a count.
    pub fn mean(&self, plausible: RangeInclusive<f64>) -> Option<Estimate> {
        let ([lowest, highest], (least, most)) = (self.extremes?, plausible.into_inner());
        let estimate = self.between([least.min(2.0 * lowest), most.max(2.0 * highest)])?;
        Some(Estimate { low: if least < 0.0 { estimate.low } else { estimate.low.max(0.0) }, ..estimate })
    }

    fn between(&self, [least, most]: [f64; 2]) -> Option<Estimate> {
        let value = self.extremes.map(|_| self.amount / self.cases)?;
        let end = |extreme: f64, sign: f64| {
            let (mut widened, cases) = (*self, self.cases_squared / self.cases);
            widened.add(cases * extreme, cases);
            widened.amount / widened.cases + sign * student_t_975(self.games) * widened.standard_error()
        };
        Some(Estimate { value, low: end(least, -1.0).min(value), high: end(most, 1.0).max(value) })
    }

    fn standard_error(&self) -> f64 {
        let ratio = self.amount / self.cases;
        let scatter = self.amount_squared - 2.0 * ratio * self.product + ratio * ratio * self.cases_squared;
        (scatter.max(0.0) * self.games / (self.games - 1.0)).sqrt() / self.cases
    }
}
