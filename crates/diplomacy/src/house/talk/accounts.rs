//! Holding one year's orders against that year's deals and formal promises.

use super::conversation::Talk;
use super::deal;
use crate::house::search::Terms;
use crate::position::Position;
use crate::power::ByPower;
use crate::promise::{Parties, Promise, Verdict};
use crate::region::Region;
use crate::view::View;

/// What each partner owes a seat in one year.
pub(in crate::house) struct Accounts {
    year: u32,
    position: Position,
    agreed: ByPower<Vec<Promise>>,
    pub(in crate::house) owed: ByPower<Option<Terms>>,
}

/// What a power did about its word.
#[derive(Clone, Copy)]
pub(in crate::house) enum Conduct {
    /// It gave none, or none that was put to the test.
    Untested,
    Kept,
    Broke(Breach),
}

/// A broken promise, and where it was broken.
#[derive(Clone, Copy)]
pub(in crate::house) struct Breach(pub(in crate::house) Promise, pub(in crate::house) Region);

impl Accounts {
    pub(in crate::house) fn open(view: &View, talks: &ByPower<Talk>) -> Accounts {
        let me = view.power();
        let agreed = ByPower::from_fn(|partner| {
            talks[partner].struck.iter().flat_map(|deal| deal[partner].promises()).collect::<Vec<_>>()
        });
        let owed = ByPower::from_fn(|partner| {
            let has_promised = deal::pledges(view, view.year(), partner, me).next().is_some();
            let deals = &talks[partner].struck;
            (has_promised || !deals.is_empty()).then(|| deal::terms(view, partner, me, deals))
        });
        Accounts { year: view.year(), position: view.table.position, agreed, owed }
    }

    /// Closes the accounts, if there are any and `view` shows how their year went.
    pub(in crate::house) fn settle(accounts: &mut Option<Accounts>, view: &View) -> Option<ByPower<Conduct>> {
        let report = view.last_year()?;
        let accounts = accounts.take_if(|accounts| accounts.year == report.year())?;
        let (me, orders, Position { units, owners }) =
            (view.power(), report.adjudication().orders(), &accounts.position);
        Some(ByPower::from_fn(|power| {
            let parties = Parties { units, owners, ..view.parties(power, me) };
            let pledges = deal::pledges(view, accounts.year, power, me);
            let mut verdicts: Vec<_> = pledges.filter_map(|it| Some((it.promise, it.verdict(me)?))).collect();
            // Words are judged as the referee would have judged them. It knows more, so its own verdicts stand.
            for &promise in &accounts.agreed[power] {
                if verdicts.iter().all(|&(judged, _)| judged != promise) {
                    verdicts.push((promise, parties.judge(promise, orders, false)));
                }
            }
            let broken = verdicts.iter().filter(|(_, verdict)| *verdict == Verdict::Broken);
            let mut breaches =
                broken.filter_map(|&(it, _)| Some(Breach(it, parties.breaches(it, orders).first()?.region)));
            match breaches.next() {
                Some(breach) => Conduct::Broke(breach),
                None if verdicts.iter().any(|(_, verdict)| *verdict == Verdict::Kept) => Conduct::Kept,
                None => Conduct::Untested,
            }
        }))
    }
}
