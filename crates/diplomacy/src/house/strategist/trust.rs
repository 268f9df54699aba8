//! Whom to trust, from what each power has done with this seat and what others say of it.

use crate::adjudicate::Adjudication;
use crate::house::talk::accounts::Conduct;
use crate::house::talk::english;
use crate::position::Position;
use crate::power::{ByPower, Power};
use crate::promise::{Parties, Promise};
use crate::view::View;

/// What is assumed of a stranger.
const STRANGER: Record = Record { kept: 1.5, broken: 0.5, offers_taken: 1.2, offers_made: 2.0 };
/// How many kept deals a broken one weighs as much as.
const BREACH: f32 = 3.0;
/// The same for an accusation by a power that is wholly trusted, and has accused nobody else.
const HEARSAY: f32 = 2.0;
/// The share of its breaches that a power is forgiven each year.
const FORGIVENESS: f32 = 0.1;
/// Below this trust a power is dealt with no more, and the lower it falls the more is given up to keep it from winning.
const LEAST_TRUST: f32 = 0.45;
/// The grudge against a power that is not trusted at all.
const GRUDGE: f32 = 0.6;

/// A power's dealings with this seat.
#[derive(Clone, Copy)]
struct Record {
    kept: f32,
    broken: f32,
    offers_taken: f32,
    offers_made: f32,
}

pub(super) struct Trust {
    records: ByPower<Record>,
    /// Each accuser with each power that it has accused, once.
    accusations: Vec<(Power, Power)>,
}

impl Default for Trust {
    fn default() -> Trust {
        Trust { records: ByPower::from_fn(|_| STRANGER), accusations: Vec::new() }
    }
}

impl Trust {
    /// The chance that `power` keeps its word.
    pub(super) fn of(&self, power: Power) -> f32 {
        let keeps = |power: Power, hearsay: f32| {
            let Record { kept, broken, .. } = self.records[power];
            kept / (kept + broken + hearsay)
        };
        let accused_by = |accuser| self.accusations.iter().filter(|&&(by, _)| by == accuser).count() as f32;
        let accusers = self.accusations.iter().filter(|&&(_, accused)| accused == power);
        keeps(power, accusers.map(|&(accuser, _)| HEARSAY * keeps(accuser, 0.0) / accused_by(accuser)).sum())
    }

    pub(super) fn shuns(&self, power: Power) -> bool {
        self.of(power) < LEAST_TRUST
    }

    /// How much of its own chance of winning the seat would give up to take a whole one from `power`.
    pub(super) fn grudge(&self, power: Power) -> f32 {
        GRUDGE * (1.0 - self.of(power) / LEAST_TRUST).max(0.0)
    }

    /// The chance that `power` takes an offer.
    pub(super) fn willingness(&self, power: Power) -> f32 {
        self.records[power].offers_taken / self.records[power].offers_made
    }

    pub(super) fn note_offer(&mut self, power: Power, was_taken: bool) {
        self.records[power].offers_made += 1.0;
        self.records[power].offers_taken += f32::from(was_taken);
    }

    pub(super) fn note_year(&mut self, power: Power, conduct: Conduct) {
        let record = &mut self.records[power];
        record.broken -= FORGIVENESS * (record.broken - STRANGER.broken);
        match conduct {
            Conduct::Kept => record.kept += 1.0,
            Conduct::Broke(_) => record.broken += BREACH,
            Conduct::Untested => {}
        }
    }

    /// Notes this year's accusations, where last `year`, which began from `before`, shows an attack on the accuser.
    pub(super) fn listen(&mut self, view: &View, before: &Position, year: &Adjudication) {
        for message in view.messages().iter().filter(|said| said.year == view.year() && said.from != view.power()) {
            let (accuser, Some(accused)) = (message.from, english::accused(view, message)) else { continue };
            let parties = Parties { units: &before.units, owners: &before.owners, ..view.parties(accused, accuser) };
            if !parties.breaches(Promise::Peace, year.orders()).is_empty()
                && !self.accusations.contains(&(accuser, accused))
            {
                self.accusations.push((accuser, accused));
            }
        }
    }
}
