//! The intervals of ratios, against simulated players whose true ratio is known.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tiltyard_rating::Ratio;

const RUNS: u32 = 600;

/// The share of runs whose interval holds `truth`, and their mean width.
fn coverage(games: u32, truth: f64, possible: [f64; 2], game: impl Fn(&mut ChaCha8Rng) -> [u32; 2]) -> [f64; 2] {
    let (rng, mut held, mut width) = (&mut ChaCha8Rng::seed_from_u64(games.into()), 0, 0.0);
    for _ in 0..RUNS {
        let mut ratio = Ratio::default();
        (0..games).map(|_| game(rng)).for_each(|[amount, cases]| ratio.add(amount.into(), cases.into()));
        let estimate = ratio.estimate(possible[0]..=possible[1]).unwrap();
        held += u32::from((estimate.low..=estimate.high).contains(&truth));
        width += estimate.high - estimate.low;
    }
    [f64::from(held), width].map(|sum| sum / f64::from(RUNS))
}

fn hits(rng: &mut ChaCha8Rng, chance: f64) -> [u32; 2] {
    let cases = rng.random_range(1..30);
    [(0..cases).map(|_| u32::from(rng.random_bool(chance))).sum(), cases]
}

#[test]
fn a_share_is_covered_whether_cases_or_whole_games_vary() {
    for games in [1, 2, 5, 20, 100] {
        for truth in [0.0, 0.03, 0.3, 0.9] {
            let [steady, _] = coverage(games, truth, [0.0, 1.0], |rng| hits(rng, truth));
            let [moody, _] = coverage(games, truth, [0.0, 1.0], |rng| {
                let chance = f64::from(rng.random_bool(truth));
                hits(rng, chance)
            });
            assert!(steady.min(moody) >= 0.94, "{games} games, {truth}: {steady} and {moody}");
        }
    }
}

#[test]
fn a_count_for_each_game_is_covered() {
    for games in [2, 5, 20, 100] {
        let [held, _] = coverage(games, 3.0, [0.0, f64::INFINITY], |rng| [hits(rng, 0.2)[0], 1]);
        assert!(held >= 0.94, "{games} games: {held}");
    }
}

#[test]
fn enough_games_give_a_narrow_interval() {
    let [_, width] = coverage(200, 0.3, [0.0, 1.0], |rng| hits(rng, 0.3));
    assert!(width < 0.05, "{width}");
    let mut never = Ratio::default();
    (0..100).for_each(|_| never.add(0.0, 20.0));
    let estimate = never.estimate(0.0..=1.0).unwrap();
    assert!(estimate.low == 0.0 && (estimate.high - 0.03).abs() < 0.001, "{estimate:?}");
    assert_eq!(Ratio::default().estimate(0.0..=1.0), None);
}
