//! Where games are played: the one interface to this machine's threads and to other machines' workers.

use std::time::Duration;

use tiltyard_store::PackedReplay;

use crate::Error;
use crate::result::GameResult;

/// Plays the games of one plan, known by their positions. Dropping it abandons those that are under way.
pub(crate) trait Venue {
    /// Whether another game would soon be started.
    fn has_room(&self) -> bool;

    fn submit(&mut self, position: u32) -> Result<(), Error>;

    /// Waits up to `patience` for a game to end. Games end in any order; one may be reported twice, or may have been
    /// submitted by an earlier run. Calling again says that the last delivery is safely stored.
    fn next(&mut self, patience: Duration) -> Result<Option<Delivery>, Error>;
}

pub(crate) struct Delivery {
    pub(crate) position: u32,
    pub(crate) fate: Fate,
}

pub(crate) enum Fate {
    Played(GameResult, PackedReplay),
    /// This game cannot be played, for this reason, though others can.
    SetAside(String),
    /// No further game should start, for this reason.
    Stopped(String),
}
