//! What players report besides their actions.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{FaultKind, ModelCall, Seat};

/// Reports that wait to be filed by [`Match::file`](crate::Match::file) under the open step.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Notes(pub(crate) Vec<(Seat, Note)>);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Note {
    Fault { kind: FaultKind, message: String },
    Log(String),
    Micros(u32),
    Call(Box<ModelCall>),
}

impl Notes {
    /// The message names the cause, the place where there is one, and the mend where it is known.
    pub fn fault(&mut self, seat: Seat, kind: FaultKind, message: impl Into<String>) {
        self.0.push((seat, Note::Fault { kind, message: message.into() }));
    }

    pub fn log(&mut self, seat: Seat, line: impl Into<String>) {
        self.0.push((seat, Note::Log(line.into())));
    }

    /// The time that the seat was charged for this turn.
    pub fn time(&mut self, seat: Seat, used: Duration) {
        self.0.push((seat, Note::Micros(used.as_micros().try_into().unwrap_or(u32::MAX))));
    }

    pub fn call(&mut self, seat: Seat, call: ModelCall) {
        self.0.push((seat, Note::Call(Box::new(call))));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn faults(&self) -> impl Iterator<Item = (Seat, FaultKind, &str)> {
        self.0.iter().filter_map(|(seat, note)| match note {
            Note::Fault { kind, message } => Some((*seat, *kind, message.as_str())),
            _ => None,
        })
    }

    pub fn logs(&self) -> impl Iterator<Item = (Seat, &str)> {
        self.0.iter().filter_map(|(seat, note)| match note {
            Note::Log(line) => Some((*seat, line.as_str())),
            _ => None,
        })
    }

    pub fn times(&self) -> impl Iterator<Item = (Seat, Duration)> {
        self.0.iter().filter_map(|(seat, note)| match note {
            Note::Micros(micros) => Some((*seat, Duration::from_micros((*micros).into()))),
            _ => None,
        })
    }

    pub fn calls(&self) -> impl Iterator<Item = (Seat, &ModelCall)> {
        self.0.iter().filter_map(|(seat, note)| match note {
            Note::Call(call) => Some((*seat, &**call)),
            _ => None,
        })
    }
}
