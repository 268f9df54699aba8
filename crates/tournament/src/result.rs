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
    /// See [`Replay::fingerprint`].
    #[serde(default)]
    pub(crate) fingerprint: Option<i64>,
}

/// How one team, or one power, did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SideResult {
    /// In the game's own result, where 1 is best. It is 0 in a void game.
    pub(crate) rank: u8,
    pub(crate) score: u64,
    /// The turns that it lost.
    pub(crate) faults: u64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) forfeit: bool,
    #[serde(default, skip_serializing_if = "is_unused")]
    pub(crate) usage: ModelUsage,
}

impl SideResult {
    /// What ratings go by, where less is better: a forfeit is behind every other side, and level with other forfeits.
    pub(crate) fn place(&self) -> u8 {
        if self.forfeit { u8::MAX } else { self.rank }
    }
}

fn is_unused(usage: &ModelUsage) -> bool {
    usage.calls == 0
}

impl GameResult {
    /// The replay's seats must fall into `sides` runs of equal length.
    pub(crate) fn of(replay: &Replay, sides: usize) -> Self {
        let team_size = replay.seats.len() / sides;
        let mut sides = vec![SideResult::default(); sides];
        for (side, team) in sides.iter_mut().zip(replay.attendance.chunks(team_size)) {
            (side.faults, side.forfeit) = (team.iter().map(|seat| seat.lost).sum(), team[0].forfeit);
        }
        let first_fault = |side| replay.faults.iter().find(|fault| fault.seat.index() / team_size == side);
        let first_faults =
            (0..sides.len()).filter_map(|side| Some((side, first_fault(side)?.message.clone()))).collect();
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
        Self {
            seed: replay.seed,
            reason: reason.clone(),
            void: replay.outcome().is_none(),
            sides,
            first_faults,
            fingerprint: Some(replay.fingerprint()),
        }
    }
}
