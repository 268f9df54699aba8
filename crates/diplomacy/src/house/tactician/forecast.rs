//! What each power is likely to order: regret matching over pools of plans that grow by best replies.

use rand::Rng;

use super::{Search, Terms};
use crate::house::Dice;
use crate::order::Orders;
use crate::power::Power;

/// How many times each pool gains a best reply to the others' current mixes.
const GROWTH_ROUNDS: usize = 4;
const SCENARIOS_PER_REPLY: usize = 3;
const VARIATIONS_PER_ARMY: usize = 8;
/// Iterations of regret matching after each growth.
const ITERATIONS: usize = 12;

/// One power's pool of plans, and how it mixes them.
pub(super) struct Mix {
    pub(super) power: Power,
    plans: Vec<Orders>,
    /// How much better each plan would have done than the mix, never below zero (regret matching+).
    regrets: Vec<f32>,
    /// The sum of past mixes, later ones counting more. This is what converges.
    weights: Vec<f32>,
}

pub(super) fn mixes(search: &Search, dice: &mut Dice) -> Vec<Mix> {
    let opening =
        |&power| Mix { power, plans: vec![search.greedy(power, dice)], regrets: vec![0.0], weights: vec![0.0] };
    let mut mixes: Vec<Mix> = search.active.iter().map(opening).collect();
    for round in 0..GROWTH_ROUNDS {
        for index in 0..mixes.len() {
            let reply = reply(search, &mixes, mixes[index].power, dice);
            mixes[index].add(reply);
        }
        for iteration in 1..=ITERATIONS {
            let scenario = sample(search, &mixes, dice);
            for mix in &mut mixes {
                mix.learn(search, &scenario, (round * ITERATIONS + iteration) as f32);
            }
        }
    }
    mixes
}

fn reply(search: &Search, mixes: &[Mix], power: Power, dice: &mut Dice) -> Orders {
    let scenarios = [(); SCENARIOS_PER_REPLY].map(|()| sample(search, mixes, dice));
    let start = search.rate(power, search.greedy(power, dice), &scenarios);
    let tries = VARIATIONS_PER_ARMY * search.position.units.of(power).len();
    search.climb(power, start, &Terms::default(), &scenarios, tries, dice).orders
}

/// Orders for the whole board, drawn from each power's current mix.
fn sample(search: &Search, mixes: &[Mix], dice: &mut Dice) -> Orders {
    let mut scenario = Orders::default();
    for mix in mixes {
        search.overlay(&mut scenario, mix.power, &mix.plans[draw(&mix.regrets, dice)]);
    }
    scenario
}

impl Mix {
    pub(super) fn draw(&self, dice: &mut Dice) -> &Orders {
        &self.plans[draw(&self.weights, dice)]
    }

    fn add(&mut self, plan: Orders) {
        if !self.plans.contains(&plan) {
            self.plans.push(plan);
            self.regrets.push(0.0);
            self.weights.push(0.0);
        }
    }

    fn learn(&mut self, search: &Search, scenario: &Orders, emphasis: f32) {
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

fn draw(weights: &[f32], dice: &mut Dice) -> usize {
    let mut left: f32 = dice.random();
    let drawn = shares(weights).position(|share| {
        left -= share;
        left < 0.0
    });
    drawn.unwrap_or(weights.len() - 1)
}
