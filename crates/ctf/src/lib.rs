//! The rules of Capture the Flag, as Aizanoi Arcade's bot contract defines them.
//!
//! `step.rs` holds the eight stages of a tick, and `generate.rs` turns a seed into a field.

mod config;
mod data;
mod descriptor;
mod event;
mod field;
mod game;
mod generate;
mod geometry;
mod id;
mod position;
mod result;
mod rules;
mod script;
mod seed;
mod setup;
mod simulate;
mod step;
mod team;
mod view;

pub use config::{Config, Options, SeatSpec};
pub use event::Event;
pub use field::{Field, Size};
pub use game::Ctf;
pub use geometry::{Cell, Direction};
pub use id::AgentId;
pub use position::{Agent, Position, Whereabouts};
pub use rules::Rules;
pub use seed::seed_from_text;
pub use setup::{Member, Setup};
pub use simulate::{Script, simulate};
pub use step::JAIL_STEPS;
pub use team::{ByTeam, Team};
pub use view::View;

/// The most agents that a team may have.
pub const MAX_TEAM_SIZE: usize = 4;

/// The same rules in JavaScript, which bots see as `FlagEngine`.
pub const ENGINE_JS: &str = include_str!("../js/engine.js");
