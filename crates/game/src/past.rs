//! The first steps of an earlier game, for a new one that plays on from there.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{ModelCall, Replay, Seat};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Past {
    /// It has the seed and the options of the new game.
    pub replay: Arc<Replay>,
    /// How many of its steps stand.
    pub steps: usize,
    /// Where the players' own randomness comes from. The replay's seed gives them what they had in it.
    pub dice: u64,
}

impl Past {
    /// The calls that were made to a model for `seat`'s turn in a step.
    pub(crate) fn calls(&self, seat: Seat, step: usize) -> Vec<&ModelCall> {
        let annex = self.replay.annex.as_ref().and_then(|annex| annex.seats.get(seat.index()));
        let calls = annex.into_iter().flat_map(|annex| &annex.calls);
        calls.filter(|recorded| recorded.step == step).map(|recorded| &recorded.call).collect()
    }
}
