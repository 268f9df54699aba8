//! Intervals for the makers of entrants hold the truth, however few the samples. `--nocapture` prints the figures.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tiltyard_rating::{AVERAGE_RATING, Estimate};

use crate::world::World;

const STUDIES: u64 = 400;
const MEANS: [f64; 2] = [100.0, -100.0];
const GAIN: f64 = 60.0;
const FAILURE: f64 = -600.0;

struct Setting {
    samples: usize,
    /// The standard deviation of each maker's samples.
    spreads: [f64; 2],
    /// The share of the first maker's samples that are far worse than the rest.
    failures: f64,
}

/// In percent: of ratings, leads and gains. Two makers' samples and a revision of each play two rounds.
fn coverage(Setting { samples, spreads, failures }: Setting) -> [f64; 3] {
    let mut held = [0.0; 3];
    for seed in 0..STUDIES {
        let mut rng = ChaCha8Rng::seed_from_u64(!seed);
        let mut world = World::new(seed, 4 * samples, 0.0);
        (world.draws, world.shared_luck) = (0.2, 0.3);
        for first in 0..2 * samples {
            let maker = first / samples;
            let has_failed = maker == 0 && rng.random_bool(failures);
            let mut normal =
                || (-2.0 * rng.random::<f64>().ln()).sqrt() * (std::f64::consts::TAU * rng.random::<f64>()).cos();
            world.ratings[first] = MEANS[maker] + spreads[maker] * normal() + if has_failed { FAILURE } else { 0.0 };
            world.ratings[first + 2 * samples] = world.ratings[first] + GAIN + spreads[maker] / 2.0 * normal();
        }
        let origin = AVERAGE_RATING - world.ratings.iter().sum::<f64>() / world.ratings.len() as f64;
        let (fit, group) = (world.round_robin(2).fit(), |index| Vec::from_iter(index * samples..(index + 1) * samples));
        let mean = MEANS[0] + failures * FAILURE;
        let intervals = [
            (fit.mean_of_samples(&group(0)), origin + mean),
            (fit.lead_of_samples(&group(0), &group(1)), mean - MEANS[1]),
            (fit.gain_of_samples(&group(0), &group(2)), GAIN),
        ];
        for (held, (interval, truth)) in held.iter_mut().zip(intervals) {
            let Estimate { low, high, .. } = interval.unwrap();
            *held += if (low..=high).contains(&truth) { 100.0 / STUDIES as f64 } else { 0.0 };
        }
    }
    println!("{samples} samples, spreads {spreads:?}, {failures} failures: ratings, leads and gains {held:.1?}");
    held
}

#[test]
fn the_spread_between_samples_is_covered() {
    for samples in [2, 3, 5] {
        for spreads in [[0.0, 0.0], [100.0, 100.0], [300.0, 30.0]] {
            assert!(coverage(Setting { samples, spreads, failures: 0.0 }).iter().all(|&share| share >= 93.0));
        }
    }
}

/// Samples that happen to hold no failure cannot show that there are any, so these intervals fall a little short.
#[test]
fn rare_failures_are_mostly_covered() {
    for samples in [3, 5] {
        assert!(
            coverage(Setting { samples, spreads: [100.0, 100.0], failures: 0.2 }).iter().all(|&share| share >= 85.0)
        );
    }
}

#[test]
fn many_samples_tell_two_makers_apart_and_one_sample_says_nothing() {
    let fit = World::new(1, 20, 800.0).round_robin(2).fit();
    let (better, worse) = (Vec::from_iter(0..10), Vec::from_iter(10..20));
    let (lead, mean) = (fit.lead_of_samples(&better, &worse).unwrap(), fit.mean_of_samples(&better).unwrap());
    assert!(lead.low > 0.0 && mean.high - mean.low < 300.0, "{lead:?} {mean:?}");
    assert_eq!((fit.mean_of_samples(&[0]), fit.lead_of_samples(&[0], &worse)), (None, None));
    // All entrants together are the scale's own mean.
    assert!((fit.mean_of_samples(&Vec::from_iter(0..20)).unwrap().value - AVERAGE_RATING).abs() < 1e-6);
}
