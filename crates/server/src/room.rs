//! The memory that is set aside for the bots in queues and matches.

use std::sync::{Arc, Mutex, Weak};

use tiltyard_players::{Entrant, Language, Source, memory};

use crate::error::{ApiError, ApiResult, Code};
use crate::lobby::Terms;
use crate::lock;

pub(crate) struct Room {
    bytes: u64,
    reservations: Mutex<Vec<Weak<Reservation>>>,
}

/// It ends when its last holder drops it.
pub(crate) struct Reservation {
    bytes: u64,
    queue: Option<Terms>,
}

impl Default for Room {
    fn default() -> Self {
        Self { bytes: memory::for_children(), reservations: Mutex::default() }
    }
}

impl Room {
    /// Room for a process for each different bot among `players`, who make a whole table or else join a `queue` for one
    /// of so many seats. One table is always let in, or a small server could never start a game of five bots.
    pub fn reserve<'a>(
        &self,
        players: impl IntoIterator<Item = &'a Entrant>,
        queue: Option<(&Terms, usize)>,
    ) -> ApiResult<Arc<Reservation>> {
        let reservation = Arc::new(Reservation { bytes: bytes_for(players), queue: queue.map(|(it, _)| it.clone()) });
        if reservation.bytes == 0 {
            return Ok(reservation);
        }
        let mut reservations = lock(&self.reservations);
        reservations.retain(|other| other.strong_count() > 0);
        let others: Vec<_> = reservations.iter().filter_map(Weak::upgrade).collect();
        let free = self.bytes.saturating_sub(others.iter().map(|other| other.bytes).sum());
        let is_the_only_table = others.len() < queue.map_or(1, |(_, seats)| seats)
            && others.iter().all(|other| other.queue == reservation.queue);
        if reservation.bytes > free && !is_the_only_table {
            let [needed, free, all] = [reservation.bytes, free, self.bytes].map(|bytes| bytes >> 20);
            let message = format!(
                "that needs {needed} MB of memory for bots, and {free} of the server's {all} MB are free; try later"
            );
            return Err(ApiError::new(Code::RateLimited, message));
        }
        reservations.push(Arc::downgrade(&reservation));
        Ok(reservation)
    }
}

/// A user's bot may fill its cap, and ours never do. A Python bot has a process for each seat.
fn bytes_for<'a>(players: impl IntoIterator<Item = &'a Entrant>) -> u64 {
    let mut different: Vec<&Entrant> = Vec::new();
    for player in players {
        different
            .extend((!different.contains(&player) || player.language() == Some(Language::Python)).then_some(player));
    }
    let bytes = different.iter().map(|player| match player.source {
        Source::Bot(_) => memory::CHILD_BYTES,
        Source::HouseBot(_) => memory::ENGINE_BYTES,
        _ => 0,
    });
    bytes.sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bots_are_let_in_while_they_fit_and_one_table_always() {
        let room = Room { bytes: 2 * memory::CHILD_BYTES, ..Room::default() };
        let bot =
            Entrant::from_bot(crate::bots::bot("idle", Language::JavaScript, b"module.exports = () => 0").unwrap());
        let terms = |stake| Terms {
            game: "diplomacy".into(),
            stake,
            size: None,
            table: None,
            deadline_ms: None,
            options: Default::default(),
        };
        let admitted = |stakes: &[i64]| {
            let held: Vec<_> = stakes.iter().map(|&stake| room.reserve([&bot], Some((&terms(stake), 5)))).collect();
            held.iter().flatten().count()
        };
        assert_eq!([admitted(&[0, 1, 2, 0]), admitted(&[0; 7]), admitted(&[0, 0, 1, 0])], [2, 5, 3]);
    }
}
