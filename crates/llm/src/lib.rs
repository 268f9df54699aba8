//! Language models as players and as bot authors.
//!
//! [`Models`] calls any provider, within the run's limits and budget. A [`ModelPlayer`] asks one for each move,
//! in the words that its game gives. A [`Commission`] has a model write a bot and repair it.

mod author;
mod client;
mod error;
mod model;
mod player;
mod reply;
mod settings;

pub use author::{Commission, Draft, Work};
pub use client::Models;
pub use error::Error;
pub use model::{Model, Provider};
pub use player::ModelPlayer;
#[cfg(fuzzing)]
pub use player::fuzz_reply;
pub use settings::{BaseUrl, PerProvider, Price, Settings};

/// A turn's time when a model plays. Models that reason often take a minute or two.
pub const DEFAULT_DEADLINE: std::time::Duration = std::time::Duration::from_secs(180);
