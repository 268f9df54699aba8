//! Whether a year's orders kept a promise.

use super::{Promise, Verdict};
use crate::map::Map;
use crate::order::{Order, Orders};
use crate::power::Power;
use crate::region::{Holdings, Region, RegionSet};

/// Who promised whom, and the board on which they did.
#[derive(Clone, Copy, Debug)]
pub struct Parties<'a> {
    pub sender: Power,
    pub recipient: Power,
    pub map: &'a Map,
    pub units: &'a Holdings,
    pub owners: &'a Holdings,
}

/// Where a promise was broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Breach {
    pub(crate) recipient: Power,
    pub(crate) region: Region,
    /// The army whose order broke it. `None` for a support that no army gave.
    pub(crate) unit: Option<Region>,
}

impl Parties<'_> {
    /// Whether giving `order` to one of the sender's armies breaks `promise`. No one order breaks a promise of support.
    pub fn forbid(&self, promise: Promise, order: Order) -> bool {
        self.trespass(promise, order).is_some()
    }

    /// `orders` are those of all powers. `missed` is whether the sender lost its turn to give them.
    pub(crate) fn judge(&self, promise: Promise, orders: &Orders, missed: bool) -> Verdict {
        let is_moot = match promise {
            Promise::Support { target, to } => missed || orders.get(target).destination() != to,
            _ => (self.map.around(self.armies()) & self.off_limits(promise)).is_empty(),
        };
        match is_moot {
            true => Verdict::Moot,
            false if self.breaches(promise, orders).is_empty() => Verdict::Kept,
            false => Verdict::Broken,
        }
    }

    /// For a promise that is not moot.
    pub(crate) fn breaches(&self, promise: Promise, orders: &Orders) -> Vec<Breach> {
        let breach = |region, unit| Breach { recipient: self.recipient, region, unit };
        let mut armies = self.armies().iter();
        match promise {
            Promise::Support { target, to } => {
                let is_given = armies.any(|unit| orders.get(unit) == Order::Support { target, to });
                Vec::from_iter((!is_given).then(|| breach(to.unwrap_or(target), None)))
            }
            _ => {
                armies.filter_map(|unit| Some(breach(self.trespass(promise, orders.get(unit))?, Some(unit)))).collect()
            }
        }
    }

    fn armies(&self) -> RegionSet {
        self.units.of(self.sender)
    }

    fn off_limits(&self, promise: Promise) -> RegionSet {
        match promise {
            Promise::Peace => self.units.of(self.recipient) | self.owners.of(self.recipient),
            Promise::StayOut { region } => RegionSet::of(region),
            Promise::Support { .. } => RegionSet::EMPTY,
        }
    }

    /// The region that `order` attacks against `promise`. It counts whether or not it succeeds.
    fn trespass(&self, promise: Promise, order: Order) -> Option<Region> {
        let is_third = |power| power != self.sender && power != self.recipient;
        let attacked = match order {
            Order::Move { to } => Some(to),
            Order::Support { target, to } => to.filter(|_| self.units.at(target).is_some_and(is_third)),
            Order::Hold => None,
        };
        attacked.filter(|&region| self.off_limits(promise).contains(region))
    }
}
