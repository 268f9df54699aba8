//! What the strategist does with a negotiation turn: it tries each deal out in its scenarios, and pursues the best.

use super::outlook::{self, Outlook};
use super::{Strategist, Year};
use crate::action::Action;
use crate::house::Dice;
use crate::house::search::{Search, Terms};
use crate::house::talk::conversation::{self, Talk};
use crate::house::talk::deal::{self, Deal, Support};
use crate::house::talk::speech::{self, Objection};
use crate::order::Orders;
use crate::power::{ByPower, Power};
use crate::view::View;

/// How many scenarios a deal is tried in, and how many variations of the seat's plans, for each army.
const SCENARIOS: usize = 12;
const VARIATIONS_PER_ARMY: usize = 5;
/// How many supported moves it thinks of asking one power for.
const MOVES_CONSIDERED: usize = 4;
/// It stops making offers to a power that is less likely than this to take one.
const LEAST_WILLINGNESS: f32 = 0.15;
/// How much less likely a power is to help one that is ahead of it.
const ENVY: f32 = 0.1;
/// What any deal is worth for the trust that it builds, as a share of the seat's stake.
const GOODWILL: f32 = 0.04;

/// A deal, and what it is expected to add to the seat's outlook.
#[derive(Clone, Copy)]
struct Prospect {
    partner: Power,
    deal: Deal,
    gain: f32,
}

pub(super) struct Bargain<'a> {
    strategist: &'a Strategist,
    view: &'a View,
    talks: &'a ByPower<Talk>,
    search: &'a Search<'a, Outlook<'a>>,
    plans: &'a [Orders],
    /// With the deals so far allowed for.
    scenarios: Vec<Orders>,
    /// What the seat has agreed to, or has offered and may yet be held to.
    terms: Terms,
    /// What the board is worth to the seat as it stands.
    stake: f32,
    /// Every deal is tried with the same rolls, so that luck does not choose among them.
    dice: Dice,
}

