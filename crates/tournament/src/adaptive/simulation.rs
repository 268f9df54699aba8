//! The adaptive schedule against a round robin of five rounds, between entrants whose true ratings are known.
//! `--nocapture` prints the figures, and `WORLDS` and `SPREAD` set the number of tournaments and the ratings' deviation.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tiltyard_rating::{Fit, expected_score};
use tiltyard_store::{Fixture, GameResult, SeatResult};

use super::Adaptive;
use crate::schedule::Schedule;
use crate::scheduler::Scheduler;
use crate::standings::Tally;

/// The share of games between equals that are drawn.
const DRAWS: f64 = 0.3;

struct World {
    seed: u64,
    /// Their mean is 1500.
    ratings: Vec<f64>,
    /// For each entrant, its lead over each other in their own games.
    leads: Vec<Vec<f64>>,
}

impl World {
    fn new(seed: u64, entrants: usize, spread: f64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut normal = || (0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0;
        let ratings = Vec::from_iter((0..entrants).map(|_| spread * normal()));
        let mean = ratings.iter().sum::<f64>() / entrants as f64;
        let leads = ratings.iter().map(|own| ratings.iter().map(|other| own - other).collect()).collect();
        Self { seed, ratings: ratings.iter().map(|rating| 1500.0 + rating - mean).collect(), leads }
    }

    /// Moves each pairing's lead by up to `most`, as between real bots. The truth is then what a long round robin finds.
    fn with_quirks(mut self, most: f64) -> Self {
        let (mut rng, count) = (ChaCha8Rng::seed_from_u64(!self.seed), self.ratings.len());
        for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
            self.leads[a][b] += rng.random_range(-most..most);
            self.leads[b][a] = -self.leads[a][b];
        }
        let fit = self.fixed(&Schedule::pairs(self.names(), self.seed + 1_000, 100, |_| true));
        Self { ratings: (0..count).map(|entrant| fit.rating(entrant).unwrap().value).collect(), ..self }
    }

    fn names(&self) -> Vec<String> {
        (0..self.ratings.len()).map(|entrant| entrant.to_string()).collect()
    }

    fn play(&self, Fixture { seed, sides, .. }: &Fixture) -> GameResult {
        let mut luck = ChaCha8Rng::seed_from_u64(seed << 8 | sides[0] as u64);
        let ranks: Vec<u8> = if let [west, east] = sides[..] {
            let (expected, luck) = (expected_score(self.leads[west][east]), luck.random::<f64>());
            let half_drawn = DRAWS * 2.0 * expected * (1.0 - expected);
            vec![1 + u8::from(luck > expected + half_drawn), 1 + u8::from(luck < expected - half_drawn)]
        } else {
            let times = Vec::from_iter(
                sides.iter().map(|&side| -luck.random::<f64>().ln() / 10f64.powf(self.ratings[side] / 400.0)),
            );
            times.iter().map(|own| 1 + times.iter().filter(|&other| other < own).count() as u8).collect()
        };
        let seats = (0..).zip(ranks).map(|(side, rank)| SeatResult { side, rank, ..SeatResult::default() }).collect();
        GameResult { seats, ..GameResult::default() }
    }

    fn fixed(&self, schedule: &Schedule) -> Fit {
        let mut tally = Tally::default();
        for fixture in (0..schedule.games() as u32).map(|position| schedule.fixture(position)) {
            tally.add_game(|seat| Some(fixture.sides[seat]), &self.play(&fixture));
            if (fixture.position as usize + 1).is_multiple_of(schedule.games_per_unit()) {
                tally.close_unit();
            }
        }
        tally.fit()
    }

    /// Each batch is heard backwards if `is_reversed`.
    fn adaptive(&self, sides: usize, top: Option<usize>, games: u32, is_reversed: bool) -> (Adaptive, Vec<Fixture>) {
        let mut scheduler = Adaptive::new(self.names(), self.seed, sides, [self.ratings.len(); 2], top, games);
        let mut planned = Vec::new();
        while let mut batch = scheduler.plan(planned.len() as u32)
            && !batch.is_empty()
        {
            planned.extend(batch.clone());
            if is_reversed {
                batch.reverse();
            }
            batch.iter().for_each(|fixture| _ = scheduler.hear(fixture, Some(&self.play(fixture))));
        }
        (scheduler, planned)
    }
}

/// Sums over worlds.
#[derive(Default, Clone, Copy)]
struct Score {
    games: f64,
    misordered: f64,
    best_found: f64,
    covered: f64,
    gaps_covered: f64,
}

impl Score {
    fn add(&mut self, world: &World, fit: &Fit, games: u64) {
        let (truth, count) = (&world.ratings, world.ratings.len());
        let found = Vec::from_iter((0..count).map(|entrant| fit.rating(entrant).unwrap()));
        let pairs = (0..count).flat_map(|a| (0..a).map(move |b| (a, b)));
        let best = |of: &dyn Fn(usize) -> f64| (0..count).max_by(|&a, &b| of(a).total_cmp(&of(b)));
        let share = |held: usize, of: usize| 100.0 * held as f64 / of as f64;
        self.games += games as f64;
        self.misordered +=
            pairs.filter(|&(a, b)| (truth[a] > truth[b]) != (found[a].value > found[b].value)).count() as f64;
        self.best_found += share(usize::from(best(&|at| truth[at]) == best(&|at| found[at].value)), 1);
        self.covered +=
            share((0..count).filter(|&at| (found[at].low..=found[at].high).contains(&truth[at])).count(), count);
        let holds_gap = |&at: &usize| {
            fit.difference(at, at - 1).is_some_and(|gap| (gap.low..=gap.high).contains(&(truth[at] - truth[at - 1])))
        };
        self.gaps_covered += share((1..count).filter(holds_gap).count(), count - 1);
    }
}

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |value| value.parse().unwrap())
}

