//! Real players do not obey one scale: a bot may beat one rival and lose to its equal. A rating then depends on who was
//! met how often, and only games that count each pairing alike give the ratings of a round robin.

use std::collections::BTreeMap;

use crate::interval::Surprise;
use crate::results::Unit;

/// Pairings are taken to matter when the evidence is this many standard errors.
const CLEAR_AT: f64 = 2.5;

/// The two entrants of a unit, if it has just two.
fn pairing(unit: &Unit) -> Option<[usize; 2]> {
    let entrants = || unit.iter().flatten().map(|finish| finish.entrant);
    let pair = [entrants().min()?, entrants().max()?];
    entrants().all(|entrant| pair.contains(&entrant)).then_some(pair)
}

#[derive(Clone, Copy, Default)]
struct Surprises {
    units: f64,
    sum: f64,
    squares: f64,
}

/// How each pairing's units have departed from a fit.
#[derive(Default)]
pub(crate) struct Pairings(BTreeMap<[usize; 2], Surprises>);

impl Pairings {
    pub(crate) fn measure(units: &[Surprise]) -> Self {
        let mut pairings = Self::default();
        for Surprise { unit, count, surprises } in units {
            let Some(pair) = pairing(unit) else { continue };
            let (sums, surprise) = (pairings.0.entry(pair).or_default(), surprises.values().next().unwrap_or(&0.0));
            sums.units += count;
            sums.sum += count * surprise;
            sums.squares += count * surprise * surprise;
        }
        pairings
    }

    /// Whether units of one pairing surprise in the same direction more often than luck explains.
    pub(crate) fn matter(&self) -> bool {
        let (mut agreement, mut variance) = (0.0, 0.0);
        for Surprises { units, sum, squares } in self.0.values().filter(|sums| sums.units > 1.0) {
            agreement += (sum * sum - squares) / (units - 1.0);
            variance += 2.0 * squares * squares / (units * (units - 1.0));
        }
        agreement > CLEAR_AT * f64::sqrt(variance)
    }

    /// Weights for units under which every pairing counts alike. Their mean is one.
    pub(crate) fn even_weights(&self) -> impl Fn(&Unit) -> f64 {
        let mean = self.0.values().map(|sums| sums.units).sum::<f64>() / self.0.len() as f64;
        move |unit| pairing(unit).map_or(1.0, |pair| mean / self.0[&pair].units)
    }
}
