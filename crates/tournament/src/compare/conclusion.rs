//! What a comparison found, in figures and in a sentence.

use serde::Serialize;
use tiltyard_game::text::{counted, printable};
use tiltyard_rating::{Estimate, lead_for_score};

use super::Comparison;
use super::judge::{End, Judge};
use crate::standings::to_tenths;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Better,
    Worse,
    /// Any difference is smaller than the margin.
    Even,
    /// The games ran out, none of them had a winner, or the run was stopped.
    Undecided,
}

/// It is all said of the new version.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Conclusion {
    pub verdict: Verdict,
    pub sentence: String,
    pub new: String,
    pub old: String,
    /// How many of the games that counted were not drawn.
    pub decided: usize,
    /// Its lead in Elo points, with a 95% interval that takes no account of the early stop. A figure is
    /// `None` where it is infinite, as after a perfect score.
    pub lead: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub margin: f64,
    pub alpha: f64,
    pub beta: f64,
    /// The log-likelihood ratios of "better" and of "worse", each against "even".
    pub log_ratios: [f64; 2],
    /// The ratios at which either is ruled out, and accepted.
    pub bounds: [f64; 2],
}

impl Conclusion {
    pub(super) fn new(comparison: &Comparison, judge: &Judge) -> Self {
        let verdict = match judge.end {
            Some(End::Verdict(tiltyard_rating::Verdict::Better)) => Verdict::Better,
            Some(End::Verdict(tiltyard_rating::Verdict::Worse)) => Verdict::Worse,
            Some(End::Verdict(tiltyard_rating::Verdict::Even)) if judge.decided > 0 => Verdict::Even,
            _ => Verdict::Undecided,
        };
        let in_elo = |score: f64| lead_for_score(0.5 + (score - 0.5) / comparison.sensitivity());
        let figures = |Estimate { value, low, high }| [value, low, high].map(|score| Some(to_tenths(in_elo(score))));
        let [lead, low, high] =
            judge.test.mean_score().map(figures).unwrap_or_default().map(|f| f.filter(|f| f.is_finite()));

        let (new, old) = (printable(&comparison.new.name), printable(&comparison.old.name));
        let games = counted(judge.counted, if judge.has_seen_repeats { "different game" } else { "game" });
        let sentence = if judge.decided == 0 && judge.counted > 0 {
            format!("No game was decided: {games} ended level, which says nothing of whether {new} or {old} is better.")
        } else {
            let finding = finding(comparison, verdict, judge.end, [low, high]);
            let rest = if judge.end == Some(End::Repetition) { " Further games would only repeat these." } else { "" };
            format!("{finding}{} after {games}.{rest}", size(lead, low, high))
        };
        Self {
            verdict,
            sentence,
            new: comparison.new.name.clone(),
            old: comparison.old.name.clone(),
            decided: judge.decided,
            lead,
            low,
            high,
            margin: comparison.margin,
            alpha: comparison.alpha,
            beta: comparison.beta,
            log_ratios: judge.test.log_ratios(),
            bounds: judge.test.bounds(),
        }
    }
}

fn finding(comparison: &Comparison, verdict: Verdict, end: Option<End>, [low, high]: [Option<f64>; 2]) -> String {
    let (new, old, margin) = (printable(&comparison.new.name), printable(&comparison.old.name), comparison.margin);
    let against = if comparison.field.is_empty() { "" } else { " against this field" };
    match verdict {
        Verdict::Better => format!("{new} is better than {old}{against}"),
        Verdict::Worse => format!("{new} is worse than {old}{against}"),
        Verdict::Even => format!("{new} and {old} are evenly matched{against}, to within {margin} Elo points"),
        Verdict::Undecided if low.is_some_and(|low| low > 0.0) => {
            format!("{new} is ahead of {old}{against}, but the games are too few for a verdict")
        }
        Verdict::Undecided if high.is_some_and(|high| high < 0.0) => {
            format!("{new} is behind {old}{against}, but the games are too few for a verdict")
        }
        Verdict::Undecided => match end {
            Some(End::Cap) => format!("{new} and {old} could not be told apart{against} before the cap"),
            Some(_) => format!("{new} and {old} could not be told apart{against}"),
            None => format!("{new} and {old} cannot be told apart{against} yet"),
        },
    }
}

fn size(lead: Option<f64>, low: Option<f64>, high: Option<f64>) -> String {
    match [lead, low, high].map(|figure| figure.map(|figure| figure.round() as i64)) {
        [Some(lead), Some(low), Some(high)] => format!(": {lead:+} Elo (95% interval {low:+} to {high:+})"),
        [_, Some(low), _] => format!(": {low:+} Elo or more"),
        [_, _, Some(high)] => format!(": {high:+} Elo or less"),
        _ => String::new(),
    }
}
