//! What a user may choose.

use std::fmt;
use std::str::FromStr;

use serde::de::IntoDeserializer;
use serde::de::value::Error as ParseError;
use serde::{Deserialize, Serialize};

use crate::Language;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub runtime: RuntimeChoice,
    pub clock: Clock,
    /// Whether Node, Python and programs may run where the system cannot confine them.
    pub unconfined: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RuntimeChoice {
    /// Node if a suitable one is on `PATH` and can be confined, or else QuickJS.
    #[default]
    Auto,
    Node,
    QuickJs,
}

/// What a deadline measures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Clock {
    /// The CPU time of the seat's own thread, which a busy machine does not change.
    #[default]
    Cpu,
    /// Elapsed time.
    Wall,
}

/// Reads and writes a choice as the same word that it has in JSON.
macro_rules! spelled_as_in_json {
    ($($choice:ty),*) => {$(
        impl fmt::Display for $choice {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.serialize(f)
            }
        }

        impl FromStr for $choice {
            type Err = ParseError;

            fn from_str(word: &str) -> Result<Self, ParseError> {
                Self::deserialize(word.into_deserializer())
            }
        }
    )*};
}

spelled_as_in_json!(RuntimeChoice, Clock, Language);
