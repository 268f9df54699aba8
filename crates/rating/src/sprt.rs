//! A sequential probability ratio test on the mean of scores between 0 and 1.
//!
//! Two of Wald's tests run side by side: "even" against "better by the margin", and "even" against "worse by the
//! margin". A test of "no worse" runs the second alone. The likelihoods are those of [`Scores`], which for pairs of
//! games makes it the pentanomial test of chess engine testing.

use crate::{Estimate, Scores};

/// Half the 95th percentile of chi-squared with one degree of freedom.
const DESCENT_95: f64 = 1.920_729;

/// What a test decides between, and how often it may be wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hypotheses {
    /// The smallest distance of the mean score from one half that matters. Above 0 and below 0.5.
    pub margin: f64,
    /// The chance of calling one of two equals better or worse.
    pub alpha: f64,
    /// The chance of missing a difference as large as the margin.
    pub beta: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Better,
    Worse,
    /// Any difference is smaller than the margin.
    Even,
    /// Any loss is smaller than the margin.
    NoWorse,
}

#[derive(Clone, Debug)]
pub struct Sprt {
    hypotheses: Hypotheses,
    only_asks_if_worse: bool,
    scores: Scores,
    better_ruled_out: bool,
    worse_ruled_out: bool,
    verdict: Option<Verdict>,
}

impl Sprt {
    /// Finds better, worse or even.
    pub fn new(hypotheses: Hypotheses) -> Self {
        Self {
            hypotheses,
            only_asks_if_worse: false,
            scores: Scores::default(),
            better_ruled_out: false,
            worse_ruled_out: false,
            verdict: None,
        }
    }

    /// Finds worse or no worse, which takes fewer scores.
    pub fn no_worse(hypotheses: Hypotheses) -> Self {
        Self { only_asks_if_worse: true, ..Self::new(hypotheses) }
    }

    /// Adds the scores of independent units, and then looks whether the answer is known. A verdict is final.
    pub fn observe(&mut self, scores: impl IntoIterator<Item = f64>) -> Option<Verdict> {
        if self.verdict.is_none() {
            scores.into_iter().for_each(|score| self.scores.add(score));
            self.verdict = self.decide();
        }
        self.verdict
    }

    /// The verdict once no more scores will come. A few lopsided ones cannot reach the bound as evidence for a lead of
    /// the margin's size, but may as evidence for the lead that they show.
    pub fn conclude(&mut self) -> Option<Verdict> {
        let [rule_out, accept] = self.bounds();
        let is_unequal = -self.scores.log_likelihood(0.5) >= accept;
        let is_not_at_margin = self.scores.log_likelihood(0.5 - self.hypotheses.margin) <= rule_out;
        self.verdict = self.verdict.or_else(|| {
            self.first_of([
                (Verdict::Better, is_unequal),
                (Verdict::Worse, is_unequal),
                (Verdict::NoWorse, is_not_at_margin),
            ])
        });
        self.verdict
    }

    /// The log-likelihood ratios of "better" and of "worse", each against "even".
    pub fn log_ratios(&self) -> [f64; 2] {
        let even = self.scores.log_likelihood(0.5);
        [1.0, -1.0].map(|sign| self.scores.log_likelihood(0.5 + sign * self.hypotheses.margin) - even)
    }

    /// The log-likelihood ratios at which a hypothesis is ruled out, and accepted.
    pub fn bounds(&self) -> [f64; 2] {
        let Hypotheses { alpha, beta, .. } = self.hypotheses;
        let alpha = if self.only_asks_if_worse { alpha } else { alpha / 2.0 };
        [(beta / (1.0 - alpha)).ln(), ((1.0 - beta) / alpha).ln()]
    }

    /// The mean score, with a 95% interval that takes no account of when the test stopped.
    pub fn mean_score(&self) -> Option<Estimate> {
        self.scores.mean_within(DESCENT_95)
    }

    fn decide(&mut self) -> Option<Verdict> {
        let ([better, worse], [rule_out, accept]) = (self.log_ratios(), self.bounds());
        self.better_ruled_out |= better <= rule_out;
        self.worse_ruled_out |= worse <= rule_out;
        self.first_of([
            (Verdict::Better, better >= accept),
            (Verdict::Worse, worse >= accept),
            (Verdict::Even, self.better_ruled_out && self.worse_ruled_out),
            (Verdict::NoWorse, self.worse_ruled_out),
        ])
    }

    /// The first of the accepted verdicts that this test can give, and that the interval agrees with.
    fn first_of(&self, verdicts: impl IntoIterator<Item = (Verdict, bool)>) -> Option<Verdict> {
        let can_give = |verdict| verdict == Verdict::Worse || (verdict == Verdict::NoWorse) == self.only_asks_if_worse;
        let mut accepted = verdicts.into_iter().filter_map(|(verdict, is_accepted)| is_accepted.then_some(verdict));
        accepted.find(|&verdict| can_give(verdict) && self.agrees(verdict))
    }

    /// Whether the whole interval of the mean score says the same as `verdict`.
    fn agrees(&self, verdict: Verdict) -> bool {
        self.mean_score().is_some_and(|Estimate { low, high, .. }| match verdict {
            Verdict::Better => low > 0.5,
            Verdict::Worse => high < 0.5,
            Verdict::Even => (0.5 - low).max(high - 0.5) <= self.hypotheses.margin,
            Verdict::NoWorse => 0.5 - low <= self.hypotheses.margin,
        })
    }
}
