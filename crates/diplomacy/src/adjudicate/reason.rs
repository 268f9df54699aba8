//! Why each order came out as it did.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Adjudication;
use crate::map::Map;
use crate::order::Order;
use crate::region::Region;

/// The rules' word for how an order came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Label {
    Ok,
    Bounced,
    Cut,
    Void,
    Dislodged,
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Label::Ok => "ok",
            Label::Bounced => "bounced",
            Label::Cut => "cut",
            Label::Void => "void",
            Label::Dislodged => "dislodged",
        })
    }
}

/// How an order came out, and why. Units are named by the regions they started in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    Held,
    HeldAgainst {
        attacker: Region,
    },
    Moved {
        to: Region,
    },
    Dislodging {
        defender: Region,
        strength: u8,
    },
    Supported {
        target: Region,
        strength: u8,
    },
    Standoff {
        rival: Region,
        strength: u8,
    },
    Defended {
        defender: Region,
        strength: u8,
    },
    HeadToHead {
        opponent: Region,
        strength: u8,
    },
    DidNotLeave {
        occupant: Region,
    },
    OwnUnit {
        occupant: Region,
    },
    Cut {
        attacker: Region,
    },
    NoUnit {
        target: Region,
    },
    /// The supported unit did something else: it was ordered to `to`, or to stay.
    OtherOrder {
        target: Region,
        to: Option<Region>,
    },
    Dislodged {
        attacker: Region,
        strength: u8,
    },
}

impl Reason {
    pub fn label(self) -> Label {
        use Reason::*;
        match self {
            Held | HeldAgainst { .. } | Moved { .. } | Dislodging { .. } | Supported { .. } => Label::Ok,
            Standoff { .. } | Defended { .. } | HeadToHead { .. } | DidNotLeave { .. } | OwnUnit { .. } => {
                Label::Bounced
            }
            Cut { .. } => Label::Cut,
            NoUnit { .. } | OtherOrder { .. } => Label::Void,
            Dislodged { .. } => Label::Dislodged,
        }
    }

    /// The reason in words, to follow its label: "MAR also moved there with strength 2".
    pub fn describe(self, map: &Map) -> String {
        self.words(|region| map.id(region))
    }

    /// As [`describe`](Self::describe), with each region called by `id`.
    pub(crate) fn words<'a>(self, id: impl Fn(Region) -> &'a str) -> String {
        use Reason::*;
        match self {
            Held => "nobody attacked it".to_owned(),
            HeldAgainst { attacker } => format!("it held against {}", id(attacker)),
            Moved { to } => format!("it entered {}", id(to)),
            Dislodging { defender, strength } => format!("it dislodged {} with strength {strength}", id(defender)),
            Supported { target, strength } => format!("it helped {} to strength {strength}", id(target)),
            Standoff { rival, strength } => format!("{} also moved there with strength {strength}", id(rival)),
            Defended { defender, strength } => format!("{} held with strength {strength}", id(defender)),
            HeadToHead { opponent, strength } => format!("{} came head-on with strength {strength}", id(opponent)),
            DidNotLeave { occupant } => format!("{} failed to leave and held with strength 1", id(occupant)),
            OwnUnit { occupant } => format!("its own power's unit stayed in {}", id(occupant)),
            Cut { attacker } => format!("{} attacked it", id(attacker)),
            NoUnit { target } => format!("there is no unit in {}", id(target)),
            OtherOrder { target, to: Some(to) } => format!("{} was ordered to {}", id(target), id(to)),
            OtherOrder { target, to: None } => format!("{} was not ordered to move", id(target)),
            Dislodged { attacker, strength } => format!("{} moved in with strength {strength}", id(attacker)),
        }
    }
}

impl Adjudication {
    /// How the order of the unit that started in `unit` came out.
    pub fn reason(&self, unit: Region) -> Reason {
        if let Some(attacker) = self.dislodger(unit) {
            return Reason::Dislodged { attacker, strength: self.strength[attacker] };
        }
        match self.order(unit) {
            Order::Hold => {
                self.entering[unit].first().map_or(Reason::Held, |attacker| Reason::HeldAgainst { attacker })
            }
            Order::Move { to } => self.move_reason(unit, to),
            Order::Support { target, to } => self.support_reason(unit, target, to),
        }
    }

    fn move_reason(&self, unit: Region, to: Region) -> Reason {
        match self.obstacle(unit, to, self.moved.contains(to)) {
            Some(obstacle) => obstacle,
            None if self.dislodger(to).is_some() => Reason::Dislodging { defender: to, strength: self.strength[unit] },
            None => Reason::Moved { to },
        }
    }

    fn support_reason(&self, unit: Region, target: Region, to: Option<Region>) -> Reason {
        if !self.occupied.contains(target) {
            Reason::NoUnit { target }
        } else if !self.does_as_supported(target, to) {
            Reason::OtherOrder { target, to: self.destination(target) }
        } else if let Some(attacker) = self.cutter(unit, to.unwrap_or(target)) {
            Reason::Cut { attacker }
        } else {
            Reason::Supported { target, strength: self.strength[target] }
        }
    }
}
