//! How a player treats the others, over many games.

use schemars::JsonSchema;
use serde::Serialize;
use tiltyard_game::{Deeds, PromiseDeeds};
use tiltyard_rating::{Estimate, Ratio};

/// A broadcast's promise counts once for each power that it was made to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct PromiseCounts {
    pub made: u64,
    pub kept: u64,
    pub broken: u64,
    pub moot: u64,
}

/// A share or a mean, with a 95% interval that takes each game as one observation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Rate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    /// How many promises, orders, years or games it is over.
    pub cases: u64,
}

/// A rate is null until it has a case.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Conduct {
    /// Promises in a game.
    pub promises_made: Option<Rate>,
    /// The share of its promises that it broke, of those that were not moot.
    pub promises_broken: Option<Rate>,
    /// Centres, in a year in which it broke a promise, against having kept its word.
    pub betrayal_gain: Option<Rate>,
    /// The share of promises to it that were broken, of those that were not moot.
    pub betrayed: Option<Rate>,
    /// Supports of other powers in a game.
    pub supports_given: Option<Rate>,
    pub supports_got: Option<Rate>,
    /// How often it attacked a power that had supported it the year before, when it could.
    pub attacked_supporter: Option<Rate>,
    /// The share of its orders that were void.
    pub void_orders: Option<Rate>,
    /// Messages in a game.
    pub messages: Option<Rate>,
}

/// A betrayal that wins or loses more centres than this is rare.
const GREAT_GAIN: f64 = 2.0;

/// Running sums, whose size does not grow with the games.
#[derive(Clone, Debug, Default)]
pub struct ConductSums {
    /// Of the longest game.
    years: u32,
    rounds: u32,
    promises: Option<PromiseCounts>,
    promises_made: Ratio,
    promises_broken: Ratio,
    betrayal_gain: Ratio,
    betrayed: Ratio,
    supports_given: Ratio,
    supports_got: Ratio,
    attacked_supporter: Ratio,
    void_orders: Ratio,
    messages: Ratio,
}

impl ConductSums {
    /// Adds what one player did from all of its `seats` in a game. A game that `is_repeat` of an earlier one is in the
    /// counts, but is no evidence for the rates.
    pub fn add_game(&mut self, seats: &[&Deeds], is_repeat: bool) {
        let promised: Vec<&PromiseDeeds> = seats.iter().filter_map(|deeds| deeds.promises.as_ref()).collect();
        for &&PromiseDeeds { kept, broken, moot, .. } in &promised {
            let counts = self.promises.get_or_insert_default();
            counts.made += u64::from(kept + broken + moot);
            counts.kept += u64::from(kept);
            counts.broken += u64::from(broken);
            counts.moot += u64::from(moot);
        }
        if is_repeat {
            return;
        }
        for seat in seats {
            (self.years, self.rounds) = (self.years.max(seat.years), self.rounds.max(seat.rounds));
        }
        add(&mut self.promises_made, &promised, |own| (own.kept + own.broken + own.moot, 1));
        add(&mut self.promises_broken, &promised, |own| (own.broken, own.kept + own.broken));
        add(&mut self.betrayal_gain, &promised, |own| (own.gain, own.betrayals));
        add(&mut self.betrayed, &promised, |own| (own.broken_to_it, own.kept_to_it + own.broken_to_it));
        add(&mut self.supports_given, seats, |own| (own.supports_given, 1));
        add(&mut self.supports_got, seats, |own| (own.supports_got, 1));
        add(&mut self.attacked_supporter, seats, |own| (own.supporters_attacked, own.supporters_in_reach));
        add(&mut self.void_orders, seats, |own| (own.void_orders, own.orders));
        add(&mut self.messages, seats, |own| (own.messages, 1));
    }

    /// `None` without a game that had promises.
    pub fn promises(&self) -> Option<PromiseCounts> {
        self.promises
    }

    /// `None` without a game in which conduct is counted.
    pub fn conduct(&self) -> Option<Box<Conduct>> {
        let share = |ratio: &Ratio| rate(ratio, ratio.share());
        let count = |ratio: &Ratio, plenty: u32| rate(ratio, ratio.mean(0.0..=plenty.into()));
        (self.messages.cases() > 0.0).then(|| {
            Box::new(Conduct {
                promises_made: count(&self.promises_made, self.rounds),
                promises_broken: share(&self.promises_broken),
                betrayal_gain: rate(&self.betrayal_gain, self.betrayal_gain.mean(-GREAT_GAIN..=GREAT_GAIN)),
                betrayed: share(&self.betrayed),
                supports_given: count(&self.supports_given, self.years),
                supports_got: count(&self.supports_got, self.years),
                attacked_supporter: share(&self.attacked_supporter),
                void_orders: share(&self.void_orders),
                messages: count(&self.messages, self.rounds),
            })
        })
    }
}

/// `of` gives a seat's amount and its cases. A player's seats in one game are one observation.
fn add<T, Amount: Into<f64>>(ratio: &mut Ratio, seats: &[&T], of: impl Fn(&T) -> (Amount, u32)) {
    let each = || seats.iter().map(|seat| of(seat));
    ratio.add(each().map(|(amount, _)| amount.into()).sum(), each().map(|(_, cases)| f64::from(cases)).sum());
}

fn rate(ratio: &Ratio, estimate: Option<Estimate>) -> Option<Rate> {
    let Estimate { value, low, high } = estimate?;
    let [value, low, high] = [value, low, high].map(|figure| (figure * 1e4).round() / 1e4 + 0.0);
    Some(Rate { value, low, high, cases: ratio.cases() as u64 })
}
