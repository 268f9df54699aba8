//! Tiltyard's Diplomacy: five powers, armies only, negotiation and sealed orders.
//!
//! [`Diplomacy`] is the game, and a [`View`] is all that one seat knows of it. [`adjudicate`] resolves one year's
//! [`Orders`] on its own. The [`house`] players act on views alone, like any other player.

mod action;
mod adjudicate;
mod board;
mod data;
mod deeds;
mod descriptor;
mod event;
mod game;
pub mod house;
mod map;
mod order;
mod position;
mod pot;
mod power;
mod promise;
mod prompt;
mod ranking;
mod region;
mod rules;
mod script;
mod setup;
mod table;
mod view;
mod wire;
mod written;

pub use action::{Action, MAX_MESSAGE_CHARS, Message};
pub use adjudicate::{Adjudication, Label, Reason, adjudicate};
pub use board::Board;
pub use event::Event;
pub use game::Diplomacy;
pub use map::{Map, MapError, UnknownRegion};
pub use order::{Order, OrderError, Orders, PossibleOrder};
pub use pot::split_pot;
pub use power::Power;
pub use promise::{MAX_PROMISES, Parties, Pledge, Promise, Verdict};
pub use region::{Holdings, Region, RegionSet, Regions};
pub use rules::Rules;
pub use setup::{Options, Setup};
pub use table::{Phase, YearReport};
pub use view::View;
pub use written::MessageText;

/// The rules and rulings in Markdown, complete enough to play from.
pub const RULES: &str = include_str!("../assets/rules.md");

/// What the option `promises` adds to them.
const PROMISE_RULES: &str = include_str!("../assets/promises.md");

/// The same rules in JavaScript, which bots see as `DiplomacyEngine`.
pub const ENGINE_JS: &str = include_str!("../js/engine.js");
