//! All that one seat may know.

mod read;
mod write;

use std::sync::Arc;

use serde::Deserialize;

use crate::action::Message;
use crate::map::Map;
use crate::order::Orders;
use crate::power::Power;
use crate::promise::Parties;
use crate::region::Holdings;
use crate::table::{Phase, Table, YearReport};

/// One seat's view of the game. Its JSON form is the protocol's `visible_state`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "read::WireView")]
pub struct View {
    pub(crate) table: Table,
    pub(crate) power: Power,
    pub(crate) sealed: Option<Orders>,
    /// Shared, so that a server can keep a turn for its agent without a copy.
    pub(crate) messages: Arc<[Arc<Message>]>,
}

impl View {
    /// The power that this seat plays.
    pub fn power(&self) -> Power {
        self.power
    }

    pub fn map(&self) -> &Map {
        self.table.map()
    }

    pub fn year(&self) -> u32 {
        self.table.year
    }

    pub fn years_total(&self) -> u32 {
        self.table.setup.years
    }

    pub fn phase(&self) -> Phase {
        self.table.phase()
    }

    pub fn negotiation_rounds(&self) -> u32 {
        self.table.setup.negotiation_rounds
    }

    /// Whether messages may carry formal promises in this game.
    pub fn has_promises(&self) -> bool {
        self.table.setup.promises
    }

    /// For asking what a promise from `sender` to `recipient` forbids this year.
    pub fn parties(&self, sender: Power, recipient: Power) -> Parties<'_> {
        Parties { sender, recipient, map: self.map(), units: self.units(), owners: self.owners() }
    }

    /// The round of negotiation that is under way, counted from 1.
    pub fn round(&self) -> Option<u32> {
        let turn = self.table.turn.filter(|turn| turn.phase == Phase::Negotiation)?;
        let speakers = Power::ALL.into_iter().filter(|&power| self.table.takes_turns(power, Phase::Negotiation));
        Some(turn.number.div_ceil(speakers.count().max(1) as u32))
    }

    pub fn turn_deadline_ms(&self) -> u64 {
        self.table.setup.deadline_ms(self.power)
    }

    /// Where the armies stand.
    pub fn units(&self) -> &Holdings {
        &self.table.position.units
    }

    /// Who owns the centres.
    pub fn owners(&self) -> &Holdings {
        &self.table.position.owners
    }

    /// The name of whoever plays `power`. It is that player's own text.
    pub fn player_name(&self, power: Power) -> &str {
        self.table.setup.name(power)
    }

    pub fn is_eliminated(&self, power: Power) -> bool {
        !self.table.position.is_alive(power)
    }

    pub fn in_civil_disorder(&self, power: Power) -> bool {
        self.table.civil_disorder[power]
    }

    /// The powers that this seat may write to.
    pub fn recipients(&self) -> impl Iterator<Item = Power> {
        self.power.others().filter(|&other| !self.is_eliminated(other))
    }

    /// Every broadcast, and every message that this seat sent or received, oldest first.
    pub fn messages(&self) -> &[Arc<Message>] {
        &self.messages
    }

    pub fn last_year(&self) -> Option<&YearReport> {
        self.table.last_year.as_deref()
    }

    /// The phase, if it is this seat's turn.
    pub(crate) fn own_phase(&self) -> Option<Phase> {
        self.table.turn.filter(|turn| turn.power == self.power).map(|turn| turn.phase)
    }
}
