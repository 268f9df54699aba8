//! Holding one year's orders against that year's promises.

use super::deal::{self, Talk};
use super::speech::Breach;
use crate::house::search::Terms;
use crate::power::ByPower;
use crate::view::View;

/// What each partner owes a seat in one year.
#[derive(Clone, Copy)]
pub(in crate::house) struct Accounts {
    year: u32,
    pub(in crate::house) owed: ByPower<Option<Terms>>,
}

/// What a power did about its deals.
#[derive(Clone, Copy)]
pub(in crate::house) enum Conduct {
    NoDeal,
    Kept,
    Broke(Breach),
}

impl Accounts {
    pub(in crate::house) fn open(view: &View, talks: &ByPower<Talk>) -> Accounts {
        let owed = ByPower::from_fn(|partner| {
            let deals = &talks[partner].struck;
            (!deals.is_empty()).then(|| deal::terms(view, partner, view.power(), deals))
        });
        Accounts { year: view.year(), owed }
    }

    /// Closes the accounts, if there are any and `view` shows how their year went.
    pub(in crate::house) fn settle(accounts: &mut Option<Accounts>, view: &View) -> Option<ByPower<Conduct>> {
        let report = view.last_year()?;
        let Accounts { owed, .. } = accounts.take_if(|accounts| accounts.year == report.year())?;
        Some(ByPower::from_fn(|power| match owed[power] {
            Some(terms) => deal::breach(report.adjudication(), power, &terms).map_or(Conduct::Kept, Conduct::Broke),
            None => Conduct::NoDeal,
        }))
    }
}
