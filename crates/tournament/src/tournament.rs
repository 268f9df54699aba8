//! Ranks many entrants.

use serde_json::json;
use tiltyard_players::Entrant;

use crate::history::{self, Report};
use crate::schedule::Schedule;
use crate::scheduler::FixedSchedule;
use crate::spec::{Field, Terms, TournamentSpec};
use crate::{Error, Format, Invalid, Run, RunContext, admission, run};

/// The most games in one tournament: twenty-five times a contest of 200 bots over ten rounds.
pub(crate) const MOST_GAMES: u32 = 10_000_000;

pub struct Tournament {
    pub terms: Terms,
    pub entrants: Vec<Entrant>,
    /// Entrants already known to be out, such as files that could not be read.
    pub invalid: Vec<Invalid>,
    /// With any names here, a game of two sides is a gauntlet: only pairings with one of them are played.
    pub challengers: Vec<String>,
    pub rounds: u32,
}

impl Tournament {
    /// Plays whichever games the store lacks, and reports on all that it then has.
    pub fn run(self, mut context: RunContext) -> Result<(Report, Run), Error> {
        let Self { terms, mut entrants, invalid, challengers, rounds } = self;
        let terms = terms.completed()?;
        if entrants.len() + invalid.len() < 2 {
            return Err(Error::Usage("a tournament needs at least two entrants, and there is only one".into()));
        }
        terms.put_in_order(&mut entrants);
        let mut field = admission::admit(&context, &terms, entrants, invalid)?;
        if field.ranked < 2 {
            return Err(admission::refusal("a tournament needs at least two entrants that can play", &field.invalid));
        }
        field.fill_tables(&terms);

        let is_challenger: Vec<bool> =
            field.entrants.iter().map(|entrant| challengers.contains(&entrant.name)).collect();
        if !challengers.is_empty() && !is_challenger.contains(&true) {
            return Err(admission::refusal("a gauntlet needs a challenger that can play", &field.invalid));
        }
        let (format, schedule) = schedule(&terms, &field, &is_challenger, rounds);
        let games = count_games(&schedule)?;
        let spec = TournamentSpec::new(&context.host, terms, field, (format, json!(is_challenger)), rounds, games)?;
        let mut scheduler = FixedSchedule::new(schedule, games);
        let (id, run) = run::run(&spec, &mut scheduler, &mut context)?;
        if scheduler.rated == games {
            context.writer.write(move |batch| batch.finish_tournament(id, &spec.definition, games))?;
        }
        Ok((history::just_run(context.store, id)?, run))
    }
}

fn count_games(schedule: &Schedule) -> Result<u32, Error> {
    let games = schedule.games();
    let too_many = || Error::Usage(format!("that is {games} games; a tournament has from 1 to {MOST_GAMES}"));
    u32::try_from(games).ok().filter(|games| (1..=MOST_GAMES).contains(games)).ok_or_else(too_many)
}

fn schedule(terms: &Terms, field: &Field, is_challenger: &[bool], rounds: u32) -> (Format, Schedule) {
    let (names, seed) = (field.names(), terms.seed);
    match (terms.sides(), is_challenger.contains(&true)) {
        (2, false) => (Format::RoundRobin, Schedule::pairs(names, seed, rounds, |_| true)),
        (2, true) => (Format::Gauntlet, Schedule::pairs(names, seed, rounds, |entrant| is_challenger[entrant])),
        (seats, _) => (Format::Tables, Schedule::rotations(names, seed, rounds, field.ranked, seats)),
    }
}
