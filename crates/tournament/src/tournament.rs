//! Ranks many entrants.

use std::sync::Arc;

use serde_json::json;
use tiltyard_game::text::counted;
use tiltyard_players::Entrant;

use crate::adaptive::Adaptive;
use crate::definition::Definition;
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
    /// Whether the entrants have passed a check already. Then none is left out, and a failure to load costs one game.
    pub checked: bool,
    pub pairing: Pairing,
    pub rounds: u32,
    /// Whether to add an unranked house player that does nothing.
    pub baseline: bool,
}

/// Who plays whom.
#[derive(Clone, Debug, Default)]
pub enum Pairing {
    #[default]
    Everyone,
    /// In a game of two sides, only the pairings with one of these names.
    Gauntlet(Vec<String>),
    /// Games go where the order is in doubt, or with `top` where it is in doubt who the best are. By default there are
    /// at most as many as [`Everyone`](Self::Everyone) would play.
    Adaptive { top: Option<usize>, max_games: Option<u32> },
}

impl Tournament {
    /// Plays whichever games the store lacks, and reports on all that it then has.
    pub fn run(self, mut context: RunContext) -> Result<(Report, Run), Error> {
        self.require_two()?;
        let Self { terms, mut entrants, invalid, checked, pairing, rounds, baseline } = self;
        let terms = terms.completed()?;
        terms.put_in_order(&mut entrants);
        let mut field = match checked {
            true => admission::vet(&context, &entrants, &invalid).map(|()| Field {
                ranked: entrants.len(),
                entrants,
                invalid,
            })?,
            false => admission::admit(&context, &terms, entrants, invalid)?,
        };
        if baseline {
            field.add_baseline(&terms)?;
        }
        let playing = field.entrants.len();
        if playing < 2 {
            return Err(admission::refusal("a tournament needs at least two entrants that can play", &field.invalid));
        }
        field.fill_tables(&terms);
        let (id, run) = match pairing {
            Pairing::Everyone => fixed(&mut context, terms, field, playing, &[], rounds),
            Pairing::Gauntlet(challengers) => fixed(&mut context, terms, field, playing, &challengers, rounds),
            Pairing::Adaptive { top, max_games } => {
                let games = adaptive_games(&terms, &field, playing, rounds, top, max_games)?;
                adaptive(&mut context, terms, field, playing, top, games)
            }
        }?;
        Ok((history::just_run(context.store, id)?, run))
    }

    /// How many games it has if everybody loads, or under an adaptive schedule the most. It runs nobody.
    pub fn games(&self) -> Result<u32, Error> {
        self.require_two()?;
        admission::check_count(self.entrants.len())?;
        let Self { terms, rounds, .. } = self;
        let mut field = Field { entrants: self.entrants.clone(), ranked: self.entrants.len(), invalid: Vec::new() };
        if self.baseline {
            field.add_baseline(terms)?;
        }
        let playing = field.entrants.len();
        let games = |chosen: &[String]| {
            count_games(schedule(terms, &field, playing, &field.is_among(chosen), *rounds).1.games())
        };
        match &self.pairing {
            Pairing::Everyone => games(&[]),
            Pairing::Gauntlet(challengers) => games(challengers),
            Pairing::Adaptive { top, max_games } => adaptive_games(terms, &field, playing, *rounds, *top, *max_games),
        }
    }

    fn require_two(&self) -> Result<(), Error> {
        match self.entrants.len() + self.invalid.len() + usize::from(self.baseline) {
            ..2 => Err(Error::Usage("a tournament needs at least two entrants, and there is only one".into())),
            _ => Ok(()),
        }
    }
}

