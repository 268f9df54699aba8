//! Deals, and what they oblige each side to do.

use std::ops::Index;

use crate::house::search::Terms;
use crate::order::Order;
use crate::power::{ByPower, Power};
use crate::promise::{Pledge, Promise, supporters};
use crate::region::{Region, RegionSet};
use crate::view::View;

/// An agreement between two powers for one year: the part that each is to play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::house) struct Deal(ByPower<Part>);

/// What one side does for the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::house) struct Part {
    /// Whether it keeps out of the other's [`territory`].
    pub(in crate::house) spares: bool,
    pub(in crate::house) supports: Option<Support>,
    pub(in crate::house) avoids: Option<Region>,
}

/// For the army in `target`: for its move to `to`, or without `to` for its staying put.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::house) struct Support {
    pub(in crate::house) target: Region,
    pub(in crate::house) to: Option<Region>,
}

impl Part {
    const NONE: Part = Part { spares: false, supports: None, avoids: None };

    pub(in crate::house) fn promises(self) -> impl Iterator<Item = Promise> {
        let support = self.supports.map(|Support { target, to }| Promise::Support { target, to });
        let avoidance = self.avoids.map(|region| Promise::StayOut { region });
        [self.spares.then_some(Promise::Peace), avoidance, support].into_iter().flatten()
    }
}

impl Deal {
    pub(in crate::house) const NONE: Deal = Deal(ByPower([Part::NONE; Power::COUNT]));

    pub(in crate::house) fn peace(one: Power, other: Power) -> Deal {
        Deal::spares(one).with(other, |part| part.spares = true)
    }

    pub(in crate::house) fn spares(power: Power) -> Deal {
        Deal::NONE.with(power, |part| part.spares = true)
    }

    pub(in crate::house) fn supports(power: Power, support: Support) -> Deal {
        Deal::NONE.with(power, |part| part.supports = Some(support))
    }

    pub(in crate::house) fn avoids(power: Power, region: Region) -> Deal {
        Deal::NONE.with(power, |part| part.avoids = Some(region))
    }

    pub(in crate::house) fn with(mut self, power: Power, change: impl FnOnce(&mut Part)) -> Deal {
        change(&mut self.0[power]);
        self
    }

    /// Both deals as one, unless that would give a side two supports, or two regions to avoid.
    pub(in crate::house) fn and(mut self, other: Deal) -> Option<Deal> {
        fn either<T: PartialEq + Copy>(one: Option<T>, other: Option<T>) -> Option<Option<T>> {
            (one.or(other) == other.or(one)).then_some(one.or(other))
        }
        for (part, other) in self.0.0.iter_mut().zip(other.0.0) {
            let (supports, avoids) = (either(part.supports, other.supports)?, either(part.avoids, other.avoids)?);
            *part = Part { spares: part.spares || other.spares, supports, avoids };
        }
        Some(self)
    }

    pub(in crate::house) fn binds(self, power: Power) -> bool {
        self[power] != Part::NONE
    }

    pub(in crate::house) fn without_peace(self) -> Deal {
        Deal(ByPower(self.0.0.map(|part| Part { spares: false, ..part })))
    }

    /// The deal as the house takes it from `other`: it returns peace, and attacks nobody with whom it shares a support.
    pub(in crate::house) fn as_taken_by(self, power: Power, other: Power) -> Deal {
        let is_friendly = self[other].spares || self[other].supports.or(self[power].supports).is_some();
        self.with(power, |part| part.spares |= is_friendly)
    }
}

impl Index<Power> for Deal {
    type Output = Part;

    fn index(&self, power: Power) -> &Part {
        &self.0[power]
    }
}

/// The regions that peace with `power` protects.
pub(in crate::house) fn territory(view: &View, power: Power) -> RegionSet {
    view.units().of(power) | view.owners().of(power)
}

/// The formal promises that `debtor` made to `creditor` in `year`, as far as this seat knows.
pub(super) fn pledges(view: &View, year: u32, debtor: Power, creditor: Power) -> impl Iterator<Item = &Pledge> {
    let messages = view.messages().iter().filter(move |said| said.year == year && said.from == debtor);
    messages
        .filter(move |said| debtor != creditor && said.to.is_none_or(|to| to == creditor))
        .flat_map(|said| &said.promises)
}

/// An army of `helper`'s that could give `support`, and is not yet promised to anyone.
fn free_helper(view: &View, helper: Power, Support { target, to }: Support, terms: &Terms) -> Option<Region> {
    supporters(view.map(), view.units().of(helper) - terms.busy(), target, to).first()
}

/// Whether the seat, which is already held to `terms`, has the armies for its part in a `deal` with `partner`.
pub(in crate::house) fn is_free_for(view: &View, partner: Power, deal: Deal, terms: &Terms) -> bool {
    let mut terms = *terms;
    if let Some(support) = deal[partner].supports {
        if terms.busy().contains(support.target) {
            return false;
        }
        follow(&mut terms, support);
    }
    deal[view.power()].supports.is_none_or(|support| free_helper(view, view.power(), support, &terms).is_some())
}

/// Adds to `terms` what `deals`, and its formal promises of this year, oblige `debtor` to do for `creditor`.
pub(in crate::house) fn oblige(view: &View, terms: &mut Terms, debtor: Power, creditor: Power, deals: &[Deal]) {
    deals.iter().filter_map(|deal| deal[creditor].supports).for_each(|support| follow(terms, support));
    let pledged = pledges(view, view.year(), debtor, creditor).map(|pledge| pledge.promise);
    for promise in deals.iter().flat_map(|deal| deal[debtor].promises()).chain(pledged) {
        match promise {
            Promise::Peace => terms.off_limits |= territory(view, creditor),
            Promise::StayOut { region } => terms.off_limits.insert(region),
            Promise::Support { target, to } => {
                let order = Order::Support { target, to };
                if terms.promised.iter().all(|(_, promised)| promised != order)
                    && let Some(helper) = free_helper(view, debtor, Support { target, to }, terms)
                {
                    terms.promised.set(helper, order);
                }
            }
        }
    }
}

/// Has the army that gets `support` do what it is supported in.
fn follow(terms: &mut Terms, Support { target, to }: Support) {
    match to {
        Some(to) => terms.promised.set(target, Order::Move { to }),
        None => terms.staying.insert(target),
    }
}

/// All that `debtor` owes `creditor` with these `deals`, whatever it owes others.
pub(in crate::house) fn terms(view: &View, debtor: Power, creditor: Power, deals: &[Deal]) -> Terms {
    let mut terms = Terms::default();
    oblige(view, &mut terms, debtor, creditor, deals);
    terms
}
