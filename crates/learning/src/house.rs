//! The players of one game that are not learners.

use serde_json::json;
use tiltyard_game::{Abort, Described, Game, Notes, Place, Player, Seat, Step, Turn};

use crate::encoding::Encoding;
use crate::lender::Lender;
use crate::terms::{Role, Terms};
use crate::{Error, Interrupt};

type Seated<G> = (Seat, Box<dyn Player<G>>);

/// They get the seeds and the views that they would at the arena, and so play as they do there.
pub(crate) struct House<E: Encoding> {
    built_in: Vec<Seated<E::Game>>,
    /// It serves one game after another, until it fails.
    lender: Option<Box<Lender>>,
}

impl<E: Encoding> House<E> {
    pub fn new(lender: Option<Lender>) -> Self {
        Self { built_in: Vec::new(), lender: lender.map(Box::new) }
    }

    pub fn sit_down(&mut self, terms: &Terms<E>, game: &E::Game, seed: u64, interrupt: Interrupt) -> Result<(), Error> {
        self.built_in.clear();
        for (seat, role) in Seat::all(terms.roles.len()).zip(&terms.roles) {
            let Role::BuiltIn(id) = role else { continue };
            let mut player = E::Game::built_in_player(id).expect("the descriptor lists it as built in");
            let place = Place { seat, seed: E::Game::seat_seed(seed, seat), view: game.view(seat) };
            player.join(&[place], &mut Notes::default()).map_err(failed)?;
            self.built_in.push((seat, player));
        }
        if terms.has_lent_players() {
            let mut lender = match self.lender.take() {
                Some(lender) => lender,
                None => Box::new(Lender::start(&terms.binary, E::Game::NAME, terms.lent(), interrupt)?),
            };
            lender.begin(json!(terms.options), seed, terms.players.clone())?;
            self.lender = Some(lender);
        }
        Ok(())
    }

    /// Fills in its own turns of `step`, in which the learners' actions already stand.
    pub fn answer(&mut self, game: &E::Game, step: &mut Step<E::Game>, interrupt: Interrupt) -> Result<Notes, Error> {
        let mut notes = Notes::default();
        for (seat, player) in &mut self.built_in {
            let Some((_, action)) = step.iter_mut().find(|(asked, _)| asked == seat) else { continue };
            // Only the wire has a use for a turn's id.
            let turn = Turn { seat: *seat, id: 0, view: game.view(*seat) };
            *action = player.answer(&[&turn], &mut notes).map_err(failed)?.pop().flatten();
            if interrupt() {
                return Err(Error::Interrupted);
            }
        }
        let Some(mut lender) = self.lender.take() else { return Ok(notes) };
        let moves =
            step.iter().filter_map(|(seat, action)| Some((*seat, E::Game::wire(&game.view(*seat), action.as_ref()?))));
        let (moves, notes) = lender.step(moves.collect(), interrupt)?;
        for (seat, action) in step {
            if let Some((_, wire)) = moves.iter().find(|(mover, _)| mover == seat) {
                *action = Some(E::Game::parse(&game.view(*seat), wire).map_err(|illegal| Error::Failed(illegal.0))?);
            }
        }
        self.lender = Some(lender);
        Ok(notes)
    }
}

fn failed(abort: Abort) -> Error {
    Error::Failed(abort.to_string())
}
