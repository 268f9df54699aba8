//! Working out what to offer a power: the diplomat plans the year for both, and offers the supports that the plan needs.

use crate::house::Dice;
use crate::house::search::{Judge, Search, Terms, vary};
use crate::house::tactician::{self, Material};
use crate::house::talk::deal::{self, Deal, Support};
use crate::order::{Order, Orders};
use crate::power::Power;
use crate::view::View;

/// How many sets of the others' orders a plan is tried against, and how many plans are tried for each army of the two.
const SCENARIOS: usize = 12;
const VARIATIONS_PER_ARMY: usize = 25;
/// A support is worth asking for or offering if it gains the two this many centres.
const LEAST_GAIN: f32 = 0.1;

pub(super) struct Planner<'a> {
    view: &'a View,
    search: Search<'a, Material>,
    scenarios: Vec<Orders>,
    /// What the diplomat has already agreed to.
    terms: Terms,
}

impl<'a> Planner<'a> {
    pub fn new(view: &'a View, terms: Terms, dice: &mut Dice) -> Planner<'a> {
        let search = tactician::search(view);
        let mut scenarios = tactician::scenarios(&search, dice);
        scenarios.truncate(SCENARIOS);
        Planner { view, search, scenarios, terms }
    }

    /// Peace with `partner`, and at most one support each way.
    pub fn deal_with(&self, partner: Power, dice: &mut Dice) -> Deal {
        let (view, me) = (self.view, self.view.power());
        let peace = Deal::peace(me, partner);
        let plan = self.joint_plan(partner, peace, dice);
        let worth = self.worth(partner, &plan);
        [(partner, me), (me, partner)].into_iter().fold(peace, |deal, (helper, helped)| {
            let supports = view.units().of(helper).iter().filter_map(|army| {
                let Order::Support { target, to } = plan.get(army) else { return None };
                (view.units().of(helped).contains(target) && is_useful(view, helped, Support { target, to })).then(
                    || {
                        let mut without = plan;
                        without.set(army, Order::Hold);
                        (Support { target, to }, worth - self.worth(partner, &without))
                    },
                )
            });
            let best = supports.filter(|&(_, gain)| gain > LEAST_GAIN).max_by(|a, b| a.1.total_cmp(&b.1));
            deal.with(helper, |part| part.supports = best.map(|(support, _)| support))
        })
    }

    /// Hill climbing, as if the armies of the two were one power's.
    fn joint_plan(&self, partner: Power, peace: Deal, dice: &mut Dice) -> Orders {
        let (view, me) = (self.view, self.view.power());
        let (mine, theirs) = (view.units().of(me), view.units().of(partner));
        let (mut my_terms, their_terms) = (self.terms, deal::terms(view, partner, me, &[peace]));
        deal::oblige(view, &mut my_terms, me, partner, &[peace]);
        let rated = |plan| {
            let plan = their_terms.bind(my_terms.bind(plan, mine), theirs);
            (plan, self.worth(partner, &plan))
        };
        let mut best = rated(self.scenarios[0]);
        for _ in 0..VARIATIONS_PER_ARMY * (mine | theirs).len() {
            let varied = rated(vary(view.map(), mine | theirs, best.0, dice));
            if varied.1 >= best.1 {
                best = varied;
            }
        }
        best.0
    }

    /// To the two together.
    fn worth(&self, partner: Power, plan: &Orders) -> f32 {
        let (Search { board, judge }, pair) = (&self.search, [self.view.power(), partner]);
        let worths = self.scenarios.iter().map(|&scenario| {
            let moved = board.movement(&pair.iter().fold(scenario, |all, &power| board.overlaid(all, power, plan)));
            pair.iter().map(|&power| judge.worth(board, moved, power)).sum::<f32>()
        });
        worths.sum::<f32>() / self.scenarios.len() as f32
    }
}

/// Whether `support` helps `power` into a centre that it lacks, or to hold where a rival could attack it.
pub(super) fn is_useful(view: &View, power: Power, Support { target, to }: Support) -> bool {
    let (map, rivals) = (view.map(), view.units().all() - view.units().of(power));
    to.map_or(map.around(rivals).contains(target), |to| (map.centres() - view.owners().of(power)).contains(to))
}
