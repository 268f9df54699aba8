//! The most probable strengths, by Newton's method.

use std::collections::BTreeMap;

use crate::interval::{Estimate, Spread};
use crate::likelihood::Likelihood;
use crate::matrix::{Cholesky, Matrix, dot, moved};
use crate::{ELO_PER_UNIT, Results};

/// Games tell only the differences between ratings. This is where their mean is put.
pub const AVERAGE_RATING: f64 = 1500.0;

/// Before any game, ratings are taken to be normal with this standard deviation. It keeps a perfect record finite,
/// and weighs about as much as a third of one close game.
const PRIOR_ELO: f64 = 600.0;
const PRIOR_PRECISION: f64 = (ELO_PER_UNIT / PRIOR_ELO) * (ELO_PER_UNIT / PRIOR_ELO);

/// What is known of an entrant before its first game.
pub const UNRATED: Estimate =
    Estimate { value: AVERAGE_RATING, low: AVERAGE_RATING - 1.96 * PRIOR_ELO, high: AVERAGE_RATING + 1.96 * PRIOR_ELO };

const MOST_STEPS: usize = 200;

/// What a [`Fit`] found for each entrant.
#[derive(Clone, Debug, Default)]
pub struct Strengths(BTreeMap<usize, f64>);

/// Ratings fitted to a set of [`Results`].
#[derive(Clone, Debug)]
pub struct Fit {
    /// The caller's number for each entrant that has played, and its index in the vectors.
    indices: BTreeMap<usize, usize>,
    peak: Peak,
    spread: Spread,
}

impl Fit {
    pub(crate) fn new(results: &Results, earlier: &Strengths) -> Self {
        let indices: BTreeMap<usize, usize> = results.sums.entrants().zip(0..).collect();
        let mut index_of = vec![0; indices.keys().last().map_or(0, |last| last + 1)];
        indices.iter().for_each(|(&entrant, &index)| index_of[entrant] = index);
        let start = indices.keys().map(|entrant| earlier.0.get(entrant).copied().unwrap_or(0.0)).collect();
        let peak = Peak::climb(Likelihood::new(&results.sums, |entrant| index_of[entrant]), start);
        let spread = Spread::measure(&peak, &results.units, |entrant| index_of[entrant]);
        Self { indices, peak, spread }
    }

    /// Where a later fit can start from.
    pub fn strengths(&self) -> Strengths {
        Strengths(self.indices.iter().map(|(&entrant, &index)| (entrant, self.peak.strengths[index])).collect())
    }

    /// An entrant's rating, or `None` if it has not played.
    pub fn rating(&self, entrant: usize) -> Option<Estimate> {
        let index = *self.indices.get(&entrant)?;
        let mut contrast = vec![-1.0 / self.indices.len() as f64; self.indices.len()];
        contrast[index] += 1.0;
        Some(self.spread.estimate(&self.peak, &contrast, &[index]).on_scale(AVERAGE_RATING, ELO_PER_UNIT))
    }

    /// How far `entrant` is rated above `other`. Two whose own intervals overlap may still differ clearly.
    pub fn difference(&self, entrant: usize, other: usize) -> Option<Estimate> {
        let pair = [*self.indices.get(&entrant)?, *self.indices.get(&other)?];
        if entrant == other {
            return Some(Estimate { value: 0.0, low: 0.0, high: 0.0 });
        }
        let mut contrast = vec![0.0; self.indices.len()];
        (contrast[pair[0]], contrast[pair[1]]) = (1.0, -1.0);
        Some(self.spread.estimate(&self.peak, &contrast, &pair).on_scale(0.0, ELO_PER_UNIT))
    }
}

/// The top of the log-posterior, and its shape there.
#[derive(Clone, Debug)]
pub(crate) struct Peak {
    pub(crate) likelihood: Likelihood,
    pub(crate) strengths: Vec<f64>,
    /// The games' information alone.
    pub(crate) information: Matrix,
    /// The games' and the prior's together.
    pub(crate) curvature: Cholesky,
}

impl Peak {
    /// The log-posterior is strictly concave, so there is one peak and every uphill path leads to it.
    fn climb(likelihood: Likelihood, mut strengths: Vec<f64>) -> Self {
        let mut height = log_posterior(&likelihood, &strengths);
        let mut steps = 0;
        loop {
            let (gradient, information) = likelihood.derivatives(&strengths);
            let gradient = moved(&gradient, &strengths, -PRIOR_PRECISION);
            let curvature = information.cholesky(PRIOR_PRECISION);
            let step = curvature.solve(&gradient);
            steps += 1;
            let worthwhile = dot(&gradient, &step) > 1e-10 && steps < MOST_STEPS;
            match worthwhile.then(|| step_uphill(&likelihood, &strengths, &step, height)).flatten() {
                Some(higher) => (strengths, height) = higher,
                None => return Self { likelihood, strengths, information, curvature },
            }
        }
    }
}

fn log_posterior(likelihood: &Likelihood, strengths: &[f64]) -> f64 {
    likelihood.log(strengths) - PRIOR_PRECISION * dot(strengths, strengths) / 2.0
}

/// Halves a step that overshoots.
fn step_uphill(likelihood: &Likelihood, from: &[f64], step: &[f64], height: f64) -> Option<(Vec<f64>, f64)> {
    (0..12).find_map(|halvings| {
        let to = moved(from, step, 0.5f64.powi(halvings));
        let new_height = log_posterior(likelihood, &to);
        (new_height.is_finite() && new_height > height).then_some((to, new_height))
    })
}
