//! Where games are played: the one interface to this machine's threads and to other machines' workers.

use std::time::Duration;

use tiltyard_players::GameSpec;

use crate::Error;

/// The game at a position, if that still has no result.
pub(crate) type Unplayed<'a> = &'a dyn Fn(u32) -> Option<GameSpec>;

/// Plays games, known by their positions, and makes a `T` of each. Dropping it abandons those that are under way.
pub(crate) trait Executor<T> {
    /// Whether another game would soon be started.
    fn has_room(&self) -> bool;

    fn submit(&mut self, position: u32, game: GameSpec) -> Result<(), Error>;

    /// Waits up to `patience` for one of the `unplayed` games to end. Games end in any order, and one may have been
    /// submitted by an earlier run. Calling again says that the last delivery is safely stored.
    fn next(&mut self, patience: Duration, unplayed: Unplayed) -> Option<Delivery<T>>;

    /// Abandons the games, but lets each that is played here end its step, so that a reply that is paid for is kept.
    fn stop_and_wait(&mut self) {}
}

pub(crate) struct Delivery<T> {
    pub(crate) position: u32,
    pub(crate) fate: Fate<T>,
}

pub(crate) enum Fate<T> {
    Played(T),
    /// This game cannot be played, for this reason, though others can.
    SetAside(String),
    /// No further game should start, for this reason.
    Stopped(String),
    /// This machine cannot play, for this reason.
    Failed(String),
}
