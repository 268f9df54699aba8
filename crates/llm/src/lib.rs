//! Language models as players and as bot authors.
//!
//! [`Models`] calls any provider, within the run's limits and budget. A [`Profile`] is a model with its own
//! settings. A [`ModelPlayer`] asks one for each move, in the words that its game gives. A [`Commission`] has
//! a model write a bot and repair it.

mod author;
mod base_url;
mod client;
mod error;
mod model;
mod player;
mod price;
mod profile;
mod reply;
mod secrets;
mod settings;
mod tuning;

pub use author::{Commission, Draft, Work, fenced};
pub use base_url::BaseUrl;
pub use client::{Models, estimate_tokens};
pub use error::Error;
pub use model::{Model, Provider};
pub use player::ModelPlayer;
#[cfg(fuzzing)]
pub use player::fuzz_reply;
pub use price::Price;
pub use profile::{KeyVariable, Profile, toml_error};
pub use reply::without_reasoning;
pub use secrets::{hide_secrets, names_a_secret};
pub use settings::{PerProvider, Settings};
pub use tuning::{Effort, Extra, Temperature, Tuning};

/// Changes whenever a game's prompt or the reading of replies does, so that games from before are not reused.
const PROMPT_VERSION: u32 = 1;

/// A turn's time when a model plays. Models that reason often take a minute or two.
pub const DEFAULT_DEADLINE: std::time::Duration = std::time::Duration::from_secs(180);
