//! What a comparison found, in figures and in a sentence.

use serde::Serialize;
use tiltyard_game::text::{counted, printable};
use tiltyard_rating::{Estimate, Scores};

use super::judge::{End, Judge};
use super::{Criteria, Score};
use crate::standings::to_tenths;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Better,
    Worse,
    /// Any difference is smaller than the margin.
    Even,
    /// Any loss is smaller than the margin.
    NoWorse,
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
    /// The mean of what each version got in a game, from 0 to 1: the new one's, and the old one's.
    pub shares: [Option<f64>; 2],
    #[serde(flatten)]
    pub criteria: Criteria,
    /// The log-likelihood ratios of "better" and of "worse", each against "even".
    pub log_ratios: [f64; 2],
    /// The ratios at which either is ruled out, and accepted.
    pub bounds: [f64; 2],
}

impl Conclusion {
    pub(super) fn new(names: [&str; 2], judge: &Judge) -> Self {
        let verdict = match judge.end {
            Some(End::Verdict(tiltyard_rating::Verdict::Better)) => Verdict::Better,
            Some(End::Verdict(tiltyard_rating::Verdict::Worse)) => Verdict::Worse,
            Some(End::Verdict(tiltyard_rating::Verdict::Even)) if judge.decided > 0 => Verdict::Even,
            Some(End::Verdict(tiltyard_rating::Verdict::NoWorse)) if judge.decided > 0 => Verdict::NoWorse,
            _ => Verdict::Undecided,
        };
        let mean = judge.test.mean_score();
        let in_elo = |score| Some(to_tenths(judge.scale.lead_for(score))).filter(|lead| lead.is_finite());
        let [lead, low, high] = mean.map(|mean| [mean.value, mean.low, mean.high].map(in_elo)).unwrap_or_default();
        let share = |scores: &Scores| scores.mean().map(|mean| (mean.value * 1e4).round() / 1e4);
        let shares = judge.shares.each_ref().map(share);

        let [new, old] = names.map(printable);
        let games = counted(judge.counted, if judge.has_seen_repeats { "different game" } else { "game" });
        let sentence = if judge.decided == 0 && judge.counted > 0 {
            format!("No game was decided: {games} ended level, which says nothing of whether {new} or {old} is better.")
        } else {
            let size = match prize(judge.criteria.score) {
                None => size_in_elo(lead, low, high),
                Some(prize) => size_in_shares(judge, prize, shares).unwrap_or_default(),
            };
            let rest = if judge.end == Some(End::Repetition) { " Further games would only repeat these." } else { "" };
            format!("{}{size} after {games}.{rest}", finding([&new, &old], verdict, judge))
        };
        Self {
            verdict,
            sentence,
            new: names[0].to_owned(),
            old: names[1].to_owned(),
            decided: judge.decided,
            lead,
            low,
            high,
            shares,
            criteria: judge.criteria,
            log_ratios: judge.test.log_ratios(),
            bounds: judge.test.bounds(),
        }
    }
}

/// What the shares are of. A finishing order is told in Elo points instead.
fn prize(score: Score) -> Option<&'static str> {
    match score {
        Score::Rank => None,
        Score::Win => Some("the wins"),
        Score::Payout => Some("the pot"),
    }
}

fn finding([new, old]: [&str; 2], verdict: Verdict, judge: &Judge) -> String {
    let Criteria { score, margin, no_worse, .. } = judge.criteria;
    let margin = match prize(score) {
        None => format!("{margin} Elo points"),
        Some(prize) => format!("{:.1}% of {prize}", 100.0 * judge.scale.gain(margin)),
    };
    let (against, mean) = (if judge.has_field { " against this field" } else { "" }, judge.test.mean_score());
    match verdict {
        Verdict::Better => format!("{new} is better than {old}{against}"),
        Verdict::Worse => format!("{new} is worse than {old}{against}"),
        Verdict::Even => format!("{new} and {old} are evenly matched{against}, to within {margin}"),
        Verdict::NoWorse => format!("{new} is no worse than {old}{against}, to within {margin}"),
        Verdict::Undecided if mean.is_some_and(|mean| mean.low > 0.5) => {
            format!("{new} is ahead of {old}{against}, but the games are too few for a verdict")
        }
        Verdict::Undecided if mean.is_some_and(|mean| mean.high < 0.5) => {
            format!("{new} is behind {old}{against}, but the games are too few for a verdict")
        }
        Verdict::Undecided if no_worse => {
            format!("The games are too few to say whether {new} is worse than {old}{against}")
        }
        Verdict::Undecided => match judge.end {
            Some(End::Cap) => format!("{new} and {old} could not be told apart{against} before the cap"),
            Some(_) => format!("{new} and {old} could not be told apart{against}"),
            None => format!("{new} and {old} cannot be told apart{against} yet"),
        },
    }
}

fn size_in_shares(judge: &Judge, prize: &str, [new, old]: [Option<f64>; 2]) -> Option<String> {
    let Estimate { low, high, .. } = judge.test.mean_score()?;
    let [new, old, low, high] =
        [new?, old?, judge.scale.gain_for(low), judge.scale.gain_for(high)].map(|share| 100.0 * share);
    Some(format!(": {new:.1}% of {prize} to {old:.1}% (95% interval of the difference {low:+.1} to {high:+.1})"))
}

fn size_in_elo(lead: Option<f64>, low: Option<f64>, high: Option<f64>) -> String {
    match [lead, low, high].map(|figure| figure.map(|figure| figure.round() as i64)) {
        [Some(lead), Some(low), Some(high)] => format!(": {lead:+} Elo (95% interval {low:+} to {high:+})"),
        [_, Some(low), _] => format!(": {low:+} Elo or more"),
        [_, _, Some(high)] => format!(": {high:+} Elo or less"),
        _ => String::new(),
    }
}
