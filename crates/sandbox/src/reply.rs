//! What comes back from a seat.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::wire;

/// What one seat made of one request.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reply {
    /// Nothing after a load, after a fault that cost the turn, or from a seat that has been retired.
    pub answer: Option<Answer>,
    pub faults: Vec<Fault>,
    /// The lines that it printed.
    pub log: String,
    /// The time that the seat was charged, if it ran.
    pub used: Option<Duration>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// An index into [`Program::choices`](crate::Program::choices).
    Choice(usize),
    /// The object that the bot returned, as JSON.
    Json(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    /// The cause, `FILE:LINE` where there is one, and the mend where it is known. It holds no measured time, so the same
    /// fault reads the same in every run.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    Load,
    Timeout,
    Memory,
    Crash,
    Exception,
    Invalid,
}

/// One seat's part of a child's reply, before it is judged.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Served {
    pub outcome: Outcome,
    #[serde(default)]
    pub log: String,
    #[serde(skip)]
    pub used: Duration,
    #[serde(skip)]
    pub slept: Duration,
}

/// The outcomes that `js/prelude/seat.js` and `py/host.py` report.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    Loaded,
    /// The file ran, but this is all that it exported.
    Exported(String),
    Choice(usize),
    Json(String),
    Promise,
    Returned(String),
    Thrown(Thrown),
    ThrownValue(String),
    /// Python's `SystemExit`.
    Exited(Thrown),
    OutOfMemory,
}

#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Thrown {
    pub name: String,
    pub message: String,
    pub stack: String,
}

impl Thrown {
    pub fn is_failed_allocation(&self) -> bool {
        self.message.contains("allocation failed") || self.message.contains("out of memory")
    }
}

impl Served {
    pub fn new(outcome: Outcome) -> Self {
        Self { outcome, log: String::new(), used: Duration::ZERO, slept: Duration::ZERO }
    }

    /// Reads a child's reply, in which `used` is elapsed time. A child may be hostile, so anything odd gives `None`.
    pub fn parse(message: &[u8]) -> Option<Vec<Self>> {
        let (mut words, text) = wire::decode(message)?;
        let mut reports = text.split('\n');
        let mut seats = Vec::with_capacity(4);
        while let Some(micros) = words.next() {
            let served = match words.next()? {
                wire::REPORT => serde_json::from_str(reports.next()?).ok()?,
                choice => Self::new(Outcome::Choice(choice.try_into().ok()?)),
            };
            seats.push(Self { used: Duration::from_micros(micros.cast_unsigned().into()), ..served });
        }
        Some(seats)
    }
}
