//! The 95% intervals hold the true rating 93 to 97% of the time. `--nocapture` prints the figures.

use tiltyard_rating::Results;

use crate::world::World;

const INTERVALS: usize = 2400;

fn assert_covers(setting: &str, world: impl Fn(u64) -> World, play: impl Fn(&mut World) -> Results) {
    let (mut covered, mut intervals, mut gaps_covered, mut gaps) = (0, 0, 0, 0);
    for seed in 0.. {
        let mut world = world(seed);
        let fit = play(&mut world).fit();
        for (entrant, truth) in world.ratings.iter().enumerate() {
            let rating = fit.rating(entrant).unwrap();
            covered += usize::from((rating.low..=rating.high).contains(truth));
            intervals += 1;
        }
        for (entrant, pair) in world.ratings.windows(2).enumerate() {
            let gap = fit.difference(entrant, entrant + 1).unwrap();
            gaps_covered += usize::from((gap.low..=gap.high).contains(&(pair[0] - pair[1])));
            gaps += 1;
        }
        if intervals >= INTERVALS {
            break;
        }
    }
    let shares = [100.0 * covered as f64 / intervals as f64, 100.0 * gaps_covered as f64 / gaps as f64];
    println!("{setting}: ratings {:.1}%, gaps between neighbours {:.1}%", shares[0], shares[1]);
    assert!(shares.iter().all(|share| (93.0..=97.0).contains(share)), "{setting}: {shares:?}");
}

fn world(entrants: usize, range: f64, draws: f64, shared_luck: f64) -> impl Fn(u64) -> World {
    move |seed| {
        let mut world = World::new(seed, entrants, range);
        (world.draws, world.shared_luck) = (draws, shared_luck);
        world
    }
}

#[test]
fn independent_games() {
    assert_covers("8 entrants, 5 rounds", world(8, 400.0, 0.0, 0.0), |world| world.round_robin(5));
}

#[test]
fn many_draws() {
    assert_covers("8 entrants, 10 rounds, 40% draws", world(8, 400.0, 0.4, 0.0), |world| world.round_robin(10));
}

/// Intervals that took games for the unit would cover about 85% here.
#[test]
fn pairs_that_share_their_luck() {
    assert_covers("8 entrants, 10 rounds, 80% shared luck", world(8, 400.0, 0.0, 0.8), |world| world.round_robin(10));
}

#[test]
fn one_round() {
    assert_covers("12 entrants, 1 round", world(12, 400.0, 0.2, 0.3), |world| world.round_robin(1));
}

#[test]
fn two_entrants() {
    assert_covers("2 entrants, 30 rounds", world(2, 100.0, 0.3, 0.3), |world| world.round_robin(30));
}

#[test]
fn a_wide_field() {
    assert_covers("10 entrants over 1,200 points, 10 rounds", world(10, 1200.0, 0.3, 0.3), |world| {
        world.round_robin(10)
    });
}

#[test]
fn tables_of_five() {
    assert_covers("8 entrants, 16 rotations", world(8, 300.0, 0.0, 0.3), |world| world.rotations(16));
}

#[test]
fn a_share_of_wins_has_an_interval_that_holds_it() {
    for (lead, games) in [(0.0, 10), (0.0, 100), (-240.0, 20), (-240.0, 100), (-510.0, 100)] {
        let holds = |&seed: &u64| {
            let (mut world, mut scores) = (World::new(seed, 2, lead), tiltyard_rating::Scores::default());
            world.draws = 0.2;
            (0..games).for_each(|_| scores.add(world.pair(0, 1)[0]));
            scores.mean().is_some_and(|mean| (mean.low..=mean.high).contains(&tiltyard_rating::expected_score(lead)))
        };
        let held = (0..2_000).filter(holds).count() as f64 / 20.0;
        println!(
            "a share of {:.2} in {games} games: {held:.1}% of intervals hold it",
            tiltyard_rating::expected_score(lead)
        );
        assert!(held > 92.5);
    }
}
