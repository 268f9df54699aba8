//! Fits the outlook's weights by self-play, with temporal differences.
//!
//! In each generation every power plays the forecast's mix under the weights so far. A board is then taught the
//! chances that its year was expected to lead to, corrected by how wrong the weights proved later in that game.

use std::sync::Arc;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

use super::features::{self, Features};
use super::outlook::{self, Outlook, Weights};
use crate::house::Dice;
use crate::house::search::{Board, Effort, Search};
use crate::map::Map;
use crate::position::Position;
use crate::power::{ByPower, Power};
use crate::setup::Options;

const EFFORT: Effort = Effort { growth_rounds: 4, scenarios_per_reply: 3, variations_per_army: 6, iterations: 10 };
const SCENARIOS: usize = 16;
/// How often a power plays greedily instead, so that the weights also learn what mistakes cost.
const MISTAKES: f64 = 0.1;
/// How much of a later error is passed back through each year: the lambda of TD(lambda).
const HINDSIGHT: f32 = 0.7;
/// Each generation is fitted to its own games and those of this many before it.
const GENERATIONS_KEPT: usize = 2;
const EPOCHS: usize = 20;
const FIRST_STEP: f32 = 0.01;

struct Lesson {
    features: ByPower<Features>,
    years_left: u32,
    chances: ByPower<f32>,
}

/// Each feature's name, with its weights for a last year and for a distant end. The same call gives the same weights.
pub fn fit_outlook(maps: &[Arc<Map>], generations: usize, games_each: usize) -> Vec<(&'static str, [f32; 2])> {
    let (mut weights, mut dice) = (Weights::default(), Dice::seed_from_u64(0));
    // To begin with, only centres count.
    (weights.near[0], weights.far[0]) = (1.0, 1.0);
    let mut played: Vec<Vec<Lesson>> = Vec::new();
    for generation in 0..generations {
        played.push(maps.iter().cycle().take(games_each).flat_map(|map| play(map, &weights, &mut dice)).collect());
        let mut lessons: Vec<_> = played[generation.saturating_sub(GENERATIONS_KEPT)..].iter().flatten().collect();
        for epoch in 0..EPOCHS {
            lessons.shuffle(&mut dice);
            let step = FIRST_STEP * outlook::decay(epoch as f32 / 5.0);
            lessons.iter().for_each(|lesson| learn(&mut weights, lesson, step));
        }
    }
    features::NAMES.into_iter().zip(weights.near.into_iter().zip(weights.far).map(Into::into)).collect()
}

fn play(map: &Map, weights: &Weights, dice: &mut Dice) -> Vec<Lesson> {
    let (position, civil_disorder) = (Position::opening(map), ByPower::default());
    let mut board = Board { map, position, years_left: Options::USUAL_YEARS, civil_disorder };
    let mut years = Vec::new();
    while !board.is_over() {
        let scenarios = Search { board, judge: Outlook::new(weights, None) }.forecast(&EFFORT, SCENARIOS, dice);
        let outcomes: Vec<_> =
            scenarios.iter().map(|orders| weights.chances(&board.after(board.movement(orders)))).collect();
        let expected =
            ByPower::from_fn(|power| outcomes.iter().map(|each| each[power]).sum::<f32>() / SCENARIOS as f32);
        years.push((board, expected));
        let mut orders = scenarios[0];
        for power in board.active() {
            if dice.random_bool(MISTAKES) {
                orders = board.overlaid(orders, power, &board.greedy(power, dice));
            }
        }
        board = board.after(board.movement(&orders));
    }

    let mut error = ByPower::<f32>::default();
    let lesson = |(board, expected): (Board, ByPower<f32>)| {
        let (chances, guessed) =
            (ByPower::from_fn(|power| expected[power] + HINDSIGHT * error[power]), weights.chances(&board));
        error = ByPower::from_fn(|power| chances[power] - guessed[power]);
        Lesson { features: features::of(&board), years_left: board.years_left, chances }
    };
    // The opening board is never judged.
    years.into_iter().skip(1).rev().map(lesson).collect()
}

/// One step of gradient descent on the cross-entropy.
fn learn(weights: &mut Weights, Lesson { features, years_left, chances }: &Lesson, step: f32) {
    let (guessed, nearness) = (outlook::softmax(&weights.at(*years_left), features), outlook::nearness(*years_left));
    for power in Power::ALL {
        let pull = step * (chances[power] - guessed[power]);
        for (index, feature) in features[power].iter().enumerate() {
            weights.near[index] += pull * feature * nearness;
            weights.far[index] += pull * feature * (1.0 - nearness);
        }
    }
}
