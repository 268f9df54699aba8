//! Running a contest from where it stands to its end: the ladder while it is open, then the freeze, then the final.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use tiltyard_players::{Entrant, Host, Language};
use tiltyard_store::contests::StoredEntry;
use tiltyard_store::{Sitting, Store, Writer};
use tiltyard_tournament::{
    self as tournament, Backlog, Climber, Entries, Ladder, News, Pairing, Played, Progress, RunContext, Tournament,
};

use crate::{Contest, Error, KEPT_REPLAYS, Result, Status, damaged};

const LOOK_EVERY: Duration = Duration::from_millis(200);
const RETRY_AFTER: Duration = Duration::from_secs(5);
const PRUNE_EVERY_GAMES: u32 = 1_000;
/// The final gives each entrant about this many, unless the organiser has set its rounds.
const FINAL_GAMES: u32 = 200;
const MOST_FINAL_GAMES: u32 = 1_000_000;
/// A game that workers set aside in this many runs of the final is left out of it.
const FINAL_RUNS: u32 = 3;

/// What a running contest and its server tell each other.
#[derive(Default)]
pub struct Watch {
    activity: Mutex<Activity>,
    uploads: AtomicUsize,
}

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Activity {
    /// While it is open, the ladder's. During the final, `games` is what is left of that.
    pub backlog: Backlog,
    /// Why the last game could not be played. It may name the server's files.
    pub problem: Option<String>,
}

impl Watch {
    pub fn activity(&self) -> MutexGuard<'_, Activity> {
        self.activity.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The entries do not freeze while one of these is held, so an upload that came in time counts however long its
    /// check takes.
    pub fn hold_open(self: &Arc<Self>) -> impl Send + use<> {
        struct Upload(Arc<Watch>);
        impl Drop for Upload {
            fn drop(&mut self) {
                self.0.uploads.fetch_sub(1, Ordering::SeqCst);
            }
        }
        self.uploads.fetch_add(1, Ordering::SeqCst);
        Upload(self.clone())
    }
}

pub struct Runner<'a> {
    pub id: &'a str,
    pub store: &'a Store,
    pub writer: &'a Writer,
    pub host: Host,
    /// Where the ladder's games are played. Here, the final has the usual number of jobs.
    pub played: Played,
    pub watch: &'a Watch,
}

impl Runner<'_> {
    /// Returns once the contest is over, or the host is stopped. Whatever fails is tried again.
    pub fn run(&self) {
        let mut final_runs = 0;
        while !self.host.is_stopped() {
            match self.advance(&mut final_runs) {
                Ok(Status::Over) => return *self.watch.activity() = Activity::default(),
                Ok(_) => self.pause(LOOK_EVERY),
                Err(_) if self.host.is_stopped() => {}
                Err(error) => {
                    tracing::error!("the contest {} is held up: {error}", self.id);
                    self.watch.activity().problem = Some(error.to_string());
                    self.pause(RETRY_AFTER);
                }
            }
        }
    }

    fn pause(&self, time: Duration) {
        let moments = 0..time.as_millis() / LOOK_EVERY.as_millis();
        moments.take_while(|_| !self.host.is_stopped()).for_each(|_| thread::sleep(LOOK_EVERY));
    }

    fn advance(&self, final_runs: &mut u32) -> Result<Status> {
        let contest = Contest::load(self.store, self.id)?;
        let status = contest.status();
        match (status, contest.stored.final_seed) {
            (Status::Upcoming | Status::Over, _) => {}
            (Status::Open, _) => self.climb(contest)?,
            (Status::Final, None) => self.freeze(&contest)?,
            (Status::Final, Some(seed)) => self.play_final(&contest, seed, final_runs)?,
        }
        Ok(status)
    }

    fn context<'a>(&'a self, played: Played, on_progress: &'a mut dyn FnMut(Progress)) -> RunContext<'a> {
        RunContext {
            host: self.host.for_run(),
            store: self.store,
            writer: self.writer,
            played,
            with_programs: Sitting::Fresh,
            on_progress,
        }
    }

    fn climb(&self, contest: Contest) -> Result<()> {
        let filler =
            contest.house_entry(contest.game.about().default_house).ok_or_else(|| damaged("it has no filler"))?;
        let samples = first_in_python(&contest).map(|entry| contest.player(self.store, entry, "sample"));
        let ladder = Ladder {
            terms: contest.settings.terms(contest.game, 0),
            id: contest.stored.ladder,
            filler: filler.id as usize,
            samples: samples.into_iter().collect::<tiltyard_store::Result<_>>()?,
        };
        let mut entries =
            Climbers { runner: self, has_python: !ladder.samples.is_empty(), contest, is_told: false, games: 0 };
        Ok(ladder.run(&mut entries, self.context(self.played.clone(), &mut |_| ()))?)
    }

    fn freeze(&self, contest: &Contest) -> Result<()> {
        if self.watch.uploads.load(Ordering::SeqCst) > 0 {
            return Ok(());
        }
        let finalists: Vec<_> = contest.field().map(|entry| (entry.id, contest.name_of(entry).to_owned())).collect();
        let (id, revision, seed) =
            (self.id.to_owned(), contest.revision(), getrandom::u64().map_err(std::io::Error::other)?);
        self.writer.write(move |batch| batch.freeze_contest(&id, revision, seed, &finalists))?;
        contest.prune(self.store, self.writer, KEPT_REPLAYS).map(drop)
    }

    /// The same entries and seed are the same tournament, so running it again resumes it.
    fn play_final(&self, contest: &Contest, seed: u64, runs: &mut u32) -> Result<()> {
        let finalists: Vec<_> =
            contest.entries.iter().filter(|it| it.final_name.is_some() && !contest.is_removed(it)).collect();
        let end = |tournament| {
            let (id, revision) = (self.id.to_owned(), contest.revision());
            Ok(self.writer.write(move |batch| batch.end_contest(&id, revision, tournament))?)
        };
        if finalists.len() < 2 || finalists.iter().all(|entry| entry.agent.is_none()) {
            return end(None);
        }
        let player =
            |entry: &&StoredEntry| contest.player(self.store, entry, entry.final_name.as_deref().unwrap_or_default());
        let tournament = Tournament {
            terms: contest.settings.terms(contest.game, seed),
            entrants: finalists.iter().map(player).collect::<tiltyard_store::Result<_>>()?,
            invalid: Vec::new(),
            checked: true,
            pairing: Pairing::Everyone,
            rounds: final_rounds(contest, finalists.len() as u32),
            baseline: false,
        };
        let played = match &self.played {
            Played::Here { .. } => Played::Here { jobs: None },
            workers => workers.clone(),
        };
        let host = self.host.for_run();
        let mut on_progress = |Progress { played, to_play, .. }| {
            let backlog = Backlog { games: to_play.saturating_sub(played), ..Backlog::default() };
            *self.watch.activity() = Activity { backlog, problem: None };
            // The organiser may have removed a finalist.
            if matches!(self.store.contest(self.id), Ok(Some(stored)) if stored.revision != contest.revision()) {
                host.stop();
            }
        };
        let (report, run) =
            tournament.run(RunContext { host: host.clone(), ..self.context(played, &mut on_progress) })?;
        match run.stopped {
            Some(_) if host.is_stopped() => Ok(()),
            Some(reason) => Err(tournament::Error::Host(reason).into()),
            None => {
                *runs += 1;
                if report.tournament.finished || *runs >= FINAL_RUNS { end(Some(report.tournament.id)) } else { Ok(()) }
            }
        }
    }
}

