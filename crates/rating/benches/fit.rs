//! Times a fit of 200 entrants and 100,000 games, with every interval that the standings show.

use std::hint::black_box;
use std::time::Instant;

use tiltyard_rating::Results;

#[allow(dead_code, reason = "shared with the tests")]
#[path = "../tests/rating/world.rs"]
mod world;

const ENTRANTS: usize = 200;
const GAMES: usize = 100_000;

fn main() {
    let mut world = world::World::new(1, ENTRANTS, 1200.0);
    (world.draws, world.shared_luck) = (0.3, 0.3);
    let pairings = (0..ENTRANTS).flat_map(|a| (0..a).map(move |b| (a, b)));
    time("two sides", || {
        let mut results = Results::default();
        pairings.cycle().take(GAMES / 2).for_each(|(a, b)| world.add_pair(&mut results, a, b));
        results
    });
    time("five sides", || world.rotations(GAMES / 5));
}

fn time(name: &str, results: impl FnOnce() -> Results) {
    let started = Instant::now();
    let fit = results().fit();
    for entrant in 0..ENTRANTS {
        black_box((fit.rating(entrant), fit.difference(entrant, entrant + 1)));
    }
    println!("{name}: {ENTRANTS} entrants, {GAMES} games, with intervals: {:.2} s", started.elapsed().as_secs_f64());
}
