//! `diplomat`: a tactician that makes deals, remembers who kept them, and sometimes breaks its own.

mod deal;
mod speech;
mod table_talk;

use rand::Rng;

use self::deal::Talk;
use self::speech::Breach;
use super::Dice;
use super::tactician::{Search, Terms};
use crate::action::Action;
use crate::power::{ByPower, Power};
use crate::table::Phase;
use crate::view::View;

/// Trust is the chance that a power keeps its word. A stranger starts here.
const FIRST_TRUST: f64 = 0.7;
/// A gain in centres that may tempt the diplomat to break its word, and the chance that it does.
const TEMPTATION: (f32, f64) = (0.8, 0.3);
/// A gain that it never resists: in effect, the game.
const IRRESISTIBLE: f32 = 4.0;

/// What one seat remembers from year to year.
pub(super) struct Diplomat {
    trust: ByPower<f64>,
    /// What each partner owed in the year when orders were last given.
    owed: Option<(u32, ByPower<Option<Terms>>)>,
    /// A breach that has yet to be made public.
    grievance: Option<(Power, Breach)>,
}

impl Default for Diplomat {
    fn default() -> Diplomat {
        Diplomat { trust: ByPower::from_fn(|_| FIRST_TRUST), owed: None, grievance: None }
    }
}

impl Diplomat {
    pub(super) fn act(&mut self, view: &View, dice: &mut Dice) -> Action {
        self.settle_accounts(view);
        let talks = deal::talks(view);
        match view.phase() {
            Phase::Orders => self.give_orders(view, &talks, dice),
            Phase::Negotiation | Phase::Over => self.negotiate(view, &talks, dice),
        }
    }

    /// Holds last year's orders against last year's promises.
    fn settle_accounts(&mut self, view: &View) {
        let Some(report) = view.last_year() else { return };
        let Some((_, owed)) = self.owed.take_if(|(year, _)| *year == report.year()) else { return };
        for power in Power::ALL {
            let trust = &mut self.trust[power];
            match owed[power].map(|terms| deal::breach(report.adjudication(), power, &terms)) {
                Some(Some(breach)) => {
                    *trust *= 0.3;
                    self.grievance = Some((power, breach));
                }
                Some(None) => *trust += (1.0 - *trust) * 0.3,
                None => *trust += (FIRST_TRUST - *trust) * 0.1,
            }
        }
    }

    fn give_orders(&mut self, view: &View, talks: &ByPower<Talk>, dice: &mut Dice) -> Action {
        let (me, search) = (view.power(), Search::new(view));
        let owed = ByPower::from_fn(|partner| {
            let (mut terms, deals) = (Terms::default(), &talks[partner].struck);
            deal::oblige(view, &mut terms, partner, me, deals);
            (!deals.is_empty()).then_some(terms)
        });
        let mut scenarios = search.scenarios(dice);
        for scenario in &mut scenarios {
            for partner in me.others() {
                if let Some(terms) = owed[partner].filter(|_| dice.random_bool(self.trust[partner])) {
                    *scenario = terms.bind(*scenario, view.units().of(partner));
                }
            }
        }
        self.owed = Some((view.year(), owed));
        self.grievance = None;

        let loyal = search.best_reply(me, &obligations(view, talks), &scenarios, dice);
        if owed.0.iter().all(Option::is_none) {
            return Action::Orders(loyal.orders);
        }
        let selfish = search.best_reply(me, &Terms::default(), &scenarios, dice);
        let gain = selfish.worth - loyal.worth;
        let betrays = gain > IRRESISTIBLE || (gain > TEMPTATION.0 && dice.random_bool(TEMPTATION.1));
        Action::Orders(if betrays { selfish.orders } else { loyal.orders })
    }
}

/// All that the diplomat has agreed to this year.
fn obligations(view: &View, talks: &ByPower<Talk>) -> Terms {
    let mut terms = Terms::default();
    for partner in view.power().others() {
        deal::oblige(view, &mut terms, view.power(), partner, &talks[partner].struck);
    }
    terms
}
