//! The Plackett-Luce model, of which Bradley-Terry is the case of two sides.
//!
//! A finishing order is a series of choices: the winner from all sides, the second from the rest, and so on. Each
//! side is chosen in proportion to the exponential of its strength. Tied sides count as every order of them, with
//! equal weights that sum to one; so a draw between two is half a win and half a loss, as in Elo's own system.

use std::collections::BTreeMap;

use crate::Finish;
use crate::matrix::{Matrix, dot};

/// A tie among more sides than this counts as a single shared choice, since its orders would be too many.
const LARGEST_EXACT_TIE: usize = 10;

/// Calls `choice(field, tied, weight)` for each choice in a game, which must be sorted by rank. The chosen side is
/// one of the first `tied` of the `field`, each as likely.
pub(crate) fn for_each_choice(game: &[Finish], mut choice: impl FnMut(&[usize], usize, f64)) {
    let mut field = Vec::with_capacity(game.len());
    let mut placed = 0;
    for tie in game.chunk_by(|a, b| a.rank == b.rank) {
        placed += tie.len();
        let mut choose_from = |unplaced: &mut dyn Iterator<Item = &Finish>, weight| {
            field.clear();
            field.extend(unplaced.map(|finish| finish.entrant));
            let tied = field.len();
            field.extend(game[placed..].iter().map(|finish| finish.entrant));
            if field.len() > 1 {
                choice(&field, tied, weight);
            }
        };
        if tie.len() > LARGEST_EXACT_TIE {
            choose_from(&mut tie.iter(), 1.0);
            continue;
        }
        for unplaced in 1..1u32 << tie.len() {
            let members = tie.iter().enumerate().filter(|(index, _)| unplaced >> index & 1 == 1);
            choose_from(&mut members.map(|(_, finish)| finish), 1.0 / binomial(tie.len(), unplaced.count_ones()));
        }
    }
}

fn binomial(n: usize, k: u32) -> f64 {
    (0..k).map(f64::from).map(|i| (n as f64 - i) / (i + 1.0)).product()
}

/// All that the log-likelihood depends on: how often each entrant was chosen, and each field was chosen from.
#[derive(Clone, Debug)]
pub(crate) struct Likelihood {
    chosen: Vec<f64>,
    fields: Vec<(Vec<usize>, f64)>,
}

impl Likelihood {
    pub(crate) fn new<'a>(entrants: usize, games: impl Iterator<Item = (&'a [Finish], f64)>) -> Self {
        let mut chosen = vec![0.0; entrants];
        let mut fields = BTreeMap::<Vec<usize>, f64>::new();
        for (game, count) in games {
            for_each_choice(game, |field, tied, weight| {
                field[..tied].iter().for_each(|&entrant| chosen[entrant] += count * weight / tied as f64);
                let mut field = field.to_vec();
                field.sort_unstable();
                *fields.entry(field).or_default() += count * weight;
            });
        }
        Self { chosen, fields: fields.into_iter().collect() }
    }

    pub(crate) fn log(&self, strengths: &[f64]) -> f64 {
        let odds = odds(strengths);
        let fields = self.fields.iter().map(|(field, count)| count * total(&odds, field).ln());
        dot(&self.chosen, strengths) - fields.sum::<f64>()
    }

    /// The gradient, and the information: the matrix of second derivatives, negated.
    pub(crate) fn derivatives(&self, strengths: &[f64]) -> (Vec<f64>, Matrix) {
        let odds = odds(strengths);
        let mut gradient = self.chosen.clone();
        let mut information = Matrix::zeros(strengths.len());
        for (field, count) in &self.fields {
            let scale = 1.0 / total(&odds, field);
            for &a in field {
                let expected = count * odds[a] * scale;
                gradient[a] -= expected;
                let row = &mut information[a];
                row[a] += expected;
                field.iter().for_each(|&b| row[b] -= expected * odds[b] * scale);
            }
        }
        (gradient, information)
    }
}

pub(crate) fn odds(strengths: &[f64]) -> Vec<f64> {
    strengths.iter().map(|strength| strength.exp()).collect()
}

pub(crate) fn total(odds: &[f64], field: &[usize]) -> f64 {
    field.iter().map(|&entrant| odds[entrant]).sum()
}
