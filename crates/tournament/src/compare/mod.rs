//! Plays two versions until it is known which is better.

mod conclusion;
mod criteria;
mod judge;
mod score;
#[cfg(test)]
pub(crate) mod simulation;

use std::sync::Arc;

use tiltyard_game::Descriptor;
use tiltyard_players::Entrant;

pub use self::conclusion::{Conclusion, Verdict};
pub use self::criteria::Criteria;
pub(crate) use self::criteria::within;
use self::judge::Judge;
pub use self::score::Score;
use crate::definition::Definition;
use crate::history::{self, Report};
use crate::schedule::Schedule;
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
    pub criteria: Criteria,
    /// Where the test gives up. It is rounded down to whole pairs, or whole rounds of the field.
    pub max_games: u32,
}

impl Comparison {
    pub fn run(mut self, mut context: RunContext) -> Result<(Conclusion, Report, Run), Error> {
        self.criteria = self.criteria.checked(self.terms.game.about())?;
        within("the most games", self.max_games.into(), 2.0, MOST_GAMES.into())?;
        self.tell_apart()?;
        let (spec, mut judge) = self.plan(&context)?;
        let (id, run) = run::run(&spec, &mut judge, &mut context)?;
        let conclusion = Conclusion::new([&self.new.name, &self.old.name], &judge);
        if judge.end.is_some() {
            // Games that were played ahead of the verdict are left out, so that it does not depend on --jobs.
            let definition = Definition { conclusion: Some(conclusion.sentence.clone()), ..spec.definition.clone() };
            context.writer.write(move |batch| batch.finish_tournament(id, &definition, judge.judged))?;
        }
        Ok((conclusion, history::just_run(context.store, id)?, run))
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

    fn plan(&self, context: &RunContext) -> Result<(Arc<TournamentSpec>, Judge), Error> {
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

        let design = Design { game: terms.game.about(), names: field.names(), seed: terms.seed, has_field };
        let judge = Judge::new(&design, self.criteria, self.max_games)?;
        let (rounds, games) = (judge.fixtures.schedule.rounds(), judge.fixtures.games);
        let format = (Format::Comparison, self.criteria.variant());
        Ok((Arc::new(TournamentSpec::new(&context.host, terms, field, format, rounds, games)?), judge))
    }
}

/// How two versions are seated.
pub(crate) struct Design {
    pub(crate) game: &'static Descriptor,
    /// The new version, the old one, and then the field or the house player that fills their tables.
    pub(crate) names: Vec<String>,
    pub(crate) seed: u64,
    pub(crate) has_field: bool,
}

impl Design {
    pub(crate) fn schedule(&self, rounds: u32) -> Schedule {
        let schedule = if self.has_field { Schedule::against_field } else { Schedule::duel };
        schedule(self.names.clone(), self.seed, rounds, self.game.sides)
    }

    /// How many games are played between two looks at the evidence. Stopping within a round would favour the opponents
    /// who come first.
    pub(crate) fn step(&self) -> u32 {
        if self.has_field { self.schedule(1).games() as u32 } else { 2 }
    }
}
