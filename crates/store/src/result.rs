//! What standings need from a game, so that they never have to read its replay.

use sha2::{Digest, Sha256};
use tiltyard_game::{Deeds, Ending, Figures, ModelUsage, Replay, Seat, Supports};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GameResult {
    pub seed: u64,
    /// The game's own word for its ending, or why it is void.
    pub reason: String,
    pub void: bool,
    /// See [`Replay::fingerprint`].
    pub fingerprint: Option<i64>,
    /// Equal for games whose seats have the same advantages. `None` where no seat has one.
    pub board: Option<u32>,
    pub seats: Vec<SeatResult>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SeatResult {
    /// Seats with the same side win and lose together.
    pub side: u8,
    /// In the game's own result, where 1 is best. It is 0 in a void game.
    pub rank: u8,
    pub score: u64,
    pub lost_turns: u64,
    /// Whether its side lost more than half of its turns.
    pub forfeit: bool,
    /// The message, if it had its side's first fault.
    pub first_fault: Option<String>,
    pub usage: ModelUsage,
    /// Its side's value of each of the game's [measures](tiltyard_game::Figures::measures). A void game has none.
    pub measures: Vec<u64>,
    /// The CPU time that it was charged in the whole game. It varies from run to run, so no standings use it.
    pub micros: u64,
    /// These two are `None` where the game has no such thing, or they were not counted.
    pub supports: Option<Supports>,
    pub deeds: Option<Deeds>,
}

impl SeatResult {
    /// What ratings go by, where less is better: a forfeit is behind every other side, and level with other forfeits.
    pub fn place(&self) -> u8 {
        if self.forfeit { u8::MAX } else { self.rank }
    }
}

impl GameResult {
    pub fn of(replay: &Replay, side_of: impl Fn(Seat) -> u8) -> Self {
        let figures = tiltyard_catalog::game(&replay.game).map_or(&Figures::NONE, |game| &game.about().figures);
        let measures = if replay.outcome().is_some() { figures.measures } else { &[] };
        let dealings = if replay.outcome().is_some() { (figures.dealings)(replay) } else { Vec::new() };
        let seat = |seat: Seat| {
            let placing = replay.outcome().and_then(|outcome| outcome.placings.get(seat.index()));
            let attendance = replay.attendance.get(seat.index()).copied().unwrap_or_default();
            let first_fault = replay.faults.iter().find(|fault| side_of(fault.seat) == side_of(seat));
            let annex = replay.annex.as_ref().and_then(|annex| annex.seats.get(seat.index()));
            let (supports, deeds) = dealings.get(seat.index()).cloned().unzip();
            SeatResult {
                side: side_of(seat),
                rank: placing.map_or(0, |placing| placing.rank),
                score: placing.map_or(0, |placing| placing.score),
                lost_turns: attendance.lost,
                forfeit: attendance.forfeit,
                first_fault: first_fault.filter(|fault| fault.seat == seat).map(|fault| fault.message.clone()),
                usage: ModelUsage::of(annex.into_iter().flat_map(|annex| &annex.calls).map(|recorded| &recorded.call)),
                measures: measures.iter().map(|measure| (measure.of)(replay, seat)).collect(),
                micros: annex.into_iter().flat_map(|annex| &annex.micros).flatten().copied().map(u64::from).sum(),
                supports,
                deeds,
            }
        };
        let (Ending::Voided(reason) | Ending::Outcome(tiltyard_game::Outcome { reason, .. })) = &replay.ending;
        Self {
            seed: replay.seed,
            reason: reason.clone(),
            void: replay.outcome().is_none(),
            fingerprint: Some(replay.fingerprint()),
            board: figures.unequal_seats.as_ref().map(|seats| short_hash(&(seats.board)(replay))),
            seats: Seat::all(replay.seats.len()).map(seat).collect(),
        }
    }

    /// The seats of each side, in order.
    pub fn sides(&self) -> impl Iterator<Item = &[SeatResult]> {
        self.seats.chunk_by(|a, b| a.side == b.side)
    }

    /// Whether no side finished above `seat`'s.
    pub fn is_first(&self, seat: &SeatResult) -> bool {
        self.seats.iter().all(|other| seat.place() <= other.place())
    }

    /// Whether every side finished level.
    pub fn is_drawn(&self) -> bool {
        self.seats.iter().all(|seat| self.is_first(seat))
    }
}

fn short_hash(text: &str) -> u32 {
    let digest = Sha256::digest(text);
    u32::from_le_bytes(std::array::from_fn(|byte| digest[byte]))
}
