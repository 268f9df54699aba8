//! `diplomat`: a tactician that makes deals, remembers who kept them, and sometimes breaks its own.

mod proposal;
mod table_talk;

use rand::Rng;

use super::search::Terms;
use super::talk::accounts::{Accounts, Breach, Conduct};
use super::talk::conversation::{self, Talk};
use super::{Dice, tactician};
use crate::action::Action;
use crate::power::{ByPower, Power};
use crate::table::Phase;
use crate::view::View;

/// Trust is the chance that a power keeps its word. A stranger starts here.
const FIRST_TRUST: f64 = 0.7;
/// A stranger's chance of answering, and how far each year's talk or silence moves that.
const FIRST_WARMTH: f64 = 0.5;
const WARMING: f64 = 0.6;
/// A gain in centres that may tempt the diplomat to break its word, and the chance that it does.
const TEMPTATION: (f32, f64) = (0.8, 0.3);
/// A gain that it never resists: in effect, the game.
const IRRESISTIBLE: f32 = 4.0;

/// What one seat remembers from year to year.
pub(super) struct Diplomat {
    trust: ByPower<f64>,
    /// How likely each power is to answer, so that its one offer a year does not go to a power that never does.
    warmth: ByPower<f64>,
    /// Those of the year in which orders were last given.
    accounts: Option<Accounts>,
    /// A breach that has yet to be made public.
    grievance: Option<(Power, Breach)>,
}

impl Default for Diplomat {
    fn default() -> Diplomat {
        Diplomat {
            trust: ByPower::from_fn(|_| FIRST_TRUST),
            warmth: ByPower::from_fn(|_| FIRST_WARMTH),
            accounts: None,
            grievance: None,
        }
    }
}

impl Diplomat {
    pub(super) fn act(&mut self, view: &View, dice: &mut Dice) -> Action {
        self.settle_accounts(view);
        let talks = conversation::talks(view);
        match view.phase() {
            Phase::Orders => self.give_orders(view, &talks, dice),
            Phase::Negotiation | Phase::Over => self.negotiate(view, &talks, dice),
        }
    }

    fn settle_accounts(&mut self, view: &View) {
        let Some(conduct) = Accounts::settle(&mut self.accounts, view) else { return };
        for power in Power::ALL {
            let trust = &mut self.trust[power];
            match conduct[power] {
                Conduct::Broke(breach) => {
                    *trust *= 0.3;
                    self.grievance = Some((power, breach));
                }
                Conduct::Kept => *trust += (1.0 - *trust) * 0.3,
                Conduct::Untested => *trust += (FIRST_TRUST - *trust) * 0.1,
            }
        }
    }

    fn give_orders(&mut self, view: &View, talks: &ByPower<Talk>, dice: &mut Dice) -> Action {
        let (me, search) = (view.power(), tactician::search(view));
        let owed = self.accounts.insert(Accounts::open(view, talks)).owed;
        for other in me.others() {
            if talks[other].offered_to || talks[other].has_written {
                let warmth = &mut self.warmth[other];
                *warmth += (f64::from(talks[other].has_written) - *warmth) * WARMING;
            }
        }
        let mut scenarios = tactician::scenarios(&search, dice);
        for scenario in &mut scenarios {
            for partner in me.others() {
                if let Some(terms) = owed[partner].filter(|_| dice.random_bool(self.trust[partner])) {
                    *scenario = terms.bind(*scenario, view.units().of(partner));
                }
            }
        }
        self.grievance = None;

        let loyal = search.best_reply(me, &conversation::obligations(view, talks), &scenarios, dice);
        if owed.0.iter().all(Option::is_none) {
            return Action::Orders(loyal.orders);
        }
        let selfish = search.best_reply(me, &Terms::default(), &scenarios, dice);
        let gain = selfish.worth - loyal.worth;
        let betrays = gain > IRRESISTIBLE || (gain > TEMPTATION.0 && dice.random_bool(TEMPTATION.1));
        Action::Orders(if betrays { selfish.orders } else { loyal.orders })
    }
}
