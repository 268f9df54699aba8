//! Searches a player's parameters, and then tests its choice on fresh seeds.
//!
//! The search's own scores flatter whatever wins it, so only the closing comparison says how good the choice is.

mod halving;
mod ranges;
#[cfg(test)]
mod simulation;

use std::sync::Arc;

use serde_json::json;
use tiltyard_game::text::{counted, printable};
use tiltyard_players::{Entrant, Params};

use self::halving::Halving;
pub use self::ranges::ParamRange;
use crate::compare::{Design, within};
use crate::definition::Definition;
use crate::history::{self, Report};
use crate::schedule::seed_for;
use crate::spec::{Terms, TournamentSpec};
use crate::tournament::MOST_GAMES;
use crate::{Comparison, Conclusion, Criteria, Error, Format, Invalid, Run, RunContext, admission, run};

const MOST_PARAMETERS: usize = 32;

pub struct Tuning {
    pub terms: Terms,
    /// With its starting values.
    pub player: Entrant,
    pub ranges: Vec<ParamRange>,
    /// The opponents. With none, candidates play the starting values.
    pub field: Vec<Entrant>,
    /// Opponents already known to be out.
    pub invalid: Vec<Invalid>,
    pub criteria: Criteria,
    /// For the search and the closing comparison together.
    pub max_games: u32,
}

pub struct Tuned {
    pub candidates: usize,
    pub search: (Report, Run),
    /// `None` if the search was stopped.
    pub choice: Option<Choice>,
}

pub struct Choice {
    pub best: Params,
    /// Of the player with those values, against the starting ones.
    pub comparison: (Conclusion, Report, Run),
}

struct Search {
    spec: Arc<TournamentSpec>,
    halving: Halving,
    /// In the order of the entrants.
    candidates: Vec<Params>,
}

impl Tuning {
    pub fn run(mut self, mut context: RunContext) -> Result<Tuned, Error> {
        self.check()?;
        let Search { spec, mut halving, candidates } = self.plan(&context)?;
        let (id, mut run) = run::run(&spec, &mut halving, &mut context)?;
        let (store, writer, count) = (context.store, context.writer, candidates.len());
        let Some(winner) = halving.winner() else {
            run.stopped.get_or_insert_with(|| "the search cannot go on until all of its games have a result".into());
            return Ok(Tuned { candidates: count, search: (history::just_run(store, id)?, run), choice: None });
        };

        let Self { terms, player: old, field, invalid, criteria, max_games, .. } = self;
        let (new, max_games) = (spec.entrants[winner].clone(), max_games - halving.games);
        let comparison = Comparison { terms, new, old, field, invalid, criteria, max_games }.run(context)?;
        let (conclusion, Report { tournament: test, .. }, _) = &comparison;
        // Not before, so that --resume finds the search of a run that was stopped in its comparison.
        if test.finished {
            let (chosen, among) = (&spec.entrants[winner].name, counted(count, "candidate"));
            let sentence = format!(
                "It chose {chosen} among {among}. On the fresh seeds of tournament {}: {}",
                test.id, conclusion.sentence
            );
            let definition = Definition { conclusion: Some(sentence), ..spec.definition.clone() };
            writer.write(move |batch| batch.finish_tournament(id, &definition, spec.games))?;
        }
        let choice = Choice { best: candidates[winner].clone(), comparison };
        Ok(Tuned { candidates: count, search: (history::just_run(store, id)?, run), choice: Some(choice) })
    }

    fn check(&mut self) -> Result<(), Error> {
        self.criteria = self.criteria.checked(self.terms.game.about())?;
        within("the most games", self.max_games.into(), least_games(2).into(), MOST_GAMES.into())?;
        within("the number of parameters", self.ranges.len() as f64, 1.0, MOST_PARAMETERS as f64)?;
        // The order in which they were typed must not change the candidates.
        self.ranges.sort_by(|a, b| a.name.cmp(&b.name));
        if let Some(twice) = self.ranges.windows(2).find(|pair| pair[0].name == pair[1].name) {
            return Err(Error::Usage(format!("the parameter {} has two ranges", printable(&twice[0].name))));
        }
        // The field is often the folder that the player is in.
        if !self.field.is_empty() && self.field.iter().all(|opponent| *opponent == self.player) {
            return Err(Error::Usage("the field holds nobody but the player; without --field, it plays itself".into()));
        }
        self.field.retain(|opponent| *opponent != self.player);
        Ok(())
    }

