//! Varying one power's orders so that its armies keep working together.

use rand::Rng;

use crate::house::{Dice, pick};
use crate::map::Map;
use crate::order::{Order, Orders};
use crate::region::{Region, RegionSet};

/// What a power has agreed to this year.
#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::house) struct Terms {
    /// Regions that it will neither enter nor help anyone into.
    pub(in crate::house) off_limits: RegionSet,
    pub(in crate::house) promised: Orders,
    /// Armies that stay where they are, since another power supports them there.
    pub(in crate::house) staying: RegionSet,
}

impl Terms {
    /// `orders`, changed as little as possible so that the armies in `own` keep these terms.
    pub(in crate::house) fn bind(&self, mut orders: Orders, own: RegionSet) -> Orders {
        for unit in own {
            if self.forbids(unit, orders.get(unit)) {
                orders.set(unit, Order::Hold);
            }
        }
        self.promised.iter().for_each(|(unit, order)| orders.set(unit, order));
        orders
    }

    /// Binds `armies` in each of `scenarios` with the chance `trust`.
    pub(in crate::house) fn bind_some(&self, scenarios: &mut [Orders], armies: RegionSet, trust: f32, dice: &mut Dice) {
        for scenario in scenarios.iter_mut().filter(|_| dice.random::<f32>() < trust) {
            *scenario = self.bind(*scenario, armies);
        }
    }

    /// The armies whose orders are settled.
    pub(in crate::house) fn busy(&self) -> RegionSet {
        self.promised.iter().map(|(unit, _)| unit).collect()
    }

    /// Whether it has promised an order that it has also promised not to give.
    pub(in crate::house) fn is_at_odds(&self) -> bool {
        self.promised.iter().any(|(unit, order)| self.forbids(unit, order))
    }

    fn forbids(&self, unit: Region, order: Order) -> bool {
        match order {
            Order::Move { to } => self.off_limits.contains(to) || self.staying.contains(unit),
            Order::Support { to, .. } => to.is_some_and(|to| self.off_limits.contains(to)),
            Order::Hold => false,
        }
    }
}

/// Gives one army a new aim. An army in its way may move on, and armies beside the aim may back it.
pub(in crate::house) fn vary(map: &Map, own: RegionSet, mut orders: Orders, dice: &mut Dice) -> Orders {
    let (mut free, mut next) = (own, pick(own, dice));
    while let Some(unit) = next {
        free.remove(unit);
        let aim = pick(map.adjacent(unit) | RegionSet::of(unit), dice).unwrap_or(unit);
        let to = (aim != unit).then_some(aim);
        orders.set(unit, to.map_or(Order::Hold, |to| Order::Move { to }));
        for helper in map.adjacent(aim) & free {
            if dice.random() {
                free.remove(helper);
                orders.set(helper, Order::Support { target: unit, to });
            }
        }
        next = if free.contains(aim) { Some(aim) } else { pick(free, dice).filter(|_| dice.random_ratio(1, 4)) };
    }
    put_idlers_to_work(map, own, orders, dice)
}

/// An army that holds, walks into its own side or gives void support does better to support a neighbour.
fn put_idlers_to_work(map: &Map, own: RegionSet, mut orders: Orders, dice: &mut Dice) -> Orders {
    for unit in own {
        let is_idle = match orders.get(unit) {
            Order::Hold => true,
            Order::Move { to } => own.contains(to) && orders.get(to).destination().is_none_or(|exit| exit == unit),
            Order::Support { target, to } => orders.get(target).destination() != to,
        };
        if is_idle {
            let is_in_reach =
                |&other: &Region| map.adjacent(unit).contains(orders.get(other).destination().unwrap_or(other));
            let target = pick(own.without(unit).iter().filter(is_in_reach).collect(), dice);
            let support = target.map(|target| Order::Support { target, to: orders.get(target).destination() });
            orders.set(unit, support.unwrap_or(Order::Hold));
        }
    }
    orders
}
