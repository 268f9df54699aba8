//! The intervals of ratios, against simulated players whose true ratio is known.

use std::ops::RangeInclusive;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tiltyard_rating::{Estimate, Ratio};

const RUNS: u32 = 600;

/// The share of runs whose interval holds `truth`, and their mean width.
fn coverage(
    games: u32,
    truth: f64,
    estimate: impl Fn(&Ratio) -> Option<Estimate>,
    game: impl Fn(&mut ChaCha8Rng) -> [i32; 2],
) -> [f64; 2] {
    let (rng, mut held, mut width) = (&mut ChaCha8Rng::seed_from_u64(games.into()), 0, 0.0);
    for _ in 0..RUNS {
        let mut ratio = Ratio::default();
        (0..games).map(|_| game(rng)).for_each(|[amount, cases]| ratio.add(amount.into(), cases.into()));
        let Estimate { low, high, .. } = estimate(&ratio).unwrap();
        held += u32::from((low..=high).contains(&truth));
        width += high - low;
    }
    [f64::from(held), width].map(|sum| sum / f64::from(RUNS))
}

fn hits(rng: &mut ChaCha8Rng, chance: f64) -> [i32; 2] {
    let cases = rng.random_range(1..30);
    [(0..cases).map(|_| i32::from(rng.random_bool(chance))).sum(), cases]
}

#[test]
fn a_share_is_covered_whether_cases_or_whole_games_vary() {
    for games in [1, 2, 5, 20, 50] {
        for truth in [0.0, 0.03, 0.3, 0.9] {
            let [steady, _] = coverage(games, truth, Ratio::share, |rng| hits(rng, truth));
            let [moody, _] = coverage(games, truth, Ratio::share, |rng| {
                let chance = f64::from(rng.random_bool(truth));
                hits(rng, chance)
            });
            assert!(steady.min(moody) >= 0.94, "{games} games, {truth}: {steady} and {moody}");
        }
    }
}

#[test]
fn a_mean_is_covered_even_if_it_comes_from_a_few_games() {
    type Player = (f64, RangeInclusive<f64>, fn(&mut ChaCha8Rng) -> i32);
    let players: [Player; 5] = [
        (2.4, 0.0..=10.0, |rng| 8 * i32::from(rng.random_bool(0.3))),
        (2.0, 0.0..=20.0, |rng| 20 * i32::from(rng.random_bool(0.1))),
        (30.0, 0.0..=20.0, |rng| rng.random_range(0..=60)),
        (0.2, -2.0..=2.0, |rng| 2 * i32::from(rng.random_bool(0.1))),
        (1.0, -2.0..=2.0, |rng| rng.random_range(-1..=3)),
    ];
    for games in [1, 2, 5, 10, 20, 50] {
        for (truth, plausible, amount) in &players {
            let [held, _] = coverage(games, *truth, |ratio| ratio.mean(plausible.clone()), |rng| [amount(rng), 1]);
            assert!(held >= 0.94, "{games} games, {truth}: {held}");
        }
    }
}

#[test]
fn enough_games_give_a_narrow_interval() {
    let [_, width] = coverage(200, 0.3, Ratio::share, |rng| hits(rng, 0.3));
    assert!(width < 0.05, "{width}");
    let mut never = Ratio::default();
    (0..100).for_each(|_| never.add(0.0, 20.0));
    let estimate = never.share().unwrap();
    assert!(estimate.low == 0.0 && (estimate.high - 0.03).abs() < 0.001, "{estimate:?}");
    assert_eq!(Ratio::default().share(), None);
}
