//! What a power gained by breaking its word.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::read::supporters;
use super::{Parties, Promise, Verdict};
use crate::action::Message;
use crate::adjudicate::{Adjudication, adjudicate};
use crate::map::Map;
use crate::order::{Order, Orders};
use crate::position::Position;
use crate::power::Power;
use crate::region::{Region, RegionSet};

/// The centres that `sender` has after `year`, less those that it would have had if it had kept all that it `said`,
/// and every other order had been the same. `None` if it broke nothing.
///
/// Keeping its word changes as little as can be: an army that trespassed holds, and a support that was withheld comes
/// from the army that is missed least. Of supports that cannot all be given, as many are as can be.
pub(crate) fn gain_of_betrayal(
    map: &Map,
    before: &Position,
    year: &Adjudication,
    sender: Power,
    said: &[&Message],
) -> Option<i32> {
    let pledges = || said.iter().filter(|message| message.from == sender).flat_map(|message| &message.promises);
    let judged = |wanted: Verdict| {
        let each = pledges().flat_map(|pledge| pledge.verdicts().map(|(to, verdict)| (pledge.promise, to, verdict)));
        each.filter(move |&(.., verdict)| verdict == wanted).map(|(promise, recipient, _)| (promise, recipient))
    };
    judged(Verdict::Broken).next()?;

    let Position { units, owners } = before;
    let centres = |orders: &Orders| {
        let mut after = *before;
        after.settle(map, adjudicate(units, orders).units_after());
        after.owners.of(sender).len() as i32
    };
    let mut faithful = *year.orders();
    for (promise, recipient) in judged(Verdict::Broken) {
        let parties = Parties { sender, recipient, map, units, owners };
        let trespassers = units.of(sender).iter().filter(|&unit| parties.forbid(promise, year.order(unit)));
        trespassers.for_each(|unit| faithful.set(unit, Order::Hold));
    }
    let supports = |verdict| {
        let promised = judged(verdict).filter_map(|(promise, _)| match promise {
            Promise::Support { target, to } => Some((target, to)),
            _ => None,
        });
        promised.collect::<BTreeSet<_>>()
    };
    let mut duties = Vec::new();
    for (target, to) in supports(Verdict::Kept).into_iter().chain(supports(Verdict::Broken)) {
        let order = Order::Support { target, to };
        let mut armies: Vec<_> = supporters(map, units.of(sender), target, to).iter().collect();
        armies.sort_by_cached_key(|&unit| {
            let mut orders = faithful;
            orders.set(unit, order);
            Reverse((faithful.get(unit) == order, centres(&orders)))
        });
        duties.push(Duty { order, armies });
    }
    let mut posted = BTreeMap::new();
    for duty in 0..duties.len() {
        post(duty, &duties, &mut posted, &mut RegionSet::default());
    }
    posted.into_iter().for_each(|(unit, duty)| faithful.set(unit, duties[duty].order));
    Some(centres(year.orders()) - centres(&faithful))
}

/// A promised support, with the armies that could give it, from the one that is missed least.
struct Duty {
    order: Order,
    armies: Vec<Region>,
}

/// Finds an army for `duty`, if need be by finding another for an earlier duty, so that as many as can be are done.
fn post(duty: usize, duties: &[Duty], posted: &mut BTreeMap<Region, usize>, tried: &mut RegionSet) -> bool {
    let armies = || duties[duty].armies.iter().copied();
    let found = armies().find(|army| !posted.contains_key(army)).or_else(|| {
        armies().find(|&army| {
            let is_new = !tried.contains(army);
            tried.insert(army);
            is_new && post(posted[&army], duties, posted, tried)
        })
    });
    found.map(|army| posted.insert(army, duty)).is_some()
}
