//! A [`Match`] with its types erased, for the server and for viewers.

use std::any::Any;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use tiltyard_game::json::{self, RawJson};
use tiltyard_game::{
    Audience, Fault, Game, Json, Log, Match, Notes, Outcome, Refusal, Replay, Seat, SeatRecord, SeatSet, SeenEvent,
    Submitted, Turn, Viewer,
};

/// A turn as it travels.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WireTurn {
    pub seat: Seat,
    pub turn_id: u64,
    pub legal_actions: RawJson,
    pub visible_state: RawJson,
}

/// A turn that is written only when it is wanted, since a view takes far less memory than its JSON.
pub trait KeptTurn: Send {
    fn id(&self) -> u64;
    fn write_legal_actions(&self, out: &mut Vec<u8>);
    fn write_visible_state(&self, out: &mut Vec<u8>);
}

impl<G: Game> KeptTurn for Turn<G> {
    fn id(&self) -> u64 {
        self.id
    }

    fn write_legal_actions(&self, out: &mut Vec<u8>) {
        json::write(out, &G::legal_actions(&self.view));
    }

    fn write_visible_state(&self, out: &mut Vec<u8>) {
        json::write(out, &self.view);
    }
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
    /// The same, for later.
    fn keep_turn(&self, seat: Seat) -> Option<Box<dyn KeptTurn>>;
    fn waiting(&self) -> SeatSet;
    fn is_ready(&self) -> bool;
    fn submit(&mut self, seat: Seat, turn_id: u64, wire: &Json) -> Result<Submitted, Refusal>;
    fn file(&mut self, notes: &mut Notes);
    fn advance(&mut self);
    fn forget_steps(&mut self);
    fn event_cursor(&self) -> usize;
    fn audience_at(&self, cursor: usize) -> Audience;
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
        let (legal_actions, visible_state) = (json::to_raw(&G::legal_actions(&turn.view)), json::to_raw(&turn.view));
        Some(WireTurn { seat, turn_id: turn.id, legal_actions, visible_state })
    }

    fn keep_turn(&self, seat: Seat) -> Option<Box<dyn KeptTurn>> {
        Some(Box::new(self.turns().iter().find(|turn| turn.seat == seat)?.clone()))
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

    fn forget_steps(&mut self) {
        self.forget_steps();
    }

    fn event_cursor(&self) -> usize {
        self.event_cursor()
    }

    fn audience_at(&self, cursor: usize) -> Audience {
        self.audience_at(cursor)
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
