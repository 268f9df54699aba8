//! `strategist`: plays for its chance of winning the game, against rivals that it comes to know.
//!
//! Each year it makes [`guesses`] at the others' orders, and weighs them by what it has learnt of its [`rivals`] and by
//! its [`trust`] in them. It searches for the plans that do most for its [`outlook`], plays the best few on through
//! another year, and lets the dice choose among those that are nearly as good as the best.

mod bargain;
mod features;
mod fit;
mod guesses;
mod lookahead;
mod outlook;
mod rivals;
mod trust;

use std::collections::HashSet;
use std::sync::Arc;

pub use fit::fit_outlook;

use self::bargain::Bargain;
use self::guesses::Guesses;
use self::outlook::{FITTED, Grudges, Outlook};
use self::rivals::Rivals;
use self::trust::Trust;
use super::Dice;
use super::search::{Board, Rated, Search, Terms};
use super::talk::accounts::{Accounts, Breach, Conduct};
use super::talk::conversation::{self, Talk};
use super::talk::{deal, speech};
use crate::action::Action;
use crate::map::Map;
use crate::order::Orders;
use crate::position::Position;
use crate::power::{ByPower, Power};
use crate::table::Phase;
use crate::view::View;

/// The scenarios and the variations for each army of the search before the talks.
const FIRST_SEARCH: (usize, usize) = (18, 10);
/// The variations for each army of the search for its orders.
const VARIATIONS_PER_ARMY: usize = 40;
/// How many plans pass from one search to the next, and to the dice.
const FINALISTS: usize = 4;
/// What a good name is worth for each year left, as a chance of winning, and for how many years at most.
const GOOD_NAME: f32 = 0.05;
const YEARS_OF_GOOD_NAME: u32 = 5;
/// A plan that is behind the best by this share of the seat's stake is not played on through next year.
const CONTENTION: f32 = 0.25;
/// One that is behind by this share is about a third as likely to be chosen.
const SPREAD: f32 = 0.02;
/// Every game opens on the same board, so there above all rivals could come to know what it will do.
const OPENING_SPREAD: f32 = 0.3;

/// What one seat remembers from turn to turn.
pub(super) struct Strategist {
    /// Without them it takes any deal, is bound by none, and bears no grudge.
    has_scruples: bool,
    /// What all that it remembers is about.
    map: Arc<Map>,
    trust: Trust,
    rivals: Rivals,
    year: Option<Year>,
    /// Those of the year in which orders were last given.
    accounts: Option<Accounts>,
    /// A breach that has yet to be made public.
    grievance: Option<(Power, Breach)>,
    /// The position from which last year's orders were given.
    last_position: Option<Position>,
}

/// What is worked out once a year, since the board stays as it is while the powers talk.
struct Year {
    number: u32,
    position: Position,
    guesses: Guesses,
    /// What the others will order if no deal is struck, and the seat's best plans for that.
    scenarios: Vec<Orders>,
    plans: Vec<Orders>,
}

impl Strategist {
    pub(super) fn new(has_scruples: bool, view: &View) -> Strategist {
        let (trust, rivals, year, accounts, grievance, last_position) = Default::default();
        let map = view.table.setup.map.clone();
        Strategist { has_scruples, map, trust, rivals, year, accounts, grievance, last_position }
    }

    pub(super) fn act(&mut self, view: &View, dice: &mut Dice) -> Action {
        // A remote arena can send anything.
        if self.map != view.table.setup.map {
            *self = Strategist::new(self.has_scruples, view);
        }
        self.catch_up(view);
        let grudges = Grudges { holder: view.power(), against: ByPower::from_fn(|power| self.trust.grudge(power)) };
        let search =
            Search { board: Board::of(view), judge: Outlook::new(&FITTED, self.has_scruples.then_some(grudges)) };
        let mut year = self.year.take().unwrap_or_else(|| self.survey(view, &search, dice));
        let talks = conversation::talks(view);
        let action = if view.phase() == Phase::Orders {
            self.count_on_deals(view, &talks, &mut year.guesses, dice);
            Action::Orders(self.choose_orders(view, &talks, &search, &year, dice))
        } else if let Some((culprit, breach)) = self.grievance.take() {
            speech::accusation(view, culprit, breach)
        } else {
            Bargain::new(self, &year, view, &talks, &search, dice).action()
        };
        self.year = Some(year);
        action
    }

