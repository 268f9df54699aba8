//! The sequential test keeps to its error rates. `--nocapture` prints the figures.

use tiltyard_rating::{Hypotheses, Sprt, Verdict, expected_score};

use crate::world::World;

const MARGIN: f64 = 50.0;
const TRIALS: u64 = 600;

fn run(mut score: impl FnMut() -> f64) -> (Verdict, usize) {
    let mut test = Sprt::new(Hypotheses { margin: expected_score(MARGIN) - 0.5, alpha: 0.05, beta: 0.05 });
    (1..10_000).find_map(|pairs| Some((test.observe([score()])?, pairs))).expect("the test ends")
}

fn assert_error_rate(lead: f64, draws: f64, shared_luck: f64, right: Verdict) {
    let (mut wrong, mut pairs) = (0, 0);
    for seed in 0..TRIALS {
        let mut world = World::new(seed, 2, lead);
        (world.draws, world.shared_luck) = (draws, shared_luck);
        let (verdict, length) = run(|| world.pair(0, 1).iter().sum::<f64>() / 2.0);
        wrong += u32::from(verdict != right);
        pairs += length as u64;
    }
    let rate = 100.0 * f64::from(wrong) / TRIALS as f64;
    println!("lead {lead}, draws {draws}, shared luck {shared_luck}: {rate:.1}% wrong, {} pairs", pairs / TRIALS);
    // The promise of 5%, plus two standard errors of this simulation.
    assert!(rate <= 5.0 + 200.0 * (0.05 * 0.95 / TRIALS as f64).sqrt());
}

#[test]
fn equals_are_seldom_told_apart() {
    assert_error_rate(0.0, 0.4, 0.0, Verdict::Even);
    assert_error_rate(0.0, 0.0, 0.5, Verdict::Even);
}

#[test]
fn a_difference_of_the_margin_is_seldom_missed() {
    assert_error_rate(MARGIN, 0.4, 0.0, Verdict::Better);
    assert_error_rate(-MARGIN, 0.0, 0.5, Verdict::Worse);
}

/// With every score the same, the ratio grows by `ln(1 ± 2 × 0.0715)` a pair, towards -2.97 or 3.64.
#[test]
fn scores_that_never_vary_end_the_test() {
    assert_eq!(run(|| 0.5), (Verdict::Even, 20));
    assert_eq!(run(|| 0.0), (Verdict::Worse, 28));
    assert_eq!(run(|| 1.0), (Verdict::Better, 28));
}

#[test]
fn wins_and_losses_alone_give_walds_ratio() {
    let mut test = Sprt::new(Hypotheses { margin: 0.1, alpha: 0.05, beta: 0.05 });
    assert_eq!(test.observe([1.0; 7].into_iter().chain([0.0; 3])), None);
    assert!((test.log_ratios()[0] - (7.0 * 1.2f64.ln() + 3.0 * 0.8f64.ln())).abs() < 1e-9);
}

/// With no loss in 10, the interval starts at the chance `p` for which `-2 ln(p^10)` is 3.84.
#[test]
fn a_perfect_score_has_an_interval() {
    let mut test = Sprt::new(Hypotheses { margin: 0.1, alpha: 0.05, beta: 0.05 });
    assert_eq!(test.mean_score(), None);
    test.observe([1.0; 10]);
    let score = test.mean_score().unwrap();
    assert_eq!((score.value, score.high), (1.0, 1.0));
    assert!((score.low - (-0.192_073f64).exp()).abs() < 1e-5, "{score:?}");
}

#[test]
fn no_verdict_contradicts_its_interval() {
    for (seed, alpha) in (0..200).zip([0.05, 0.4].into_iter().cycle()) {
        let (mut world, margin) = (World::new(seed, 2, (seed % 5) as f64 * 15.0), expected_score(50.0) - 0.5);
        let start = if seed % 3 == 0 { Sprt::no_worse } else { Sprt::new };
        let mut test = start(Hypotheses { margin, alpha, beta: alpha });
        let verdict =
            std::iter::repeat_with(|| world.pair(0, 1)).find_map(|[a, b]| test.observe([(a + b) / 2.0])).unwrap();
        let (low, high) = test.mean_score().map(|mean| (mean.low - 0.5, mean.high - 0.5)).unwrap();
        assert!(match verdict {
            Verdict::Better => low > 0.0,
            Verdict::Worse => high < 0.0,
            Verdict::Even => -margin <= low && high <= margin,
            Verdict::NoWorse => -margin <= low,
        });
    }
}
