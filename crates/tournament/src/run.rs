//! Gives each of a scheduler's fixtures its game: from the store where it can, and from an executor where it must.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use tiltyard_game::text::counted;
use tiltyard_players::{Entrant, Host};
use tiltyard_store::{FinishedGame, Fixture, GameResult, Sitting, Store, Writer};

use crate::Error;
use crate::definition::Definition;
use crate::executor::{Delivery, Executor, Fate};
use crate::local::Threads;
use crate::nats::{Coordinator, Server};
use crate::schedule::Precedence;
use crate::scheduler::{BATCH, Scheduler};
use crate::spec::{self, TournamentSpec};

/// How often a wait looks up to see whether it is interrupted.
const PATIENCE: Duration = Duration::from_millis(50);

/// What a tournament or a comparison runs with. Any number of runs may share a host and a writer.
pub struct RunContext<'a> {
    /// Checks the entrants, and plays the games unless they are [`Played::ByWorkers`]. Stopping it ends the run with
    /// the games stored so far, and [`Host::for_run`] gives one that stops no other run.
    pub host: Host,
    /// For reading.
    pub store: &'a Store,
    pub writer: &'a Writer,
    pub played: Played,
    /// For a run with `exec:` programs. Any other is [`Sitting::Shared`].
    pub with_programs: Sitting,
    pub on_progress: &'a mut dyn FnMut(Progress),
}

impl RunContext<'_> {
    /// The same context, for one of several runs in a row.
    pub fn reborrow(&mut self) -> RunContext<'_> {
        let Self { store, writer, with_programs, .. } = *self;
        RunContext {
            host: self.host.clone(),
            store,
            writer,
            played: self.played.clone(),
            with_programs,
            on_progress: self.on_progress,
        }
    }
}

#[derive(Clone)]
pub enum Played {
    /// By default, one game a core, and more when they wait for models.
    Here { jobs: Option<usize> },
    /// A game goes to another worker once its own has been silent for `lease`.
    ByWorkers { server: Box<Server>, lease: Duration },
}

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    pub played: u32,
    /// The games that were not found in the store, as far as it has been searched.
    pub to_play: u32,
}

/// How one call went.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Run {
    /// Games that this call played, and did not take from the store.
    pub played: u32,
    /// Why it ended early, if it did.
    pub stopped: Option<String>,
    pub set_aside: Vec<SetAside>,
    /// Whether an adaptive schedule has the answer that it was asked for.
    #[serde(skip)]
    pub settled: Option<bool>,
    /// Whether the same command would start afresh, unless it is told to resume.
    #[serde(skip)]
    pub has_programs: bool,
}

/// A game that could not be played. It is scored against nobody, and the next run tries it again.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SetAside {
    pub game: String,
    pub reason: String,
}

/// Returns the tournament's id in the store.
pub(crate) fn run(
    spec: &Arc<TournamentSpec>,
    scheduler: &mut dyn Scheduler,
    context: &mut RunContext,
) -> Result<(i64, Run), Error> {
    let has_programs = spec.has_programs();
    let sitting = if has_programs { context.with_programs } else { Sitting::Shared };
    let begun = spec.clone();
    let (tournament, token) = context
        .writer
        .write(move |batch| batch.begin_tournament(&begun.key, sitting, &begun.definition, begun.games))?;
    if sitting == Sitting::Resumed {
        match context.store.tournament::<Definition>(tournament)?.map_or(0, |stored| stored.played) {
            0 => tracing::info!("This command has left no unfinished run, so it starts afresh."),
            games => tracing::info!("Going on with tournament {tournament}, which has {}.", counted(games, "game")),
        }
    }
    let run = Run { has_programs, ..Run::default() };
    let mut runner = Runner {
        spec,
        scheduler,
        context,
        tournament,
        token,
        unplayed: BTreeMap::new(),
        unsent: BTreeSet::new(),
        loaded: 0,
        found: 0,
        is_over: false,
        run,
    };
    runner.load_enough()?;
    if !runner.is_over && !runner.unplayed.is_empty() {
        let jobs = match runner.context.played {
            Played::Here { jobs: Some(jobs) } => jobs,
            _ => runner.context.host.usual_jobs(spec.game(), &spec.entrants),
        };
        let jobs = jobs.clamp(1, spec.games as usize);
        let mut executor = start_executor(runner.context, &spec.entrants, jobs, runner.token.clone())?;
        runner.play(&mut *executor)?;
        let host = &runner.context.host;
        if host.is_stopped() && spec.entrants.iter().any(Entrant::is_model) {
            host.models().close();
            executor.stop_and_wait();
        }
    }
    Ok((tournament, runner.run))
}

/// `jobs` is for games that are played here, and `token` names the run to workers.
pub(crate) fn start_executor(
    RunContext { host, played, .. }: &RunContext,
    entrants: &[Entrant],
    jobs: usize,
    token: String,
) -> Result<Box<dyn Executor<FinishedGame>>, Error> {
    Ok(match played {
        Played::Here { .. } => Box::new(Threads::start(host, entrants, jobs, |replay| spec::finish(replay, None))?),
        Played::ByWorkers { server, lease } => Box::new(Coordinator::start(host, entrants, server, *lease, token)?),
    })
}

struct Runner<'a, 'b> {
    spec: &'a Arc<TournamentSpec>,
    scheduler: &'a mut dyn Scheduler,
    context: &'a mut RunContext<'b>,
    tournament: i64,
    token: String,
    /// The fixtures before position `loaded` that have no result yet.
    unplayed: BTreeMap<u32, Fixture>,
    /// The positions of those that the executor has not had, in the order that it is to get them.
    unsent: BTreeSet<(Precedence, u32)>,
    loaded: u32,
    /// How many fixtures have had their games from the store.
    found: u32,
    is_over: bool,
    run: Run,
}

