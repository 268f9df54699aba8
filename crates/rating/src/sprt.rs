//! A sequential probability ratio test on the mean of scores between 0 and 1.
//!
//! Two of Wald's tests run side by side: "even" against "better by the margin", and "even" against "worse by the
//! margin". Nothing is assumed about how scores are distributed: each hypothesis is given the distribution with its
//! mean that fits the scores best. For pairs of games that is the pentanomial test of chess engine testing. It needs
//! no variance, so it also ends when every score is the same.

use crate::Estimate;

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
}

#[derive(Clone, Debug)]
pub struct Sprt {
    hypotheses: Hypotheses,
    /// Each score seen, and how often.
    scores: Vec<(f64, f64)>,
    better_ruled_out: bool,
    worse_ruled_out: bool,
    verdict: Option<Verdict>,
}

impl Sprt {
    pub fn new(hypotheses: Hypotheses) -> Self {
        Self { hypotheses, scores: Vec::new(), better_ruled_out: false, worse_ruled_out: false, verdict: None }
    }

    /// Adds the scores of independent units, and then looks whether the answer is known. A verdict is final.
    pub fn observe(&mut self, scores: impl IntoIterator<Item = f64>) -> Option<Verdict> {
        if self.verdict.is_none() {
            scores.into_iter().for_each(|score| self.count(score.clamp(0.0, 1.0)));
            self.verdict = self.decide();
        }
        self.verdict
    }

    /// The verdict once no more scores will come. A few lopsided ones cannot reach the bound as evidence for a lead of
    /// the margin's size, but may as evidence for the lead that they show.
    pub fn conclude(&mut self) -> Option<Verdict> {
        if self.verdict.is_none() && -self.log_likelihood(0.5) >= self.bounds()[1] {
            self.verdict = [Verdict::Better, Verdict::Worse].into_iter().find(|&verdict| self.agrees(verdict));
        }
        self.verdict
    }

    /// The log-likelihood ratios of "better" and of "worse", each against "even".
    pub fn log_ratios(&self) -> [f64; 2] {
        let even = self.log_likelihood(0.5);
        [1.0, -1.0].map(|sign| self.log_likelihood(0.5 + sign * self.hypotheses.margin) - even)
    }

    /// The log-likelihood ratios at which a hypothesis is ruled out, and accepted.
    pub fn bounds(&self) -> [f64; 2] {
        let (alpha, beta) = (self.hypotheses.alpha / 2.0, self.hypotheses.beta);
        [(beta / (1.0 - alpha)).ln(), ((1.0 - beta) / alpha).ln()]
    }

    /// The mean score, with a 95% interval that takes no account of when the test stopped.
    pub fn mean_score(&self) -> Option<Estimate> {
        let units: f64 = self.scores.iter().map(|(_, count)| count).sum();
        let value = self.scores.iter().map(|(score, count)| score * count).sum::<f64>() / units;
        let end = |outside| boundary(value, outside, |mean| mean == value || -self.log_likelihood(mean) < DESCENT_95);
        (units > 0.0).then(|| Estimate { value, low: end(0.0), high: end(1.0) })
    }

    fn count(&mut self, score: f64) {
        match self.scores.iter_mut().find(|(seen, _)| *seen == score) {
            Some((_, count)) => *count += 1.0,
            None => self.scores.push((score, 1.0)),
        }
    }

    fn decide(&mut self) -> Option<Verdict> {
        let ([better, worse], [rule_out, accept]) = (self.log_ratios(), self.bounds());
        self.better_ruled_out |= better <= rule_out;
        self.worse_ruled_out |= worse <= rule_out;
        let accepted = [
            (Verdict::Better, better >= accept),
            (Verdict::Worse, worse >= accept),
            (Verdict::Even, self.better_ruled_out && self.worse_ruled_out),
        ];
        accepted
            .into_iter()
            .find(|&(verdict, is_accepted)| is_accepted && self.agrees(verdict))
            .map(|(verdict, _)| verdict)
    }

    /// Whether the whole interval of the mean score says the same as `verdict`.
    fn agrees(&self, verdict: Verdict) -> bool {
        self.mean_score().is_some_and(|Estimate { low, high, .. }| match verdict {
            Verdict::Better => low > 0.5,
            Verdict::Worse => high < 0.5,
            Verdict::Even => (0.5 - low).max(high - 0.5) <= self.hypotheses.margin,
        })
    }

    /// Of the best distribution on 0 to 1 with this mean, against the best of all. That distribution divides each score's
    /// observed share by `1 + tilt * (score - mean)`, and puts any share left over on 0 or 1.
    fn log_likelihood(&self, mean: f64) -> f64 {
        let terms = || self.scores.iter().map(|&(score, count)| (score - mean, count));
        let slope = |tilt: f64| terms().map(|(gap, count)| count * gap / (1.0 + tilt * gap)).sum::<f64>();
        let tilt = boundary(-1.0 / (1.0 - mean), 1.0 / mean, |tilt| slope(tilt) > 0.0);
        -terms().map(|(gap, count)| count * (gap * tilt).ln_1p()).sum::<f64>()
    }
}

/// The point between `inside` and `outside` at which `is_inside` turns false, by bisection.
fn boundary(mut inside: f64, mut outside: f64, is_inside: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..32 {
        let middle = (inside + outside) / 2.0;
        *(if is_inside(middle) { &mut inside } else { &mut outside }) = middle;
    }
    (inside + outside) / 2.0
}
