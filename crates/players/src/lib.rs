//! Who can play: how players are named, the roster, and the players that run other people's code.

mod bot;
mod entrant;
pub mod exec;
pub mod javascript;
pub mod paste;
mod roster;
mod spelling;

pub use bot::Bot;
pub use entrant::{Entrant, Source};
pub use roster::{Roster, RosterEntry, RosterError};
pub use spelling::Spelling;
