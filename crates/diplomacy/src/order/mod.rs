//! Orders, which exist only against a position: one that breaks a rule is never made.

mod every;
mod read;

use serde::Serialize;

pub use every::PossibleOrder;
pub use read::OrderError;

use crate::map::Map;
use crate::region::{ByRegion, Region, RegionSet};

/// What one unit is told to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Hold,
    Move {
        to: Region,
    },
    /// Support for the unit in `target`: for its move to `to`, or without `to` for its staying put.
    Support {
        target: Region,
        to: Option<Region>,
    },
}

impl Order {
    /// Where this order sends its unit.
    #[inline]
    pub(crate) fn destination(self) -> Option<Region> {
        match self {
            Order::Move { to } => Some(to),
            Order::Hold | Order::Support { .. } => None,
        }
    }

    /// The order in words: "RAV supports RHO to NAP".
    pub fn describe(self, map: &Map, unit: Region) -> String {
        let unit = map.id(unit);
        match self {
            Order::Hold => format!("{unit} holds"),
            Order::Move { to } => format!("{unit} moves to {}", map.id(to)),
            Order::Support { target, to: None } => format!("{unit} supports {}", map.id(target)),
            Order::Support { target, to: Some(to) } => format!("{unit} supports {} to {}", map.id(target), map.id(to)),
        }
    }

    pub(crate) fn wire(self, map: &Map, unit: Region) -> WireOrder<'_> {
        let (kind, target, to) = match self {
            Order::Hold => ("hold", None, None),
            Order::Move { to } => ("move", None, Some(to)),
            Order::Support { target, to } => ("support", Some(target), to),
        };
        WireOrder { unit: map.id(unit), kind, target: target.map(|r| map.id(r)), to: to.map(|r| map.id(r)) }
    }
}

/// An order as the rules write it in JSON.
#[derive(Serialize)]
pub(crate) struct WireOrder<'a> {
    unit: &'a str,
    #[serde(rename = "type")]
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<&'a str>,
}

/// At most one order for each region. A unit without one holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orders {
    given: RegionSet,
    by_unit: ByRegion<Order>,
}

impl Default for Orders {
    #[inline]
    fn default() -> Orders {
        Orders { given: RegionSet::EMPTY, by_unit: ByRegion::filled(Order::Hold) }
    }
}

impl Orders {
    #[inline]
    pub fn get(&self, unit: Region) -> Order {
        self.by_unit[unit]
    }

    /// The orders that were given, in map order.
    pub fn iter(&self) -> impl Iterator<Item = (Region, Order)> {
        self.given.iter().map(|unit| (unit, self.get(unit)))
    }

    #[inline]
    pub(crate) fn set(&mut self, unit: Region, order: Order) {
        self.given.insert(unit);
        self.by_unit[unit] = order;
    }

    /// Takes over what `other` says for `units`.
    #[inline]
    pub(crate) fn copy_from(&mut self, other: &Orders, units: RegionSet) {
        for unit in units {
            self.set(unit, other.get(unit));
        }
    }

    pub(crate) fn wire<'a>(&self, map: &'a Map) -> Vec<WireOrder<'a>> {
        self.iter().map(|(unit, order)| order.wire(map, unit)).collect()
    }
}
