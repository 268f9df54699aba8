//! Each power's chance of winning the game, as read from a board.
//!
//! A power's score is a weighted sum of its [`features`], and the chances are the softmax of the scores. The weights were
//! fitted to whole games by `examples/fit_outlook.rs`. No feature names a region, so they serve on any map.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::LazyLock;

use super::features::{self, Features};
use crate::house::search::{Board, Judge};
use crate::power::{ByPower, Power};
use crate::region::Holdings;

/// What owning every centre adds to a chance of winning, so that a lost game is still played for a place.
const CENTRES: f32 = 0.1;

/// What each feature is worth with one year to go, and with no end in sight.
#[derive(Clone, Copy, Default)]
pub(super) struct Weights {
    pub(super) near: Features,
    pub(super) far: Features,
}

pub(super) static FITTED: LazyLock<Weights> = LazyLock::new(|| {
    let named: HashMap<&str, [f32; 2]> =
        serde_json::from_str(include_str!("../../../assets/outlook.json")).expect("the weights are valid");
    let column = |index: usize| features::NAMES.map(|name| named[name][index]);
    Weights { near: column(0), far: column(1) }
});

impl Weights {
    /// The weights that apply with `years_left` to play.
    pub(super) fn at(&self, years_left: u32) -> Features {
        let nearness = nearness(years_left);
        std::array::from_fn(|index| nearness * self.near[index] + (1.0 - nearness) * self.far[index])
    }

    pub(super) fn chances(&self, board: &Board) -> ByPower<f32> {
        if !board.is_over() {
            return softmax(&self.at(board.years_left), &features::of(board));
        }
        let centres = Power::ALL.map(|power| board.position.owners.of(power).len());
        let most = centres.into_iter().max();
        normalised(centres.map(|count| f32::from(Some(count) == most)))
    }
}

pub(super) fn nearness(years_left: u32) -> f32 {
    1.0 / years_left as f32
}

pub(super) fn softmax(weights: &Features, features: &ByPower<Features>) -> ByPower<f32> {
    let mut scores = [0.0; Power::COUNT];
    for (index, weight) in weights.iter().enumerate() {
        scores.iter_mut().zip(&features.0).for_each(|(score, own)| *score += weight * own[index]);
    }
    let best = scores.into_iter().fold(f32::MIN, f32::max);
    normalised(scores.map(|score| decay(best - score)))
}

fn normalised(weights: [f32; Power::COUNT]) -> ByPower<f32> {
    let total: f32 = weights.iter().sum();
    ByPower(weights.map(|weight| weight / total))
}

/// Close to `exp(-gap)`. Unlike that, it gives the same bits on every system.
pub(super) fn decay(gap: f32) -> f32 {
    1.0 / (0..6).fold(1.0 + gap.min(50.0) / 64.0, |root, _| root * root)
}

/// What `board` is worth to `power`, leaving grudges aside.
pub(super) fn stake(board: &Board, power: Power) -> f32 {
    FITTED.chances(board)[power] + place(board, power)
}

fn place(board: &Board, power: Power) -> f32 {
    CENTRES * board.position.owners.of(power).len() as f32 / board.map.centres().len() as f32
}

/// Judges the outcomes of one board by the chance of winning. Most plans lead to an outcome that it has seen before.
pub(super) struct Outlook<'a> {
    weights: &'a Weights,
    grudges: Option<Grudges>,
    seen: RefCell<HashMap<Holdings, ByPower<f32>>>,
}

/// How much of its own chance `holder` would give up to take a whole one from each other power.
#[derive(Clone, Copy)]
pub(super) struct Grudges {
    pub(super) holder: Power,
    pub(super) against: ByPower<f32>,
}

impl<'a> Outlook<'a> {
    pub(super) fn new(weights: &'a Weights, grudges: Option<Grudges>) -> Outlook<'a> {
        Outlook { weights, grudges, seen: RefCell::default() }
    }

    /// The same judge, for another board.
    pub(super) fn afresh(&self) -> Outlook<'a> {
        Outlook::new(self.weights, self.grudges)
    }

    fn worths(&self, board: &Board) -> ByPower<f32> {
        let chances = self.weights.chances(board);
        let mut worths = ByPower::from_fn(|power| chances[power] + place(board, power));
        if let Some(Grudges { holder, against }) = self.grudges {
            worths[holder] -= holder.others().map(|other| against[other] * chances[other]).sum::<f32>();
        }
        worths
    }
}

impl Judge for Outlook<'_> {
    fn worth(&self, board: &Board, moved: Holdings, power: Power) -> f32 {
        self.seen.borrow_mut().entry(moved).or_insert_with(|| self.worths(&board.after(moved)))[power]
    }
}
