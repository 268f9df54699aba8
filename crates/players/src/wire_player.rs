//! A [`Player`] at a remote arena, which has only the protocol's messages to go by.

use std::borrow::Cow;
use std::time::Duration;

use tiltyard_game::{Abort, Game, Json, Notes, Place, Player, Seat, SeenEvent, Turn, json};
use tiltyard_protocol::{LOCAL_MATCH, YourTurn};

/// The methods are those of [`Player`], and block.
pub trait WirePlayer: Send {
    /// The first turn brings the first view.
    fn join(&mut self, seat: Seat, seed: u64, first: &YourTurn, notes: &mut Notes) -> Result<(), Abort>;

    /// The action and its parameters, or `None` for a miss.
    fn answer(&mut self, seat: Seat, turn: &YourTurn, notes: &mut Notes) -> Result<Option<Json>, Abort>;

    fn observe(&mut self, seat: Seat, event: &SeenEvent);

    fn leave(&mut self, notes: &mut Notes);
}

pub(crate) struct FromWire<G: Game>(pub Box<dyn Player<G>>);

fn view<G: Game>(turn: &YourTurn) -> Result<G::View, Abort> {
    let view = json::parse(turn.visible_state.get());
    view.map_err(|error| Abort::Stop(format!("not a `visible_state` of {}: {error}", G::NAME)))
}

impl<G: Game> WirePlayer for FromWire<G> {
    fn join(&mut self, seat: Seat, seed: u64, first: &YourTurn, notes: &mut Notes) -> Result<(), Abort> {
        self.0.join(&[Place { seat, seed, view: view::<G>(first)? }], notes)
    }

    fn answer(&mut self, seat: Seat, turn: &YourTurn, notes: &mut Notes) -> Result<Option<Json>, Abort> {
        let turn = Turn { seat, id: turn.turn_id, view: view::<G>(turn)? };
        self.0.prompt(&[&turn])?;
        Ok(self.0.answer(&[&turn], notes)?.pop().flatten().map(|action| G::wire(&turn.view, &action)))
    }

    fn observe(&mut self, seat: Seat, event: &SeenEvent) {
        if self.0.listens() {
            self.0.observe(seat, event);
        }
    }

    fn leave(&mut self, notes: &mut Notes) {
        self.0.leave(notes);
    }
}

/// The message for a turn of a game on this machine.
pub(crate) fn your_turn<G: Game>(turn: &Turn<G>, deadline: Duration) -> YourTurn<'static> {
    YourTurn {
        match_id: LOCAL_MATCH.into(),
        turn_id: turn.id,
        deadline_ms: deadline.as_millis().try_into().unwrap_or(u64::MAX),
        legal_actions: Cow::Owned(json::to_raw(&G::legal_actions(&turn.view))),
        visible_state: Cow::Owned(json::to_raw(&turn.view)),
    }
}
