//! What standings need from a game, so that they never have to read its replay.

use serde::{Deserialize, Serialize};
use tiltyard_game::{Ending, ModelUsage, Replay};

/// Stored with each game. A new field needs a default, so that stored games still load.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GameResult {
    pub(crate) seed: u64,
    /// The game's own word for its ending, or why it is void.
    pub(crate) reason: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) void: bool,
    pub(crate) sides: Vec<SideResult>,
    /// Each side that had a fault, with its first one's message.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) first_faults: Vec<(usize, String)>,
}

/// How one team, or one power, did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SideResult {
    /// 1 is best. It is 0 in a void game.
    pub(crate) rank: u8,
    pub(crate) score: u64,
    pub(crate) faults: u64,
    #[serde(default, skip_serializing_if = "is_unused")]
    pub(crate) usage: ModelUsage,
}

fn is_unused(usage: &ModelUsage) -> bool {
    usage.calls == 0
}

impl GameResult {
    /// The replay's seats must fall into `sides` runs of equal length.
    pub(crate) fn of(replay: &Replay, sides: usize) -> Self {
        let team_size = replay.seats.len() / sides;
        let mut sides = vec![SideResult::default(); sides];
        let mut first_faults = Vec::new();
        for fault in &replay.faults {
            let side = fault.seat.index() / team_size;
            if sides[side].faults == 0 {
                first_faults.push((side, fault.message.clone()));
            }
            sides[side].faults += fault.count;
        }
        for (seat, annex) in replay.annex.iter().flat_map(|annex| annex.seats.iter().enumerate()) {
            sides[seat / team_size].usage += ModelUsage::of(annex.calls.iter().map(|recorded| &recorded.call));
        }
        let reason = match &replay.ending {
            Ending::Voided(reason) => reason,
            Ending::Outcome(outcome) => {
                for (side, placing) in sides.iter_mut().zip(outcome.placings.iter().step_by(team_size)) {
                    (side.rank, side.score) = (placing.rank, placing.score);
                }
                &outcome.reason
            }
        };
        Self { seed: replay.seed, reason: reason.clone(), void: replay.outcome().is_none(), sides, first_faults }
    }
}
