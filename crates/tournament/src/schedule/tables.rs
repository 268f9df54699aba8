//! Balanced tables, as a cyclic design.
//!
//! Entrants stand in a circle. A pattern gives each seat an offset, and game `g` of its round seats the entrant at
//! `offset + g`. So in a round everyone takes every seat once, whatever the pattern. Two entrants `d` apart meet once
//! for each two offsets that are `d` apart, so even meetings are a matter of using every distance equally.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const STARTS: usize = 24;

/// One pattern for each round. A round's pattern does not depend on how many follow it.
pub(super) fn patterns(circle: usize, seats: usize, rounds: usize) -> Vec<Vec<usize>> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let (mut meetings, mut neighbours) = (Distances(vec![0; circle]), Distances(vec![0; circle]));
    let next = |_| {
        let tries = (0..STARTS).map(|_| spread_out(&mut meetings, random_offsets(&mut rng, circle, seats)));
        let (_, offsets) = tries.min().expect("there is a start");
        let pattern = seat(&mut neighbours, offsets);
        meetings.add(all_pairs(&pattern), 1);
        neighbours.add(adjacent_pairs(&pattern), 1);
        pattern
    };
    (0..rounds).map(next).collect()
}

/// How often each distance around the circle has been used.
struct Distances(Vec<i64>);

impl Distances {
    /// Returns the growth of the sum of the counts' squares, which is least when they are even.
    fn add(&mut self, pairs: impl Iterator<Item = (usize, usize)>, times: i64) -> i64 {
        let circle = self.0.len();
        let count = |(from, to)| {
            let count: &mut i64 = &mut self.0[(to + circle - from) % circle];
            *count += times;
            times * (2 * *count - times)
        };
        pairs.map(count).sum()
    }

    fn cost(&mut self, pairs: impl Iterator<Item = (usize, usize)> + Clone) -> i64 {
        let cost = self.add(pairs.clone(), 1);
        self.add(pairs, -1);
        cost
    }
}

fn all_pairs(offsets: &[usize]) -> impl Iterator<Item = (usize, usize)> + Clone {
    offsets.iter().flat_map(move |&a| offsets.iter().filter(move |&&b| b != a).map(move |&b| (a, b)))
}

fn adjacent_pairs(pattern: &[usize]) -> impl Iterator<Item = (usize, usize)> + Clone {
    pattern.iter().copied().zip(pattern.iter().copied().cycle().skip(1))
}

fn random_offsets(rng: &mut ChaCha8Rng, circle: usize, seats: usize) -> Vec<usize> {
    let mut offsets = Vec::with_capacity(seats);
    while offsets.len() < seats {
        let offset = rng.random::<u32>() as usize % circle;
        if !offsets.contains(&offset) {
            offsets.push(offset);
        }
    }
    offsets
}

/// Moves one offset at a time for as long as that makes meetings more even. Returns the cost too.
fn spread_out(meetings: &mut Distances, mut offsets: Vec<usize>) -> (i64, Vec<usize>) {
    let mut cost = meetings.cost(all_pairs(&offsets));
    loop {
        let before = cost;
        for seat in 0..offsets.len() {
            for offset in 0..meetings.0.len() {
                if offsets.contains(&offset) {
                    continue;
                }
                let was = std::mem::replace(&mut offsets[seat], offset);
                match meetings.cost(all_pairs(&offsets)) {
                    lower if lower < cost => cost = lower,
                    _ => offsets[seat] = was,
                }
            }
        }
        if cost == before {
            return (cost, offsets);
        }
    }
}

/// Neighbours on the map matter most to each other, so the order around the table is varied too.
fn seat(neighbours: &mut Distances, offsets: Vec<usize>) -> Vec<usize> {
    let mut orders = vec![offsets[..1].to_vec()];
    for &offset in &offsets[1..] {
        let with_offset = |order: &Vec<usize>, at| [&order[..at], &[offset], &order[at..]].concat();
        orders = orders.iter().flat_map(|order| (1..=order.len()).map(move |at| with_offset(order, at))).collect();
    }
    orders.into_iter().min_by_key(|order| neighbours.cost(adjacent_pairs(order))).expect("there is an order")
}
