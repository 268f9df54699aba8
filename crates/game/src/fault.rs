//! What a player did wrong.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Seat, text};

/// How many different faults a seat keeps before further ones are counted together by kind.
const DISTINCT_PER_SEAT: usize = 16;
const MESSAGE_CHARS: usize = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    /// The player never started, for whatever reason.
    Load,
    Timeout,
    Memory,
    Crash,
    Exception,
    Invalid,
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One fault of one seat, with its repeats.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    pub seat: Seat,
    /// The index of the first step that it cost.
    pub step: usize,
    pub kind: FaultKind,
    pub message: String,
    pub count: u64,
}

/// Counts a fault into `faults`, and gives the index of its entry.
pub(crate) fn tally(faults: &mut Vec<Fault>, seat: Seat, step: usize, kind: FaultKind, message: &str) -> usize {
    let find = |faults: &[Fault], message: &str| {
        faults.iter().position(|fault| fault.seat == seat && fault.kind == kind && fault.message == message)
    };
    let mut message = text::shorten(message, MESSAGE_CHARS).into_owned();
    let crowded = faults.iter().filter(|fault| fault.seat == seat).count() >= DISTINCT_PER_SEAT;
    let first_of_its_kind = !faults.iter().any(|fault| fault.seat == seat && fault.kind == kind);
    if crowded && !first_of_its_kind && find(faults, &message).is_none() {
        message = format!("more `{kind}` faults, with other messages");
    }
    let index = find(faults, &message).unwrap_or_else(|| {
        faults.push(Fault { seat, step, kind, message, count: 0 });
        faults.len() - 1
    });
    faults[index].count += 1;
    index
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_are_one_entry_that_keeps_its_first_step() {
        let mut faults = Vec::new();
        for step in 3..6 {
            tally(&mut faults, Seat(0), step, FaultKind::Invalid, "UP");
        }
        tally(&mut faults, Seat(1), 5, FaultKind::Invalid, "UP");
        assert_eq!(faults.iter().map(|f| (f.seat.0, f.step, f.count)).collect::<Vec<_>>(), [(0, 3, 3), (1, 5, 1)]);
    }

    #[test]
    fn endless_variety_is_bounded_but_still_counted_and_hides_no_new_kind() {
        let mut faults = Vec::new();
        for step in 0..500 {
            tally(&mut faults, Seat(0), step, FaultKind::Exception, &format!("at {step}"));
        }
        tally(&mut faults, Seat(0), 500, FaultKind::Timeout, "too slow");
        assert_eq!(faults.len(), DISTINCT_PER_SEAT + 2);
        assert_eq!(faults.iter().map(|fault| fault.count).sum::<u64>(), 501);
        assert_eq!(faults.last().unwrap().message, "too slow");
    }
}
