//! Balanced tables, as a cyclic design.
//!
//! Entrants stand in a circle. A pattern gives each seat an offset, and game `g` of its round seats the entrant at
//! `offset + g`. So in a round everyone takes every seat once, whatever the pattern. Two entrants `d` apart meet once
//! for each two offsets that are `d` apart, so even meetings are a matter of using every distance equally. No pattern
//! comes again while another is unused, since players without dice would only play the same games again.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, PoisonError};

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const TRIES: usize = 24;
/// A search is worth its time only while the tables are few. Later, the best of some random tries keeps them even.
const SEARCHED_GAMES: usize = 2_000;

/// One pattern for each round, made when it is first asked for. It does not depend on how many rounds follow.
#[derive(Debug)]
pub(super) struct Patterns(Mutex<Maker>);

impl Patterns {
    pub(super) fn new(circle: usize, seats: usize) -> Self {
        Self(Mutex::new(Maker {
            seats,
            period: (1..seats).map(|taken| circle - taken).product(),
            rng: ChaCha8Rng::seed_from_u64(0),
            meetings: Distances(vec![0; circle]),
            neighbours: Distances(vec![0; circle]),
            tables: HashMap::new(),
            used: HashSet::new(),
            made: Vec::new(),
        }))
    }

    pub(super) fn of(&self, round: usize) -> Vec<usize> {
        let mut maker = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let round = round % maker.period;
        while maker.made.len() <= round {
            maker.make_next();
        }
        maker.made[round].clone()
    }
}

#[derive(Debug)]
struct Maker {
    seats: usize,
    /// How many patterns there are. Each starts at offset 0, since a shifted one gives the same games.
    period: usize,
    rng: ChaCha8Rng,
    meetings: Distances,
    neighbours: Distances,
    /// How many patterns have been made of each set of offsets, under each of its shifts that holds 0.
    tables: HashMap<Vec<usize>, usize>,
    used: HashSet<Vec<usize>>,
    made: Vec<Vec<usize>>,
}

impl Maker {
    fn make_next(&mut self) {
        let pattern = loop {
            let table = (0..TRIES).map(|_| self.try_a_table()).min().expect("there is a try").1;
            if let Some(pattern) = self.seat(&table) {
                break pattern;
            }
        };
        self.meetings.add(all_pairs(&pattern), 1);
        self.neighbours.add(adjacent_pairs(&pattern), 1);
        for &first in &pattern {
            *self.tables.entry(self.as_table(&pattern, first)).or_default() += 1;
        }
        self.used.insert(pattern.clone());
        self.made.push(pattern);
    }

    fn circle(&self) -> usize {
        self.meetings.0.len()
    }

    fn shifted(&self, offsets: &[usize], first: usize) -> Vec<usize> {
        offsets.iter().map(|offset| (offset + self.circle() - first) % self.circle()).collect()
    }

    fn as_table(&self, offsets: &[usize], first: usize) -> Vec<usize> {
        let mut table = self.shifted(offsets, first);
        table.sort_unstable();
        table
    }

    /// How often these entrants have sat together, and then how uneven meetings would be if they did again.
    fn cost(&mut self, offsets: &[usize]) -> (usize, i64) {
        let times = self.tables.get(&self.as_table(offsets, offsets[0])).copied().unwrap_or(0);
        (times, self.meetings.cost(all_pairs(offsets)))
    }

    /// Draws offsets, and moves one at a time for as long as that lowers their cost.
    fn try_a_table(&mut self) -> ((usize, i64), Vec<usize>) {
        let mut offsets = Vec::with_capacity(self.seats);
        while offsets.len() < self.seats {
            let offset = self.rng.random::<u32>() as usize % self.circle();
            if !offsets.contains(&offset) {
                offsets.push(offset);
            }
        }
        let (mut cost, mut is_worth_a_pass) = (self.cost(&offsets), self.made.len() * self.circle() < SEARCHED_GAMES);
        while std::mem::take(&mut is_worth_a_pass) {
            for seat in 0..self.seats {
                for offset in 0..self.circle() {
                    if offsets.contains(&offset) {
                        continue;
                    }
                    let was = std::mem::replace(&mut offsets[seat], offset);
                    match self.cost(&offsets) {
                        lower if lower < cost => (cost, is_worth_a_pass) = (lower, true),
                        _ => offsets[seat] = was,
                    }
                }
            }
        }
        (cost, offsets)
    }

    /// An unused order around the table. Neighbours on the map matter most to each other, so they are varied first.
    fn seat(&mut self, table: &[usize]) -> Option<Vec<usize>> {
        let patterns = orders(table).into_iter().map(|order| self.shifted(&order, order[0]));
        let unused: Vec<_> = patterns.filter(|pattern| !self.used.contains(pattern)).collect();
        unused.into_iter().min_by_key(|pattern| self.neighbours.cost(adjacent_pairs(pattern)))
    }
}

/// For fewer entrants than seats: each different order around the table, with the next entrant in the spare seats.
/// Turning each through the seats gives every seating once.
pub(super) fn with_fillers(entrants: usize, seats: usize) -> Vec<Vec<usize>> {
    let table: Vec<usize> = (0..seats).map(|index| index.min(entrants)).collect();
    let mut left: Vec<_> = orders(&table).into_iter().filter(|order| order[0] == 0).collect();
    left.sort_unstable();
    left.dedup();
    let (mut neighbours, mut chosen) = (HashMap::new(), Vec::new());
    let cost = |order: &[usize], neighbours: &HashMap<_, usize>| -> usize {
        adjacent_pairs(order).filter_map(|pair| neighbours.get(&pair)).sum()
    };
    while let Some(next) = (0..left.len()).min_by_key(|&index| cost(&left[index], &neighbours)) {
        adjacent_pairs(&left[next]).for_each(|pair| *neighbours.entry(pair).or_default() += 1);
        chosen.push(left.remove(next));
    }
    chosen
}

fn orders(items: &[usize]) -> Vec<Vec<usize>> {
    items.iter().fold(vec![Vec::new()], |orders, &item| {
        let with_item = |order: &Vec<usize>, at| [&order[..at], &[item], &order[at..]].concat();
        orders.iter().flat_map(|order| (0..=order.len()).map(move |at| with_item(order, at))).collect()
    })
}

/// How often each distance around the circle has been used.
#[derive(Debug)]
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
