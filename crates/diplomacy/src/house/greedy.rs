//! `greedy`: every army heads for the nearest centre that its power lacks, and contested moves get support.

use rand::Rng;

use super::Dice;
use crate::map::Map;
use crate::order::{Order, Orders};
use crate::position::Position;
use crate::power::Power;
use crate::region::{Region, RegionSet};

pub(super) fn orders(map: &Map, position: &Position, power: Power, dice: &mut Dice) -> Orders {
    let own = position.units.of(power);
    let foreign = position.units.all() - own;
    let mut march = March {
        map,
        wanted: map.centres() - position.owners.of(power),
        foreign,
        contested: foreign | map.around(foreign),
        blocked: own,
        claimed: RegionSet::EMPTY,
        orders: Orders::default(),
    };
    // Those at the front go first, so that those behind know which regions are being vacated.
    let mut waiting = own;
    while let Some(unit) = waiting.iter().min_by_key(|&unit| (map.distance(unit, march.wanted), dice.random::<u32>())) {
        waiting.remove(unit);
        march.command(unit, dice);
    }
    march.orders
}

struct March<'a> {
    map: &'a Map,
    wanted: RegionSet,
    foreign: RegionSet,
    /// Where a foreign army stands or could go.
    contested: RegionSet,
    /// Where an army of this power stands that has not been ordered away.
    blocked: RegionSet,
    /// Where an army of this power has been ordered to.
    claimed: RegionSet,
    orders: Orders,
}

impl March<'_> {
    fn command(&mut self, unit: Region, dice: &mut Dice) {
        let step = self.best_step(unit, dice);
        let is_a_free_centre = step.is_some_and(|to| (self.wanted - self.contested).contains(to));
        let order = match (self.contested_move_beside(unit), step) {
            (Some(support), _) if !is_a_free_centre => support,
            (_, Some(to)) => {
                self.blocked.remove(unit);
                self.claimed.insert(to);
                Order::Move { to }
            }
            _ => Order::Hold,
        };
        self.orders.set(unit, order);
    }

    fn best_step(&self, unit: Region, dice: &mut Dice) -> Option<Region> {
        let open = self.map.adjacent(unit) - self.blocked - self.claimed;
        open.iter().min_by_key(|&to| {
            let distance = self.map.distance(to, self.wanted);
            (distance, self.foreign.contains(to), self.contested.contains(to), dice.random::<u32>())
        })
    }

    fn contested_move_beside(&self, unit: Region) -> Option<Order> {
        let in_reach = self.map.adjacent(unit) & self.contested;
        self.orders.iter().find_map(|(target, order)| {
            let to = order.destination().filter(|&to| in_reach.contains(to))?;
            Some(Order::Support { target, to: Some(to) })
        })
    }
}
