//! Learning from each year's orders how the other powers play.

use std::collections::VecDeque;

use rand::Rng;

use super::guesses::{Guesses, MANNERS, SCENARIOS};
use crate::adjudicate::Adjudication;
use crate::house::Dice;
use crate::house::search::{Board, draw};
use crate::order::{Order, Orders};
use crate::power::{ByPower, Power};

/// What is assumed of a stranger, for each of [`MANNERS`], in years of evidence.
const FIRST_IMPRESSION: [f32; MANNERS.len()] = [1.0, 0.3, 0.07, 0.03];
/// The guesses about a power weigh as much as this many precedents.
const GUESSES_AS_PRECEDENTS: usize = 4;
const YEARS_REMEMBERED: usize = 12;

pub(super) struct Rivals {
    /// For how many years each power has played in each manner.
    evidence: ByPower<[f32; MANNERS.len()]>,
    /// The latest years, newest first.
    past: VecDeque<Adjudication>,
}

impl Default for Rivals {
    fn default() -> Rivals {
        Rivals { evidence: ByPower::from_fn(|_| FIRST_IMPRESSION), past: VecDeque::new() }
    }
}

impl Rivals {
    /// Shares `year` out among the manners, for each power, by how well their `guesses` foretold it.
    pub(super) fn learn(&mut self, guesses: &Guesses, year: &Adjudication) {
        for power in Power::ALL {
            let mut credits = self.evidence[power];
            for (credit, scenarios) in credits.iter_mut().zip(&guesses.by_manner) {
                *credit *= scenarios.iter().map(|guess| likeness(guess, year, power)).sum::<f32>();
            }
            let total: f32 = credits.iter().sum();
            if total > 0.0 {
                self.evidence[power].iter_mut().zip(credits).for_each(|(years, credit)| *years += credit / total);
            }
        }
        self.past.push_front(year.clone());
        self.past.truncate(YEARS_REMEMBERED);
    }

    /// Scenarios in which each power plays in its own manner, or does again what it did in the same spot.
    pub(super) fn scenarios(&self, board: &Board, guesses: &Guesses, dice: &mut Dice) -> Vec<Orders> {
        let precedents = ByPower::from_fn(|power| self.precedents(board, power));
        let mut plan_of = |power: Power, index: usize| {
            let pick = dice.random_range(0..(precedents[power].len() + GUESSES_AS_PRECEDENTS) as u32);
            precedents[power].get(pick as usize).unwrap_or(&guesses.by_manner[draw(&self.evidence[power], dice)][index])
        };
        (0..SCENARIOS).map(|index| board.scenario(|power| plan_of(power, index))).collect()
    }

    /// What `power` ordered in the years when its armies, and all within two moves of them, stood as they do now.
    fn precedents(&self, board: &Board, power: Power) -> Vec<Orders> {
        let armies = board.armies(power);
        let near = (0..2).fold(armies, |near, _| near | board.map.around(near));
        let is_alike = |year: &&Adjudication| {
            let then = year.units_before();
            then.of(power) == armies && power.others().all(|other| then.of(other) & near == board.armies(other) & near)
        };
        self.past.iter().filter(is_alike).map(|year| *year.orders()).collect()
    }
}

/// 1 if `guess` has the orders that `power` gave in `year`, and much less for each that it missed.
fn likeness(guess: &Orders, year: &Adjudication, power: Power) -> f32 {
    let alike = |guessed: Order, given: Order| match guessed {
        _ if guessed == given => 1.0,
        // One way of staying put, for another.
        _ if guessed.destination() == given.destination() => 0.4,
        _ => 0.1,
    };
    year.units_before().of(power).iter().map(|army| alike(guess.get(army), year.order(army))).product()
}
