//! The versions of the rules. Each stays playable for good, so that its replays verify.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rules {
    #[default]
    #[serde(rename = "ctf-1")]
    First,
}

impl Rules {
    pub(crate) const NAMES: &[&str] = &["ctf-1"];

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Options and configs leave the first version out, since stored games are known by hashes of them.
    pub(crate) fn is_first(&self) -> bool {
        *self == Self::First
    }
}