/// The means for the fixed schedule, for the adaptive one in 75% of its games, and for `--top 1` in 30%.
fn compare(entrants: usize, sides: usize, rounds: u32, usual_worlds: u64) -> [Score; 3] {
    let (worlds, spread, mut scores) = (setting("WORLDS", usual_worlds), setting("SPREAD", 200), [Score::default(); 3]);
    for world in (0..worlds).map(|seed| World::new(seed, entrants, spread as f64)) {
        let schedule = match sides {
            2 => Schedule::pairs(world.names(), world.seed, rounds, |_| true),
            _ => Schedule::rotations(world.names(), world.seed, rounds, entrants, sides),
        };
        scores[0].add(&world, &world.fixed(&schedule), schedule.games());
        for (score, (top, percent)) in scores[1..].iter_mut().zip([(None, 75), (Some(1), 30)]) {
            let (scheduler, _) = world.adaptive(sides, top, (schedule.games() * percent / 100) as u32, false);
            score.add(&world, &scheduler.tally.fit_evenly().widened(scheduler.widening()), scheduler.heard.into());
        }
    }
    let means = scores.map(|Score { games, misordered, best_found, covered, gaps_covered }| {
        let [games, misordered, best_found, covered, gaps_covered] =
            [games, misordered, best_found, covered, gaps_covered].map(|sum| sum / worlds as f64);
        Score { games, misordered, best_found, covered, gaps_covered }
    });
    for (name, Score { games, misordered, best_found, covered, gaps_covered }) in
        ["fixed", "adaptive", "top 1"].iter().zip(means)
    {
        println!(
            "{entrants} entrants, {sides} sides, {name}: {games:.0} games, {misordered:.2} pairs misordered, the best found in \
             {best_found:.1}%, intervals cover {covered:.1}% of ratings and {gaps_covered:.1}% of gaps"
        );
    }
    means
}

fn assert_saves([fixed, adaptive, top]: [Score; 3]) {
    assert!(adaptive.misordered <= 1.05 * fixed.misordered && top.best_found >= fixed.best_found);
    assert!([adaptive.covered, top.covered].iter().all(|share| (93.0..=97.0).contains(share)));
}

#[test]
fn twenty_entrants_are_ranked_in_fewer_games() {
    assert_saves(compare(20, 2, 5, 100));
}

#[test]
fn sixty_entrants_are_ranked_in_fewer_games() {
    assert_saves(compare(60, 2, 5, 20));
}

#[test]
fn intervals_hold_at_tables_of_five() {
    assert!(compare(20, 5, 20, 40).iter().all(|score| (93.0..=97.5).contains(&score.covered)));
}

#[test]
fn intervals_hold_after_an_early_stop() {
    let (worlds, mut score, mut wrong) = (300, Score::default(), 0);
    for world in (0..worlds).map(|seed| World::new(seed, 4, 200.0)) {
        let (scheduler, _) = world.adaptive(2, None, 1_000, false);
        let misordered = score.misordered;
        score.add(&world, &scheduler.tally.fit_evenly().widened(scheduler.widening()), scheduler.heard.into());
        wrong += u64::from(scheduler.is_settled() && score.misordered > misordered);
    }
    let [games, covered, gaps] = [score.games, score.covered, score.gaps_covered].map(|sum| sum / worlds as f64);
    println!(
        "4 entrants: {games:.0} games of 1,000; intervals cover {covered:.1}% and {gaps:.1}%; {wrong} settled wrongly"
    );
    assert!(games < 800.0 && (93.0..=97.0).contains(&covered) && wrong <= worlds / 20);
}

#[test]
fn players_that_obey_no_one_scale_get_a_round_robins_ratings() {
    let (worlds, [mut fixed, mut adaptive]) = (setting("WORLDS", 60), [Score::default(); 2]);
    for world in (0..worlds).map(|seed| World::new(seed, 14, 150.0).with_quirks(600.0)) {
        let schedule = Schedule::pairs(world.names(), world.seed, 5, |_| true);
        fixed.add(&world, &world.fixed(&schedule), schedule.games());
        let (scheduler, _) = world.adaptive(2, None, schedule.games() as u32, false);
        adaptive.add(&world, &scheduler.tally.fit_evenly().widened(scheduler.widening()), scheduler.heard.into());
    }
    let [own, theirs, covered] =
        [adaptive.misordered, fixed.misordered, adaptive.covered].map(|sum| sum / worlds as f64);
    println!("14 entrants, with quirks: {own:.2} pairs misordered against {theirs:.2}; intervals cover {covered:.1}%");
    assert!(own <= 1.2 * theirs && covered >= 93.0);
}

#[test]
fn the_order_in_which_games_end_changes_nothing() {
    for sides in [2, 5] {
        let plans = [false, true].map(|is_reversed| World::new(1, 9, 200.0).adaptive(sides, None, 303, is_reversed).1);
        assert!(plans[0] == plans[1] && plans[0].len() == 303 / sides * sides);
    }
}
