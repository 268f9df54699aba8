//! What the diplomat does with a negotiation turn.
//!
//! Rounds take turns at being for offers and for answers. If it answered as soon as it could, the first to speak would
//! make two offers a year and the last none, and Red would win twice as often as Yellow on a symmetric map.

use rand::Rng;

use super::Diplomat;
use super::proposal::{self, Planner};
use crate::action::Action;
use crate::house::Dice;
use crate::house::search::Terms;
use crate::house::talk::conversation::{self, Talk};
use crate::house::talk::deal::{self, Deal};
use crate::house::talk::speech::{self, Objection};
use crate::power::{ByPower, Power};
use crate::view::View;

/// It makes no deal with a power that it trusts less than this.
const LEAST_TRUST: f64 = 0.4;
/// Planning takes time, so a power that is less likely than this to answer is offered only peace.
const WARMTH_WORTH_A_PLAN: f64 = 0.3;

impl Diplomat {
    pub(super) fn negotiate(&mut self, view: &View, talks: &ByPower<Talk>, dice: &mut Dice) -> Action {
        let mut others: Vec<Power> = view.recipients().collect();
        others.sort_by_cached_key(|_| dice.random::<u32>());
        let terms = conversation::obligations(view, talks);
        let counsel = Counsel { view, talks, others, trust: self.trust, warmth: self.warmth, terms };
        let (round, rounds) = (view.round().unwrap_or(1), view.negotiation_rounds());
        let mut offer = || counsel.offer(dice);
        let accusation = || self.grievance.take().map(|(culprit, breach)| speech::accusation(view, culprit, breach));
        let action = match (round, rounds) {
            // Only those who speak later can then answer.
            (_, 1) => counsel.answer().or_else(accusation).or_else(offer),
            _ if round % 2 == 1 && round < rounds => offer().or_else(accusation),
            _ => counsel.answer().or_else(accusation),
        };
        action.or_else(|| speech::confirmation(view, talks)).unwrap_or(Action::Pass)
    }
}

struct Counsel<'a> {
    view: &'a View,
    talks: &'a ByPower<Talk>,
    /// In an order that the dice chose, so that no seat is answered first for its number.
    others: Vec<Power>,
    trust: ByPower<f64>,
    warmth: ByPower<f64>,
    /// What the diplomat has already agreed to.
    terms: Terms,
}

impl Counsel<'_> {
    /// There is one message a turn, so an offer worth taking is answered before one that is not.
    fn answer(&self) -> Option<Action> {
        let offers = self.others.iter().filter_map(|&other| {
            let deal = self.talks[other].offer_by(other)?.as_taken_by(self.view.power(), other);
            Some((other, deal, self.objection(other, deal)))
        });
        match offers.min_by_key(|(.., objection)| objection.is_some()) {
            Some((other, deal, None)) => Some(speech::acceptance(self.view, other, &self.talks[other], deal)),
            Some((other, _, Some(objection))) => Some(speech::refusal(other, objection)),
            None => {
                self.others.iter().find_map(|&other| Some(Action::send(other, self.talks[other].retort(self.view)?)))
            }
        }
    }

    /// An offer to the likeliest partner that still has a turn in which to answer.
    fn offer(&self, dice: &mut Dice) -> Option<Action> {
        let (view, me) = (self.view, self.view.power());
        let listeners = view.recipients().filter(|&other| {
            conversation::can_answer(view, other)
                && !self.talks[other].written_to
                && self.is_in_touch(other)
                && self.objection(other, Deal::peace(me, other)).is_none()
        });
        let appeals =
            listeners.map(|other| (other, self.trust[other] * self.warmth[other] * dice.random_range(1.0..1.5)));
        let (other, _) = appeals.max_by(|a, b| a.1.total_cmp(&b.1))?;
        // An offer replaces the other side's. Where two cross, the dice say which stands, and not who spoke last.
        if self.talks[other].has_open_offer() && dice.random() {
            return None;
        }
        let is_worth_a_plan = self.warmth[other] >= WARMTH_WORTH_A_PLAN;
        let planned = is_worth_a_plan.then(|| Planner::new(view, self.terms, dice).deal_with(other, dice));
        let deals = planned.into_iter().chain([Deal::peace(me, other)]);
        deals.filter(|&deal| self.objection(other, deal).is_none()).find_map(|deal| speech::offer(view, other, deal))
    }

    /// Whether the armies of the two could meet this year.
    fn is_in_touch(&self, other: Power) -> bool {
        let reach = |power| self.view.map().around(self.view.units().of(power)) | deal::territory(self.view, power);
        !(reach(other) & reach(self.view.power())).is_empty()
    }

    fn objection(&self, other: Power, deal: Deal) -> Option<Objection> {
        let (view, map, me) = (self.view, self.view.map(), self.view.power());
        let prizes = (map.around(view.units().of(me)) & map.centres()) - view.owners().of(me) - self.terms.off_limits;
        let (theirs, mine) = (view.owners().of(other).len(), view.owners().of(me).len());
        let (given, got) = (deal[me], deal[other]);
        let mut terms = self.terms;
        deal::oblige(view, &mut terms, me, other, &[deal]);
        let is_mine = |region| deal::territory(view, me).contains(region);
        let (gives_support, gets_support) = (given.supports.is_some(), got.supports.is_some());
        let costs = given.spares || !(prizes & terms.off_limits).is_empty();
        let is_hemmed = !prizes.is_empty() && (prizes - terms.off_limits).is_empty();
        let objections = [
            (Objection::Distrust, self.trust[other] < LEAST_TRUST),
            (Objection::AboutToWin, theirs > mine && theirs + 2 >= map.win_centres()),
            (Objection::Ahead, theirs > mine && gives_support && !gets_support),
            (Objection::OutOfReach, !deal::is_free_for(view, other, deal, &self.terms)),
            (Objection::AgainstMyInterest, given.supports.and_then(|support| support.to).is_some_and(is_mine)),
            (Objection::AgainstMyInterest, given.avoids.is_some_and(is_mine)),
            (Objection::NothingToGain, got.supports.is_some_and(|support| !proposal::is_useful(view, me, support))),
            (Objection::AgainstMyWord, terms.is_at_odds()),
            (Objection::OneSided, costs && !gives_support && !deal.binds(other)),
            (Objection::Hemmed, is_hemmed && !gives_support && !gets_support),
        ];
        objections.into_iter().find_map(|(objection, holds)| holds.then_some(objection))
    }
}
