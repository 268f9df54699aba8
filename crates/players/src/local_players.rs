//! A [`Driver`] with its types erased, for a match that also has other players.

use std::any::Any;

use tiltyard_catalog::LiveMatch;
use tiltyard_game::{Abort, Assignment, Driver, Game, Json, Match, Notes, Place, Seat, SeenEvent, Turn};

/// The players of a match that run on this machine.
pub trait LocalPlayers: Send {
    /// Copies what their seats may know of `game` as it stands. Unlike the other methods, it never blocks.
    /// Returns whether they have anything to [`play`](Self::play).
    fn brief(&mut self, game: &dyn LiveMatch) -> bool;

    /// Starts them, if they have been briefed and have not started.
    fn join(&mut self, notes: &mut Notes) -> Result<(), Abort>;

    /// Their moves in the step that they were last briefed on, as an agent would send them.
    fn play(&mut self, notes: &mut Notes) -> Result<Vec<(Seat, Json)>, Abort>;

    /// Tells them of the last events, and lets them go.
    fn leave(&mut self, notes: &mut Notes);
}

pub(crate) struct Briefed<G: Game> {
    driver: Driver<G>,
    has_places: bool,
    /// Empty once they have joined.
    places: Vec<Place<G>>,
    news: Vec<(Seat, SeenEvent)>,
    turns: Vec<Turn<G>>,
}

impl<G: Game> Briefed<G> {
    pub fn new(players: Vec<Assignment<G>>) -> Self {
        Self {
            driver: Driver::new(players),
            has_places: false,
            places: Vec::new(),
            news: Vec::new(),
            turns: Vec::new(),
        }
    }
}

impl<G: Game> LocalPlayers for Briefed<G> {
    fn brief(&mut self, game: &dyn LiveMatch) -> bool {
        let game: &Match<G> = (game as &dyn Any).downcast_ref().expect("players are briefed on their own game");
        let seats = self.driver.seats();
        if !std::mem::replace(&mut self.has_places, true) {
            self.places = game.places(seats);
        }
        self.news.extend(self.driver.news(game));
        self.turns = game.turns().iter().filter(|turn| seats.contains(turn.seat)).cloned().collect();
        !(self.places.is_empty() && self.turns.is_empty())
    }

    fn join(&mut self, notes: &mut Notes) -> Result<(), Abort> {
        if self.places.is_empty() { Ok(()) } else { self.driver.join(std::mem::take(&mut self.places), notes) }
    }

    fn play(&mut self, notes: &mut Notes) -> Result<Vec<(Seat, Json)>, Abort> {
        self.join(notes)?;
        self.driver.tell(std::mem::take(&mut self.news));
        let turns = std::mem::take(&mut self.turns);
        let wire = |(seat, action)| Some((seat, G::wire(&turns.iter().find(|turn| turn.seat == seat)?.view, &action)));
        Ok(self.driver.ask(&turns, notes)?.into_iter().filter_map(wire).collect())
    }

    fn leave(&mut self, notes: &mut Notes) {
        if self.has_places && self.places.is_empty() {
            self.driver.tell(std::mem::take(&mut self.news));
            self.driver.leave(notes);
        }
    }
}
