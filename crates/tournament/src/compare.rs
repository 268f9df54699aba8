//! Plays two versions until it is known which is better.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use serde::Serialize;
use serde_json::json;
use tiltyard_catalog::Entrant;
use tiltyard_game::text::{counted, printable};
use tiltyard_rating::{Estimate, Hypotheses, Sprt, expected_score};

use crate::definition::Definition;
use crate::history::{self, Report};
use crate::plan::{Plan, Terms};
use crate::result::GameResult;
use crate::schedule::{NEW, OLD, Schedule};
use crate::standings::to_tenths;
use crate::tournament::MOST_GAMES;
use crate::{Error, Format, Invalid, Means, Run, admission, run};

pub struct Comparison {
    pub terms: Terms,
    pub new: Entrant,
    pub old: Entrant,
    /// Opponents for both. With none, the two play each other.
    pub field: Vec<Entrant>,
    /// Opponents already known to be out.
    pub invalid: Vec<Invalid>,
    /// The smallest difference that matters, in Elo points.
    pub margin: f64,
    /// The chance of calling one of two equals better or worse.
    pub alpha: f64,
    /// The chance of missing a difference as large as the margin.
    pub beta: f64,
    /// Where the test gives up. It is rounded down to whole pairs, or whole rounds of the field.
    pub max_games: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Better,
    Worse,
    /// Any difference is smaller than the margin.
    Even,
    /// The games ran out, or the run was stopped.
    Undecided,
}

/// What a comparison found. It is all said of the new version.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Answer {
    pub verdict: Verdict,
    pub sentence: String,
    pub new: String,
    pub old: String,
    /// Its lead in Elo points, with a 95% interval that takes no account of the early stop.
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

impl Comparison {
    pub fn run(mut self, mut means: Means) -> Result<(Answer, Report, Run), Error> {
        self.check_numbers()?;
        self.tell_apart()?;
        let (plan, step) = self.plan(&means)?;
        let mut judge = Judge {
            plan: &plan,
            test: Sprt::new(self.hypotheses()),
            step,
            early: BTreeMap::new(),
            judged: 0,
            verdict: None,
        };
        let (id, run) = run::run(&plan, &mut means, &mut |position, result| judge.hear(position, result))?;

        let is_over = judge.verdict.is_some() || judge.judged == plan.games;
        if is_over {
            // Games that were played ahead of the verdict are left out, so that it does not depend on --jobs.
            means.store.finish_tournament(id, &plan.definition, judge.judged)?;
        }
        let (mut report, fit) = history::just_run(means.store, id)?;
        let answer = self.answer(&judge, fit.difference(NEW, OLD), report.games);
        if is_over {
            report.tournament.conclusion = Some(answer.sentence.clone());
            let definition = Definition { conclusion: Some(answer.sentence.clone()), ..plan.definition.clone() };
            means.store.finish_tournament(id, &definition, judge.judged)?;
        }
        Ok((answer, report, run))
    }

    fn check_numbers(&self) -> Result<(), Error> {
        let limits = [
            ("the margin", self.margin, 1.0, 800.0),
            ("alpha", self.alpha, 0.000_001, 0.4),
            ("beta", self.beta, 0.000_001, 0.4),
            ("the most games", self.max_games.into(), 2.0, MOST_GAMES.into()),
        ];
        match limits.into_iter().find(|(_, value, least, most)| !(least..=most).contains(&value)) {
            Some((what, value, least, most)) => {
                Err(Error::Usage(format!("{what} must be from {least} to {most}, not {value}")))
            }
            None => Ok(()),
        }
    }

    /// Two versions of one file have one name, and the field is often the folder that they are in.
    fn tell_apart(&mut self) -> Result<(), Error> {
        let versions = [&self.new, &self.old];
        if !self.field.is_empty() && self.field.iter().all(|opponent| versions.contains(&opponent)) {
            return Err(Error::Usage("the field holds nobody but the two versions".into()));
        }
        self.field.retain(|opponent| !versions.contains(&opponent));
        let is_taken =
            |name: &String| versions.into_iter().chain(&self.field).filter(|other| other.name == *name).count() > 1;
        if versions.iter().any(|version| is_taken(&version.name)) {
            self.new.name += " (new)";
            self.old.name += " (old)";
        }
        Ok(())
    }

    /// Also returns how many games are played between two looks at the evidence.
    fn plan(&self, means: &Means) -> Result<(Arc<Plan>, u32), Error> {
        let terms = self.terms.completed()?;
        let mut opponents = self.field.clone();
        opponents.sort_by(|a, b| a.name.cmp(&b.name));
        let entrants = [self.new.clone(), self.old.clone()].into_iter().chain(opponents).collect();
        let mut field = admission::admit(means, &terms, entrants, self.invalid.clone())?;
        if !field.entrants.iter().take(2).eq([&self.new, &self.old]) {
            return Err(admission::refusal("a comparison needs both versions to play", &field.invalid));
        }
        let has_field = !self.field.is_empty() || !self.invalid.is_empty();
        if has_field && field.ranked == 2 {
            return Err(admission::refusal("a field needs an opponent that can play", &field.invalid));
        }
        if !has_field {
            field.fill_tables(&terms);
        }

        let design = if has_field { Schedule::against_field } else { Schedule::duel };
        let schedule = |rounds| design(field.names(), terms.seed, rounds, terms.sides());
        let round = schedule(1).games() as u32;
        // Stopping within a round would favour the opponents who come first.
        let step = if has_field { round } else { 2 };
        let games = self.max_games / step * step;
        if games == 0 {
            return Err(Error::Usage(format!("one round of this field takes {round} games; allow at least that many")));
        }
        let (schedule, variant) = (schedule(games.div_ceil(round)), json!([self.margin, self.alpha, self.beta]));
        Ok((Plan::new(&means.host, terms, field, (Format::Comparison, variant), schedule, games)?, step))
    }

