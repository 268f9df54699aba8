//! The replay format: the one record of a game.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::json::{self, JsonError, RawJson};
use crate::{Annex, Attendance, Clock, Fault, FaultKind, Json, Outcome, PlayerInfo, Seat, Steps, checksum, text};

const LONGEST_SEAT_ID: usize = 16;

/// A game's setup, accepted actions, faults and ending. `docs/replays.md` describes the file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    pub(crate) format: String,
    pub(crate) version: u64,
    pub game: String,
    pub rules_version: String,
    pub clock: Clock,
    #[serde(with = "as_digits")]
    pub seed: u64,
    #[serde(deserialize_with = "json::small")]
    pub seats: Vec<SeatRecord>,
    /// Whether `config` and `ending` have each seat's [`mask`](Self::mask) in the place of its player's name.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub masked: bool,
    #[serde(deserialize_with = "json::small")]
    pub config: Json,
    #[serde(deserialize_with = "json::small")]
    pub ending: Ending,
    #[serde(deserialize_with = "json::small")]
    pub faults: Vec<Fault>,
    /// One for each seat. A file without it is read by [`Attendance::recover`].
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "json::one_for_each_seat")]
    pub attendance: Vec<Attendance>,
    pub steps: Steps,
    #[serde(with = "checksum::as_words")]
    pub(crate) checksums: Vec<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub annex: Option<Annex>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeatRecord {
    /// What users call the seat.
    pub id: Json,
    #[serde(flatten)]
    pub player: PlayerInfo,
}

impl SeatRecord {
    /// The id as a user types it.
    pub fn label(&self) -> String {
        self.id.as_str().map_or_else(|| self.id.to_string(), str::to_owned)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Outcome(Outcome),
    /// The game was given up, for this reason.
    Voided(String),
}

#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    #[error("the file is empty, not a replay")]
    Empty,
    #[error("the replay is cut off: {0}")]
    CutOff(JsonError),
    #[error("not a Tiltyard replay: it lacks \"format\": \"{}\" (`match --replay PATH` writes one)", Replay::FORMAT)]
    Foreign,
    #[error("the replay has format version {0}, newer than this Tiltyard's {v}: upgrade Tiltyard", v = Replay::VERSION)]
    Newer(u64),
    #[error("the replay is damaged: {0}")]
    Damaged(String),
}

impl From<JsonError> for ReplayError {
    fn from(error: JsonError) -> Self {
        if error.is_cut_off() { Self::CutOff(error) } else { Self::Damaged(error.to_string()) }
    }
}

/// What every format version has.
#[derive(Deserialize)]
struct Header {
    format: Option<RawJson>,
    version: Option<u64>,
}

impl Replay {
    pub(crate) const FORMAT: &str = "tiltyard-replay";
    pub const VERSION: u64 = 1;
    /// The largest replay file that is read.
    pub const MAX_BYTES: u64 = 256 << 20;

    /// Reads a replay of any released format version. [`play_back`](crate::play_back) checks that it is true.
    pub fn parse(text: &str) -> Result<Self, ReplayError> {
        match text.trim_start().chars().next() {
            None => return Err(ReplayError::Empty),
            Some('{') => {}
            Some(_) => return Err(ReplayError::Foreign),
        }
        let replay = json::parse::<Self>(text);
        // A foreign or newer file need not have our fields, and that would be the wrong thing to say about it.
        let header = match &replay {
            Ok(replay) => Header { format: Some(json::to_raw(&replay.format)), version: Some(replay.version) },
            Err(_) => json::parse(text)?,
        };
        if header.format.is_none_or(|format| format.get().trim_matches('"') != Self::FORMAT) {
            return Err(ReplayError::Foreign);
        }
        if let Some(version) = header.version.filter(|&version| version > Self::VERSION) {
            return Err(ReplayError::Newer(version));
        }
        let replay = replay?;
        replay.inconsistency().map_or(Ok(replay), |what| Err(ReplayError::Damaged(what)))
    }

