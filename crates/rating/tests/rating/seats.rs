//! Tables of five with seats dealt at random. `--nocapture` prints the figures.

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tiltyard_rating::{Finish, Fit, Results};

use crate::world::World;

const ENTRANTS: usize = 20;
const WORLDS: u64 = 60;

/// The fits with and without the seats.
fn play(seed: u64, ratings: &[f64], advantages: [f64; 5], games: usize) -> [Fit; 2] {
    let (mut rng, mut results) = (ChaCha8Rng::seed_from_u64(seed), [Results::default(), Results::default()]);
    let mut entrants = Vec::from_iter(0..ratings.len());
    for _ in 0..games {
        let table = entrants.partial_shuffle(&mut rng, 5).0.to_vec();
        let time =
            |seat: usize| -rng.random::<f64>().ln() / 10f64.powf((ratings[table[seat]] + advantages[seat]) / 400.0);
        let times = Vec::from_iter((0..5).map(time));
        for (results, has_seats) in results.iter_mut().zip([true, false]) {
            let rank = |seat: usize| times.iter().filter(|&&other| other < times[seat]).count() as u32;
            let finish =
                |seat| Finish { entrant: table[seat], rank: rank(seat), seat: if has_seats { seat } else { 0 } };
            results.add_unit(vec![(0..5).map(finish).collect()]);
        }
    }
    results.map(|results| results.fit())
}

#[test]
fn allowing_for_the_seat_lowers_the_error_and_finds_the_advantages() {
    let ratings = World::new(0, ENTRANTS, 400.0).ratings;
    // Equal players would win 44, 22, 17, 12 and 5%, and then 24, 23, 20, 18 and 15%, where there is little to gain.
    let maps = [([175.0, 55.0, 10.0, -50.0, -190.0], 0.9), ([34.0, 26.0, 3.0, -15.0, -48.0], 1.02)];
    for (advantages, most_of_the_error) in maps {
        let (mut squares, mut covered, mut seats_covered) = ([0.0; 2], 0, 0);
        for seed in 0..WORLDS {
            let fits = play(seed, &ratings, advantages, 400);
            for (entrant, truth) in ratings.iter().enumerate() {
                let [with, without] = fits.each_ref().map(|fit| fit.rating(entrant).unwrap());
                squares = [squares[0] + (with.value - truth).powi(2), squares[1] + (without.value - truth).powi(2)];
                covered += u32::from((with.low..=with.high).contains(truth));
            }
            let found = |seat| fits[0].advantage(seat, 0..5).unwrap();
            seats_covered +=
                (0..5).filter(|&seat| (found(seat).low..=found(seat).high).contains(&advantages[seat])).count();
        }
        let count = WORLDS as f64 * ENTRANTS as f64;
        let ([with, without], coverage) = (squares.map(|sum| (sum / count).sqrt()), 100.0 * f64::from(covered) / count);
        println!("{advantages:?}: an error of {with:.1} points against {without:.1}; intervals cover {coverage:.1}%");
        assert!(with < most_of_the_error * without && (93.0..=97.0).contains(&coverage));
        assert!(seats_covered as f64 > 0.9 * 5.0 * WORLDS as f64);
    }
}

#[test]
fn seats_are_fitted_only_where_they_are_not_rotated() {
    let turned = |by: usize| {
        Vec::from_iter((0..5).map(|entrant| Finish { entrant, rank: entrant as u32, seat: (entrant + by) % 5 }))
    };
    let mut results = Results::default();
    results.add_unit((0..5).map(turned).collect());
    assert_eq!(results.fit().advantage(0, 0..5), None);
    results.add_unit(vec![turned(0)]);
    assert!(results.fit().advantage(0, 0..5).is_some());
}
