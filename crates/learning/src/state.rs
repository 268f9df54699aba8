//! One game with its types erased, to copy and to search in.

use std::sync::Arc;

use tiltyard_game::{Game, Json, Notes, Outcome, Replay, Seat, SeatSet, json};

use crate::Error;
use crate::encoding::{Encoding, Shape};
use crate::episode::Episode;
use crate::terms::{Request, Terms};

/// Each `seat` must be one of the game's. The methods without a comment are those of [`Encoding`] and [`Game`].
pub trait State: Send + Sync {
    fn duplicate(&self) -> Box<dyn State>;
    /// Each seat's side.
    fn sides(&self) -> Vec<usize>;
    fn shape(&self) -> Shape<'_>;
    fn features(&self) -> Vec<String>;
    fn observe(&self, seat: Seat, observation: &mut [f32], mask: &mut [i8]);
    /// As JSON.
    fn view(&self, seat: Seat) -> String;
    fn legal_actions(&self, seat: Seat) -> Json;
    fn waiting(&self) -> SeatSet;
    fn outcome(&self) -> Option<&Outcome>;
    /// The reward that is called `win`.
    fn win(&self, seat: Seat) -> f32;
    fn headline(&self) -> String;
    /// Plays a round, with an action for every seat.
    fn apply(&mut self, actions: &[i64]) -> Result<(), Error>;
    /// An action as a move for the arena.
    fn wire(&self, seat: Seat, action: &[i64]) -> Result<Json, Error>;
    fn choices(&self, seat: Seat, wire: &Json) -> Result<Vec<u16>, Error>;
    fn replay(&self) -> Result<Replay, Error>;
}

impl dyn State {
    pub fn new<E: Encoding>(request: &Request, seed: u64) -> Result<Box<dyn State>, Error> {
        Ok(Box::new(Episode::new(&Arc::new(Terms::<E>::new(request)?), seed)?))
    }

    /// The game that a `visible_state` shows, and the seat that sees it.
    pub fn seen_in<E: Encoding>(view: &str) -> Result<(Box<dyn State>, Seat), Error> {
        let not_a_state = |error: json::JsonError| Error::Invalid(format!("not a state of {}: {error}", E::Game::NAME));
        let (game, seat) = E::seen_in(json::parse(view).map_err(not_a_state)?)?;
        Ok((Box::new(Episode::<E>::taken_up(game)), seat))
    }
}

impl<E: Encoding> State for Episode<E> {
    fn duplicate(&self) -> Box<dyn State> {
        Box::new(self.clone())
    }

    fn sides(&self) -> Vec<usize> {
        Seat::all(self.game.seat_ids().len()).map(|seat| self.game.side(seat)).collect()
    }

    fn shape(&self) -> Shape<'_> {
        self.encoding.shape()
    }

    fn features(&self) -> Vec<String> {
        self.encoding.features()
    }

    fn observe(&self, seat: Seat, observation: &mut [f32], mask: &mut [i8]) {
        self.encoding.observe(&self.game, seat, observation, mask);
    }

    fn view(&self, seat: Seat) -> String {
        json::to_string(&self.game.view(seat))
    }

    fn legal_actions(&self, seat: Seat) -> Json {
        E::Game::legal_actions(&self.game.view(seat))
    }

    fn waiting(&self) -> SeatSet {
        self.waiting()
    }

    fn outcome(&self) -> Option<&Outcome> {
        self.outcome()
    }

    fn win(&self, seat: Seat) -> f32 {
        E::tallies(&self.game, self.outcome(), seat)[0]
    }

    fn headline(&self) -> String {
        self.game.headline()
    }

    fn apply(&mut self, actions: &[i64]) -> Result<(), Error> {
        if self.outcome().is_some() {
            return Err(Error::Invalid("the game is over".into()));
        }
        let (mut choices, each, round) = (Vec::new(), self.shape().choices.len(), E::round(&self.game));
        self.shape().check(actions, self.game.seat_ids().len(), &mut choices, |seat| format!("seat {seat}"))?;
        while self.outcome().is_none() && E::round(&self.game) == round {
            self.play(|game, encoding, step| {
                for (seat, action) in step {
                    *action = Some(encoding.action(game, *seat, &choices[seat.index() * each..][..each]));
                }
                Ok(Notes::default())
            })?;
        }
        Ok(())
    }

    fn wire(&self, seat: Seat, action: &[i64]) -> Result<Json, Error> {
        let mut choices = Vec::new();
        self.shape().check(action, 1, &mut choices, |_| format!("seat {}", seat.0))?;
        Ok(E::Game::wire(&self.game.view(seat), &self.encoding.action(&self.game, seat, &choices)))
    }

    fn choices(&self, seat: Seat, wire: &Json) -> Result<Vec<u16>, Error> {
        Ok(self.encoding.choices(&self.game.view(seat), wire)?)
    }

    fn replay(&self) -> Result<Replay, Error> {
        self.replay()
    }
}
