//! What a viewer is shown of a match in progress.

use std::sync::Arc;

use serde::Serialize;
use tiltyard_catalog::{LiveMatch, WireTurn};
use tiltyard_game::json::RawJson;
use tiltyard_game::{Seat, SeenEvent};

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

#[derive(Serialize)]
pub(crate) struct Waiting {
    pub seats: Vec<Seat>,
    pub deadline_ms: Option<u64>,
    pub starts_in_ms: u64,
    pub pace_ms: u64,
}

#[derive(Serialize)]
pub(crate) struct PersonsTurn {
    #[serde(flatten)]
    pub turn: WireTurn,
    pub deadline_ms: Option<u64>,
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
