//! A [`Match`] with its types erased, for the server and for viewers.

use std::any::Any;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use tiltyard_game::json::{self, RawJson};
use tiltyard_game::{
    Fault, Game, Json, Log, Match, Notes, Outcome, Refusal, Replay, Seat, SeatRecord, SeatSet, SeenEvent, Submitted,
    Viewer,
};

/// A turn as it travels.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WireTurn {
    pub seat: Seat,
    pub turn_id: u64,
    pub legal_actions: RawJson,
    pub visible_state: RawJson,
}

/// The methods without a comment are those of [`Match`] and [`Game`].
pub trait LiveMatch: Any + Send {
    /// A copy that can be played on without changing this one.
    fn fork(&self) -> Box<dyn LiveMatch>;
    fn seats(&self) -> &[SeatRecord];
    fn steps_played(&self) -> usize;
    fn outcome(&self) -> Option<&Outcome>;
    fn faults(&self) -> &[Fault];
    fn log(&self, seat: Seat) -> &Log;
    /// The seats and ids of the open step's turns, answered or not. The same moves always lead to the same ids.
    fn turn_ids(&self) -> Vec<(Seat, u64)>;
    /// `seat`'s turn in the open step, answered or not.
    fn turn(&self, seat: Seat) -> Option<WireTurn>;
    fn waiting(&self) -> SeatSet;
    fn is_ready(&self) -> bool;
    fn submit(&mut self, seat: Seat, turn_id: u64, wire: &Json) -> Result<Submitted, Refusal>;
    fn file(&mut self, notes: &mut Notes);
    fn advance(&mut self);
    fn event_cursor(&self) -> usize;
    fn events_in(&self, cursors: Range<usize>, viewer: Viewer) -> Vec<SeenEvent>;
    fn into_events(self: Box<Self>) -> Vec<SeenEvent>;
    fn scene(&self) -> RawJson;
    fn frame(&self) -> RawJson;
    fn headline(&self) -> String;
    fn replay(&self) -> Option<Replay>;
    fn void(&self, reason: &str) -> Replay;
}

impl<G: Game> LiveMatch for Match<G> {
    fn seats(&self) -> &[SeatRecord] {
        self.seats()
    }

    fn fork(&self) -> Box<dyn LiveMatch> {
        Box::new(self.clone())
    }

    fn steps_played(&self) -> usize {
        self.steps_played()
    }

    fn outcome(&self) -> Option<&Outcome> {
        self.outcome()
    }

    fn faults(&self) -> &[Fault] {
        self.faults()
    }

    fn log(&self, seat: Seat) -> &Log {
        self.log(seat)
    }

    fn turn_ids(&self) -> Vec<(Seat, u64)> {
        self.turns().iter().map(|turn| (turn.seat, turn.id)).collect()
    }

    fn turn(&self, seat: Seat) -> Option<WireTurn> {
        let turn = self.turns().iter().find(|turn| turn.seat == seat)?;
        let legal_actions = json::to_raw_to_keep(&G::legal_actions(&turn.view));
        let visible_state = json::to_raw_to_keep(&turn.view);
        Some(WireTurn { seat, turn_id: turn.id, legal_actions, visible_state })
    }

    fn waiting(&self) -> SeatSet {
        self.waiting()
    }

    fn is_ready(&self) -> bool {
        self.is_ready()
    }

    fn submit(&mut self, seat: Seat, turn_id: u64, wire: &Json) -> Result<Submitted, Refusal> {
        self.submit(seat, turn_id, wire)
    }

    fn file(&mut self, notes: &mut Notes) {
        self.file(notes);
    }

    fn advance(&mut self) {
        self.advance();
    }

    fn event_cursor(&self) -> usize {
        self.event_cursor()
    }

    fn events_in(&self, cursors: Range<usize>, viewer: Viewer) -> Vec<SeenEvent> {
        self.events_in(cursors, viewer)
    }

    fn into_events(self: Box<Self>) -> Vec<SeenEvent> {
        Match::into_events(*self)
    }

    fn scene(&self) -> RawJson {
        json::to_raw(&self.game().scene())
    }

    fn frame(&self) -> RawJson {
        json::to_raw(&self.game().frame())
    }

    fn headline(&self) -> String {
        self.game().headline()
    }

    fn replay(&self) -> Option<Replay> {
        self.replay()
    }

    fn void(&self, reason: &str) -> Replay {
        self.void(reason)
    }
}
