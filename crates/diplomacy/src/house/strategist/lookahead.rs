//! A second opinion on the best few plans, from playing on through next year.

use std::collections::HashMap;

use super::outlook::Outlook;
use crate::house::Dice;
use crate::house::search::{Effort, Judge, Rated, Search};
use crate::order::Orders;
use crate::power::Power;
use crate::region::Holdings;

/// How many of this year's scenarios are played on from, and how many of next year's follow each.
const SCENARIOS: usize = 8;
const EFFORT: Effort = Effort { growth_rounds: 3, scenarios_per_reply: 2, variations_per_army: 3, iterations: 4 };
/// How far the second opinion is believed. It rests on few scenarios.
const BELIEF: f32 = 0.6;

/// Corrects the worth of each of `plans` by what next year is likely to make of its outcomes, and sorts them again.
pub(super) fn revise(search: &Search<Outlook>, me: Power, plans: &mut [Rated], scenarios: &[Orders], dice: &Dice) {
    let (board, mut surprises) = (&search.board, HashMap::new());
    for plan in plans.iter_mut() {
        for scenario in &scenarios[..SCENARIOS] {
            let moved = board.movement(&board.overlaid(*scenario, me, &plan.orders));
            // The same rolls for each outcome, so that like boards get like forecasts.
            let surprise = surprises.entry(moved).or_insert_with(|| surprise(search, me, moved, &mut dice.clone()));
            plan.worth += BELIEF * *surprise / SCENARIOS as f32;
        }
    }
    plans.sort_by(|a, b| b.worth.total_cmp(&a.worth));
}

/// How much better the board after `moved` turns out a year later than it looks.
fn surprise(search: &Search<Outlook>, me: Power, moved: Holdings, dice: &mut Dice) -> f32 {
    let board = search.board.after(moved);
    if board.is_over() {
        return 0.0;
    }
    let next = Search { board, judge: search.judge.afresh() };
    let scenarios = next.forecast(&EFFORT, SCENARIOS, dice);
    let total: f32 = scenarios.iter().map(|orders| next.judge.worth(&board, board.movement(orders), me)).sum();
    total / SCENARIOS as f32 - search.judge.worth(&search.board, moved, me)
}
