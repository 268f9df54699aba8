//! One game below the referee, with the actions that led to it.

use std::sync::Arc;

use tiltyard_game::{Game, Match, Notes, Outcome, Replay, Seat, SeatSet, Status, Step};

use crate::Error;
use crate::encoding::{ActionOf, Encoding};
use crate::terms::Terms;

#[derive(Clone)]
pub(crate) struct Episode<E: Encoding> {
    pub game: E::Game,
    pub encoding: E,
    status: Status,
    /// The terms and the seed. `None` for a game that was taken up from a view.
    start: Option<(Arc<Terms<E>>, u64)>,
    steps: usize,
    /// Every turn of every step.
    actions: Vec<(Seat, Option<ActionOf<E>>)>,
    /// The house players' faults and logs, by step.
    notes: Vec<(usize, Notes)>,
}

impl<E: Encoding> Episode<E> {
    pub fn new(terms: &Arc<Terms<E>>, seed: u64) -> Result<Self, Error> {
        let game = E::open(&terms.options, &terms.lineup(seed))?;
        Ok(Self { start: Some((terms.clone(), seed)), ..Self::taken_up(game) })
    }

    pub fn taken_up(game: E::Game) -> Self {
        let (encoding, status) = (E::new(&game), game.status());
        Self { game, encoding, status, start: None, steps: 0, actions: Vec::new(), notes: Vec::new() }
    }

    /// Begins the next game in the memory of this one.
    pub fn restart(&mut self, terms: &Arc<Terms<E>>, seed: u64) -> Result<(), Error> {
        self.game = E::open(&terms.options, &terms.lineup(seed))?;
        (self.encoding, self.status) = (self.encoding.renewed(&self.game), self.game.status());
        (self.start, self.steps) = (Some((terms.clone(), seed)), 0);
        self.actions.clear();
        self.notes.clear();
        Ok(())
    }

    /// See [`Encoding::warm`].
    pub fn warm(&self) {
        self.encoding.warm(&self.game);
        std::hint::black_box(self.actions.last().map(|(seat, _)| *seat));
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        match &self.status {
            Status::Over(outcome) => Some(outcome),
            Status::Waiting(_) => None,
        }
    }

    pub fn waiting(&self) -> SeatSet {
        match self.status {
            Status::Over(_) => SeatSet::EMPTY,
            Status::Waiting(seats) => seats,
        }
    }

    /// Plays one step of a game that is not over, once `answer` has filled in its turns. Returns whether it had events.
    pub fn play(
        &mut self,
        answer: impl FnOnce(&E::Game, &E, &mut Step<E::Game>) -> Result<Notes, Error>,
    ) -> Result<bool, Error> {
        let first = self.actions.len();
        self.actions.extend(self.waiting().iter().map(|seat| (seat, None)));
        let notes = answer(&self.game, &self.encoding, &mut self.actions[first..]);
        let notes = notes.inspect_err(|_| self.actions.truncate(first))?;
        if !notes.is_empty() {
            self.notes.push((self.steps, notes));
        }
        let events = self.game.step(&self.actions[first..]);
        (self.steps, self.status) = (self.steps + 1, self.game.status());
        Ok(!events.is_empty())
    }

    /// Plays it all again before the referee. A game that is not over is recorded as given up.
    pub fn replay(&self) -> Result<Replay, Error> {
        let Some((terms, seed)) = &self.start else {
            return Err(Error::Invalid("a game that was taken up from a view has no replay".into()));
        };
        let config = E::Game::configure(&terms.options, &terms.lineup(*seed))?;
        let mut referee = Match::<E::Game>::start(&config, *seed, terms.players.clone())?;
        let (mut actions, mut notes) = (self.actions.iter().cloned(), self.notes.iter().peekable());
        for step in 0..self.steps {
            for (seat, action) in actions.by_ref().take(referee.turns().len()) {
                action.into_iter().for_each(|action| referee.answer(seat, action));
            }
            if let Some((_, notes)) = notes.next_if(|(at, _)| *at == step) {
                referee.file(&mut notes.clone());
            }
            referee.advance();
        }
        Ok(referee.replay().unwrap_or_else(|| referee.void("the episode was not played to its end")))
    }
}
