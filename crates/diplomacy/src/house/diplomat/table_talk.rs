//! What the diplomat does with a negotiation turn.
//!
//! Rounds take turns at being for offers and for answers. If it answered as soon as it could, the first to speak would
//! make two offers a year and the last none, and Red would win twice as often as Yellow on a symmetric map.

use rand::Rng;

use super::Diplomat;
use crate::action::Action;
use crate::house::search::Terms;
use crate::house::talk::deal::{self, Deal, Talk};
use crate::house::talk::speech::{self, Objection};
use crate::house::{Dice, pick};
use crate::power::{ByPower, Power};
use crate::view::View;

/// It makes no deal with a power that it trusts less than this.
const LEAST_TRUST: f64 = 0.4;

impl Diplomat {
    pub(super) fn negotiate(&mut self, view: &View, talks: &ByPower<Talk>, dice: &mut Dice) -> Action {
        let mut others: Vec<Power> = view.recipients().collect();
        others.sort_by_cached_key(|_| dice.random::<u32>());
        let counsel = Counsel { view, talks, others, trust: self.trust, terms: deal::obligations(view, talks) };
        let send = |(recipient, text): (Power, String)| Action::send(recipient, text);
        let accuse = |(culprit, breach)| Action::broadcast(speech::accusation(view, culprit, breach));
        let (round, rounds) = (view.round().unwrap_or(1), view.negotiation_rounds());
        let mut offer = || counsel.offer(dice).map(send);
        let accusation = || self.grievance.take().map(accuse);
        let action = match (round, rounds) {
            // Only those who speak later can then answer.
            (_, 1) => counsel.answer().map(send).or_else(accusation).or_else(offer),
            _ if round % 2 == 1 && round < rounds => offer().or_else(accusation),
            _ => counsel.answer().map(send).or_else(accusation),
        };
        action.unwrap_or(Action::Pass)
    }
}

struct Counsel<'a> {
    view: &'a View,
    talks: &'a ByPower<Talk>,
    /// In an order that the dice chose, so that no seat is answered first for its number.
    others: Vec<Power>,
    trust: ByPower<f64>,
    /// What the diplomat has already agreed to.
    terms: Terms,
}

impl Counsel<'_> {
    /// There is one message a turn, so an offer worth taking is answered before one that is not.
    fn answer(&self) -> Option<(Power, String)> {
        let offers = self.others.iter().filter_map(|&other| {
            let (_, deal) = self.talks[other].open.filter(|&(by, _)| by == other)?;
            Some((other, deal, self.objection(other, deal)))
        });
        match offers.min_by_key(|(.., objection)| objection.is_some()) {
            Some((other, deal, None)) => Some((other, speech::acceptance(self.view, deal))),
            Some((other, _, Some(objection))) => Some((other, speech::refusal(objection).to_owned())),
            None => {
                let other =
                    self.others.iter().copied().find(|&other| self.talks[other].is_owed_puzzlement(self.view))?;
                Some((other, speech::PUZZLEMENT.to_owned()))
            }
        }
    }

    /// The best offer to a power that still has a turn in which to answer.
    fn offer(&self, dice: &mut Dice) -> Option<(Power, String)> {
        let view = self.view;
        let listeners =
            view.recipients().filter(|&other| deal::can_answer(view, other) && !self.talks[other].written_to);
        let offers = listeners.filter_map(|other| {
            let deal = self.support_wanted(other, dice).or(self.is_neighbour(other).then_some(Deal::Peace))?;
            let appeal = self.trust[other] + dice.random_range(0.0..0.3) + if deal == Deal::Peace { 0.0 } else { 0.3 };
            self.objection(other, deal).is_none().then_some((other, deal, appeal))
        });
        let (other, deal, _) = offers.max_by(|a, b| a.2.total_cmp(&b.2))?;
        // An offer replaces the other side's. Where two cross, the dice say which stands, and not who spoke last.
        (self.talks[other].open.is_none() || dice.random()).then(|| (other, speech::offer(view, other, deal)))
    }

    /// A move on a centre that a third power holds or could reach, and that `helper` borders.
    fn support_wanted(&self, helper: Power, dice: &mut Dice) -> Option<Deal> {
        let (view, map, me) = (self.view, self.view.map(), self.view.power());
        let third_parties = view.units().all() - view.units().of(me) - view.units().of(helper);
        let prizes = map.centres() - view.owners().of(me) - deal::territory(view, helper) - self.terms.off_limits;
        let in_reach = map.around(view.units().of(me)) & map.around(view.units().of(helper));
        let to = pick(prizes & in_reach & (third_parties | map.around(third_parties)), dice)?;
        Some(Deal::Support { unit: deal::free_helper(view, me, to, &self.terms)?, to })
    }

    fn is_neighbour(&self, other: Power) -> bool {
        let reach = self.view.map().around(self.view.units().of(other));
        !(reach & deal::territory(self.view, self.view.power())).is_empty()
    }

    fn objection(&self, other: Power, deal: Deal) -> Option<Objection> {
        let (view, map, me) = (self.view, self.view.map(), self.view.power());
        let prizes = (map.around(view.units().of(me)) & map.centres()) - view.owners().of(me) - self.terms.off_limits;
        let (theirs, mine) = (view.owners().of(other).len(), view.owners().of(me).len());
        if self.trust[other] < LEAST_TRUST {
            return Some(Objection::Distrust);
        }
        if theirs > mine && theirs + 2 >= map.win_centres() {
            return Some(Objection::AboutToWin);
        }
        let Deal::Support { unit, to } = deal else {
            let is_hemmed = !prizes.is_empty() && (prizes - deal::territory(view, other)).is_empty();
            return is_hemmed.then_some(Objection::Hemmed);
        };
        let is_my_move = view.units().of(me).contains(unit);
        if !is_my_move && theirs > mine {
            return Some(Objection::Ahead);
        }
        let is_protected = (deal::territory(view, me) | self.terms.off_limits).contains(to);
        let is_welcome = if is_my_move { prizes.contains(to) } else { !is_protected };
        let is_free = deal::is_free_for(view, deal, &self.terms);
        (!is_free).then_some(Objection::OutOfReach).or((!is_welcome).then_some(Objection::AgainstMyInterest))
    }
}
