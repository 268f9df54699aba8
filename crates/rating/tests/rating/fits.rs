use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde_json::Value;
use tiltyard_rating::{AVERAGE_RATING, Finish, Fit, Results, expected_score};

/// `"0 12 3"` is a game that entrant 0 won, with 1 and 2 level behind it.
fn game(order: &str) -> Vec<Finish> {
    let tie = |(tie, rank): (&str, u32)| {
        tie.bytes().map(|digit| Finish { entrant: (digit - b'0').into(), rank, seat: 0 }).collect()
    };
    order.split(' ').zip(1..).flat_map::<Vec<_>, _>(tie).collect()
}

fn fit(games: &[(&str, usize)]) -> Fit {
    let mut results = Results::default();
    for &(order, times) in games {
        (0..times).for_each(|_| results.add_unit(vec![game(order)]));
    }
    results.fit()
}

fn assert_same_ratings(a: &Fit, b: &Fit, entrants: usize) {
    for entrant in 0..entrants {
        assert!((a.rating(entrant).unwrap().value - b.rating(entrant).unwrap().value).abs() < 1e-3);
    }
}

#[test]
fn fits_agree_with_choix() {
    let fixture: Value = serde_json::from_str(include_str!("choix.json")).unwrap();
    for case in fixture["cases"].as_array().unwrap() {
        let mut results = Results::default();
        for word in case["games"].as_str().unwrap().split(' ') {
            results.add_unit(vec![game(&word.chars().map(String::from).collect::<Vec<_>>().join(" "))]);
        }
        let fit = results.fit();
        for (column, tolerance) in [("with_prior", 0.01), ("without_prior", 2.0)] {
            let gap = |(entrant, strength): (usize, &Value)| {
                let theirs = AVERAGE_RATING + strength.as_f64().unwrap() * 400.0 / 10f64.ln();
                (fit.rating(entrant).unwrap().value - theirs).abs()
            };
            let widest = case[column].as_array().unwrap().iter().enumerate().map(gap).reduce(f64::max).unwrap();
            println!("{} {column}: at most {widest:.4} Elo points apart", case["name"]);
            assert!(widest < tolerance);
        }
    }
}

#[test]
fn a_lead_is_the_average_score_on_the_elo_scale() {
    let lead = fit(&[("0 1", 6000), ("01", 3000), ("1 0", 1000)]).difference(0, 1).unwrap();
    assert!((expected_score(lead.value) - 0.75).abs() < 1e-4);
    assert!((lead.value - 190.85).abs() < 0.1);
}

#[test]
fn a_tie_counts_as_every_order_of_the_tied() {
    let tied = fit(&[("0 123 4", 6), ("4 3 2 1 0", 3)]);
    let orders = ["0 1 2 3 4", "0 1 3 2 4", "0 2 1 3 4", "0 2 3 1 4", "0 3 1 2 4", "0 3 2 1 4"].map(|order| (order, 1));
    assert_same_ratings(&tied, &fit(&[&orders[..], &[("4 3 2 1 0", 3)]].concat()), 5);
}

#[test]
fn the_order_of_play_changes_no_bit() {
    let mut games = ["0 1", "1 2", "20", "2 1 0", "1 02", "0 2", "0 1"].repeat(9);
    let ratings = |games: &[&str]| {
        let fit = fit(&games.iter().map(|&order| (order, 1)).collect::<Vec<_>>());
        [0, 1, 2].map(|entrant| fit.rating(entrant))
    };
    let first = ratings(&games);
    games.shuffle(&mut ChaCha8Rng::seed_from_u64(1));
    assert_eq!(first, ratings(&games));
}

#[test]
fn perfect_records_stay_finite_and_in_order() {
    for times in [1, 20, 20_000] {
        let fit = fit(&[("0 1", times), ("0 2", times), ("1 2", times), ("2 3", times)]);
        let ratings = [0, 1, 2, 3].map(|entrant| fit.rating(entrant).unwrap());
        assert!(ratings.iter().all(|r| -3000.0 < r.low && r.low < r.value && r.value < r.high && r.high < 6000.0));
        assert!(ratings.is_sorted_by(|a, b| a.value > b.value), "{ratings:?}");
    }
}

#[test]
fn a_clean_sweep_tells_two_apart_once_it_is_long_enough() {
    assert!(fit(&[("0 1", 3)]).difference(0, 1).unwrap().low < 0.0);
    let lead = fit(&[("0 1", 10)]).difference(0, 1).unwrap();
    assert!(lead.low > 0.0 && lead.high - lead.value > lead.value - lead.low, "{lead:?}");
}

#[test]
fn nothing_but_draws_still_leaves_an_interval() {
    let lead = fit(&[("01", 20)]).difference(0, 1).unwrap();
    assert!(lead.value.abs() < 1e-6 && (20.0..150.0).contains(&lead.high), "{lead:?}");
}

#[test]
fn groups_that_never_met_cannot_be_told_apart() {
    let fit = fit(&[("01", 500), ("23", 500)]);
    assert!(fit.difference(0, 1).unwrap().high < 30.0);
    assert!(fit.difference(0, 2).unwrap().high > 1000.0);
}

#[test]
fn an_entrant_may_fill_several_seats() {
    let fit = fit(&[("0 1 2 2 2", 20), ("1 0 22 2", 10), ("2 0 2 1 2", 3)]);
    assert!(fit.difference(0, 1).unwrap().value > 0.0 && fit.difference(1, 2).unwrap().low > 0.0);
}

#[test]
fn entrants_without_games_have_no_rating() {
    assert_eq!(fit(&[]).rating(0), None);
    let fit = fit(&[("1 7", 1), ("3 3", 1)]);
    assert_eq!((fit.rating(3), fit.difference(1, 2)), (None, None));
    assert!((fit.rating(1).unwrap().value + fit.rating(7).unwrap().value - 2.0 * AVERAGE_RATING).abs() < 1e-6);
}

/// A second, unconnected copy of the arena takes it past the size at which intervals leave out far-off games.
#[test]
fn a_large_arena_has_the_intervals_of_a_small_one_and_refits_to_the_same() {
    let (mut small, mut large) = (Results::default(), Results::default());
    for (results, copies) in [(&mut small, 1), (&mut large, 2)] {
        for copy in 0..copies {
            let mut world = crate::world::World::new(1, 80, 600.0);
            for (a, b) in (0..80).flat_map(|a| (0..a).map(move |b| (a, b))) {
                let finish = |entrant, score: f64| Finish {
                    entrant: 80 * copy + entrant,
                    seat: 0,
                    rank: u32::from(score < 0.5),
                };
                results.add_unit(world.pair(a, b).map(|score| vec![finish(a, score), finish(b, 1.0 - score)]).into());
            }
        }
    }
    let exact = small.fit();
    for fit in [large.fit(), large.refit(&exact.strengths())] {
        for entrant in 0..79 {
            let [exact, found] = [&exact, &fit].map(|fit| fit.difference(entrant, entrant + 1).unwrap());
            assert!(
                (exact.low - found.low).abs() < 0.2 && (exact.high - found.high).abs() < 0.2,
                "{exact:?} {found:?}"
            );
        }
    }
}