    /// What would make a reader index out of bounds.
    fn inconsistency(&self) -> Option<String> {
        let seats = self.seats.len();
        if self.version == 0 {
            return Some("there is no format version 0".into());
        }
        if let Some(index) = self.seats.iter().position(|seat| seat.label().len() > LONGEST_SEAT_ID) {
            return Some(format!("seats[{index}] has an id of more than {LONGEST_SEAT_ID} bytes"));
        }
        if let Some(index) = self.faults.iter().position(|f| f.seat.index() >= seats || f.step > self.steps.len()) {
            return Some(format!("faults[{index}] names a seat or a step that the game does not have"));
        }
        if self.outcome().is_some_and(|outcome| outcome.placings.len() != seats) {
            return Some(format!("the outcome does not place each of the {seats} seats"));
        }
        if ![0, seats].contains(&self.attendance.len()) {
            return Some(format!("the attendance is not that of the {seats} seats"));
        }
        let annex = self.annex.as_ref()?;
        let stray_fault = annex.seats.iter().flat_map(|seat| &seat.faults).any(|at| at.fault >= self.faults.len());
        (annex.seats.len() != seats || stray_fault).then(|| "the annex does not match the seats and faults".into())
    }

    /// The file's text: one line of JSON.
    pub fn to_json(&self) -> String {
        json::to_string(self) + "\n"
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        match &self.ending {
            Ending::Outcome(outcome) => Some(outcome),
            Ending::Voided(_) => None,
        }
    }

    /// The same game with any overlong name shortened, since a viewer repeats names in every event.
    pub fn for_display(&self) -> Cow<'_, Self> {
        if !has_long_text(&self.config) && !self.seats.iter().any(|seat| is_long(&seat.player.name)) {
            return Cow::Borrowed(self);
        }
        let mut replay = self.clone();
        replay.seats.iter_mut().for_each(|seat| shorten(&mut seat.player.name));
        replay.change_texts(&shorten);
        Cow::Owned(replay)
    }

    /// Changes each text in the parts that are the game's own, and may hold its players' names.
    pub(crate) fn change_texts(&mut self, change: &impl Fn(&mut String)) {
        change_texts(&mut self.config, change);
        if let Ending::Outcome(outcome) = &mut self.ending {
            change_texts(&mut outcome.result, change);
        }
    }

    /// Equal for identical games: the same versions in the same seats, on the same map or field, with the same steps.
    pub fn fingerprint(&self) -> i64 {
        let setup = json::to_string(&(&self.rules_version, &self.seats, &self.config));
        let digest = Sha256::new().chain_update(setup).chain_update(self.steps.text()).finalize();
        i64::from_le_bytes(std::array::from_fn(|byte| digest[byte]))
    }

    /// Whether a file that begins with `start` is a replay as [`to_json`](Self::to_json) writes one.
    pub fn begins(start: &[u8]) -> bool {
        start.starts_with(format!(r#"{{"format":"{}","#, Self::FORMAT).as_bytes())
    }

    /// The seat that a user means by `label`.
    pub fn seat_labelled(&self, label: &str) -> Option<Seat> {
        Seat::all(self.seats.len()).find(|seat| self.seats[seat.index()].label() == label)
    }

    /// The tick or turn at which `fault` first struck, and 0 for a failure to load.
    pub fn moment_of(&self, fault: &Fault) -> usize {
        if fault.kind == FaultKind::Load { 0 } else { self.clock.moment(fault.step) }
    }

    /// The faults as `match --json` prints them.
    pub fn fault_report(&self) -> Json {
        let entry = |fault: &Fault| {
            json!({
                "seat": self.seats.get(fault.seat.index()).map(|seat| &seat.id),
                self.clock.key(): self.moment_of(fault),
                "kind": fault.kind,
                "message": fault.message,
                "count": fault.count,
            })
        };
        self.faults.iter().map(entry).collect()
    }
}

/// The widest field's rows are one longer than the longest name.
fn is_long(text: &str) -> bool {
    text.chars().nth(text::NAME_CHARS + 1).is_some()
}

fn shorten(text: &mut String) {
    if is_long(text) {
        *text = text::shorten(text, text::NAME_CHARS).into_owned();
    }
}

fn has_long_text(json: &Json) -> bool {
    match json {
        Json::String(text) => is_long(text),
        Json::Array(items) => items.iter().any(has_long_text),
        Json::Object(fields) => fields.values().any(has_long_text),
        _ => false,
    }
}

fn change_texts(json: &mut Json, change: &impl Fn(&mut String)) {
    match json {
        Json::String(text) => change(text),
        Json::Array(items) => items.iter_mut().for_each(|item| change_texts(item, change)),
        Json::Object(fields) => fields.values_mut().for_each(|field| change_texts(field, change)),
        _ => {}
    }
}

/// A 64-bit number as a string, because JavaScript would round it.
mod as_digits {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(number: &u64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(number)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}
