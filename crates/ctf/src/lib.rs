//! The rules of Capture the Flag, as Aizanoi Arcade's bot contract defines them.
//!
//! `step.rs` holds the eight stages of a tick, and `generate.rs` turns a seed into a field.

mod config;
mod event;
mod field;
mod game;
mod generate;
mod geometry;
mod id;
mod position;
mod result;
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
pub use seed::seed_from_text;
pub use setup::{Member, Setup};
pub use simulate::{Script, simulate};
pub use team::{ByTeam, Team};
pub use view::View;

/// The most agents that a team may have.
pub const MAX_TEAM_SIZE: usize = 4;

/// The same rules in JavaScript, which bots see as `FlagEngine`.
pub const ENGINE_JS: &str = include_str!("../js/engine.js");

/// The rules in Markdown, for agents and people.
pub const RULES: &str = include_str!("../text/rules.md");

/// The task, the rules and the interface, ready to hand to a model that is to write a bot.
pub fn bot_prompt() -> String {
    let rules = RULES.split_once("## On the wire").map_or(RULES, |(for_bots, _)| for_bots);
    format!("{}\n{rules}{}", include_str!("../text/bot-task.md"), include_str!("../text/bot-interface.md"))
}

/// The file that a new bot starts from.
pub const STARTER_BOT: &str = include_str!("../bots/starter.js");

/// The house samples: name, what it does, and an ordinary contract file.
pub const HOUSE_BOTS: [(&str, &str, &str); 4] = [
    ("rusher", "Runs for the flag by the shortest safe route.", include_str!("../bots/rusher.js")),
    ("guard", "Stays at home and cuts off intruders.", include_str!("../bots/guard.js")),
    ("squad", "Shares out defending, raiding and rescuing.", include_str!("../bots/squad.js")),
    ("warden", "Keeps its flag safe, and traps intruders. Hard to beat.", include_str!("../bots/warden.js")),
];
