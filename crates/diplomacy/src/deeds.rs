//! What each power did to the others in a game, counted year by year.

use tiltyard_game::{Deeds, PromiseDeeds, Replay, Supports, play_back};

use crate::position::Position;
use crate::power::ByPower;
use crate::promise::gain_of_betrayal;
use crate::{Adjudication, Diplomacy, Label, Map, Message, Order, Parties, Power, Promise, Region, Setup, Verdict};

/// A replay that does not play back has none.
pub(crate) fn count(replay: &Replay) -> Vec<(Supports, Deeds)> {
    let (mut counts, mut year) = (None::<Counts>, 0);
    let played = play_back::<Diplomacy>(replay, |played| {
        let (table, messages) = (played.game().table(), played.game().messages());
        let counts = counts.get_or_insert_with(|| Counts::new(table.position, &table.setup));
        if let Some(report) = table.last_year.as_ref().filter(|report| report.year() > year) {
            year = report.year();
            let said = messages.iter().rev().take_while(|message| message.year >= year);
            let said: Vec<_> = said.filter(|message| message.year == year).map(|message| &**message).collect();
            counts.add_year(table.map(), report.adjudication(), &said);
            counts.before = table.position;
        }
    });
    let (Ok(played), Some(mut counts)) = (played, counts) else { return Vec::new() };
    // Once every power is in civil disorder, years go by within one step, so the last messages are in none above.
    played.game().messages().iter().for_each(|message| counts.add_message(message));
    counts.supports.0.into_iter().zip(counts.deeds.0).collect()
}

struct Counts {
    /// The board on which the year's orders are given.
    before: Position,
    supports: ByPower<Supports>,
    deeds: ByPower<Deeds>,
    /// Each power that was supported last year, with its supporter.
    debts: Vec<(Power, Power)>,
}

impl Counts {
    fn new(before: Position, setup: &Setup) -> Self {
        let (years, rounds) = (setup.years, setup.years * setup.negotiation_rounds);
        Self {
            before,
            supports: ByPower::from_fn(|_| Supports { orders: 0, given: vec![0; Power::COUNT] }),
            deeds: ByPower::from_fn(|_| Deeds {
                years,
                rounds,
                promises: setup.promises.then(PromiseDeeds::default),
                ..Deeds::default()
            }),
            debts: Vec::new(),
        }
    }

    fn add_year(&mut self, map: &Map, year: &Adjudication, said: &[&Message]) {
        self.add_repayments(map, year);
        self.add_orders(year);
        for power in Power::ALL {
            let gain = gain_of_betrayal(map, &self.before, year, power, said);
            if let Some((gain, own)) = gain.zip(self.deeds[power].promises.as_mut()) {
                (own.betrayals, own.gain) = (own.betrayals + 1, own.gain + gain);
            }
        }
    }

    /// An attack is whatever would break a promise of peace.
    fn add_repayments(&mut self, map: &Map, year: &Adjudication) {
        let Position { units, owners } = &self.before;
        for (sender, recipient) in self.debts.drain(..) {
            let verdict = Parties { sender, recipient, map, units, owners }.judge(Promise::Peace, year.orders(), false);
            self.deeds[sender].supporters_in_reach += u32::from(verdict != Verdict::Moot);
            self.deeds[sender].supporters_attacked += u32::from(verdict == Verdict::Broken);
        }
    }

    fn add_orders(&mut self, year: &Adjudication) {
        for (unit, power) in year.units_before().iter() {
            self.supports[power].orders += 1;
            self.deeds[power].orders += 1;
            self.deeds[power].void_orders += u32::from(year.reason(unit).label() == Label::Void);
            if let Order::Support { target, to } = year.order(unit)
                && is_to_the_point(year, target, to)
                && let Some(other) = year.units_before().at(target).filter(|&other| other != power)
            {
                self.supports[power].given[other.seat()] += 1;
                self.deeds[power].supports_given += 1;
                self.deeds[other].supports_got += 1;
                if !self.debts.contains(&(other, power)) {
                    self.debts.push((other, power));
                }
            }
        }
    }

    fn add_message(&mut self, message: &Message) {
        self.deeds[message.from].messages += 1;
        for (recipient, verdict) in message.promises.iter().flat_map(|pledge| pledge.verdicts()) {
            if let Some(own) = &mut self.deeds[message.from].promises {
                *match verdict {
                    Verdict::Kept => &mut own.kept,
                    Verdict::Broken => &mut own.broken,
                    Verdict::Moot => &mut own.moot,
                } += 1;
            }
            if let Some(theirs) = &mut self.deeds[recipient].promises {
                theirs.kept_to_it += u32::from(verdict == Verdict::Kept);
                theirs.broken_to_it += u32::from(verdict == Verdict::Broken);
            }
        }
    }
}

/// Whether the army made that move, or stayed and was attacked. Bots that search at random give many idle supports.
fn is_to_the_point(orders: &Adjudication, target: Region, to: Option<Region>) -> bool {
    let is_attacked = || orders.units_before().iter().any(|(unit, _)| orders.order(unit).destination() == Some(target));
    orders.order(target).destination() == to && (to.is_some() || is_attacked())
}
