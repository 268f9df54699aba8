//! How often an honest pair would show a count as high as one that was seen.
//!
//! Real bots obey no one scale: each pair has a quirk of its own, which no number of games averages away. Quirks are taken
//! to be normal in the log of the odds.

/// The deviations that quirks may have. Each is taken to be half as likely as the one before, until the field is seen.
const DEVIATIONS: [f64; 7] = [0.5, 0.7, 1.0, 1.4, 2.0, 2.8, 4.0];
/// The share of pairs that may be cheats, and so say nothing of honest quirks.
const OUTLIERS: f64 = 0.01;
/// Beyond this many games, a pair's quirk is nearly all of the doubt.
const MOST_GAMES: f64 = 100.0;
/// Integrals run over log odds in these steps, this many to either side of even.
const STEP: f64 = 0.2;
const STEPS: i32 = 70;

/// How often something happened in one pair's games, and how often it was expected to.
#[derive(Clone, Copy)]
pub(super) struct Count {
    pub hits: f64,
    pub games: f64,
    /// As the log of the odds, with the variance of that estimate.
    pub expected: f64,
    pub variance: f64,
}

/// The deviations that quirks may have, each with its probability.
pub(super) struct Quirks(Vec<(f64, f64)>);

impl Quirks {
    pub fn of_size(deviation: f64) -> Self {
        Self(vec![(deviation, 1.0)])
    }

    pub fn seen_in(field: impl Iterator<Item = Count>) -> Self {
        let mut log_weights: Vec<f64> =
            (0..).take(DEVIATIONS.len()).map(|index| f64::from(index) * 0.5f64.ln()).collect();
        for count in field {
            let (hits, games) = count.capped();
            let likelihood: Vec<f64> = rates().map(|rate| rate.powf(hits) * (1.0 - rate).powf(games - hits)).collect();
            let at_any_rate: f64 = rates().zip(&likelihood).map(|(rate, at)| at * rate * (1.0 - rate) * STEP).sum();
            for (log_weight, deviation) in log_weights.iter_mut().zip(DEVIATIONS) {
                *log_weight += (count.mean_of(&likelihood, deviation) + OUTLIERS * at_any_rate).ln();
            }
        }
        let most = log_weights.iter().copied().fold(f64::MIN, f64::max);
        let total: f64 = log_weights.iter().map(|log_weight| (log_weight - most).exp()).sum();
        Self(
            DEVIATIONS
                .into_iter()
                .zip(log_weights.iter().map(|log_weight| (log_weight - most).exp() / total))
                .collect(),
        )
    }

    /// The probability of at least as many hits.
    pub fn chance_of(&self, count: Count) -> f64 {
        let (hits, games) = count.capped();
        let tails: Vec<f64> = rates().map(|rate| binomial_tail(hits as u32, games as u32, rate)).collect();
        self.0.iter().map(|&(deviation, weight)| weight * count.mean_of(&tails, deviation)).sum()
    }
}

impl Count {
    /// Roughly, in standard deviations if quirks are small. It is cheap, and serves to pick the pairs to look into.
    pub fn excess(&self) -> f64 {
        let (seen, expected) = (self.hits / self.games, rate(self.expected));
        let part = |seen: f64, expected: f64| if seen > 0.0 { seen * (seen / expected).ln() } else { 0.0 };
        let deviance = 2.0 * self.games * (part(seen, expected) + part(1.0 - seen, 1.0 - expected));
        let spread = 1.0 + self.games * expected * (1.0 - expected) * (DEVIATIONS[0].powi(2) + self.variance);
        (deviance.max(0.0) / spread).sqrt().copysign(seen - expected)
    }

    fn capped(&self) -> (f64, f64) {
        let games = self.games.min(MOST_GAMES);
        (self.hits * games / self.games, games)
    }

    /// The mean of `values`, one for each of the [`rates`], over the rates that the pair may truly have.
    fn mean_of(&self, values: &[f64], deviation: f64) -> f64 {
        let (centre, variance) = (self.expected.clamp(-8.0, 8.0), deviation * deviation + self.variance);
        let (mut sum, mut total) = (0.0, 0.0);
        for (log_odds, value) in steps().zip(values) {
            let weight = (-(log_odds - centre) * (log_odds - centre) / (2.0 * variance)).exp();
            (sum, total) = (sum + weight * value, total + weight);
        }
        sum / total
    }
}

pub(super) fn rate(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

fn steps() -> impl Iterator<Item = f64> {
    (-STEPS..=STEPS).map(|step| f64::from(step) * STEP)
}

fn rates() -> impl Iterator<Item = f64> {
    steps().map(rate)
}

fn binomial_tail(least: u32, games: u32, rate: f64) -> f64 {
    let (mut log_term, mut tail) = (f64::from(games) * rate.ln(), 0.0);
    for hits in (least..=games).rev() {
        tail += log_term.exp();
        log_term += (f64::from(hits) / f64::from(games - hits + 1) * (1.0 - rate) / rate).ln();
    }
    tail
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_quirks_the_chance_is_binomial() {
        let count = Count { hits: 8.0, games: 10.0, expected: 0.0, variance: 0.0 };
        assert!((Quirks::of_size(0.01).chance_of(count) - 56.0 / 1024.0).abs() < 1e-9);
        assert!(Quirks::of_size(1.0).chance_of(count) > 0.15);
    }
}
