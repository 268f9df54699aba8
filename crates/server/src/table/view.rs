//! What a viewer is shown of a match in progress.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use tiltyard_catalog::{LiveMatch, WireTurn};
use tiltyard_game::json::RawJson;
use tiltyard_game::{Fault, LogLine, Seat, SeatSet, SeenEvent, Viewer};

/// How much of a bot's log is on show as it plays.
const LOG_LINES: usize = 12;

/// What a viewer may see.
#[derive(Clone, Copy)]
pub(crate) struct Sight {
    pub viewer: Viewer,
    /// The seats whose faults and logs it may read.
    pub bots: SeatSet,
}

pub(crate) struct Look {
    pub scene: Arc<RawJson>,
    pub events: Vec<SeenEvent>,
    /// For the next look. It counts private events too, so it is never sent.
    pub cursor: usize,
    /// Whether more events lead up to the frame.
    pub has_more: bool,
    pub frame: Arc<Frame>,
    pub waiting: Waiting,
    pub turn: Option<PersonsTurn>,
    pub notes: Vec<BotNotes>,
}

/// A bot's faults so far, and the end of its log.
#[derive(PartialEq, Serialize)]
pub(crate) struct BotNotes {
    seat: Seat,
    faults: Vec<Fault>,
    /// Newest first.
    logs: Vec<LogLine>,
    logs_cut: bool,
}

impl BotNotes {
    pub(super) fn of(live: &dyn LiveMatch, seat: Seat) -> Self {
        let faults = live.faults().iter().filter(|fault| fault.seat == seat).cloned().collect();
        let log = live.log(seat);
        Self { seat, faults, logs: log.latest().take(LOG_LINES).cloned().collect(), logs_cut: log.is_cut() }
    }
}

#[derive(Serialize)]
pub(crate) struct Frame {
    pub step: usize,
    frame: RawJson,
}

impl Frame {
    pub(super) fn of(live: &dyn LiveMatch) -> Self {
        Self { step: live.steps_played(), frame: live.frame() }
    }
}

/// Whom a live game waits for.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Waiting {
    #[schemars(with = "Vec<u8>")]
    pub seats: Vec<Seat>,
    pub deadline_ms: Option<u64>,
    pub starts_in_ms: u64,
    pub pace_ms: u64,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct PersonsTurn {
    seat: u8,
    turn_id: u64,
    legal_actions: RawJson,
    visible_state: RawJson,
    deadline_ms: u64,
}

impl PersonsTurn {
    pub(super) fn new(WireTurn { seat, turn_id, legal_actions, visible_state }: WireTurn, deadline_ms: u64) -> Self {
        Self { seat: seat.0, turn_id, legal_actions, visible_state, deadline_ms }
    }
}

/// Drawn only if somebody is watching, and then once for all of them.
#[derive(Default)]
pub(super) struct Pictures {
    scene: Option<Arc<RawJson>>,
    frame: Option<Arc<Frame>>,
}

impl Pictures {
    pub fn of(&mut self, live: &dyn LiveMatch) -> (Arc<RawJson>, Arc<Frame>) {
        self.frame.take_if(|frame| frame.step != live.steps_played());
        let scene = self.scene.get_or_insert_with(|| Arc::new(live.scene()));
        (scene.clone(), self.frame.get_or_insert_with(|| Arc::new(Frame::of(live))).clone())
    }
}
