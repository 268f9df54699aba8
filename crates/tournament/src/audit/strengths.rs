//! What each pair's results should be, going by everyone's games against others.
//!
//! It is a Bradley-Terry fit like that of the ratings, except that no pair can weigh more than a few games. So a pair that
//! plays all day cannot move the yardstick that it is held to.

use super::chance::{Count, rate};

/// The most games that one pair can weigh.
const HEAVIEST: f64 = 8.0;
/// Of the normal prior on a strength, which keeps an unbeaten player's finite.
const PRIOR_PRECISION: f64 = 1.0 / 16.0;
const TOLERANCE: f64 = 1e-3;
const MOST_STEPS: usize = 30;

/// The games between two players, who are numbered from 0. A draw is half of a loss.
#[derive(Clone, Copy)]
pub(super) struct Pairing {
    pub players: [usize; 2],
    /// The first's.
    pub losses: f64,
    pub games: f64,
}

impl Pairing {
    pub fn reversed(self) -> Self {
        Self { players: [self.players[1], self.players[0]], losses: self.games - self.losses, ..self }
    }
}

pub(super) struct Strengths<'a> {
    pairings: &'a [Pairing],
    values: Vec<f64>,
    /// For each player, the slope and the curvature of the log of the posterior.
    slopes: Vec<f64>,
    curvatures: Vec<f64>,
    /// Each pairing's part in those curvatures.
    links: Vec<f64>,
}

impl<'a> Strengths<'a> {
    pub fn fit(players: usize, pairings: &'a [Pairing]) -> Self {
        let mut fit = Self::at(vec![0.0; players], pairings);
        for _ in 0..MOST_STEPS {
            let step = fit.solve(&fit.slopes);
            fit = Self::at(fit.values.iter().zip(&step).map(|(value, step)| value + step).collect(), pairings);
            if step.iter().all(|step| step.abs() < TOLERANCE) {
                break;
            }
        }
        fit
    }

    fn at(values: Vec<f64>, pairings: &'a [Pairing]) -> Self {
        let slopes = values.iter().map(|value| -value * PRIOR_PRECISION).collect();
        let curvatures = vec![PRIOR_PRECISION; values.len()];
        let mut fit = Self { pairings, values, slopes, curvatures, links: Vec::new() };
        for pairing in pairings {
            let ([first, second], (slope, curvature)) = (pairing.players, fit.pull(pairing));
            fit.slopes[first] -= slope;
            fit.slopes[second] += slope;
            fit.curvatures[first] += curvature;
            fit.curvatures[second] += curvature;
            fit.links.push(curvature);
        }
        fit
    }

    /// The second's.
    fn lead(&self, pairing: &Pairing) -> f64 {
        self.values[pairing.players[1]] - self.values[pairing.players[0]]
    }

    /// The slope and the curvature that a pairing gives its lead.
    fn pull(&self, pairing: &Pairing) -> (f64, f64) {
        let (weight, expected) = (1.0 / (1.0 / pairing.games + 1.0 / HEAVIEST), rate(self.lead(pairing)));
        (weight * (pairing.losses / pairing.games - expected), weight * expected * (1.0 - expected))
    }

    /// For a pairing that is not in the fit.
    pub fn foretell(&self, pairing: &Pairing) -> Count {
        let ([first, second], mut contrast) = (pairing.players, vec![0.0; self.values.len()]);
        (contrast[first], contrast[second]) = (-1.0, 1.0);
        let variance = dot(&contrast, &self.solve(&contrast));
        Count { hits: pairing.losses, games: pairing.games, expected: self.lead(pairing), variance }
    }

    /// For a pairing that is in the fit: nearly what a fit without it would [`foretell`](Self::foretell).
    pub fn look_back(&self, pairing: &Pairing) -> Count {
        let (slope, curvature) = self.pull(pairing);
        let variance = pairing.players.iter().map(|&player| 1.0 / (self.curvatures[player] - curvature)).sum();
        Count { hits: pairing.losses, games: pairing.games, expected: self.lead(pairing) - slope * variance, variance }
    }

    /// Divides by the matrix of curvatures, with conjugate gradients, since most players may never have met.
    fn solve(&self, target: &[f64]) -> Vec<f64> {
        let (mut answer, mut miss, mut direction) = (vec![0.0; target.len()], target.to_vec(), target.to_vec());
        for _ in 0..2 * target.len() {
            let size = dot(&miss, &miss);
            if size < (TOLERANCE * PRIOR_PRECISION).powi(2) {
                break;
            }
            let mut bent: Vec<f64> = direction.iter().zip(&self.curvatures).map(|(along, by)| along * by).collect();
            for (&Pairing { players: [first, second], .. }, link) in self.pairings.iter().zip(&self.links) {
                bent[first] -= link * direction[second];
                bent[second] -= link * direction[first];
            }
            let length = size / dot(&direction, &bent);
            answer.iter_mut().zip(&direction).for_each(|(answer, along)| *answer += length * along);
            miss.iter_mut().zip(&bent).for_each(|(miss, bent)| *miss -= length * bent);
            let kept = dot(&miss, &miss) / size;
            direction.iter_mut().zip(&miss).for_each(|(along, miss)| *along = miss + kept * *along);
        }
        answer
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
