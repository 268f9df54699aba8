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

    /// With a 95% interval, or `None` without a case. Where `possible` has no end, the extreme game is one beyond any so far.
    pub fn estimate(&self, possible: RangeInclusive<f64>) -> Option<Estimate> {
        let ([lowest, highest], value) = (self.extremes?, self.amount / self.cases);
        let end = |bound: f64, seen: f64, sign: f64| {
            let (mut widened, cases) = (*self, self.cases_squared / self.cases);
            widened.add(cases * if bound.is_finite() { bound } else { seen + sign }, cases);
            widened.amount / widened.cases + sign * student_t_975(self.games) * widened.standard_error()
        };
        let (least, most) = possible.into_inner();
        Some(Estimate {
            value,
            low: end(least, lowest, -1.0).clamp(least, value),
            high: end(most, highest, 1.0).clamp(value, most),
        })
    }

    fn standard_error(&self) -> f64 {
        let ratio = self.amount / self.cases;
        let scatter = self.amount_squared - 2.0 * ratio * self.product + ratio * ratio * self.cases_squared;
        (scatter.max(0.0) * self.games / (self.games - 1.0)).sqrt() / self.cases
    }
}
