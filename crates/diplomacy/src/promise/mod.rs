//! Formal promises about this year's orders. They bind nobody, and are judged by the orders alone.

mod gain;
mod judge;
mod read;

use std::fmt;

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

pub(crate) use gain::gain_of_betrayal;
pub(crate) use judge::Breach;
pub use judge::Parties;
pub(crate) use read::supporters;

use crate::map::Map;
use crate::power::{ByPower, Power};
use crate::region::Region;

/// The most that one message carries.
pub const MAX_PROMISES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Promise {
    /// No move into a region that the recipient owns or stands in, and no support for a third power's.
    Peace,
    /// No move into the region, and no support for a third power's.
    StayOut { region: Region },
    /// This support, from any one army. Without `to` it is for a hold.
    Support { target: Region, to: Option<Region> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Kept,
    Broken,
    /// It was not put to the test.
    Moot,
}

/// A promise in a message, with what came of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pledge {
    pub promise: Promise,
    pub(crate) verdicts: ByPower<Option<Verdict>>,
}

impl Promise {
    /// The promise in words that follow "promises": "to stay out of NAR".
    pub fn describe(self, map: &Map) -> String {
        match self {
            Promise::Peace => "to keep the peace".to_owned(),
            Promise::StayOut { region } => format!("to stay out of {}", map.id(region)),
            Promise::Support { target, to: None } => format!("to support {}", map.id(target)),
            Promise::Support { target, to: Some(to) } => format!("to support {} to {}", map.id(target), map.id(to)),
        }
    }

    pub(crate) fn wire(self, map: &Map) -> impl Serialize {
        Pledge::from(self).wire(map)
    }
}

impl From<Promise> for Pledge {
    fn from(promise: Promise) -> Pledge {
        Pledge { promise, verdicts: ByPower::default() }
    }
}

impl Pledge {
    /// `None` until the year's orders are revealed, and for a power that it was not made to.
    pub fn verdict(&self, recipient: Power) -> Option<Verdict> {
        self.verdicts[recipient]
    }

    /// One for each power that it was made to, once it is judged.
    pub fn verdicts(&self) -> impl Iterator<Item = (Power, Verdict)> + use<> {
        let verdicts = self.verdicts;
        Power::ALL.into_iter().filter_map(move |power| Some((power, verdicts[power]?)))
    }

    pub(crate) fn wire(self, map: &Map) -> impl Serialize {
        WirePledge(self, map)
    }
}

struct WirePledge<'a>(Pledge, &'a Map);

impl Serialize for WirePledge<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let WirePledge(pledge, map) = self;
        let (kind, regions) = match pledge.promise {
            Promise::Peace => ("peace", [None, None]),
            Promise::StayOut { region } => ("stay_out", [Some(("region", region)), None]),
            Promise::Support { target, to } => ("support", [Some(("target", target)), to.map(|to| ("to", to))]),
        };
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("kind", kind)?;
        for (key, region) in regions.into_iter().flatten() {
            fields.serialize_entry(key, map.id(region))?;
        }
        let verdicts: Vec<_> = pledge.verdicts().map(|(power, verdict)| (power.seat(), verdict)).collect();
        if !verdicts.is_empty() {
            fields.serialize_entry("verdicts", &crate::wire::Object(verdicts))?;
        }
        fields.end()
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Verdict::Kept => "kept",
            Verdict::Broken => "broken",
            Verdict::Moot => "moot",
        })
    }
}
