//! A bot: one JavaScript or Python file, which plays in the sandbox.

mod check;
mod player;

use std::path::Path;

use serde::{Deserialize, Serialize};
use tiltyard_game::files::{self, FileError};
use tiltyard_game::text;

pub use self::check::Check;
pub(crate) use self::check::{check, moves_legally};
pub(crate) use self::player::BotPlayer;
use crate::{Language, Params};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Unhashed")]
#[non_exhaustive]
pub struct Bot {
    /// What fault messages call the file. It never holds a folder, and its extension gives the language.
    pub file_name: String,
    pub text: String,
    /// The SHA-256 of `text`, in hexadecimal.
    #[serde(skip_serializing)]
    pub hash: String,
    /// Its global `params`.
    #[serde(skip_serializing_if = "Params::is_empty")]
    pub params: Params,
}

#[derive(Deserialize)]
struct Unhashed {
    file_name: String,
    text: String,
    #[serde(default)]
    params: Params,
}

impl From<Unhashed> for Bot {
    fn from(bot: Unhashed) -> Self {
        Self::new(bot.file_name, bot.text).with_params(bot.params)
    }
}

impl Bot {
    /// The largest bot file. A long model-written bot is about 50 KB.
    pub const MAX_BYTES: u64 = 1 << 20;

    pub fn new(file_name: impl Into<String>, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { file_name: file_name.into(), hash: text::sha256(&text), text, params: Params::default() }
    }

    #[must_use]
    pub fn with_params(self, params: Params) -> Self {
        Self { params, ..self }
    }

    /// Decodes a file's bytes as a browser would.
    pub fn from_bytes(file_name: &str, bytes: &[u8]) -> Result<Self, FileError> {
        if bytes.len() as u64 > Self::MAX_BYTES {
            return Err(FileError::TooLarge { path: file_name.into(), limit: Self::MAX_BYTES });
        }
        Ok(Self::new(file_name, text::decode(bytes)))
    }

    pub fn read(path: &Path) -> Result<Self, FileError> {
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        Ok(Self::new(file_name, files::read_text(path, Self::MAX_BYTES)?))
    }

    pub fn language(&self) -> Language {
        Language::of_file(&self.file_name).unwrap_or_default()
    }

    /// The file's name without its extension, which is the bot's name unless it is given another.
    pub fn stem(&self) -> &str {
        Path::new(&self.file_name).file_stem().and_then(|stem| stem.to_str()).unwrap_or("bot")
    }
}
