//! `random`: a legal order for each army, by chance.

use rand::Rng;

use super::{Dice, pick};
use crate::map::Map;
use crate::order::{Order, Orders};
use crate::region::{Holdings, Region, RegionSet};

pub(super) fn orders(map: &Map, units: &Holdings, own: RegionSet, dice: &mut Dice) -> Orders {
    let mut orders = Orders::default();
    for unit in own {
        orders.set(unit, order(map, units.all(), unit, dice).unwrap_or(Order::Hold));
    }
    orders
}

fn order(map: &Map, occupied: RegionSet, unit: Region, dice: &mut Dice) -> Option<Order> {
    let near = map.adjacent(unit);
    match dice.random_range(0..6u32) {
        0 => None,
        1 => Some(Order::Support { target: pick(near & occupied, dice)?, to: None }),
        2 => {
            let to = pick(near, dice)?;
            Some(Order::Support { target: pick((map.adjacent(to) & occupied).without(unit), dice)?, to: Some(to) })
        }
        _ => Some(Order::Move { to: pick(near, dice)? }),
    }
}
