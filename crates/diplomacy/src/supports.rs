//! How often each power supported each other one.

use tiltyard_game::{Replay, Supports, play_back};

use crate::{Adjudication, Diplomacy, Order, Power, Region};

/// A replay that does not play back has none.
pub(crate) fn count(replay: &Replay) -> Vec<Supports> {
    let (mut powers, mut year) = (vec![Supports { orders: 0, given: vec![0; Power::COUNT] }; Power::COUNT], 0);
    let played = play_back::<Diplomacy>(replay, |played| {
        let Some(report) = played.game().last_year().filter(|report| report.year() > year) else { return };
        year = report.year();
        let (orders, units) = (report.adjudication(), report.adjudication().units_before());
        for (unit, power) in units.iter() {
            powers[power.seat()].orders += 1;
            if let Order::Support { target, to } = orders.order(unit)
                && is_to_the_point(orders, target, to)
                && let Some(other) = units.at(target).filter(|&other| other != power)
            {
                powers[power.seat()].given[other.seat()] += 1;
            }
        }
    });
    played.map_or(Vec::new(), |_| powers)
}

/// Whether the army made that move, or stayed and was attacked. Bots that search at random give many idle supports.
fn is_to_the_point(orders: &Adjudication, target: Region, to: Option<Region>) -> bool {
    let is_attacked = || orders.units_before().iter().any(|(unit, _)| orders.order(unit).destination() == Some(target));
    orders.order(target).destination() == to && (to.is_some() || is_attacked())
}
