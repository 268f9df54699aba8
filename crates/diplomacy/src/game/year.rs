//! The course of a year: negotiation, orders, resolution.

use std::sync::Arc;

use super::{Diplomacy, MAX_MISSED_ORDERS};
use crate::action::{Action, Message};
use crate::adjudicate::adjudicate;
use crate::event::{Event, Kind};
use crate::order::Orders;
use crate::power::Power;
use crate::promise::Promise;
use crate::ranking::Ranking;
use crate::table::{OpenTurn, Phase, YearReport};

impl Diplomacy {
    pub(super) fn begin_year(&mut self, events: &mut Vec<Event>) {
        self.table.year += 1;
        self.slot = 0;
        events.push(self.event(Kind::YearStart(self.table.position.into())));
    }

    /// Goes on to the next power with a turn to take, through as many whole years as have none.
    pub(super) fn open_next_turn(&mut self, events: &mut Vec<Event>) {
        while self.ranking.is_none() {
            let Some((power, phase)) = self.scheduled() else {
                self.resolve(events);
                continue;
            };
            self.slot += 1;
            if (power, phase) == (Power::ALL[0], Phase::Orders) {
                events.push(self.event(Kind::OrdersOpen));
            }
            if self.table.takes_turns(power, phase) {
                let number = self.table.turn.map_or(1, |turn| turn.number + 1);
                self.table.turn = Some(OpenTurn { number, power, phase });
                return;
            }
            self.withheld[power] += u64::from(self.table.has_a_say(power, phase));
        }
    }

    /// A year's schedule goes through the seats once for each round of negotiation, and once more for orders.
    fn scheduled(&self) -> Option<(Power, Phase)> {
        let (round, rounds) = (self.slot / Power::COUNT, self.table.setup.negotiation_rounds as usize);
        let phase = if round < rounds { Phase::Negotiation } else { Phase::Orders };
        (round <= rounds).then_some((Power::ALL[self.slot % Power::COUNT], phase))
    }

    pub(super) fn speak(&mut self, from: Power, action: Option<&Action>, events: &mut Vec<Event>) {
        let mut say = |game: &mut Diplomacy, to, text: &str, promises: &[Promise]| {
            let promises = promises.iter().map(|&promise| promise.into()).collect();
            let message = Arc::new(Message { year: game.table.year, from, to, text: text.into(), promises });
            game.messages.push(message.clone());
            events.push(game.event(Kind::Message(message)));
        };
        let public = match action {
            Some(Action::Send { recipient, message, promises }) => {
                return say(self, Some(*recipient), message, promises);
            }
            Some(Action::Broadcast { message, promises }) => {
                say(self, None, message, promises);
                Kind::Broadcast(from)
            }
            Some(Action::Pass) => Kind::Pass(from),
            Some(Action::Orders(_)) | None => Kind::MissedNegotiation(from),
        };
        events.push(self.event(public));
    }

    /// To everyone else, missing the turn looks just like taking it.
    pub(super) fn seal(&mut self, power: Power, action: Option<&Action>, events: &mut Vec<Event>) {
        let private = if let Some(Action::Orders(orders)) = action {
            self.sealed[power] = Some(*orders);
            self.missed_orders[power] = 0;
            Kind::OwnOrders(power, Box::new(*orders))
        } else {
            self.missed_orders[power] += 1;
            Kind::MissedOrders { power, in_a_row: self.missed_orders[power] }
        };
        events.extend([private, Kind::OrdersSubmitted(power)].map(|kind| self.event(kind)));
    }

    fn resolve(&mut self, events: &mut Vec<Event>) {
        self.table.turn = None;
        self.declare_civil_disorder(events);
        let orders = self.unseal();
        self.carry_out(&orders, events);
        self.ranking = Ranking::after(self.table.year, &self.table.position, &self.table.setup);
        match self.ranking {
            Some(ranking) => events.push(self.event(Kind::GameEnd(ranking.into()))),
            None => self.begin_year(events),
        }
    }

    /// Done only once all have submitted: any sooner would give away that a power's armies hold.
    fn declare_civil_disorder(&mut self, events: &mut Vec<Event>) {
        for power in Power::ALL {
            if self.missed_orders[power] >= MAX_MISSED_ORDERS && !self.table.civil_disorder[power] {
                self.table.civil_disorder[power] = true;
                events.push(self.event(Kind::CivilDisorder(power)));
            }
        }
    }

    fn unseal(&mut self) -> Orders {
        let mut all = Orders::default();
        for power in Power::ALL {
            all.copy_from(&self.sealed[power].take().unwrap_or_default(), self.table.position.units.of(power));
        }
        all
    }

    fn carry_out(&mut self, orders: &Orders, events: &mut Vec<Event>) {
        let before = self.table.position;
        let adjudication = adjudicate(&before.units, orders);
        let adjustments = self.table.position.settle(&self.table.setup.map, adjudication.units_after());
        let report = Arc::new(YearReport { year: self.table.year, adjudication, adjustments });
        (self.table.last_year, self.table.last_year_as_seen) = (Some(Arc::clone(&report)), Arc::default());

        let after = self.table.position;
        let revealed = [Kind::OrdersRevealed(Arc::clone(&report)), Kind::Adjudication(Arc::clone(&report))];
        let eliminated = before.living().filter(|&power| !after.is_alive(power)).map(Kind::Eliminated);
        let update = Kind::CentresUpdate { report, before: before.owners.into(), owners: after.owners.into() };
        events.extend(revealed.map(|kind| self.event(kind)));
        events.extend(self.judge_promises(&before, orders));
        events.extend(eliminated.chain([update]).map(|kind| self.event(kind)));
    }
}
