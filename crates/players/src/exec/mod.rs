//! Programs as players: each reads `your_turn` and `event` lines, and writes `move` lines.
//!
//! Unless its player file confines it, a program runs as the user, with the environment less Tiltyard's own keys.

mod exchange;
mod lines;
mod process;
mod seat;
mod secrets;
mod watchdog;

use std::marker::PhantomData;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tiltyard_game::{Abort, Game, Notes, Place, Player, Seat, SeenEvent, Turn};

pub(crate) use self::process::shell;
use self::seat::ProgramSeat;
pub(crate) use self::secrets::Secrets;
pub(crate) use self::watchdog::Watchdog;
use crate::Program;
use crate::program::Snapshot;

/// How long programs may take to finish once the game is over and their input has closed.
const FAREWELL: Duration = Duration::from_secs(1);

/// Plays any number of seats of one game, each with a process of its own.
pub struct ExecPlayer<G: Game> {
    program: Arc<Program>,
    snapshot: Option<Arc<Snapshot>>,
    deadline: Duration,
    seats: Vec<ProgramSeat>,
    game: PhantomData<fn() -> G>,
}

impl<G: Game> ExecPlayer<G> {
    /// `deadline` is the time for each turn, by the wall clock.
    pub fn new(program: Arc<Program>, snapshot: Option<Arc<Snapshot>>, deadline: Duration) -> Self {
        Self { program, snapshot, deadline, seats: Vec::new(), game: PhantomData }
    }

    fn program(&mut self, seat: Seat) -> Option<&mut ProgramSeat> {
        self.seats.iter_mut().find(|program| program.seat == seat)
    }
}

impl<G: Game> Player<G> for ExecPlayer<G> {
    fn join(&mut self, places: &[Place<G>], _notes: &mut Notes) -> Result<(), Abort> {
        for place in places {
            let program =
                ProgramSeat::start(&self.program, self.snapshot.as_deref(), place.seat, place.seed, self.deadline);
            self.seats.push(program.map_err(host_failure)?);
        }
        Ok(())
    }

    /// Seats are asked one after another, so that each has its whole deadline to itself.
    fn answer(&mut self, turns: &[&Turn<G>], notes: &mut Notes) -> Result<Vec<Option<G::Action>>, Abort> {
        let ask = |turn: &&Turn<G>| self.program(turn.seat).map_or(Ok(None), |program| program.ask(turn, notes));
        turns.iter().map(ask).collect::<Result<_, _>>().map_err(host_failure)
    }

    fn listens(&self) -> bool {
        true
    }

    fn observe(&mut self, seat: Seat, event: &SeenEvent) {
        if let Some(program) = self.program(seat) {
            program.tell(event);
        }
    }

    fn leave(&mut self, notes: &mut Notes) {
        self.seats.iter_mut().for_each(ProgramSeat::end_input);
        let until = Instant::now() + FAREWELL;
        self.seats.drain(..).for_each(|program| program.finish(until, notes));
    }
}

fn host_failure(error: std::io::Error) -> Abort {
    Abort::Host(format!("this machine could not run a program: {error}"))
}