/// The first `playing` of the field take turns at the tables.
fn fixed(
    context: &mut RunContext,
    terms: Terms,
    field: Field,
    playing: usize,
    challengers: &[String],
    rounds: u32,
) -> Result<(i64, Run), Error> {
    let is_challenger = field.is_among(challengers);
    if !challengers.is_empty() && !is_challenger.contains(&true) {
        return Err(admission::refusal("a gauntlet needs a challenger that can play", &field.invalid));
    }
    let (format, schedule) = schedule(&terms, &field, playing, &is_challenger, rounds);
    let games = count_games(schedule.games())?;
    // `still` as the baseline and as an entrant are two tournaments.
    let variant = if playing > field.ranked { json!([is_challenger, "baseline"]) } else { json!(is_challenger) };
    let spec = Arc::new(TournamentSpec::new(&context.host, terms, field, (format, variant), rounds, games)?);
    let mut scheduler = FixedSchedule::new(schedule, games);
    let (id, run) = run::run(&spec, &mut scheduler, context)?;
    if scheduler.rated == games {
        context.writer.write(move |batch| batch.finish_tournament(id, &spec.definition, games))?;
    }
    Ok((id, run))
}

fn adaptive_games(
    terms: &Terms,
    field: &Field,
    playing: usize,
    rounds: u32,
    top: Option<usize>,
    max_games: Option<u32>,
) -> Result<u32, Error> {
    let (sides, ranked) = (terms.sides(), field.ranked);
    let (_, whole) = schedule(terms, field, playing, &[], rounds);
    let games = max_games.map_or(whole.games().min(MOST_GAMES.into()), u64::from);
    if top.unwrap_or(1) >= ranked {
        let asked = top.map_or("an adaptive schedule".to_owned(), |top| format!("--top {top}"));
        return Err(Error::Usage(format!(
            "{asked} needs more than {} that can play",
            counted(top.unwrap_or(1), "entrant")
        )));
    }
    let least = (playing.div_ceil(sides) * sides) as u64;
    if games < least {
        return Err(Error::Usage(format!("--max-games {games} is too few for everyone to play; the least is {least}")));
    }
    count_games(games - games % sides as u64)
}

fn adaptive(
    context: &mut RunContext,
    terms: Terms,
    field: Field,
    playing: usize,
    top: Option<usize>,
    games: u32,
) -> Result<(i64, Run), Error> {
    let (sides, ranked) = (terms.sides(), field.ranked);
    let mut scheduler = Adaptive::new(field.names(), terms.seed, sides, [ranked, playing], top, games);
    let mut spec =
        TournamentSpec::new(&context.host, terms, field, (Format::Adaptive, json!([top, ranked])), 0, games)?;
    spec.definition.widening = Some(scheduler.widening());
    let spec = Arc::new(spec);
    let (id, mut run) = run::run(&spec, &mut scheduler, context)?;
    run.settled = Some(scheduler.is_settled());
    if run.stopped.is_none() && scheduler.rated == scheduler.heard {
        let definition = Definition { conclusion: Some(scheduler.conclusion()), ..spec.definition.clone() };
        context.writer.write(move |batch| batch.finish_tournament(id, &definition, scheduler.heard))?;
    }
    Ok((id, run))
}

fn count_games(games: u64) -> Result<u32, Error> {
    let too_many = || Error::Usage(format!("that is {games} games; a tournament has from 1 to {MOST_GAMES}"));
    u32::try_from(games).ok().filter(|games| (1..=MOST_GAMES).contains(games)).ok_or_else(too_many)
}

fn schedule(terms: &Terms, field: &Field, playing: usize, is_challenger: &[bool], rounds: u32) -> (Format, Schedule) {
    let (names, seed) = (field.names(), terms.seed);
    match (terms.sides(), is_challenger.contains(&true)) {
        (2, false) => (Format::RoundRobin, Schedule::pairs(names, seed, rounds, |_| true)),
        (2, true) => (Format::Gauntlet, Schedule::pairs(names, seed, rounds, |entrant| is_challenger[entrant])),
        (seats, _) => (Format::Tables, Schedule::rotations(names, seed, rounds, playing, seats)),
    }
}
