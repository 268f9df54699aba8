//! The versions of the rules. Each stays playable for good, so that its replays verify.

use serde::{Deserialize, Serialize};

use crate::Cell;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rules {
    #[default]
    #[serde(rename = "ctf-1")]
    First,
    /// Sitting on the flag does not pay: nobody tags from near its own stand, and pickups count before tags.
    #[serde(rename = "ctf-2")]
    Second,
}

/// In `ctf-2`, a defender this near its stand along both axes cannot tag. Four that stood just outside the 3x3 home
/// would seal it, so the ring around the home counts too.
const NO_TAG_REACH: u8 = 2;

impl Rules {
    pub(crate) const NAMES: &[&str] = &["ctf-1", "ctf-2"];

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub(crate) fn may_tag(self, defender: Cell, stand: Cell) -> bool {
        self == Self::First || defender.x.abs_diff(stand.x).max(defender.y.abs_diff(stand.y)) > NO_TAG_REACH
    }

    /// Without this, a defender that waits on the flag and follows its carrier out would still win on tags.
    pub(crate) fn counts_pickups(self) -> bool {
        self == Self::Second
    }

    /// Options and configs leave the first version out, since stored games are known by hashes of them.
    pub(crate) fn is_first(&self) -> bool {
        *self == Self::First
    }
}
