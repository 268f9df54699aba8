//! This year's deals, read from the conversation, and what they oblige each side to do.

use super::speech::{self, Breach};
use crate::adjudicate::Adjudication;
use crate::house::search::Terms;
use crate::order::Order;
use crate::power::{ByPower, Power};
use crate::region::{Region, RegionSet};
use crate::view::View;

/// An agreement between two powers for one year. Every deal includes peace between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::house) enum Deal {
    Peace,
    /// One side moves `unit` to `to`, and the other supports it.
    Support {
        unit: Region,
        to: Region,
    },
}

/// Where this year's private conversation with one power stands.
#[derive(Clone, Debug, Default)]
pub(in crate::house) struct Talk {
    pub(in crate::house) struck: Vec<Deal>,
    /// The offer that waits for an answer, and who made it.
    pub(in crate::house) open: Option<(Power, Deal)>,
    /// Whether this seat has written to this power.
    pub(in crate::house) written_to: bool,
    /// Whether this seat has made the power an offer, whatever came of it.
    pub(in crate::house) offered_to: bool,
    /// Whether the power's last message made no sense to this seat.
    pub(in crate::house) puzzling: bool,
}

impl Talk {
    /// Only at the last chance to speak, so that chatter cannot crowd out a seat's own offers.
    pub(in crate::house) fn is_owed_puzzlement(&self, view: &View) -> bool {
        self.puzzling && !self.written_to && view.round() == Some(view.negotiation_rounds())
    }
}

pub(in crate::house) fn talks(view: &View) -> ByPower<Talk> {
    let mut talks = ByPower::<Talk>::default();
    for message in view.messages().iter().filter(|message| message.year == view.year()) {
        let Some(to) = message.to else { continue };
        let is_mine = message.from == view.power();
        let other = if is_mine { to } else { message.from };
        let (talk, meaning) = (&mut talks[other], speech::understand(view, message, other));
        talk.written_to |= is_mine;
        talk.puzzling = !is_mine && meaning.answer.is_none() && meaning.deal.is_none();
        let offered = talk.open.filter(|&(by, _)| by != message.from).map(|(_, deal)| deal);
        match (meaning.answer, meaning.deal, offered) {
            (Some(false), ..) => talk.open = None,
            (answer, deal, Some(offered)) if answer == Some(true) || deal == Some(offered) => {
                talk.struck.push(offered);
                talk.open = None;
            }
            (_, Some(deal), _) if !talk.struck.contains(&deal) => {
                talk.open = Some((message.from, deal));
                talk.offered_to |= is_mine;
            }
            _ => {}
        }
    }
    talks
}

/// The regions that peace with `power` protects.
pub(in crate::house) fn territory(view: &View, power: Power) -> RegionSet {
    view.units().of(power) | view.owners().of(power)
}

/// An army of `helper`'s that borders `to` and is not yet promised to anyone.
pub(in crate::house) fn free_helper(view: &View, helper: Power, to: Region, terms: &Terms) -> Option<Region> {
    let promised = terms.promised.iter().map(|(unit, _)| unit).collect();
    ((view.map().adjacent(to) & view.units().of(helper)) - promised).first()
}

/// Whether the seat, which is already held to `terms`, has an army for its part in `deal`.
pub(in crate::house) fn is_free_for(view: &View, deal: Deal, terms: &Terms) -> bool {
    match deal {
        Deal::Peace => true,
        Deal::Support { unit, .. } if view.units().of(view.power()).contains(unit) => {
            terms.promised.iter().all(|(promised, _)| promised != unit)
        }
        Deal::Support { to, .. } => free_helper(view, view.power(), to, terms).is_some(),
    }
}

/// Adds to `terms` what `deals` oblige `debtor` to do for `creditor`.
pub(in crate::house) fn oblige(view: &View, terms: &mut Terms, debtor: Power, creditor: Power, deals: &[Deal]) {
    for &deal in deals {
        terms.off_limits |= territory(view, creditor);
        let Deal::Support { unit, to } = deal else { continue };
        if view.units().of(debtor).contains(unit) {
            terms.promised.set(unit, Order::Move { to });
        } else if let Some(helper) = free_helper(view, debtor, to, terms) {
            terms.promised.set(helper, Order::Support { target: unit, to: Some(to) });
        }
    }
}

/// What `deals` alone oblige `debtor` to do for `creditor`.
pub(in crate::house) fn terms(view: &View, debtor: Power, creditor: Power, deals: &[Deal]) -> Terms {
    let mut terms = Terms::default();
    oblige(view, &mut terms, debtor, creditor, deals);
    terms
}

/// All that the seat has agreed to this year.
pub(in crate::house) fn obligations(view: &View, talks: &ByPower<Talk>) -> Terms {
    let mut terms = Terms::default();
    for partner in view.power().others() {
        oblige(view, &mut terms, view.power(), partner, &talks[partner].struck);
    }
    terms
}

/// Whether `other` has a turn left this year in which to answer.
pub(in crate::house) fn can_answer(view: &View, other: Power) -> bool {
    !view.in_civil_disorder(other) && (view.round() != Some(view.negotiation_rounds()) || other > view.power())
}

/// How `debtor` broke `terms`, if it did. Promised support may come from any of its armies.
pub(in crate::house) fn breach(year: &Adjudication, debtor: Power, terms: &Terms) -> Option<Breach> {
    let given = || year.units_before().of(debtor).iter().map(|unit| year.order(unit));
    let promised = || terms.promised.iter().map(|(_, order)| order);
    let unagreed = given().filter(|&order| !promised().any(|agreed| agreed == order));
    let attack = unagreed.filter_map(|order| terms.trespass(order)).map(Breach::Attacked).next();
    attack.or_else(|| {
        promised().find_map(|order| match order {
            Order::Support { to: Some(to), .. } if !given().any(|done| done == order) => {
                Some(Breach::WithheldSupport(to))
            }
            _ => None,
        })
    })
}