    fn plan(&self, context: &RunContext) -> Result<Search, Error> {
        let (terms, has_field) = (self.terms.completed()?, !self.field.is_empty() || !self.invalid.is_empty());
        // Seeds of its own, which leaves those of `terms` fresh for the comparison.
        let seed = seed_for(terms.seed, 0, vec!["tuning"]);
        let design = |opponents: usize| Design {
            game: terms.game.about(),
            names: vec![String::new(); 2 + opponents],
            seed,
            has_field,
        };
        let games = search_games(self.max_games, design(self.field.len().max(1)).step())?;
        let mut candidates = draw(&self.ranges, &self.player.params(), games, seed);
        let variant = |params| self.player.with_params(params).map_err(Error::Usage);
        let variants: Vec<Entrant> = candidates.iter().map(variant).collect::<Result<_, _>>()?;

        let (start, mut opponents) =
            (self.player.clone().named(format!("{} (start)", self.player.name)), self.field.clone());
        terms.put_in_order(&mut opponents);
        let entrants = [&variants[..], std::slice::from_ref(&start), &opponents].concat();
        let mut field = admission::admit(context, &terms, entrants, self.invalid.clone())?;
        let mut loads = variants.iter().map(|variant| field.entrants.contains(variant));
        candidates.retain(|_| loads.next() == Some(true));
        if field.entrants.get(candidates.len()) != Some(&start) {
            field.invalid.retain(|invalid| invalid.name == start.name);
            return Err(admission::refusal(
                "tuning needs a player that plays with its starting values",
                &field.invalid,
            ));
        }
        let opponents = field.entrants.len() - candidates.len() - 1;
        if candidates.len() < 2 {
            return Err(admission::refusal("tuning needs two candidates that can play", &field.invalid));
        } else if has_field && opponents == 0 {
            return Err(admission::refusal("a field needs an opponent that can play", &field.invalid));
        } else if has_field {
            field.entrants.remove(candidates.len());
            field.ranked -= 1;
        } else if terms.sides() > 2 {
            field.add_filler(&terms);
        }

        let halving = Halving::new(design(opponents), self.criteria.score, candidates.len(), games);
        let format = (Format::Tuning, json!([self.criteria, has_field, self.max_games]));
        let spec = TournamentSpec::new(&context.host, terms, field, format, 0, halving.games)?;
        Ok(Search { spec: Arc::new(spec), halving, candidates })
    }
}

/// `step` is the fewest games that the comparison can have.
fn least_games(step: u32) -> u32 {
    (halving::LEAST_GAMES + step).max(halving::LEAST_GAMES * 3 / 2)
}

/// A third is kept for the comparison.
fn search_games(max_games: u32, step: u32) -> Result<u32, Error> {
    match least_games(step) {
        least if max_games < least => {
            Err(Error::Usage(format!("--max-games {max_games} is too few for this field; the least is {least}")))
        }
        _ => Ok(max_games - (max_games / 3).max(step)),
    }
}

/// As many candidates as `games` can choose among. The starting values are the first, if they are within the ranges.
fn draw(ranges: &[ParamRange], start: &Params, games: u32, seed: u64) -> Vec<Params> {
    let most = halving::most_candidates(games);
    let drawn = ranges::combinations(ranges, most);
    let mut candidates = drawn.unwrap_or_else(|| ranges::sample(ranges, halving::usual_candidates(games), seed));
    if let Some(start) = ranges::within(ranges, start) {
        candidates.retain(|candidate| *candidate != start);
        candidates.insert(0, start);
    }
    candidates.truncate(most);
    candidates
}
