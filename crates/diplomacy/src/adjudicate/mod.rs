//! The adjudicator: which moves succeed. It allocates nothing, and reads orders by region, so the order in which
//! they were written cannot matter.
//!
//! Without convoys, whether a support counts never depends on whether a move succeeds, so strengths come first.
//! After that a move depends on one thing only: whether the unit in its way leaves.

mod reason;

pub use reason::{Label, Reason};

use crate::order::{Order, Orders};
use crate::power::Power;
use crate::region::{ByRegion, Holdings, Region, RegionSet};

/// What came of one year's orders.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Adjudication {
    before: Holdings,
    occupied: RegionSet,
    orders: Orders,
    /// The units ordered into each region.
    entering: ByRegion<RegionSet>,
    strength: ByRegion<u8>,
    moved: RegionSet,
    /// The regions that a unit moved into.
    entered: RegionSet,
}

/// Resolves `orders` for the armies in `units`.
pub fn adjudicate(units: &Holdings, orders: &Orders) -> Adjudication {
    let mut year = Adjudication {
        before: *units,
        occupied: units.all(),
        orders: *orders,
        entering: ByRegion::filled(RegionSet::EMPTY),
        strength: ByRegion::filled(1),
        moved: RegionSet::EMPTY,
        entered: RegionSet::EMPTY,
    };
    let (movers, supporters) = year.sort_orders();
    year.count_supports(supporters);
    year.resolve_moves(movers);
    year
}

impl Adjudication {
    /// Where the armies stood when the orders were given.
    pub fn units_before(&self) -> &Holdings {
        &self.before
    }

    /// Where the armies stand after movement, before builds and disbands.
    pub fn units_after(&self) -> Holdings {
        let mut after = Holdings::default();
        for power in Power::ALL {
            let own = self.before.of(power);
            let arrived: RegionSet = (own & self.moved).iter().filter_map(|unit| self.destination(unit)).collect();
            after.give(power, (own - self.moved - self.entered) | arrived);
        }
        after
    }

    pub(crate) fn orders(&self) -> &Orders {
        &self.orders
    }

    pub fn order(&self, unit: Region) -> Order {
        self.orders.get(unit)
    }

    /// One, plus the unit's valid, uncut supports.
    pub fn strength(&self, unit: Region) -> u8 {
        self.strength[unit]
    }

    /// Each move that succeeded, as its origin and destination.
    pub(crate) fn moves(&self) -> impl Iterator<Item = (Region, Region)> {
        self.moved.iter().filter_map(|unit| Some((unit, self.destination(unit)?)))
    }

    /// The unit that moved into `unit`'s region while `unit` was still there.
    pub(crate) fn dislodger(&self, unit: Region) -> Option<Region> {
        if (self.occupied - self.moved).contains(unit) { (self.entering[unit] & self.moved).first() } else { None }
    }

    /// Notes where each move is bound, and returns the units that move and the units that support.
    fn sort_orders(&mut self) -> (RegionSet, RegionSet) {
        let (mut movers, mut supporters) = (RegionSet::EMPTY, RegionSet::EMPTY);
        for unit in self.occupied {
            match self.order(unit) {
                Order::Hold => {}
                Order::Move { to } => {
                    movers.insert(unit);
                    self.entering[to].insert(unit);
                }
                Order::Support { .. } => supporters.insert(unit),
            }
        }
        (movers, supporters)
    }

    fn count_supports(&mut self, supporters: RegionSet) {
        for unit in supporters {
            if let Order::Support { target, to } = self.order(unit)
                && self.does_as_supported(target, to)
                && self.cutter(unit, to.unwrap_or(target)).is_none()
            {
                self.strength[target] += 1;
            }
        }
    }

    /// Starts from the hope that every unit in the way leaves, and withdraws it from one unit after another until
    /// nothing changes. A ring of moves is never given cause to stop, so it rotates.
    fn resolve_moves(&mut self, movers: RegionSet) {
        let mut waiting = RegionSet::EMPTY;
        for unit in movers {
            let Some(to) = self.destination(unit) else { continue };
            if self.obstacle(unit, to, false).is_none() {
                self.moved.insert(unit);
            } else if movers.contains(to) && self.obstacle(unit, to, true).is_none() {
                waiting.insert(unit);
            }
        }
        let mut stuck = movers - self.moved - waiting;
        while let Some(unit) = stuck.first() {
            let followers = self.entering[unit] & waiting;
            waiting -= followers;
            stuck = stuck.without(unit) | followers;
        }
        self.moved |= waiting;
        self.entered = self.moves().map(|(_, to)| to).collect();
    }

    fn destination(&self, unit: Region) -> Option<Region> {
        self.order(unit).destination()
    }

    /// Whether a unit stands in `target` and moves to `to`, or stays put when there is no `to`.
    fn does_as_supported(&self, target: Region, to: Option<Region>) -> bool {
        self.occupied.contains(target) && self.destination(target) == to
    }

    /// The foreign unit that attacks `supporter` from anywhere but the region its support is aimed at.
    fn cutter(&self, supporter: Region, aimed_at: Region) -> Option<Region> {
        self.entering[supporter].without(aimed_at).iter().find(|&attacker| !self.same_power(attacker, supporter))
    }

    fn same_power(&self, one: Region, other: Region) -> bool {
        let both = RegionSet::of(one) | RegionSet::of(other);
        Power::ALL.into_iter().any(|power| self.before.of(power) & both == both)
    }

    /// What stops `unit` from entering `to`, supposing that the unit there leaves, or that it does not.
    #[inline]
    fn obstacle(&self, unit: Region, to: Region, occupant_leaves: bool) -> Option<Reason> {
        let mut rivals = self.entering[to].without(unit);
        if self.occupied.contains(to) {
            match self.destination(to) {
                // Whoever it leaves for, a unit coming the other way has lost a head-to-head and blocks nothing.
                Some(exit) if occupant_leaves && exit != unit => rivals.remove(exit),
                exit => {
                    if let Some(reason) = self.resistance(unit, to, exit) {
                        return Some(reason);
                    }
                }
            }
        }
        let rival = rivals.iter().max_by_key(|&rival| self.strength[rival])?;
        let strength = self.strength[rival];
        (strength >= self.strength[unit]).then_some(Reason::Standoff { rival, strength })
    }

    /// How the unit in `to`, which was ordered to `exit` but has not left, keeps `unit` out.
    #[inline]
    fn resistance(&self, unit: Region, to: Region, exit: Option<Region>) -> Option<Reason> {
        if self.same_power(unit, to) {
            return Some(Reason::OwnUnit { occupant: to });
        }
        let strength = self.strength[to];
        let (defence, reason) = match exit {
            None => (strength, Reason::Defended { defender: to, strength }),
            Some(exit) if exit == unit => (strength, Reason::HeadToHead { opponent: to, strength }),
            Some(_) => (1, Reason::DidNotLeave { occupant: to }),
        };
        (defence >= self.strength[unit]).then_some(reason)
    }
}
