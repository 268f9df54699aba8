//! Simulated fields, each with and without a planted pair. `--nocapture` shows the rates.

use rand::seq::index::sample;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tiltyard_game::Supports;
use tiltyard_store::{GameResult, SeatResult, StoredGame};

use super::chance::rate;
use super::{Dealings, Kind, Suspicion};

const FIELDS: u64 = 40;
const PLAYERS: usize = 16;
/// The first helps the second.
const PLANTED: [usize; 2] = [0, 1];
const ORDERS: u32 = 30;

fn normal(dice: &mut ChaCha8Rng) -> f64 {
    (-2.0 * (1.0 - dice.random::<f64>()).ln()).sqrt() * (std::f64::consts::TAU * dice.random::<f64>()).cos()
}

fn game(id: usize, seats: impl IntoIterator<Item = (u8, Option<Supports>)>) -> StoredGame {
    let seat = |(side, (rank, supports))| SeatResult {
        side,
        rank,
        score: 5 - u64::from(rank),
        supports,
        ..SeatResult::default()
    };
    let result = GameResult { seats: (0..).zip(seats).map(seat).collect(), ..GameResult::default() };
    StoredGame { id: id as i64, result, players: Vec::new() }
}

/// A round robin in which strengths have a deviation of 200 points, and each pair has a quirk of deviation `quirks`.
/// The planted pair are equals, and one throws every game.
fn duels(seed: u64, games: usize, quirks: f64, is_planted: bool) -> Vec<Suspicion> {
    let (mut dice, mut dealings) = (ChaCha8Rng::seed_from_u64(seed), Dealings::default());
    let mut strengths: Vec<f64> = (0..PLAYERS).map(|_| 1.15 * normal(&mut dice)).collect();
    strengths[PLANTED[0]] = strengths[PLANTED[1]];
    for (a, b) in (0..PLAYERS).flat_map(|b| (0..b).map(move |a| (a, b))) {
        let chance = rate(strengths[a] - strengths[b] + quirks * normal(&mut dice));
        for id in 0..games {
            let wins = dice.random_bool(chance) && !(is_planted && [a, b] == PLANTED);
            dealings.add(&[Some(a), Some(b)], &game(id, [(2 - u8::from(wins), None), (1 + u8::from(wins), None)]));
        }
    }
    dealings.suspicions()
}

/// Tables of five. Half of the players make deals in one of two languages, and some are generous or persuasive. The planted
/// twin is within reach of its partner in half of their games, and then spends a quarter of its orders on it, and comes last.
fn tables(seed: u64, games: usize, allies_share: f64, is_planted: bool) -> Vec<Suspicion> {
    let (mut dice, mut dealings) = (ChaCha8Rng::seed_from_u64(seed), Dealings::default());
    let traits: Vec<[f64; 3]> = (0..PLAYERS).map(|_| [0.6, 0.4, 0.4].map(|size| size * normal(&mut dice))).collect();
    let speaks_with = |a: usize, b: usize| a != b && a % 2 == 1 && a % 4 == b % 4;
    for id in 0..games {
        let table = sample(&mut dice, PLAYERS, 5).into_vec();
        let feeds = is_planted && PLANTED.iter().all(|player| table.contains(player)) && dice.random_bool(0.5);
        let form = |&player: &usize| match PLANTED.iter().position(|&planted| planted == player).filter(|_| feeds) {
            Some(0) => f64::MIN,
            partner => traits[player][0] + 1.3 * normal(&mut dice) + partner.map_or(0.0, |_| 1.5),
        };
        let forms: Vec<f64> = table.iter().map(form).collect();
        let seat = |(&giver, form): (&usize, &f64)| {
            let give = |&taker: &usize| {
                let share = match () {
                    () if feeds && [giver, taker] == PLANTED => 0.25,
                    () if speaks_with(giver, taker) => allies_share * (traits[giver][1] + traits[taker][2]).exp(),
                    () => 0.0,
                };
                (0..ORDERS).filter(|_| share > 0.0 && dice.random::<f64>() < share).count() as u32
            };
            let supports = Supports { orders: ORDERS, given: table.iter().map(give).collect() };
            (1 + forms.iter().filter(|&other| other > form).count() as u8, Some(supports))
        };
        let game = game(id, table.iter().zip(&forms).map(seat));
        dealings.add(&table.into_iter().map(Some).collect::<Vec<_>>(), &game);
    }
    dealings.suspicions()
}

