//! This year's deals, read from the conversation, and what they oblige each side to do.

use super::speech::{self, Breach};
use crate::adjudicate::Adjudication;
use crate::house::tactician::Terms;
use crate::order::Order;
use crate::power::{ByPower, Power};
use crate::region::{Region, RegionSet};
use crate::view::View;

/// An agreement between two powers for one year. Every deal includes peace between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Deal {
    Peace,
    /// One side moves `unit` to `to`, and the other supports it.
    Support {
        unit: Region,
        to: Region,
    },
}

/// Where this year's private conversation with one power stands.
#[derive(Clone, Debug, Default)]
pub(super) struct Talk {
    pub(super) struck: Vec<Deal>,
    /// The offer that waits for an answer, and who made it.
    pub(super) open: Option<(Power, Deal)>,
    /// Whether the diplomat has written to this power.
    pub(super) written_to: bool,
    /// Whether the power's last message made no sense to the diplomat.
    pub(super) puzzling: bool,
}

pub(super) fn talks(view: &View) -> ByPower<Talk> {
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
            (_, Some(deal), _) if !talk.struck.contains(&deal) => talk.open = Some((message.from, deal)),
            _ => {}
        }
    }
    talks
}

/// The regions that peace with `power` protects.
pub(super) fn territory(view: &View, power: Power) -> RegionSet {
    view.units().of(power) | view.owners().of(power)
}

/// An army of `helper`'s that borders `to` and is not yet promised to anyone.
pub(super) fn free_helper(view: &View, helper: Power, to: Region, terms: &Terms) -> Option<Region> {
    let promised = terms.promised.iter().map(|(unit, _)| unit).collect();
    ((view.map().adjacent(to) & view.units().of(helper)) - promised).first()
}

/// Adds to `terms` what `deals` oblige `debtor` to do for `creditor`.
pub(super) fn oblige(view: &View, terms: &mut Terms, debtor: Power, creditor: Power, deals: &[Deal]) {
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

/// How `debtor` broke `terms`, if it did. Promised support may come from any of its armies.
pub(super) fn breach(year: &Adjudication, debtor: Power, terms: &Terms) -> Option<Breach> {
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
