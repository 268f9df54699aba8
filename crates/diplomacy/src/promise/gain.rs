//! What a power gained by breaking its word.

use super::read::supporters;
use super::{Parties, Promise, Verdict};
use crate::action::Message;
use crate::adjudicate::{Adjudication, adjudicate};
use crate::map::Map;
use crate::order::{Order, Orders};
use crate::position::Position;
use crate::power::Power;
use crate::region::RegionSet;

/// The centres that `sender` has after `year`, less those that it would have had if it had kept all that it `said`,
/// and every other order had been the same. `None` if it broke nothing.
///
/// Keeping its word changes as little as can be: an army that trespassed holds, and a support that was withheld comes
/// from the army that is missed least.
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
    let mut committed = RegionSet::EMPTY;
    for (promise, _) in judged(Verdict::Kept).chain(judged(Verdict::Broken)) {
        let Promise::Support { target, to } = promise else { continue };
        let (support, able) = (Order::Support { target, to }, supporters(map, units.of(sender), target, to));
        let given_by = |unit| {
            let mut orders = faithful;
            orders.set(unit, support);
            centres(&orders)
        };
        let giving = able.iter().find(|&unit| faithful.get(unit) == support);
        if let Some(unit) = giving.or_else(|| (able - committed).iter().max_by_key(|&unit| given_by(unit))) {
            faithful.set(unit, support);
            committed.insert(unit);
        }
    }
    Some(centres(year.orders()) - centres(&faithful))
}