fn final_rounds(contest: &Contest, players: u32) -> u32 {
    let sides = contest.game.about().sides as u32;
    let games_each = if sides == 2 { 2 * (players - 1) } else { sides };
    let most = (MOST_FINAL_GAMES / (games_each * players / sides)).max(1);
    contest.settings.final_rounds.unwrap_or(FINAL_GAMES.div_ceil(games_each)).min(most)
}

fn first_in_python(contest: &Contest) -> Option<&StoredEntry> {
    contest.entries.iter().find(|entry| entry.passed && entry.language.parse() == Ok(Language::Python))
}

/// A contest's entries, as its ladder asks for them.
struct Climbers<'a> {
    runner: &'a Runner<'a>,
    contest: Contest,
    has_python: bool,
    is_told: bool,
    games: u32,
}

impl Entries for Climbers<'_> {
    fn news(&mut self) -> std::result::Result<News, tournament::Error> {
        let Runner { id, store, played, .. } = self.runner;
        if store.contest(id)?.is_some_and(|stored| stored.revision != self.contest.revision()) {
            let before = std::mem::replace(&mut self.contest, Contest::load(store, id).map_err(for_ladder)?);
            self.is_told = false;
            // Other games count now, so the ladder starts again and counts them.
            if !before.removed().eq(self.contest.removed()) {
                return Ok(News::Stop);
            }
        }
        // Workers take Python's games from another queue, for which the ladder has to start again.
        let needs_python =
            !self.has_python && matches!(played, Played::ByWorkers { .. }) && first_in_python(&self.contest).is_some();
        if self.contest.status() != Status::Open || needs_python {
            return Ok(News::Stop);
        }
        if std::mem::replace(&mut self.is_told, true) {
            return Ok(News::None);
        }
        Ok(News::Field(
            self.contest.field().map(|entry| Climber { entry: entry.id as usize, owner: entry.agent }).collect(),
        ))
    }

    fn counts(&self, sides: &[usize]) -> bool {
        self.contest.counts(sides.iter().filter_map(|&entry| self.contest.entry(entry as i64)))
    }

    /// It plays under its agent's id, which no renaming changes.
    fn entrant(&self, entry: usize) -> std::result::Result<Entrant, tournament::Error> {
        let entry =
            self.contest.entry(entry as i64).ok_or_else(|| damaged(format!("a fixture has no entry {entry}")))?;
        let name = entry.agent.map_or_else(|| self.contest.name_of(entry).to_owned(), |agent| agent.to_string());
        Ok(self.contest.player(self.runner.store, entry, &name)?)
    }

    fn report(
        &mut self,
        backlog: Backlog,
        ended: Option<std::result::Result<(), String>>,
    ) -> std::result::Result<(), tournament::Error> {
        let Runner { store, writer, watch, .. } = self.runner;
        watch.activity().backlog = backlog;
        let Some(ended) = ended else { return Ok(()) };
        watch.activity().problem = ended.err();
        self.games += 1;
        if self.games.is_multiple_of(PRUNE_EVERY_GAMES) {
            self.contest.prune(store, writer, KEPT_REPLAYS).map_err(for_ladder)?;
        }
        Ok(())
    }
}

fn for_ladder(error: Error) -> tournament::Error {
    tournament::Error::Host(error.to_string())
}
