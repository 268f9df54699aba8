//! The part of a replay that helps a bot's author, and that verification ignores.

use serde::{Deserialize, Serialize};

use crate::{ModelCall, text};

/// Logs, timings and model calls, for each seat in order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Annex {
    pub seats: Vec<SeatAnnex>,
}

/// Every `step` here is the index of the step that was being asked for, which is also the frame that the seat saw.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SeatAnnex {
    pub logs: Vec<LogLine>,
    /// Whether the log reached its cap.
    pub logs_cut: bool,
    /// The time charged at each step, in microseconds: null where the seat was not asked.
    pub micros: Vec<Option<u32>>,
    /// Each time that a fault struck, repeats included.
    pub faults: Vec<FaultMoment>,
    pub calls: Vec<RecordedCall>,
    #[serde(skip)]
    log_bytes: LogBytes,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogLine {
    pub step: usize,
    pub text: String,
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

/// Bookkeeping that is not stored, and so takes no part in equality.
#[derive(Clone, Debug, Default)]
struct LogBytes(usize);

impl PartialEq for LogBytes {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl SeatAnnex {
    /// The most that a seat's log holds in one game, counting a line break for each line.
    pub const LOG_BYTES: usize = 64 * 1024;
    pub const LOG_LINE_CHARS: usize = 2_000;

    pub(crate) fn log(&mut self, step: usize, line: &str) {
        let line = text::shorten(line, Self::LOG_LINE_CHARS);
        self.log_bytes.0 += line.len() + 1;
        if self.log_bytes.0 > Self::LOG_BYTES {
            self.logs_cut = true;
        } else {
            self.logs.push(LogLine { step, text: line.into_owned() });
        }
    }

    pub(crate) fn time(&mut self, step: usize, micros: u32) {
        self.micros.resize(step + 1, None);
        self.micros[step] = Some(micros);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_empty_lines_reaches_the_cap_too() {
        let mut annex = SeatAnnex::default();
        (0..2 * SeatAnnex::LOG_BYTES).for_each(|_| annex.log(0, ""));
        assert_eq!(annex.logs.len(), SeatAnnex::LOG_BYTES);
        assert!(annex.logs_cut);
    }
}
