//! Whole tuning runs, with the usual budget, on players whose true strengths are known. `--nocapture` prints the
//! figures, and `WORLDS` sets how many there are of each kind.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tiltyard_players::Params;

use super::halving::{Halving, most_candidates};
use super::{ParamRange, draw, search_games};
use crate::compare::simulation::{USUAL, compare, design, play, run, setting};
use crate::scheduler::Scheduler;
use crate::{Conclusion, Score, Verdict};

const MAX_GAMES: u32 = 3_000;

/// `strength` is in points above the starting values, and above every opponent. Returns the choice and its test.
fn tune(game: &str, ranges: &[&str], strength: impl Fn(&Params) -> f64, seed: u64) -> (Params, Conclusion) {
    let ranges: Vec<ParamRange> = ranges.iter().map(|range| range.parse().unwrap()).collect();
    let (design, mut rng) = (|| design(game, game == "diplomacy", seed), ChaCha8Rng::seed_from_u64(seed));
    let games = search_games(MAX_GAMES, design().step()).unwrap();
    let candidates = draw(&ranges, &Params::default(), games, seed);
    let strengths: Vec<f64> = candidates.iter().map(strength).collect();
    let mut halving = Halving::new(design(), Score::Rank, candidates.len(), games);
    let played = run(&mut halving, |entrant| strengths.get(entrant).copied().unwrap_or(0.0), &mut rng);
    let winner = halving.winner().unwrap();
    (candidates[winner].clone(), compare(&design(), USUAL, MAX_GAMES - played, strengths[winner], &mut rng).0)
}

fn number(params: &Params, name: &str) -> f64 {
    params.get(name).unwrap().as_f64().unwrap()
}

#[test]
fn a_planted_best_value_is_found() {
    let worlds = setting("WORLDS", 4);
    let one = ["stab=0..1"];
    for (game, ranges) in [("ctf", &one[..]), ("diplomacy", &one), ("ctf", &["stab=0..1", "depth=1,2,3"])] {
        let (mut errors, mut shortfalls, mut gains) = (0.0, 0.0, 0);
        for world in 0..worlds {
            let mut rng = ChaCha8Rng::seed_from_u64(u64::MAX - u64::from(world));
            let (stab, depth) = (rng.random::<f64>(), f64::from(rng.random_range(1..=3)));
            // The best values are 200 points above the start. Half the range away from them, or at another depth, less.
            let strength = |params: &Params| {
                let is_other_depth = params.get("depth").is_some_and(|_| number(params, "depth") != depth);
                200.0 - 600.0 * (number(params, "stab") - stab).abs() - 100.0 * f64::from(is_other_depth)
            };
            let (best, test) = tune(game, ranges, strength, world.into());
            errors += (number(&best, "stab") - stab).abs();
            shortfalls += 200.0 - strength(&best);
            gains += u32::from(test.verdict == Verdict::Better);
        }
        let [error, shortfall, gains] = [errors, shortfalls, gains.into()].map(|sum| sum / f64::from(worlds));
        println!(
            "{game}, {ranges:?}: {error:.3} and {shortfall:.0} points from the best; a gain in {:.1}%",
            100.0 * gains
        );
        assert!(error < 0.1 && shortfall < 70.0 && gains > 0.9);
    }
}

#[test]
fn a_parameter_that_does_nothing_is_seldom_called_a_gain() {
    let worlds = setting("WORLDS", 20);
    for game in ["ctf", "diplomacy"] {
        let tests = Vec::from_iter((0..worlds).map(|world| tune(game, &["stab=0..1"], |_| 0.0, world.into()).1));
        let share = |is: fn(&&Conclusion) -> bool| 100.0 * tests.iter().filter(is).count() as f64 / f64::from(worlds);
        let (better, ahead) = (share(|test| test.verdict == Verdict::Better), share(|test| test.low > Some(0.0)));
        println!("{game}: better in {better:.1}%, and with an interval above zero in {ahead:.1}%");
        // The comparison's 2.5%, plus three standard errors of this simulation.
        assert!(better <= 2.5 + 300.0 * (0.025 * 0.975 / f64::from(worlds)).sqrt());
    }
}

#[test]
fn any_budget_is_kept_to_and_gives_every_rung_some_games() {
    for games in (8..700).chain([MAX_GAMES, 6_000_000]) {
        for candidates in [2, most_candidates(games) / 2 + 1, most_candidates(games)] {
            let halving = Halving::new(design("ctf", false, 0), Score::Rank, candidates, games);
            assert!((games / 2..=games).contains(&halving.games), "{candidates} in {games}: {}", halving.games);
        }
    }
}

#[test]
fn the_order_of_results_changes_nothing_and_a_missing_one_holds_up_its_rung() {
    let fixtures_heard = |is_reversed: bool, lost: Option<u32>| {
        let (mut halving, mut all) = (Halving::new(design("diplomacy", true, 0), Score::Payout, 7, 120), Vec::new());
        while let fixtures @ [_, ..] = &mut halving.plan(all.len() as u32)[..] {
            all.extend(fixtures.iter().cloned());
            if is_reversed {
                fixtures.reverse();
            }
            for fixture in fixtures.iter() {
                let result = play([0.0; 5].into_iter(), &mut ChaCha8Rng::seed_from_u64(fixture.position.into()));
                let _ = halving.hear(fixture, Some(&result).filter(|_| lost != Some(fixture.position)));
            }
        }
        (halving.winner(), all)
    };
    assert_eq!(fixtures_heard(true, None), fixtures_heard(false, None));
    let (winner, fixtures) = fixtures_heard(false, Some(3));
    assert_eq!((winner, fixtures.len()), (None, 28));
}
