//! Language models as players and as bot authors.
//!
//! [`Models`] calls any provider, within the run's limits and budget. A [`DiplomacyPlayer`] turns what its seat may see
//! into a prompt, and a reply into a move. A [`Commission`] has a model write a bot and repair it.

mod author;
mod client;
mod diplomacy;
mod error;
mod model;
mod reply;
mod settings;

pub use author::{Commission, Draft, Work};
pub use client::Models;
pub use diplomacy::DiplomacyPlayer;
#[cfg(fuzzing)]
pub use diplomacy::fuzz_reply;
pub use error::Error;
pub use model::{Model, Provider};
pub use settings::{BaseUrl, PerProvider, Price, Settings};

/// A turn's time when a model plays. Models that reason often take a minute or two.
pub const DEFAULT_DEADLINE: std::time::Duration = std::time::Duration::from_secs(180);
