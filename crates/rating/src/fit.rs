//! The most probable strengths, by Newton's method.

use std::collections::{BTreeMap, BTreeSet};

use crate::interval::{Estimate, Spread};
use crate::likelihood::Likelihood;
use crate::matrix::{Cholesky, Matrix, dot, moved};
use crate::results::Unit;
use crate::{ELO_PER_UNIT, Finish, Results};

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

/// Ratings fitted to a set of [`Results`].
#[derive(Clone, Debug)]
pub struct Fit {
    /// The caller's number for each entrant that has played, and its index in the vectors.
    indices: BTreeMap<usize, usize>,
    peak: Peak,
    spread: Spread,
}

impl Fit {
    pub(crate) fn new(results: &Results) -> Self {
        let entrants: BTreeSet<usize> = results.units.keys().flatten().flatten().map(|finish| finish.entrant).collect();
        let indices: BTreeMap<usize, usize> = entrants.into_iter().zip(0..).collect();
        let renumber =
            |game: &Vec<Finish>| game.iter().map(|f| Finish { entrant: indices[&f.entrant], ..*f }).collect();
        let units: Vec<(Unit, f64)> =
            results.units.iter().map(|(unit, &count)| (unit.iter().map(renumber).collect(), count.into())).collect();

        let games = units.iter().flat_map(|(unit, count)| unit.iter().map(|game| (game.as_slice(), *count)));
        let peak = Peak::climb(Likelihood::new(indices.len(), games), indices.len());
        let spread = Spread::measure(&peak, &units);
        Self { indices, peak, spread }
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
    pub(crate) height: f64,
    /// The games' information alone.
    pub(crate) information: Matrix,
    /// The games' and the prior's together.
    pub(crate) curvature: Cholesky,
}

impl Peak {
    /// The log-posterior is strictly concave, so there is one peak and every uphill path leads to it.
    fn climb(likelihood: Likelihood, entrants: usize) -> Self {
        let mut strengths = vec![0.0; entrants];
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
                None => return Self { likelihood, strengths, height, information, curvature },
            }
        }
    }

    /// How much less probable the strengths are at `distance` along `direction`, as a logarithm.
    pub(crate) fn descent(&self, direction: &[f64], distance: f64) -> f64 {
        self.height - log_posterior(&self.likelihood, &moved(&self.strengths, direction, distance))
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
