//! A [`Player`] with its types erased: JSON turns in, wire moves out.

use tiltyard_game::json::{self, RawJson};
use tiltyard_game::{Abort, Game, Json, Notes, Place, Player, Seat, SeenEvent, Turn};

use crate::{WirePlace, WireTurn};

/// A player on this machine, for a match that is driven elsewhere. The methods are those of [`Player`], and block.
pub trait LocalPlayer: Send {
    fn join(&mut self, places: &[WirePlace], notes: &mut Notes) -> Result<(), Abort>;
    /// For each of `turns`, the fields of its move, or `None` for a miss.
    fn answer(&mut self, turns: &[WireTurn], notes: &mut Notes) -> Result<Vec<Option<Json>>, Abort>;
    fn listens(&self) -> bool;
    fn observe(&mut self, seat: Seat, event: &SeenEvent);
    fn leave(&mut self, notes: &mut Notes);
}

pub(crate) struct Erased<G: Game>(pub Box<dyn Player<G>>);

fn read_view<G: Game>(state: &RawJson) -> Result<G::View, Abort> {
    json::parse(state.get()).map_err(|error| Abort::Stop(format!("not a `visible_state` of {}: {error}", G::NAME)))
}

impl<G: Game> LocalPlayer for Erased<G> {
    fn join(&mut self, places: &[WirePlace], notes: &mut Notes) -> Result<(), Abort> {
        let typed = |wire: &WirePlace| {
            Ok(Place { seat: wire.seat, seed: wire.seed, view: read_view::<G>(&wire.visible_state)? })
        };
        self.0.join(&places.iter().map(typed).collect::<Result<Vec<_>, Abort>>()?, notes)
    }

    fn answer(&mut self, turns: &[WireTurn], notes: &mut Notes) -> Result<Vec<Option<Json>>, Abort> {
        if turns.is_empty() {
            return Ok(Vec::new());
        }
        let typed = |wire: &WireTurn| {
            Ok(Turn { seat: wire.seat, id: wire.turn_id, view: read_view::<G>(&wire.visible_state)? })
        };
        let turns: Vec<Turn<G>> = turns.iter().map(typed).collect::<Result<_, Abort>>()?;
        let turns: Vec<&Turn<G>> = turns.iter().collect();
        self.0.prompt(&turns)?;
        let actions = self.0.answer(&turns, notes)?;
        Ok(turns.iter().zip(actions).map(|(turn, action)| Some(G::wire(&turn.view, &action?))).collect())
    }

    fn listens(&self) -> bool {
        self.0.listens()
    }

    fn observe(&mut self, seat: Seat, event: &SeenEvent) {
        self.0.observe(seat, event);
    }

    fn leave(&mut self, notes: &mut Notes) {
        self.0.leave(notes);
    }
}
