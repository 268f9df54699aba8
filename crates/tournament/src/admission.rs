//! Checks entrants before any game, so that one which cannot play does not hand out wins.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use tiltyard_game::text::{counted, printable};
use tiltyard_game::{Abort, FaultKind, Notes, PlayerInfo, Seat};
use tiltyard_players::{Entrant, Host, Source, memory};

use crate::spec::{Field, Terms};
use crate::{Error, Invalid, Played, RunContext, local};

/// Fitting takes time in step with the cube of this.
const MOST_ENTRANTS: usize = 1000;

/// Whether a move comes does not matter here, and the time that a program takes to start is not counted.
const PROBE_DEADLINE: Duration = Duration::from_millis(500);

/// Parts `entrants` into those that load, in the same order, and the rest, which join `invalid`.
pub(crate) fn admit(
    context: &RunContext,
    terms: &Terms,
    entrants: Vec<Entrant>,
    mut invalid: Vec<Invalid>,
) -> Result<Field, Error> {
    vet(context, &entrants, &invalid)?;
    let problems = load_all(&context.host, terms, &entrants)?;
    let mut valid = Vec::new();
    for (index, entrant) in entrants.into_iter().enumerate() {
        match problems.iter().find(|(failed, _)| *failed == index) {
            Some((_, reason)) => invalid.push(Invalid { name: entrant.name, reason: reason.clone() }),
            None => valid.push(entrant),
        }
    }
    invalid.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(Field { ranked: valid.len(), entrants: valid, invalid })
}

/// Refuses `entrants` unless each of them loads, for a run that would rather not begin than leave one out.
pub fn require_loading(host: &Host, terms: &Terms, entrants: &[Entrant]) -> Result<(), Error> {
    host.preflight(entrants).map_err(|error| Error::Host(error.to_string()))?;
    let problems = load_all(host, terms, entrants)?.into_iter();
    let invalid: Vec<_> =
        problems.map(|(index, reason)| Invalid { name: entrants[index].name.clone(), reason }).collect();
    if invalid.is_empty() { Ok(()) } else { Err(refusal("every player has to be able to play", &invalid)) }
}

pub(crate) fn check_count(entrants: usize) -> Result<(), Error> {
    match entrants {
        ..=MOST_ENTRANTS => Ok(()),
        _ => Err(Error::Usage(format!("{entrants} entrants are more than the limit of {MOST_ENTRANTS}"))),
    }
}

/// Finds what is wrong with the field as a whole, or with this machine, without running anybody.
pub(crate) fn vet(context: &RunContext, entrants: &[Entrant], invalid: &[Invalid]) -> Result<(), Error> {
    check_count(entrants.len())?;
    entrants.iter().try_for_each(Entrant::check_name).map_err(Error::Usage)?;
    let mut names = HashSet::new();
    let mut all_names = entrants.iter().map(|entrant| &entrant.name).chain(invalid.iter().map(|entrant| &entrant.name));
    if let Some(name) = all_names.find(|&name| !names.insert(name)) {
        let name = printable(name);
        return Err(Error::Usage(format!(
            "two entrants have the name {name}; give one another, as in other-{name}=PLAYER"
        )));
    }
    if let (Played::ByWorkers { .. }, Some(entrant)) =
        (&context.played, entrants.iter().find(|e| !e.is_self_contained()))
    {
        return Err(Error::Usage(format!(
            "workers run only bots and house players, and {} is a program or a model; leave out --nats",
            printable(&entrant.name)
        )));
    }
    context.host.check_settings(entrants).map_err(Error::Usage)?;
    context.host.preflight(entrants).map_err(|error| Error::Host(error.to_string()))
}

/// An error that gives the reason for each entrant that is out.
pub(crate) fn refusal(summary: &str, invalid: &[Invalid]) -> Error {
    let reasons =
        invalid.iter().map(|Invalid { name, reason }| format!("\n  {}: {}", printable(name), printable(reason)));
    Error::Entrants(format!(
        "{summary}, and {} did not load:{}",
        counted(invalid.len(), "entrant"),
        reasons.collect::<String>()
    ))
}

/// The index of each entrant that does not load, and why.
fn load_all(host: &Host, terms: &Terms, entrants: &[Entrant]) -> Result<Vec<(usize, String)>, Error> {
    let next = AtomicUsize::new(0);
    let load_some = || {
        let mut problems = Vec::new();
        while let (index, false) = (next.fetch_add(1, Ordering::Relaxed), host.is_stopped()) {
            let Some(entrant) = entrants.get(index) else { break };
            let cannot = |error| Error::Host(format!("cannot check {}: {error}", printable(&entrant.name)));
            let problem = match local::retrying(|| load(host, terms, entrant)) {
                Err(Abort::Void(why)) => Some(why),
                loaded => loaded.map_err(cannot)?,
            };
            problems.extend(problem.map(|why| (index, why)));
        }
        Ok(problems)
    };
    let threads =
        thread::available_parallelism().map_or(1, usize::from).min(memory::games_that_fit(1)).min(entrants.len());
    let problems = thread::scope(|scope| {
        let helpers: Vec<_> =
            (1..threads).filter_map(|_| thread::Builder::new().spawn_scoped(scope, load_some).ok()).collect();
        let theirs =
            helpers.into_iter().map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        std::iter::once(load_some()).chain(theirs).collect::<Result<Vec<_>, Error>>()
    });
    if host.is_stopped() { Err(Error::Interrupted) } else { Ok(problems?.concat()) }
}

/// Seats `entrant` in a game that is never played. A program shows that it runs only when asked for a move.
fn load(host: &Host, terms: &Terms, entrant: &Entrant) -> Result<Option<String>, Abort> {
    if matches!(entrant.source, Source::House { .. } | Source::Llm(_)) {
        return Ok(None);
    }
    let spec = terms.alone(entrant);
    let players = vec![PlayerInfo::new(&entrant.name, entrant.kind()); spec.entrants.len()];
    let game =
        terms.game.open(&spec.options, &spec.lineup(terms.game), players).map_err(|error| Abort::Stop(error.0))?;
    let mut notes = Notes::default();
    let mut players = host.local_players(terms.game, &[(Seat(0), entrant)], PROBE_DEADLINE)?;
    players.brief(&*game);
    match entrant.source {
        Source::Exec(_) => players.play(&mut notes).map(drop)?,
        _ => players.join(&mut notes)?,
    }
    players.leave(&mut notes);
    Ok(notes.faults().find(|(_, kind, _)| *kind == FaultKind::Load).map(|(.., message)| message.to_owned()))
}
