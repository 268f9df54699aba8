//! JavaScript bots, as players and under check.

mod check;
mod player;

pub use check::{Check, CheckItem, MoveTimes, check};
pub use player::JavaScriptPlayer;
