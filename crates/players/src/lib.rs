//! Who can play. A name is [`resolve`]d to an [`Entrant`], and a [`Host`] seats it.

mod authoring;
mod bot;
mod cores;
mod entrant;
mod exec;
mod host;
mod local_players;
mod naming;
mod params;
pub mod paste;
mod program;
mod roster;
mod seating;
mod spec;
mod spelling;
mod wire_player;

pub use authoring::Written;
pub use bot::{Bot, Check};
pub use entrant::{Credit, Entrant, Source};
pub use host::Host;
pub use local_players::LocalPlayers;
pub use naming::{NameError, files_of_player, resolve, resolve_author, resolve_id, resolve_or_author};
pub use params::Params;
pub use program::{Package, Program};
pub use roster::{Roster, RosterEntry, RosterError};
pub use seating::register_game;
pub use spec::{GameSpec, shuffle_seats};
pub use spelling::Spelling;
pub use tiltyard_sandbox::{Language, memory};
pub use wire_player::WirePlayer;

/// A program's or a bot's turn is missed after this many illegal moves.
const TRIES: u32 = 10;