impl<'a> Bargain<'a> {
    pub(super) fn new(
        strategist: &'a Strategist,
        year: &'a Year,
        view: &'a View,
        talks: &'a ByPower<Talk>,
        search: &'a Search<'a, Outlook<'a>>,
        dice: &mut Dice,
    ) -> Bargain<'a> {
        let (me, mut terms) = (view.power(), conversation::obligations(view, talks));
        let mut scenarios = year.scenarios[..SCENARIOS].to_vec();
        for partner in me.others() {
            if let Some(offered) = talks[partner].offer_by(me).filter(|_| conversation::can_answer(view, partner)) {
                deal::oblige(view, &mut terms, me, partner, &[offered]);
            }
            let owed = deal::terms(view, partner, me, &talks[partner].struck);
            owed.bind_some(&mut scenarios, view.units().of(partner), strategist.trust.of(partner), dice);
        }
        let stake = outlook::stake(&search.board, me);
        Bargain { stake, strategist, view, talks, search, plans: &year.plans, scenarios, terms, dice: dice.clone() }
    }

    /// There is one message a turn. It goes to a deal if it can, and otherwise to a refusal.
    pub(super) fn action(&self) -> Action {
        let view = self.view;
        let without = self.worth(&self.terms, &self.scenarios);
        let (mut welcome, mut refusal) = (Vec::new(), None);
        for partner in view.recipients() {
            let Some(deal) = self.talks[partner].offer_by(partner) else { continue };
            match self.weigh(partner, deal.as_taken_by(view.power(), partner), without) {
                Ok(prospect) => welcome.push(prospect),
                Err(objection) => refusal = Some(speech::refusal(partner, objection)),
            }
        }
        let offer = self.best_offer(&welcome, without);
        let turns_left = view.negotiation_rounds().saturating_sub(view.round().unwrap_or(0)) as usize;
        let can_wait = welcome.len() <= turns_left;
        let answer = best(welcome).filter(|answer| offer.is_none_or(|offer| !can_wait && answer.gain >= offer.gain));
        (answer.map(|Prospect { partner, deal, .. }| speech::acceptance(view, partner, &self.talks[partner], deal)))
            .or_else(|| offer.and_then(|Prospect { partner, deal, .. }| speech::offer(view, partner, deal)))
            .or(refusal)
            .or_else(|| view.recipients().find_map(|other| Some(Action::send(other, self.talks[other].retort(view)?))))
            .or_else(|| speech::confirmation(view, self.talks))
            .unwrap_or(Action::Pass)
    }

    /// None goes to a power whose own offer is `welcome`, since it would replace that.
    fn best_offer(&self, welcome: &[Prospect], without: f32) -> Option<Prospect> {
        let listeners = self.view.recipients().filter(|&other| {
            conversation::can_answer(self.view, other)
                && !self.talks[other].written_to
                && welcome.iter().all(|open| open.partner != other)
                && self.strategist.trust.willingness(other) >= LEAST_WILLINGNESS
        });
        let offers =
            listeners.flat_map(|other| self.deals_with(other).map(move |deal| self.weigh(other, deal, without)));
        best(offers.flatten().map(|offer| self.discounted(offer)))
    }

    /// Peace, if the two are in touch, and each move on a contested centre that `partner` could support.
    fn deals_with(&self, partner: Power) -> impl Iterator<Item = Deal> {
        let (view, map, me) = (self.view, self.view.map(), self.view.power());
        let (mine, theirs) = (view.units().of(me), view.units().of(partner));
        let are_in_touch = !(map.around(theirs) & deal::territory(view, me)).is_empty();
        let prizes = (map.centres() & map.around(mine) & map.around(theirs))
            - view.owners().of(me)
            - deal::territory(view, partner);
        let peace = Deal::peace(me, partner);
        let moves = prizes.iter().flat_map(move |to| {
            let backed =
                move |target| peace.with(partner, |part| part.supports = Some(Support { target, to: Some(to) }));
            (map.adjacent(to) & mine).iter().map(backed)
        });
        are_in_touch.then_some(peace).into_iter().chain(moves.take(MOVES_CONSIDERED))
    }

    fn weigh(&self, partner: Power, deal: Deal, without: f32) -> Result<Prospect, Objection> {
        let (view, me, trust) = (self.view, self.view.power(), &self.strategist.trust);
        if self.strategist.has_scruples && trust.shuns(partner) {
            return Err(Objection::Distrust);
        }
        if !deal::is_free_for(view, partner, deal, &self.terms) {
            return Err(Objection::OutOfReach);
        }
        let (mut terms, mut scenarios) = (self.terms, self.scenarios.clone());
        deal::oblige(view, &mut terms, me, partner, &[deal]);
        if self.strategist.has_scruples && terms.is_at_odds() {
            return Err(Objection::AgainstMyWord);
        }
        let owed = deal::terms(view, partner, me, &[deal]);
        owed.bind_some(&mut scenarios, view.units().of(partner), trust.of(partner), &mut self.dice.clone());
        let gain = self.worth(&terms, &scenarios) - without + GOODWILL * self.stake;
        if gain > 0.0 || !self.strategist.has_scruples {
            Ok(Prospect { partner, deal, gain })
        } else {
            Err(Objection::NothingToGain)
        }
    }

    /// An offer gains nothing unless it is taken, and few will help a power that is ahead of them.
    fn discounted(&self, offer: Prospect) -> Prospect {
        let centres = |power| self.view.owners().of(power).len();
        let is_a_big_ask =
            offer.deal[offer.partner].supports.is_some() && centres(self.view.power()) > centres(offer.partner);
        let chance = self.strategist.trust.willingness(offer.partner) * if is_a_big_ask { ENVY } else { 1.0 };
        Prospect { gain: offer.gain * chance, ..offer }
    }

    fn worth(&self, terms: &Terms, scenarios: &[Orders]) -> f32 {
        let me = self.view.power();
        let terms = if self.strategist.has_scruples { terms } else { &Terms::default() };
        let tries = VARIATIONS_PER_ARMY * self.view.units().of(me).len();
        self.search.shortlist(me, terms, self.plans, scenarios, tries, &mut self.dice.clone())[0].worth
    }
}

fn best(prospects: impl IntoIterator<Item = Prospect>) -> Option<Prospect> {
    prospects.into_iter().max_by(|a, b| a.gain.total_cmp(&b.gain))
}
