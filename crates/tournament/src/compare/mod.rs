//! Plays two versions until it is known which is better.

mod conclusion;
mod judge;

use std::sync::Arc;

use serde_json::json;
use tiltyard_players::Entrant;
use tiltyard_rating::{Hypotheses, Sprt, expected_score};

pub use self::conclusion::{Conclusion, Verdict};
use self::judge::Judge;
use crate::definition::Definition;
use crate::history::{self, Report};
use crate::schedule::Schedule;
use crate::scheduler::FixedSchedule;
use crate::spec::{Terms, TournamentSpec};
use crate::tournament::MOST_GAMES;
use crate::{Error, Format, Invalid, Run, RunContext, admission, run};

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

impl Comparison {
    pub fn run(mut self, mut context: RunContext) -> Result<(Conclusion, Report, Run), Error> {
        self.check_numbers()?;
        self.tell_apart()?;
        let (spec, fixtures, step) = self.plan(&context)?;
        let mut judge = Judge::new(fixtures, Sprt::new(self.hypotheses()), step);
        let (id, run) = run::run(&spec, &mut judge, &mut context)?;
        let conclusion = Conclusion::new(&self, &judge);
        if judge.end.is_some() {
            // Games that were played ahead of the verdict are left out, so that it does not depend on --jobs.
            let definition = Definition { conclusion: Some(conclusion.sentence.clone()), ..spec.definition.clone() };
            context.writer.write(move |batch| batch.finish_tournament(id, &definition, judge.judged))?;
        }
        Ok((conclusion, history::just_run(context.store, id)?, run))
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
    fn plan(&self, context: &RunContext) -> Result<(Arc<TournamentSpec>, FixedSchedule, u32), Error> {
        let terms = self.terms.completed()?;
        let mut opponents = self.field.clone();
        terms.put_in_order(&mut opponents);
        let entrants = [self.new.clone(), self.old.clone()].into_iter().chain(opponents).collect();
        let mut field = admission::admit(context, &terms, entrants, self.invalid.clone())?;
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
        let spec = Arc::new(TournamentSpec::new(
            &context.host,
            terms,
            field,
            (Format::Comparison, variant),
            schedule.rounds(),
            games,
        )?);
        Ok((spec, FixedSchedule::new(schedule, games), step))
    }

    /// How much of a lead shows in a unit's score. Against a field, each version plays only half of its games.
    fn sensitivity(&self) -> f64 {
        if self.field.is_empty() { 1.0 } else { 0.5 }
    }

    fn hypotheses(&self) -> Hypotheses {
        let margin = self.sensitivity() * (expected_score(self.margin) - 0.5);
        Hypotheses { margin, alpha: self.alpha, beta: self.beta }
    }
}
