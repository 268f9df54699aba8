//! Players without dice, whose every game is settled by its seating. The truth is the rating that all seatings give.
//! `--nocapture` prints the figures.

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tiltyard_rating::Fit;
use tiltyard_store::{GameResult, SeatResult};

use super::Schedule;
use crate::standings::Tally;

/// Strengths, and what each power adds to its player's, in natural units: 1 is 174 Elo points.
const STRENGTHS: [f64; 6] = [0.6, 0.3, 0.0, -0.3, -0.6, 0.15];
const POWERS: [f64; 5] = [1.0, 0.2, 0.0, -0.2, -1.0];

/// `players[entrant]` is who that entrant of the schedule is.
fn tournament(world: u64, players: &[usize], rounds: u32) -> Fit {
    let (schedule, mut tally) = (Schedule::rotations(Vec::new(), 1, rounds, players.len(), 5), Tally::default());
    for position in 0..schedule.games() as u32 {
        let seating: Vec<usize> = schedule.fixture(position).sides.iter().map(|&side| players[side]).collect();
        let game = seating.iter().fold(world, |number, &player| 8 * number + player as u64);
        let mut luck = ChaCha8Rng::seed_from_u64(game);
        let time = |(&player, power): (&usize, f64)| -luck.random::<f64>().ln() / (STRENGTHS[player] + power).exp();
        let times: Vec<f64> = seating.iter().zip(POWERS).map(time).collect();
        let rank = |own| 1 + times.iter().filter(|&other| other < own).count() as u8;
        let seats = (0..)
            .zip(&times)
            .map(|(side, own)| SeatResult { side, rank: rank(own), ..SeatResult::default() })
            .collect();
        tally.add_game(
            |seat| Some(seating[seat]),
            &GameResult { seats, fingerprint: Some(game as i64), ..GameResult::default() },
        );
        if (position as usize + 1).is_multiple_of(schedule.games_per_unit()) {
            tally.close_unit();
        }
    }
    tally.fit()
}

#[test]
fn intervals_hold_the_truth_for_players_without_dice() {
    for (entrants, all_rounds, rounds) in [(5, 24, [5, 12, 60]), (6, 120, [5, 12, 60])] {
        let mut covered = [0; 3];
        let worlds = 600 / entrants as u64;
        for world in 0..worlds {
            let mut players: Vec<usize> = (0..entrants).collect();
            let truth = tournament(world, &players, all_rounds);
            players.shuffle(&mut ChaCha8Rng::seed_from_u64(world));
            for (covered, fit) in covered.iter_mut().zip(rounds.map(|rounds| tournament(world, &players, rounds))) {
                let holds = |&&player: &&usize| {
                    let rating = fit.rating(player).unwrap();
                    (rating.low..=rating.high).contains(&truth.rating(player).unwrap().value)
                };
                *covered += players.iter().filter(holds).count();
            }
        }
        let shares = covered.map(|covered| covered as f64 / 6.0);
        println!("{entrants} entrants without dice, {rounds:?} rounds: {shares:.1?}%");
        assert!(shares.iter().all(|&share| share >= 93.0), "{entrants} entrants: {shares:?}");
    }
}