    fn hypotheses(&self) -> Hypotheses {
        // Against a field, a lead shows in only half of a unit's games.
        let share = if self.field.is_empty() { 1.0 } else { 0.5 };
        Hypotheses { margin: share * (expected_score(self.margin) - 0.5), alpha: self.alpha, beta: self.beta }
    }

    fn answer(&self, judge: &Judge, lead: Option<Estimate>, games: u32) -> Answer {
        let verdict = judge.verdict.unwrap_or(Verdict::Undecided);
        let (new, old, margin) = (printable(&self.new.name), printable(&self.old.name), self.margin);
        let finding = match verdict {
            Verdict::Better => format!("{new} is better than {old}"),
            Verdict::Worse => format!("{new} is worse than {old}"),
            Verdict::Even => format!("{new} and {old} are evenly matched, to within {margin} Elo points"),
            Verdict::Undecided if judge.judged == judge.plan.games => {
                format!("The cap came before it was clear whether {new} is better than {old}")
            }
            Verdict::Undecided => format!("It is not clear yet whether {new} is better than {old}"),
        };
        let against = if self.field.is_empty() { "" } else { " against this field" };
        let whole = |figure: f64| figure.round() as i64;
        let size = lead.map(|Estimate { value, low, high }| {
            format!(": {:+} Elo ({:+} to {:+})", whole(value), whole(low), whole(high))
        });
        Answer {
            verdict,
            sentence: format!("{finding}{against}{} after {}.", size.unwrap_or_default(), counted(games, "game")),
            new: self.new.name.clone(),
            old: self.old.name.clone(),
            lead: lead.map(|lead| to_tenths(lead.value)),
            low: lead.map(|lead| to_tenths(lead.low)),
            high: lead.map(|lead| to_tenths(lead.high)),
            margin,
            alpha: self.alpha,
            beta: self.beta,
            log_ratios: judge.test.log_ratios(),
            bounds: judge.test.bounds(),
        }
    }
}

/// Feeds the test in the schedule's order. In the order of arrival, short games would count first.
struct Judge<'a> {
    plan: &'a Plan,
    test: Sprt,
    step: u32,
    /// The scores of games that wait for earlier ones. A void game has none.
    early: BTreeMap<u32, Option<f64>>,
    judged: u32,
    verdict: Option<Verdict>,
}

impl Judge<'_> {
    fn hear(&mut self, position: u32, result: Option<&GameResult>) -> ControlFlow<()> {
        let sides = self.plan.schedule.fixture(position).place.sides;
        self.early.insert(position, result.filter(|result| !result.void).map(|result| score(&sides, result)));
        while self.verdict.is_none() && self.early.range(..self.judged + self.step).count() == self.step as usize {
            self.judged += self.step;
            let scores: Vec<Option<f64>> =
                (0..self.step).map(|_| self.early.pop_first().and_then(|(_, score)| score)).collect();
            // A unit is fair only when it is whole.
            let mean = |unit: &[Option<f64>]| Some(unit.iter().copied().sum::<Option<f64>>()? / unit.len() as f64);
            self.verdict = self
                .test
                .observe(scores.chunks(self.plan.schedule.games_per_unit()).filter_map(mean))
                .map(Verdict::from);
        }
        if self.verdict.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// How much a game speaks for the new version, from 0 to 1.
fn score(entrants: &[usize], result: &GameResult) -> f64 {
    let rank = |version| entrants.iter().position(|&entrant| entrant == version).map(|side| result.sides[side].rank);
    let points = |rank: u8, against: u8| (f64::from(rank < against) + f64::from(rank <= against)) / 2.0;
    // Less the half point that a side draws with itself.
    let share = |rank| {
        (result.sides.iter().map(|side| points(rank, side.rank)).sum::<f64>() - 0.5) / (entrants.len() - 1) as f64
    };
    match (rank(NEW), rank(OLD)) {
        (Some(new), Some(old)) => points(new, old),
        (Some(new), None) => share(new),
        (None, old) => old.map_or(0.5, |old| 1.0 - share(old)),
    }
}

impl From<tiltyard_rating::Verdict> for Verdict {
    fn from(verdict: tiltyard_rating::Verdict) -> Self {
        match verdict {
            tiltyard_rating::Verdict::Better => Self::Better,
            tiltyard_rating::Verdict::Worse => Self::Worse,
            tiltyard_rating::Verdict::Even => Self::Even,
        }
    }
}