impl Runner<'_, '_> {
    /// Looks well ahead, so that workers never run dry, and the results that a killed run left are known for news.
    fn load_enough(&mut self) -> Result<(), Error> {
        let enough = Precedence::span(self.spec.entrants.len()).max(BATCH as usize / 2);
        while !self.has_ended() && self.unplayed.len() < enough && self.load_batch()? {
            self.report_progress();
        }
        Ok(())
    }

    /// Returns whether there were any more fixtures.
    fn load_batch(&mut self) -> Result<bool, Error> {
        let (tournament, mut stored) = (self.tournament, self.stored_batch()?);
        if stored.is_empty() {
            let planned = self.scheduler.plan(self.loaded);
            if planned.is_empty() {
                return Ok(false);
            }
            self.context.writer.write(move |batch| batch.add_fixtures(tournament, &planned))?;
            stored = self.stored_batch()?;
        }
        self.loaded += stored.len() as u32;
        let lacking = stored.iter().filter(|(_, result)| result.is_none());
        let keys: Vec<_> =
            lacking.map(|(fixture, _)| (fixture.position, self.spec.key_of(fixture, &self.token))).collect();
        let reused = self.context.writer.write(move |batch| {
            keys.iter()
                .map(|(position, key)| batch.reuse_game(tournament, *position, key))
                .collect::<Result<Vec<_>, _>>()
        })?;
        let mut reused = reused.into_iter();
        // Where games are paid for, a run that is cut short should have finished the pairs that it began.
        let may_reorder = self.spec.entrants.iter().all(Entrant::is_self_contained);
        for (fixture, result) in stored {
            match result.or_else(|| reused.next().flatten()) {
                Some(result) => {
                    self.found += 1;
                    self.tell_scheduler(&fixture, Some(&result));
                }
                None => {
                    let precedence =
                        if may_reorder { self.scheduler.precedence(&fixture) } else { Precedence::default() };
                    self.unsent.insert((precedence, fixture.position));
                    self.unplayed.insert(fixture.position, fixture);
                }
            }
        }
        Ok(true)
    }

    /// The stored fixtures that come next without a gap. A void game is no result, so it is played again.
    fn stored_batch(&self) -> Result<Vec<(Fixture, Option<GameResult>)>, Error> {
        let (mut stored, mut positions) = (Vec::new(), self.loaded..self.loaded + BATCH);
        self.context.store.visit_fixtures(self.tournament, self.loaded, |fixture, game| {
            if positions.next() != Some(fixture.position) {
                return ControlFlow::Break(());
            }
            stored.push((fixture, game.map(|game| game.result).filter(|result| !result.void)));
            ControlFlow::Continue(())
        })?;
        Ok(stored)
    }

    fn play(&mut self, executor: &mut dyn Executor<FinishedGame>) -> Result<(), Error> {
        let mut under_way = HashSet::new();
        while !self.has_ended() {
            self.report_progress();
            while self.run.stopped.is_none()
                && executor.has_room()
                && let Some((_, position)) = self.unsent.pop_first()
            {
                // A game that an earlier run sent may have come back already.
                if let Some(fixture) = self.unplayed.get(&position) {
                    executor.submit(position, self.spec.game_spec(fixture))?;
                    under_way.insert(position);
                }
            }
            if under_way.is_empty() && (self.run.stopped.is_some() || self.unplayed.is_empty()) {
                break;
            }
            let delivery =
                executor.next(PATIENCE, &|position| Some(self.spec.game_spec(self.unplayed.get(&position)?)));
            // The same signal may have reached a player's process, so a game that ends now is not to be trusted.
            if let Some(delivery) = delivery.filter(|_| !self.context.host.is_stopped()) {
                under_way.remove(&delivery.position);
                self.record(delivery)?;
                self.load_enough()?;
            }
        }
        Ok(())
    }

    fn record(&mut self, Delivery { position, fate }: Delivery<FinishedGame>) -> Result<(), Error> {
        let Some(fixture) = self.unplayed.remove(&position) else { return Ok(()) };
        let game_spec = self.spec.game_spec(&fixture);
        let game = || spec::describe(&game_spec);
        match fate {
            Fate::Played(played) => {
                if played.result.void {
                    tracing::warn!("{} is void: {}", game(), played.result.reason);
                }
                let (tournament, key) = (self.tournament, self.spec.key_of(&fixture, &self.token));
                let result =
                    self.context.writer.write(move |batch| batch.save_game(tournament, position, &key, played))?;
                if !result.void {
                    self.context.host.forget_replies(&game_spec);
                }
                self.run.played += 1;
                self.tell_scheduler(&fixture, Some(&result));
            }
            Fate::SetAside(reason) => {
                tracing::warn!("set aside {}: {reason}", game());
                self.run.set_aside.push(SetAside { game: game(), reason });
                self.tell_scheduler(&fixture, None);
            }
            Fate::Stopped(reason) => _ = self.run.stopped.get_or_insert(reason),
            Fate::Failed(reason) => return Err(Error::Host(format!("cannot play {}: {reason}", game()))),
        }
        Ok(())
    }

    fn tell_scheduler(&mut self, fixture: &Fixture, result: Option<&GameResult>) {
        self.is_over = self.is_over || self.scheduler.hear(fixture, result).is_break();
    }

    fn has_ended(&mut self) -> bool {
        if !self.is_over && self.context.host.is_stopped() {
            (self.is_over, self.run.stopped) = (true, Some("interrupted".into()));
        }
        self.is_over
    }

    fn report_progress(&mut self) {
        (self.context.on_progress)(Progress { played: self.run.played, to_play: self.spec.games - self.found });
    }
}
