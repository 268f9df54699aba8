//! What each power is likely to order: regret matching over pools of plans that grow by best replies.

use rand::Rng;

use super::{Board, Judge, Search, Terms};
use crate::house::Dice;
use crate::order::Orders;
use crate::power::Power;

/// How much work goes into a forecast.
pub(in crate::house) struct Effort {
    /// How many times each pool gains a best reply to the others' current mixes.
    pub(in crate::house) growth_rounds: usize,
    pub(in crate::house) scenarios_per_reply: usize,
    pub(in crate::house) variations_per_army: usize,
    /// Iterations of regret matching after each growth.
    pub(in crate::house) iterations: usize,
}

/// One power's pool of plans, and how it mixes them.
pub(in crate::house) struct Mix {
    pub(in crate::house) power: Power,
    plans: Vec<Orders>,
    /// How much better each plan would have done than the mix, never below zero (regret matching+).
    regrets: Vec<f32>,
    /// The sum of past mixes, later ones counting more. This is what converges.
    weights: Vec<f32>,
}

impl<J: Judge> Search<'_, J> {
    /// A mix for each power that will give orders.
    pub(in crate::house) fn mixes(&self, effort: &Effort, dice: &mut Dice) -> Vec<Mix> {
        let opening =
            |power| Mix { power, plans: vec![self.board.greedy(power, dice)], regrets: vec![0.0], weights: vec![0.0] };
        let mut mixes: Vec<Mix> = self.board.active().map(opening).collect();
        for round in 0..effort.growth_rounds {
            for index in 0..mixes.len() {
                let reply = self.reply(&mixes, mixes[index].power, effort, dice);
                mixes[index].add(reply);
            }
            for iteration in 1..=effort.iterations {
                let scenario = sample(&self.board, &mixes, dice);
                for mix in &mut mixes {
                    mix.learn(self, &scenario, (round * effort.iterations + iteration) as f32);
                }
            }
        }
        mixes
    }

    /// `count` scenarios, drawn from the [`mixes`](Self::mixes).
    pub(in crate::house) fn forecast(&self, effort: &Effort, count: usize, dice: &mut Dice) -> Vec<Orders> {
        let mixes = self.mixes(effort, dice);
        let mut join = |scenario, mix: &Mix| self.board.overlaid(scenario, mix.power, mix.draw(dice));
        (0..count).map(|_| mixes.iter().fold(Orders::default(), &mut join)).collect()
    }

    fn reply(&self, mixes: &[Mix], power: Power, effort: &Effort, dice: &mut Dice) -> Orders {
        let scenarios: Vec<_> = (0..effort.scenarios_per_reply).map(|_| sample(&self.board, mixes, dice)).collect();
        let start = self.rate(power, self.board.greedy(power, dice), &scenarios);
        let tries = effort.variations_per_army * self.board.armies(power).len();
        self.climb(power, start, &Terms::default(), &scenarios, tries, dice).orders
    }
}

/// Orders for the whole board, drawn from each power's current mix.
fn sample(board: &Board, mixes: &[Mix], dice: &mut Dice) -> Orders {
    let mut scenario = Orders::default();
    for mix in mixes {
        scenario.copy_from(&mix.plans[draw(&mix.regrets, dice)], board.armies(mix.power));
    }
    scenario
}

impl Mix {
    pub(in crate::house) fn draw(&self, dice: &mut Dice) -> &Orders {
        &self.plans[draw(&self.weights, dice)]
    }

    fn add(&mut self, plan: Orders) {
        if !self.plans.contains(&plan) {
            self.plans.push(plan);
            self.regrets.push(0.0);
            self.weights.push(0.0);
        }
    }

    fn learn(&mut self, search: &Search<impl Judge>, scenario: &Orders, emphasis: f32) {
        let worths: Vec<f32> = self.plans.iter().map(|plan| search.try_out(self.power, plan, scenario)).collect();
        let shares: Vec<f32> = shares(&self.regrets).collect();
        let expected: f32 = worths.iter().zip(&shares).map(|(worth, share)| worth * share).sum();
        for plan in 0..self.plans.len() {
            self.regrets[plan] = (self.regrets[plan] + worths[plan] - expected).max(0.0);
            self.weights[plan] += emphasis * shares[plan];
        }
    }
}

/// `weights` scaled to add up to one, and even if they are all zero.
fn shares(weights: &[f32]) -> impl Iterator<Item = f32> {
    let total: f32 = weights.iter().sum();
    weights.iter().map(move |weight| if total > 0.0 { weight / total } else { 1.0 / weights.len() as f32 })
}

/// An index into `weights`, by chance and in proportion to them.
pub(in crate::house) fn draw(weights: &[f32], dice: &mut Dice) -> usize {
    let mut left: f32 = dice.random();
    let drawn = shares(weights).position(|share| {
        left -= share;
        left < 0.0
    });
    drawn.unwrap_or(weights.len() - 1)
}
