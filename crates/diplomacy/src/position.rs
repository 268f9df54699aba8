//! The board, and what happens to it once the armies have moved.

use std::cmp::Reverse;

use crate::map::Map;
use crate::power::Power;
use crate::region::{Holdings, RegionSet};

/// Where the armies stand and who owns the centres.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub(crate) units: Holdings,
    pub(crate) owners: Holdings,
}

/// The armies that came and went at the end of a year.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Adjustments {
    pub(crate) built: Holdings,
    pub(crate) disbanded: Holdings,
}

impl Position {
    pub(crate) fn opening(map: &Map) -> Position {
        Position { units: *map.homes(), owners: *map.homes() }
    }

    pub(crate) fn is_alive(&self, power: Power) -> bool {
        !self.owners.of(power).is_empty()
    }

    pub(crate) fn living(&self) -> impl Iterator<Item = Power> {
        Power::ALL.into_iter().filter(|&power| self.is_alive(power))
    }

    /// Puts the armies where movement left them, takes centres, and brings each power's armies to its centre count.
    /// That also removes the armies of a power with no centres.
    pub(crate) fn settle(&mut self, map: &Map, units: Holdings) -> Adjustments {
        self.units = units;
        for power in Power::ALL {
            self.owners.give(power, units.of(power) & map.centres());
        }
        let mut adjustments = Adjustments::default();
        for power in Power::ALL {
            let (armies, centres) = (units.of(power).len(), self.owners.of(power).len());
            if armies < centres {
                let sites = (map.homes().of(power) & self.owners.of(power)) - units.all();
                let built = sites.iter().take(centres - armies).collect();
                self.units.give(power, built);
                adjustments.built.give(power, built);
            } else if armies > centres {
                let disbanded = self.farthest_armies(map, power, armies - centres);
                self.units.clear(disbanded);
                adjustments.disbanded.give(power, disbanded);
            }
        }
        adjustments
    }

    /// The `count` armies on plain regions that are farthest from an owned centre; map order breaks ties.
    fn farthest_armies(&self, map: &Map, power: Power, count: usize) -> RegionSet {
        let in_the_field = self.units.of(power) - map.centres();
        let mut chosen = RegionSet::EMPTY;
        for _ in 0..count {
            let left = (in_the_field - chosen).iter();
            chosen |= left.min_by_key(|&unit| Reverse(map.distance(unit, self.owners.of(power)))).into_iter().collect();
        }
        chosen
    }
}
