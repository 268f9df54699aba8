//! The state of a game that everyone may see.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::adjudicate::Adjudication;
use crate::map::Map;
use crate::position::{Adjustments, Position};
use crate::power::{ByPower, Power};
use crate::region::Holdings;
use crate::setup::Setup;
use crate::wire::{self, Reasons};
use crate::written::Written;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Negotiation,
    Orders,
    Over,
}

/// The turn that the game waits on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OpenTurn {
    /// Counted from 1 within the year.
    pub(crate) number: u32,
    pub(crate) power: Power,
    pub(crate) phase: Phase,
}

/// All that happened on the board in one year.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct YearReport {
    pub(crate) year: u32,
    pub(crate) adjudication: Adjudication,
    pub(crate) adjustments: Adjustments,
}

impl YearReport {
    pub fn year(&self) -> u32 {
        self.year
    }

    /// Every army's order, and how it came out.
    pub fn adjudication(&self) -> &Adjudication {
        &self.adjudication
    }

    pub fn built(&self) -> &Holdings {
        &self.adjustments.built
    }

    /// The armies that were disbanded, those of eliminated powers included.
    pub fn disbanded(&self) -> &Holdings {
        &self.adjustments.disbanded
    }

    pub(crate) fn wire(&self, map: &Map, reasons: Reasons) -> impl Serialize {
        #[derive(Serialize)]
        struct Wire<Orders, Results, Regions> {
            year: u32,
            orders: Orders,
            results: Results,
            built: Regions,
            disbanded: Regions,
        }
        Wire {
            year: self.year,
            orders: wire::orders_by_seat(map, &self.adjudication),
            results: wire::results(map, &self.adjudication, reasons),
            built: wire::regions_by_seat(map, self.built()),
            disbanded: wire::regions_by_seat(map, self.disbanded()),
        }
    }
}

/// Holds no secret, so views and frames can copy it whole.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub(crate) setup: Arc<Setup>,
    pub(crate) year: u32,
    /// `None` once the game is over.
    pub(crate) turn: Option<OpenTurn>,
    pub(crate) position: Position,
    pub(crate) civil_disorder: ByPower<bool>,
    pub(crate) last_year: Option<Arc<YearReport>>,
    /// `last_year` as every view has it, once the first has been written.
    pub(crate) last_year_as_seen: Arc<OnceLock<Written>>,
}

impl Table {
    pub(crate) fn map(&self) -> &Map {
        &self.setup.map
    }

    pub(crate) fn phase(&self) -> Phase {
        self.turn.map_or(Phase::Over, |turn| turn.phase)
    }

    /// Whether `power` gets a turn in `phase` this year.
    pub(crate) fn takes_turns(&self, power: Power, phase: Phase) -> bool {
        self.has_a_say(power, phase) && !self.civil_disorder[power]
    }

    /// Whether it would, but for civil disorder.
    pub(crate) fn has_a_say(&self, power: Power, phase: Phase) -> bool {
        self.position.is_alive(power) && (phase == Phase::Negotiation || !self.position.units.of(power).is_empty())
    }

    /// A frame leaves the names to the scene.
    pub(crate) fn powers(&self, with_names: bool) -> impl Serialize {
        #[derive(Serialize)]
        struct Wire<'a> {
            seat: usize,
            #[serde(skip_serializing_if = "Option::is_none")]
            name: Option<&'a str>,
            power: Power,
            centres: Vec<&'a str>,
            units: Vec<&'a str>,
            eliminated: bool,
            civil_disorder: bool,
        }
        Power::ALL.map(|power| Wire {
            seat: power.seat(),
            name: with_names.then(|| self.setup.name(power)),
            power,
            centres: self.map().ids(self.position.owners.of(power)),
            units: self.map().ids(self.position.units.of(power)),
            eliminated: !self.position.is_alive(power),
            civil_disorder: self.civil_disorder[power],
        })
    }
}
