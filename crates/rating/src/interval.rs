//! 95% intervals.
//!
//! An interval ends where the log-posterior has fallen far enough from its peak, so it is lopsided when the evidence
//! is: twenty wins in twenty games say much about how low a rating can be and little about how high.
//!
//! How far is enough depends on how much whole units really vary (the cluster-robust "sandwich" variance) against
//! what the model expects of independent games. Draws lessen that ratio, and luck shared within a unit raises it.

use std::collections::BTreeMap;

use crate::fit::Peak;
use crate::layout::Layout;
use crate::likelihood::{for_each_choice, total};
use crate::matrix::{Matrix, dot};
use crate::results::Unit;
use crate::slope::Slope;

/// A few units cannot show how much units vary. So this many are imagined that vary just as the model expects.
pub(crate) const IMAGINED_UNITS: f64 = 4.0;

/// This close to its peak (17 Elo points) the log-posterior is a parabola, to within half a point.
const PARABOLIC_WITHIN: f64 = 0.1;

/// A figure with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    pub(crate) fn on_scale(self, origin: f64, scale: f64) -> Self {
        let [value, low, high] = [self.value, self.low, self.high].map(|figure| origin + scale * figure);
        Self { value, low, high }
    }
}

/// How the units scatter around a fit.
#[derive(Clone, Debug)]
pub(crate) struct Spread {
    /// The sum over units of the outer product of each unit's gradient.
    scatter: Matrix,
    /// How many units each entrant played, with a foregone conclusion counting for little.
    telling_units: Vec<f64>,
    /// The share of the scatter that is left after fitting the ratings to the very same units.
    residual_share: f64,
}

impl Spread {
    pub(crate) fn measure<'a>(
        peak: &Peak,
        units: impl IntoIterator<Item = Surprise<'a>>,
        weight_of: impl Fn(&Unit) -> f64,
    ) -> Self {
        let (layout, unknowns) = (&peak.likelihood.layout, peak.strengths.len());
        let mut scatter = Matrix::zeros(unknowns);
        let mut played = vec![0.0; unknowns];
        let mut comparisons = 0.0;
        for Surprise { unit, count, surprises } in units {
            let weighted = count * weight_of(unit).powi(2);
            comparisons += count * (surprises.range(..layout.entrants.len()).count() - 1) as f64;
            for (&a, surprise) in &surprises {
                played[a] += count;
                surprises.iter().for_each(|(&b, other)| scatter[a][b] += weighted * surprise * other);
            }
        }
        let (_, if_even) = peak.likelihood.derivatives(&vec![0.0; unknowns]);
        Self {
            scatter,
            telling_units: (0..unknowns).map(|i| played[i] * peak.information[i][i] / if_even[i][i]).collect(),
            residual_share: (1.0 - (layout.entrants.len() as f64 - 1.0) / comparisons).max(0.0),
        }
    }

    /// Estimates a weighted sum of strengths that is mainly about the entrants in `about`.
    pub(crate) fn estimate(&self, peak: &Peak, contrast: &[f64], about: &[usize], widening: f64) -> Estimate {
        let influence = peak.curvature.solve(contrast);
        let variance = dot(contrast, &influence);

        let expected = peak.information.quadratic_form(&influence);
        let observed_ratio = if expected > 1e-12 { self.scatter.quadratic_form(&influence) / expected } else { 1.0 };
        let units = about.iter().map(|&entrant| self.telling_units[entrant]).fold(f64::INFINITY, f64::min);
        let freedom = units * self.residual_share + IMAGINED_UNITS;
        let ratio = (units * observed_ratio + IMAGINED_UNITS) / freedom;
        // The part of the variance that only the prior bounds, as between groups that never met, stays as it is.
        let ratio = ratio.max(1.0 - expected / variance);
        let deviations = student_t_975(freedom + IMAGINED_UNITS) * ratio.sqrt() * widening;

        // One step this way adds one to the sum, and moves all other strengths to where they then fit best.
        let direction: Vec<f64> = influence.iter().map(|influence| influence / variance).collect();
        let value = dot(contrast, &peak.strengths);
        let guess = deviations * variance.sqrt();
        let slope = (guess >= PARABOLIC_WITHIN).then(|| Slope::new(peak, &direction, 1.0 / variance));
        let end =
            |sign: f64| value + slope.as_ref().map_or(sign * guess, |slope| reach(slope, sign * guess, deviations));
        Estimate { value, low: end(-1.0), high: end(1.0) }
    }
}

/// How a unit has departed from a fit.
pub(crate) struct Surprise<'a> {
    pub(crate) unit: &'a Unit,
    /// How many units are just like it.
    pub(crate) count: f64,
    /// For each entrant and fitted seat in it: how often it was chosen, less how often the fit expects it to be.
    pub(crate) surprises: BTreeMap<usize, f64>,
}

impl<'a> Surprise<'a> {
    pub(crate) fn of(unit: &'a Unit, count: u32, odds: &[f64], layout: &Layout) -> Self {
        let (mut surprises, mut sides) = (BTreeMap::new(), Vec::new());
        for game in unit {
            for_each_choice(game, |field, tied, weight| {
                sides.clear();
                sides.extend(field.iter().map(|&seated| layout.side(seated)));
                let total = total(odds, &sides);
                for (place, side) in sides.iter().enumerate() {
                    let chosen = if place < tied { 1.0 / tied as f64 } else { 0.0 };
                    for unknown in [side.entrant, side.seat].into_iter().take(1 + usize::from(layout.has_seats())) {
                        *surprises.entry(unknown as usize).or_default() += weight * (chosen - side.odds(odds) / total);
                    }
                }
            });
        }
        Self { unit, count: count.into(), surprises }
    }
}

/// The distance along `slope` at which the log-posterior is as low as a normal one is `deviations` from its
/// mean. `guess` is the answer for a parabola, and gives the sign.
fn reach(slope: &Slope, guess: f64, deviations: f64) -> f64 {
    let (mut inside, mut outside, mut stretch) = (0.0, f64::INFINITY, 1.0);
    for _ in 0..50 {
        let reached = (2.0 * slope.descent(guess * stretch)).sqrt() / deviations;
        if (reached - 1.0).abs() < 1e-4 {
            break;
        }
        *(if reached < 1.0 { &mut inside } else { &mut outside }) = stretch;
        // `reached` is nearly proportional to the distance. Where it is not, halving the bracket is safer.
        let proportional = stretch / reached;
        let well_inside = proportional > inside && proportional < outside && (inside == 0.0 || outside.is_infinite());
        stretch = if well_inside { proportional } else { (inside + outside.min(4.0 * stretch)) / 2.0 };
    }
    guess * stretch
}

/// The 97.5th percentile of Student's t, by the Cornish-Fisher expansion.
pub(crate) fn student_t_975(freedom: f64) -> f64 {
    const Z: f64 = 1.959_963_984_540_054;
    let first = (Z.powi(3) + Z) / 4.0;
    let second = (5.0 * Z.powi(5) + 16.0 * Z.powi(3) + 3.0 * Z) / 96.0;
    let third = (3.0 * Z.powi(7) + 19.0 * Z.powi(5) + 17.0 * Z.powi(3) - 15.0 * Z) / 384.0;
    Z + (first + (second + third / freedom) / freedom) / freedom
}

#[cfg(test)]
mod tests {
    #[test]
    fn student_t_matches_scipy() {
        for (freedom, percentile) in [(8.0, 2.306_004), (20.0, 2.085_963), (1000.0, 1.962_339)] {
            assert!((super::student_t_975(freedom) - percentile).abs() < 1e-3);
        }
    }
}
