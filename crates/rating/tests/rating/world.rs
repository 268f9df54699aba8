//! Simulated games between entrants whose true ratings are known.

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tiltyard_rating::{AVERAGE_RATING, Finish, Results, expected_score};

pub struct World {
    rng: ChaCha8Rng,
    pub ratings: Vec<f64>,
    /// The share of games between equals that are drawn.
    pub draws: f64,
    /// The chance that a game has the same luck as the one before it in its unit.
    pub shared_luck: f64,
}

impl World {
    /// Ratings are spread evenly over `range` points.
    pub fn new(seed: u64, entrants: usize, range: f64) -> Self {
        let rating = |i| AVERAGE_RATING + range * (0.5 - i as f64 / (entrants - 1) as f64);
        let ratings = (0..entrants).map(rating).collect();
        Self { rng: ChaCha8Rng::seed_from_u64(seed), ratings, draws: 0.0, shared_luck: 0.0 }
    }

    /// The scores of `a` in a pair of games against `b`.
    pub fn pair(&mut self, a: usize, b: usize) -> [f64; 2] {
        let expected = expected_score(self.ratings[a] - self.ratings[b]);
        let half_drawn = self.draws * 2.0 * expected * (1.0 - expected);
        let score =
            |luck: f64| (f64::from(luck < expected - half_drawn) + f64::from(luck < expected + half_drawn)) / 2.0;
        let first = self.rng.random();
        let second = if self.rng.random_bool(self.shared_luck) { first } else { self.rng.random() };
        [score(first), score(second)]
    }

    pub fn add_pair(&mut self, results: &mut Results, a: usize, b: usize) {
        let finish = |entrant, score: f64| Finish { entrant, seat: 0, rank: if score < 0.5 { 2 } else { 1 } };
        results.add_unit(self.pair(a, b).map(|score| vec![finish(a, score), finish(b, 1.0 - score)]).into());
    }

    pub fn round_robin(&mut self, rounds: usize) -> Results {
        let mut results = Results::default();
        for _ in 0..rounds {
            for a in 0..self.ratings.len() {
                (0..a).for_each(|b| self.add_pair(&mut results, a, b));
            }
        }
        results
    }

    /// Five games at each of `tables` tables of five, drawn at random.
    pub fn rotations(&mut self, tables: usize) -> Results {
        let mut results = Results::default();
        let mut entrants: Vec<usize> = (0..self.ratings.len()).collect();
        for _ in 0..tables {
            let table = entrants.partial_shuffle(&mut self.rng, 5).0.to_vec();
            let mut games = vec![self.table(&table)];
            while games.len() < 5 {
                let repeat = self.rng.random_bool(self.shared_luck);
                games.push(if repeat { games[games.len() - 1].clone() } else { self.table(&table) });
            }
            results.add_unit(games);
        }
        results
    }

    /// A race with exponential times gives Plackett-Luce orders. Neighbours then tie, as often as `draws` says.
    fn table(&mut self, table: &[usize]) -> Vec<Finish> {
        let time =
            |&entrant: &usize| (-self.rng.random::<f64>().ln() / 10f64.powf(self.ratings[entrant] / 400.0), entrant);
        let mut times: Vec<(f64, usize)> = table.iter().map(time).collect();
        times.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut rank = 0;
        let finish = |(_, entrant)| {
            rank += u32::from(!self.rng.random_bool(self.draws));
            Finish { entrant, rank, seat: 0 }
        };
        times.into_iter().map(finish).collect()
    }
}
