//! The mean of scores between 0 and 1, by empirical likelihood.
//!
//! Nothing is assumed about how scores are distributed: each mean is given the distribution with that mean that fits
//! the scores best. This needs no variance, so it also works when every score is the same.

use crate::interval::{Estimate, IMAGINED_UNITS, student_t_975};

/// The scores of independent units.
#[derive(Clone, Debug, Default)]
pub struct Scores {
    /// Each score seen, and how often.
    counts: Vec<(f64, f64)>,
}

impl Scores {
    pub fn add(&mut self, score: f64) {
        let score = score.clamp(0.0, 1.0);
        match self.counts.iter_mut().find(|(seen, _)| *seen == score) {
            Some((_, count)) => *count += 1.0,
            None => self.counts.push((score, 1.0)),
        }
    }

    /// With a 95% interval that allows for how few they are, or `None` without a score.
    pub fn mean(&self) -> Option<Estimate> {
        self.mean_within(student_t_975(self.units() + IMAGINED_UNITS).powi(2) / 2.0)
    }

    fn units(&self) -> f64 {
        self.counts.iter().map(|(_, count)| count).sum()
    }

    /// Its interval ends where the log-likelihood has fallen by `descent`.
    pub(crate) fn mean_within(&self, descent: f64) -> Option<Estimate> {
        let units = self.units();
        let value = self.counts.iter().map(|(score, count)| score * count).sum::<f64>() / units;
        let end = |outside| boundary(value, outside, |mean| mean == value || -self.log_likelihood(mean) < descent);
        (units > 0.0).then(|| Estimate { value, low: end(0.0), high: end(1.0) })
    }

    /// Of the best distribution on 0 to 1 with this mean, against the best of all. That distribution divides each score's
    /// observed share by `1 + tilt * (score - mean)`, and puts any share left over on 0 or 1.
    pub(crate) fn log_likelihood(&self, mean: f64) -> f64 {
        let terms = || self.counts.iter().map(|&(score, count)| (score - mean, count));
        let slope = |tilt: f64| terms().map(|(gap, count)| count * gap / (1.0 + tilt * gap)).sum::<f64>();
        let tilt = boundary(-1.0 / (1.0 - mean), 1.0 / mean, |tilt| slope(tilt) > 0.0);
        -terms().map(|(gap, count)| count * (gap * tilt).ln_1p()).sum::<f64>()
    }
}

/// The point between `inside` and `outside` at which `is_inside` turns false, by bisection.
fn boundary(mut inside: f64, mut outside: f64, is_inside: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..32 {
        let middle = (inside + outside) / 2.0;
        *(if is_inside(middle) { &mut inside } else { &mut outside }) = middle;
    }
    (inside + outside) / 2.0
}
