//! Lets no more games compute at once than there are cores. A program's deadline is elapsed time, so a busier machine
//! would be scored as its timeout.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;

use tiltyard_game::{Abort, Game, ModelCall, Notes, Place, Player, Seat, SeenEvent, Turn};

pub(crate) struct FreeCores {
    count: Mutex<usize>,
    freed: Condvar,
}

impl Default for FreeCores {
    fn default() -> Self {
        Self::new(thread::available_parallelism().map_or(1, usize::from))
    }
}

impl FreeCores {
    pub(crate) fn new(count: usize) -> Self {
        Self { count: count.into(), freed: Condvar::new() }
    }

    /// Waits for a core, and holds it while `work` runs.
    pub(crate) fn with_one<T>(&self, work: impl FnOnce() -> T) -> T {
        self.take();
        let _afterwards = Afterwards(|| self.give());
        work()
    }

    /// Lends out the caller's core while `wait` runs.
    fn without_one<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.give();
        let _afterwards = Afterwards(|| self.take());
        wait()
    }

    fn take(&self) {
        let count = self.count.lock().unwrap_or_else(PoisonError::into_inner);
        *self.freed.wait_while(count, |count| *count == 0).unwrap_or_else(PoisonError::into_inner) -= 1;
    }

    fn give(&self) {
        *self.count.lock().unwrap_or_else(PoisonError::into_inner) += 1;
        self.freed.notify_one();
    }
}

/// Runs even after a panic, which a tournament survives.
struct Afterwards<F: FnMut()>(F);

impl<F: FnMut()> Drop for Afterwards<F> {
    fn drop(&mut self) {
        self.0();
    }
}

/// A player that thinks on another machine, and so leaves its game's core to other games meanwhile.
pub(crate) struct Elsewhere<G: Game> {
    pub(crate) player: Box<dyn Player<G>>,
    pub(crate) cores: Arc<FreeCores>,
}

impl<G: Game> Player<G> for Elsewhere<G> {
    fn join(&mut self, places: &[Place<G>], notes: &mut Notes) -> Result<(), Abort> {
        self.cores.without_one(|| self.player.join(places, notes))
    }

    fn prompt(&mut self, turns: &[&Turn<G>]) -> Result<(), Abort> {
        self.player.prompt(turns)
    }

    fn answer(&mut self, turns: &[&Turn<G>], notes: &mut Notes) -> Result<Vec<Option<G::Action>>, Abort> {
        self.cores.without_one(|| self.player.answer(turns, notes))
    }

    fn recall(&mut self, turn: &Turn<G>, calls: &[&ModelCall], notes: &mut Notes) -> bool {
        self.player.recall(turn, calls, notes)
    }

    fn listens(&self) -> bool {
        self.player.listens()
    }

    fn observe(&mut self, seat: Seat, event: &SeenEvent) {
        self.player.observe(seat, event);
    }

    fn leave(&mut self, notes: &mut Notes) {
        self.player.leave(notes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_that_waits_leaves_its_core_to_another() {
        let cores = FreeCores::new(1);
        let free = || *cores.count.lock().unwrap();
        let seen = cores.with_one(|| [free(), cores.without_one(|| cores.with_one(free) + free()), free()]);
        assert_eq!((seen, free()), ([0, 1, 0], 1));
    }
}
