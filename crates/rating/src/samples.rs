//! The rating of whatever makes entrants, such as a model that writes bots, from a few samples of what it makes.
//!
//! Two things are in doubt: how good these samples are, which more games would settle, and how like the next one they
//! are, which only more samples would. Student's t gives the second, and the two distances are added as squares. The
//! samples' ratings also scatter by the luck of their games, so that luck counts twice, and the intervals err wide.

use crate::interval::student_t_975;
use crate::{AVERAGE_RATING, Estimate, Fit};

/// Student's t for 1 to 4 degrees of freedom, where its expansion is too low.
const FEW_DEGREES: [f64; 4] = [12.706, 4.303, 3.182, 2.776];

/// Each gives `None` for fewer than two samples, or if one has not played.
impl Fit {
    /// The rating to expect of one more sample.
    pub fn mean_of_samples(&self, samples: &[usize]) -> Option<Estimate> {
        let reach = reach(&self.values(samples)?)?;
        Some(widened(self.between_means(samples, &[])?.on_scale(AVERAGE_RATING, 1.0), reach))
    }

    /// The lead to expect of one maker over another. Unlike Welch's, this interval (Banerjee's) holds with two samples.
    pub fn lead_of_samples(&self, samples: &[usize], others: &[usize]) -> Option<Estimate> {
        let reach = reach(&self.values(samples)?)?.hypot(reach(&self.values(others)?)?);
        Some(widened(self.between_means(samples, others)?, reach))
    }

    /// The gain to expect, where each of `after` was made from the one of `before` in the same place.
    pub fn gain_of_samples(&self, before: &[usize], after: &[usize]) -> Option<Estimate> {
        let gains = self.values(after)?.into_iter().zip(self.values(before)?).map(|(after, before)| after - before);
        let reach = reach(&Vec::from_iter(gains))?;
        Some(widened(self.between_means(after, before)?, reach))
    }

    fn values(&self, entrants: &[usize]) -> Option<Vec<f64>> {
        entrants.iter().map(|&entrant| Some(self.rating(entrant)?.value)).collect()
    }
}

/// Half the width of the 95% interval for the mean of whatever `values` were drawn from.
fn reach(values: &[f64]) -> Option<f64> {
    let (count, freedom) = (values.len() as f64, values.len().checked_sub(1).filter(|&freedom| freedom > 0)?);
    let mean = values.iter().sum::<f64>() / count;
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / freedom as f64;
    let deviations = FEW_DEGREES.get(freedom - 1).copied().unwrap_or_else(|| student_t_975(freedom as f64));
    Some(deviations * (variance / count).sqrt())
}

fn widened(Estimate { value, low, high }: Estimate, reach: f64) -> Estimate {
    Estimate { value, low: value - (value - low).hypot(reach), high: value + (high - value).hypot(reach) }
}
