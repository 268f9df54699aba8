//! How a game ended.

use serde::{Deserialize, Serialize};

use crate::{Json, Seat, SeatSet};

/// The end of a game, in terms that ratings and payouts can use without knowing the rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// The game's own word for the ending, such as `captures` or `majority`.
    pub reason: String,
    /// One for each seat, in seat order.
    pub placings: Vec<Placing>,
    /// The game's own account, as `match --json` prints it.
    pub result: Json,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placing {
    /// 1 is best. Teammates and tied seats share a rank.
    pub rank: u8,
    pub score: u64,
}

impl Outcome {
    /// The seats of rank 1. After a draw between teams, that is every seat.
    pub fn winners(&self) -> SeatSet {
        let seats = Seat::all(self.placings.len()).zip(&self.placings);
        seats.filter(|(_, placing)| placing.rank == 1).map(|(seat, _)| seat).collect()
    }
}
