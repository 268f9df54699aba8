//! Judging a year's promises.

use std::sync::Arc;

use super::Diplomacy;
use crate::event::{Event, Kind};
use crate::order::Orders;
use crate::position::Position;
use crate::promise::{Parties, Verdict};

impl Diplomacy {
    /// Writes the verdicts into this year's messages, and gives an event for each message that has any.
    pub(super) fn judge_promises(&mut self, before: &Position, orders: &Orders) -> Vec<Event> {
        let (year, map) = (self.table.year, self.table.map());
        let this_year = self.messages.partition_point(|message| message.year < year);
        let mut events = Vec::new();
        for message in self.messages[this_year..].iter_mut().filter(|message| !message.promises.is_empty()) {
            let (sender, to, mut breaches) = (message.from, message.to, Vec::new());
            for recipient in before.living().filter(|&power| power != sender && to.is_none_or(|to| to == power)) {
                let parties = Parties { sender, recipient, map, units: &before.units, owners: &before.owners };
                for pledge in &mut Arc::make_mut(message).promises {
                    let verdict = parties.judge(pledge.promise, orders, self.missed_orders[sender] > 0);
                    pledge.verdicts[recipient] = Some(verdict);
                    if verdict == Verdict::Broken {
                        let found = parties.breaches(pledge.promise, orders);
                        breaches.extend(Vec::from_iter(found.into_iter().filter(|new| !breaches.contains(new))));
                    }
                }
            }
            let kind = Kind::Verdict { message: message.clone(), breaches: breaches.into() };
            events.push(Event { year, kind });
        }
        events
    }
}