    /// Learns from last year's orders how each power plays and whether it keeps its word, and hears what others say.
    fn catch_up(&mut self, view: &View) {
        let Some(report) = view.last_year() else { return };
        if let Some(past) = self.year.take_if(|year| year.number != view.year()) {
            (self.grievance, self.last_position) = (None, None);
            if past.number == report.year() {
                self.rivals.learn(&past.guesses, report.adjudication());
                self.last_position = Some(past.position);
            }
        }
        if let Some(conduct) = Accounts::settle(&mut self.accounts, view) {
            for power in view.power().others() {
                self.trust.note_year(power, conduct[power]);
                if let Conduct::Broke(breach) = conduct[power] {
                    self.grievance = Some((power, breach));
                }
            }
        }
        if let Some(before) = &self.last_position {
            self.trust.listen(view, before, report.adjudication());
        }
    }

    fn survey(&self, view: &View, search: &Search<Outlook>, dice: &mut Dice) -> Year {
        let (me, guesses) = (view.power(), Guesses::new(view, search, dice));
        let scenarios = self.rivals.scenarios(&search.board, &guesses, dice);
        let (few, tries) = (&scenarios[..FIRST_SEARCH.0], FIRST_SEARCH.1 * view.units().of(me).len());
        let plans = finalists(&search.shortlist(me, &Terms::default(), &scenarios, few, tries, dice));
        Year { number: view.year(), position: search.board.position, guesses, scenarios, plans }
    }

    fn count_on_deals(&mut self, view: &View, talks: &ByPower<Talk>, guesses: &mut Guesses, dice: &mut Dice) {
        let owed = self.accounts.insert(Accounts::open(view, talks)).owed;
        for partner in view.power().others() {
            if let Some(owed) = &owed[partner] {
                let promised = deal::terms(view, view.power(), partner, &talks[partner].struck);
                guesses.allow_for(view, partner, owed, &promised, self.trust.of(partner), dice);
            }
            if talks[partner].offered_to || owed[partner].is_some() {
                self.trust.note_offer(partner, owed[partner].is_some());
            }
        }
    }

    /// The plans to choose from, best first. They keep the seat's word unless a breach is worth more than its good name.
    fn plans(
        &self,
        view: &View,
        talks: &ByPower<Talk>,
        search: &Search<Outlook>,
        starts: &[Orders],
        scenarios: &[Orders],
        dice: &mut Dice,
    ) -> Vec<Rated> {
        let (me, board) = (view.power(), &search.board);
        let tries = VARIATIONS_PER_ARMY * board.armies(me).len();
        let selfish = search.shortlist(me, &Terms::default(), starts, scenarios, tries, dice);
        let obligations = conversation::obligations(view, talks);
        if !self.has_scruples || obligations == Terms::default() {
            return selfish;
        }
        let loyal = search.shortlist(me, &obligations, &finalists(&selfish), scenarios, tries / 2, dice);
        let good_name = GOOD_NAME * board.years_left.min(YEARS_OF_GOOD_NAME) as f32;
        if selfish[0].worth - loyal[0].worth < good_name { loyal } else { selfish }
    }

    fn choose_orders(
        &self,
        view: &View,
        talks: &ByPower<Talk>,
        search: &Search<Outlook>,
        year: &Year,
        dice: &mut Dice,
    ) -> Orders {
        let stake = outlook::stake(&search.board, view.power());
        let scenarios = self.rivals.scenarios(&search.board, &year.guesses, dice);
        if view.year() == 1 {
            let plans = self.plans(view, talks, search, &scenarios, &scenarios, dice);
            return guesses::favour(&with_distinct_moves(plans), OPENING_SPREAD * stake, dice);
        }
        let mut plans = self.plans(view, talks, search, &year.plans, &scenarios, dice);
        let least = plans[0].worth - CONTENTION * stake;
        plans.truncate(plans.partition_point(|plan| plan.worth >= least).min(FINALISTS));
        if plans.len() > 1 {
            lookahead::revise(search, view.power(), &mut plans, &scenarios, dice);
        }
        guesses::favour(&plans, SPREAD * stake, dice)
    }
}

/// The best few of `plans`, leaving out any whose armies move just as in a better one.
fn with_distinct_moves(plans: Vec<Rated>) -> Vec<Rated> {
    let moves = |plan: &Rated| plan.orders.iter().map(|(_, order)| order.destination()).collect::<Vec<_>>();
    let mut seen = HashSet::new();
    plans.into_iter().filter(|plan| seen.insert(moves(plan))).take(FINALISTS).collect()
}

fn finalists(plans: &[Rated]) -> Vec<Orders> {
    plans.iter().take(FINALISTS).map(|plan| plan.orders).collect()
}
