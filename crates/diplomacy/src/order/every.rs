//! Orders for programs that choose from a list.

use super::{Order, Orders};
use crate::map::Map;
use crate::region::Region;

/// An order that the map allows for an army in some region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PossibleOrder {
    unit: Region,
    order: Order,
}

impl PossibleOrder {
    #[inline]
    pub fn new(map: &Map, unit: Region, order: Order) -> Option<PossibleOrder> {
        let reach = match order {
            Order::Hold => None,
            Order::Move { to } => Some(to),
            Order::Support { target, to } => Some(to.unwrap_or(target)),
        };
        reach.is_none_or(|reach| map.adjacent(unit).contains(reach)).then_some(PossibleOrder { unit, order })
    }

    /// Every order for an army in `unit`, but for supports of moves that no army could make.
    pub fn all(map: &Map, unit: Region) -> impl Iterator<Item = PossibleOrder> {
        let near = map.adjacent(unit);
        let moves = near.iter().map(|to| Order::Move { to });
        let holds_supported = near.iter().map(|target| Order::Support { target, to: None });
        let moves_supported = near.iter().flat_map(move |to| {
            map.adjacent(to).without(unit).iter().map(move |target| Order::Support { target, to: Some(to) })
        });
        let orders = [Order::Hold].into_iter().chain(moves).chain(holds_supported).chain(moves_supported);
        orders.map(move |order| PossibleOrder { unit, order })
    }

    #[inline]
    pub fn order(self) -> Order {
        self.order
    }

    /// The order as the rules write it in JSON.
    pub fn wire(self, map: &Map) -> impl serde::Serialize {
        self.order.wire(map, self.unit)
    }
}

impl FromIterator<PossibleOrder> for Orders {
    fn from_iter<I: IntoIterator<Item = PossibleOrder>>(chosen: I) -> Orders {
        let mut orders = Orders::default();
        chosen.into_iter().for_each(|PossibleOrder { unit, order }| orders.set(unit, order));
        orders
    }
}
