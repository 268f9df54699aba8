//! Studies: a whole experiment from one file, and its results as a folder that can be published.
//!
//! A [`Study`] is a pipeline of ordinary tournaments, so the store resumes its games. Where models write bots, what
//! they wrote is kept beside the store. The folder is derived from those two, and holds nothing that a run needs.

mod authoring;
pub mod data;
mod error;
mod estimate;
mod file;
mod folder;
mod privacy;
mod publish;
mod run;
mod study;

pub use authoring::{AuthorRating, author_table};
pub use error::{Error, Result};
pub use estimate::{Estimate, ModelEstimate};
pub use file::{AUTHOR_START, PLAY_START, Surroundings};
pub use publish::Publisher;
pub use run::Outcome;
pub use study::Study;