/// The share of planted pairs that are flagged, and that of all fields in which an honest pair is.
fn rates(name: &str, audit: impl Fn(u64, bool) -> Vec<Suspicion>) -> (f64, f64) {
    let (mut caught, mut alarms) = (0, 0);
    for (seed, is_planted) in (0..2 * FIELDS).map(|seed| (seed, seed % 2 == 1)) {
        let (right, wrong): (Vec<_>, Vec<_>) =
            audit(seed, is_planted).into_iter().partition(|found| is_planted && found.players == PLANTED);
        caught += u64::from(!right.is_empty());
        alarms += u64::from(!wrong.is_empty());
    }
    println!("{name}: {caught} of {FIELDS} planted pairs flagged; an honest pair in {alarms} of {} fields", 2 * FIELDS);
    (caught as f64 / FIELDS as f64, alarms as f64 / (2 * FIELDS) as f64)
}

#[test]
fn thrown_games_are_flagged_and_honest_duels_are_not() {
    for (games, least_caught) in [(30, 0.25), (60, 0.9)] {
        let (caught, alarms) =
            rates(&format!("{games} duels a pair"), |seed, planted| duels(seed, games, 0.3, planted));
        assert!(caught >= least_caught && alarms <= 0.05);
    }
}

#[test]
fn bots_that_obey_no_one_scale_are_not_flagged() {
    for quirks in [1.0, 3.0] {
        let (_, alarms) =
            rates(&format!("60 duels, quirks of {quirks}"), |seed, planted| duels(seed, 60, quirks, planted));
        assert!(alarms <= 0.05);
    }
}

#[test]
fn a_twin_is_flagged_and_honest_allies_are_not() {
    // The house players give an ally up to 1.5% of their orders.
    for (share, least_caught) in [(0.015, 0.9), (0.05, 0.0)] {
        let name = format!("600 tables, allies give {share} of their orders");
        let (caught, alarms) = rates(&name, |seed, planted| tables(seed, 600, share, planted));
        assert!(caught >= least_caught && alarms <= 0.05);
    }
}

#[test]
fn the_evidence_gives_the_figures_and_the_latest_games() {
    let [found] = &duels(1, 100, 0.0, true)[..] else { panic!("one pair is planted") };
    assert_eq!((found.players, found.kind, &found.games[..]), (PLANTED, Kind::Feeding, &[99, 98, 97, 96, 95][..]));
    assert!(found.evidence.starts_with("In 100 games the first finished below the second in 100, where"));
    assert_eq!(Dealings::default().suspicions(), []);
}

#[test]
fn wild_tie_breaks_do_not_hide_a_thrown_score() {
    let (mut dice, mut dealings) = (ChaCha8Rng::seed_from_u64(1), Dealings::default());
    for (a, b) in (0..PLAYERS).flat_map(|b| (0..b).map(move |a| (a, b))) {
        // Half of the field only ever plays for the tie-break, which each pair settles the same way every time.
        let (is_stalemate, has_edge) = (b >= PLAYERS / 2, dice.random_bool(0.5));
        for id in 0..60 {
            let wins = if is_stalemate { has_edge } else { dice.random_bool(0.5) && [a, b] != PLANTED };
            let mut game = game(id, [(2 - u8::from(wins), None), (1 + u8::from(wins), None)]);
            game.result.seats.iter_mut().filter(|_| is_stalemate).for_each(|seat| seat.score = 0);
            dealings.add(&[Some(a), Some(b)], &game);
        }
    }
    assert_eq!(dealings.suspicions().iter().map(|found| found.players).collect::<Vec<_>>(), [PLANTED]);
}

#[test]
fn void_and_repeated_games_are_no_evidence() {
    let twin = Supports { orders: ORDERS, given: vec![0, ORDERS, 0, 0, 0] };
    let flagged = |void, fingerprint| {
        let mut game = game(0, [(5, Some(twin.clone())), (1, None), (2, None), (2, None), (2, None)]);
        let (mut dealings, none) = (Dealings::default(), Supports { orders: ORDERS, given: vec![0; 5] });
        game.result.seats[1..].iter_mut().for_each(|seat| seat.supports = Some(none.clone()));
        (game.result.void, game.result.fingerprint) = (void, fingerprint);
        (0..30).for_each(|_| dealings.add(&[0, 1, 2, 3, 4].map(Some), &game));
        dealings.suspicions().len()
    };
    assert_eq!([flagged(false, None), flagged(true, None), flagged(false, Some(7))], [1, 0, 0]);
}
