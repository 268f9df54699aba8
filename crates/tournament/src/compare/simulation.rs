//! Whole comparisons between players whose true strengths are known. `--nocapture` prints the figures. `WORLDS`
//! sets how many there are of each kind, and `MARGIN` their margin, which is otherwise wide so that they are short.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tiltyard_store::{GameResult, SeatResult};

use super::criteria::Scale;
use super::judge::Judge;
use super::{Conclusion, Criteria, Design, Score, Verdict};
use crate::schedule::NEW;
use crate::scheduler::Scheduler;

pub(crate) const USUAL: Criteria =
    Criteria { score: Score::Rank, no_worse: false, margin: 50.0, alpha: 0.05, beta: 0.05 };

pub(crate) fn setting(name: &str, usual: u32) -> u32 {
    std::env::var(name).map_or(usual, |value| value.parse().unwrap())
}

/// Two versions, and three opponents for them if they have a field.
pub(crate) fn design(game: &str, has_field: bool, seed: u64) -> Design {
    let game = tiltyard_catalog::game(game).unwrap().about();
    let others = if has_field { 3 } else { usize::from(game.sides > 2) };
    Design { game, names: (0..2 + others).map(|entrant| entrant.to_string()).collect(), seed, has_field }
}

/// A race with exponential times, in which a fifth of neighbours tie. Centres fall with the place.
pub(crate) fn play(ratings: impl Iterator<Item = f64>, rng: &mut ChaCha8Rng) -> GameResult {
    let time = |(rating, side): (f64, u8)| (-rng.random::<f64>().ln() / 10f64.powf(rating / 400.0), side);
    let mut times: Vec<(f64, u8)> = ratings.zip(0..).map(time).collect();
    times.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut seats, mut rank) = (vec![SeatResult::default(); times.len()], 1);
    for (place, (_, side)) in (1..).zip(times) {
        rank = if rng.random_bool(0.2) { rank } else { place };
        seats[usize::from(side)] = SeatResult { side, rank, score: 6 - u64::from(rank), ..SeatResult::default() };
    }
    GameResult { seats, ..GameResult::default() }
}

/// Plays all that `scheduler` asks for, and returns how many games that was.
pub(crate) fn run(scheduler: &mut dyn Scheduler, rating_of: impl Fn(usize) -> f64, rng: &mut ChaCha8Rng) -> u32 {
    let mut games = 0;
    loop {
        let fixtures = scheduler.plan(games);
        if fixtures.is_empty() {
            return games;
        }
        for fixture in fixtures {
            games += 1;
            let result = play(fixture.sides.iter().map(|&entrant| rating_of(entrant)), rng);
            if scheduler.hear(&fixture, Some(&result)).is_break() {
                return games;
            }
        }
    }
}

/// The new version is `lead` points above everyone else. Also returns the number of games.
pub(crate) fn compare(
    design: &Design,
    criteria: Criteria,
    max_games: u32,
    lead: f64,
    rng: &mut ChaCha8Rng,
) -> (Conclusion, u32) {
    let mut judge = Judge::new(design, criteria, max_games).unwrap();
    let games = run(&mut judge, |entrant| if entrant == NEW { lead } else { 0.0 }, rng);
    (Conclusion::new(["new", "old"], &judge), games)
}

/// The true lead at which the new version loses just the margin, by this score and in these tables.
fn lead_at_the_margin(design: &Design, Criteria { score, margin, .. }: Criteria) -> f64 {
    let (schedule, scale) = (design.schedule(u32::MAX), Scale::new(score, design.game.sides, design.has_field));
    let fixtures = Vec::from_iter((0..design.schedule(1).games() as u32).map(|position| schedule.fixture(position)));
    let games = fixtures.len() * ((1.5e8 / margin.powi(2)) as usize / fixtures.len());
    let mean_score = |lead: f64| {
        // The same dice for each lead, so that their luck cancels.
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let speaks = |fixture: &tiltyard_store::Fixture| {
            let result = play(fixture.sides.iter().map(|&entrant| if entrant == NEW { lead } else { 0.0 }), &mut rng);
            score.takings(design.game, &fixture.sides, &result).for_new()
        };
        fixtures.iter().cycle().take(games).map(speaks).sum::<f64>() / games as f64
    };
    let level = mean_score(0.0);
    (0..2).fold(-margin, |lead, _| lead * scale.gain(margin) / -scale.gain_for(0.5 + mean_score(lead) - level))
}

fn assert_error_rates(game: &str, has_field: bool, score: Score) {
    let (design, worlds) = (design(game, has_field, 1), u64::from(setting("WORLDS", 25)));
    let criteria = Criteria { score, margin: setting("MARGIN", 150).into(), ..USUAL };
    let leads = [("equal", 0.0), ("worse by the margin", lead_at_the_margin(&design, criteria))];
    for (no_worse, (truth, lead)) in [false, true].into_iter().flat_map(|no_worse| leads.map(|lead| (no_worse, lead))) {
        let (mut wrong, mut undecided, mut games) = (0, 0, 0);
        for world in 0..worlds {
            let (criteria, mut rng) = (Criteria { no_worse, ..criteria }, ChaCha8Rng::seed_from_u64(world));
            let (conclusion, played) = compare(&design, criteria, score.usual_games(), lead, &mut rng);
            games += u64::from(played);
            match conclusion.verdict {
                Verdict::Undecided => undecided += 1,
                Verdict::Better => wrong += 1,
                Verdict::Worse => wrong += u32::from(lead == 0.0),
                Verdict::Even | Verdict::NoWorse => wrong += u32::from(lead < 0.0),
            }
        }
        let [wrong, undecided] = [wrong, undecided].map(|count| 100.0 * f64::from(count) / worlds as f64);
        let games = games / worlds;
        println!(
            "{game}, field {has_field}, {score:?}, no worse {no_worse}, {truth} ({lead:.0}): \
             {wrong:.1}% wrong, {undecided:.1}% undecided, {games} games"
        );
        // The promise of 5%, plus three standard errors of this simulation.
        assert!(wrong <= 5.0 + 300.0 * (0.05 * 0.95 / worlds as f64).sqrt());
        assert!(undecided < 5.0);
    }
}

#[test]
fn a_comparison_by_rank_keeps_to_its_error_rates() {
    assert_error_rates("ctf", false, Score::Rank);
    assert_error_rates("diplomacy", false, Score::Rank);
}

#[test]
fn a_comparison_by_wins_keeps_to_its_error_rates() {
    [false, true].into_iter().for_each(|has_field| assert_error_rates("diplomacy", has_field, Score::Win));
}

#[test]
fn a_comparison_by_payout_keeps_to_its_error_rates() {
    [false, true].into_iter().for_each(|has_field| assert_error_rates("diplomacy", has_field, Score::Payout));
}
