//! The time to make the largest field, and the cost of a step.
//!
//! `bench/step-instructions` runs this under callgrind, counting only inside `measured_step`.

use std::hint::black_box;
use std::time::Instant;

use rand::{Rng, SeedableRng};
use tiltyard_ctf::{Ctf, Direction, Field, Options, Size};
use tiltyard_game::playout::ChaCha8Rng;
use tiltyard_game::{Game, Lineup, Status, Step};

#[inline(never)]
fn measured_step(game: &mut Ctf, actions: &Step<Ctf>) {
    black_box(game.step(black_box(actions)));
}

fn fields() {
    let size = Size::new(201, 201).expect("the largest size");
    let time = |seed| {
        let started = Instant::now();
        black_box(Field::generate(seed, size));
        started.elapsed()
    };
    let mut times: Vec<_> = (0..100).map(time).collect();
    times.sort();
    println!("201x201 field, 100 seeds: median {:.2?}, slowest {:.2?}", times[50], times[99]);
}

/// Whole 4v4 games of random moves. Small fields bring the teams together, and so cost the most.
fn steps(width: u64, height: u64) {
    let (mut rng, mut steps) = (ChaCha8Rng::seed_from_u64(1), 0);
    for seed in 0..50 {
        let lineup = Lineup::new(vec![String::new(); 8], seed, 150);
        let config = Ctf::configure(&Options { width, height, ..Options::default() }, &lineup).expect("valid options");
        let (mut game, _) = Ctf::start(&config, seed).expect("a valid setup");
        while let Status::Waiting(seats) = game.status() {
            let actions: Vec<_> =
                seats.iter().map(|seat| (seat, Some(Direction::ALL[rng.random_range(0..5)]))).collect();
            measured_step(&mut game, &actions);
            steps += 1;
        }
    }
    println!("{steps}");
}

fn main() {
    match std::env::args().skip(1).filter_map(|word| word.parse().ok()).collect::<Vec<u64>>()[..] {
        [width, height] => steps(width, height),
        _ => fields(),
    }
}
