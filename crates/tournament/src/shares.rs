//! Each player's share of the wins in a series of games.

use std::collections::BTreeMap;

use tiltyard_game::{Descriptor, Replay};
use tiltyard_rating::{Estimate, Scores};
use tiltyard_store::GameResult;

use crate::Score;

/// A team of several players is one player here. One that has several sides of a game gets their mean, so that equals
/// have equal shares.
pub struct Shares {
    game: &'static Descriptor,
    players: BTreeMap<String, Player>,
}

#[derive(Default)]
struct Player {
    /// One for each unit.
    scores: Scores,
    open_unit: Wins,
    sides: BTreeMap<usize, Wins>,
}

/// Those who share first place share the win.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wins {
    pub won: f64,
    pub games: u64,
}

impl Wins {
    fn add(&mut self, share: f64) {
        (self.won, self.games) = (self.won + share, self.games + 1);
    }

    pub fn share(self) -> Option<f64> {
        (self.games > 0).then(|| self.won / self.games as f64)
    }
}

#[derive(Debug)]
pub struct Share<'a> {
    pub name: &'a str,
    /// From 0 to 1, with the ends of its 95% interval.
    pub share: f64,
    pub low: f64,
    pub high: f64,
    /// In the order of the game's sides.
    pub sides: Vec<Wins>,
}

impl Shares {
    pub fn new(game: &'static Descriptor) -> Self {
        Self { game, players: BTreeMap::new() }
    }

    /// Adds a game to the open unit, unless it is void. `result` says who was on which side.
    pub fn add_game(&mut self, replay: &Replay, result: &GameResult) {
        if result.void {
            return;
        }
        for (side, share) in Score::Win.shares(self.game, result).into_iter().enumerate() {
            let seats = replay.seats.iter().zip(&result.seats).filter(|(_, seat)| usize::from(seat.side) == side);
            let mut names: Vec<&str> = seats.map(|(seat, _)| seat.player.name.as_str()).collect();
            names.sort_unstable();
            names.dedup();
            let player = self.players.entry(names.join("+")).or_default();
            player.open_unit.add(share);
            player.sides.entry(side).or_default().add(share);
        }
    }

    /// Games on one seed share their luck, so intervals take them as one observation.
    pub fn close_unit(&mut self) {
        for Player { scores, open_unit, .. } in self.players.values_mut() {
            std::mem::take(open_unit).share().into_iter().for_each(|share| scores.add(share));
        }
    }

    /// The largest first.
    pub fn rows(&self) -> Vec<Share<'_>> {
        let mut rows = Vec::new();
        for (name, player) in &self.players {
            let Some(Estimate { value, low, high }) = player.scores.mean() else { continue };
            let sides = (0..self.game.sides).map(|side| player.sides.get(&side).copied().unwrap_or_default()).collect();
            rows.push(Share { name, share: value, low, high, sides });
        }
        rows.sort_by(|a, b| b.share.total_cmp(&a.share));
        rows
    }
}
