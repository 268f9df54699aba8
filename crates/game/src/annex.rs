//! The part of a replay that helps a bot's author, and that verification ignores.

use serde::{Deserialize, Serialize};

use crate::{LogLine, ModelCall, json};

/// Logs, timings and model calls, for each seat in order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Annex {
    #[serde(deserialize_with = "json::one_for_each_seat")]
    pub seats: Vec<SeatAnnex>,
    /// How many of the first steps are those of an earlier game, whose players may have been others.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub past_steps: Option<usize>,
}

/// Every `step` here is the index of the step that was being asked for, which is also the frame that the seat saw.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SeatAnnex {
    pub logs: Vec<LogLine>,
    /// Whether part of the log is left out.
    pub logs_cut: bool,
    /// Whether an arena has kept the whole log from this reader.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub logs_withheld: bool,
    /// The time charged at each step, in microseconds: null where the seat was not asked.
    pub micros: Vec<Option<u32>>,
    /// Each time that a fault struck, repeats included.
    pub faults: Vec<FaultMoment>,
    #[serde(deserialize_with = "json::each_small")]
    pub calls: Vec<RecordedCall>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FaultMoment {
    pub step: usize,
    /// An index into the replay's `faults`.
    pub fault: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordedCall {
    pub step: usize,
    #[serde(flatten)]
    pub call: ModelCall,
}

impl SeatAnnex {
    pub(crate) fn time(&mut self, step: usize, micros: u32) {
        self.micros.resize(step + 1, None);
        self.micros[step] = Some(micros);
    }
}
