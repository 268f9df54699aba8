//! Fills the places of a plan: from the store where it can, and from a venue where it must.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use sha2::{Digest, Sha256};
use tiltyard_catalog::Host;
use tiltyard_game::text::counted;
use tiltyard_store::{PackedReplay, Sitting, Store};

use crate::definition::Definition;
use crate::local::Threads;
use crate::nats::{Coordinator, Server};
use crate::plan::Plan;
use crate::result::GameResult;
use crate::venue::{Delivery, Fate, Venue};
use crate::{Error, Format};

/// How often a wait looks up to see whether it is interrupted.
const PATIENCE: Duration = Duration::from_millis(50);

/// Places are looked up this many to a transaction, so that the store is never locked for long.
const LOOKUPS: usize = 512;

/// What a tournament or a comparison runs with.
pub struct Means<'a> {
    /// Checks the entrants, and plays the games unless they are [`Played::ByWorkers`].
    /// Stopping it ends the run with the games stored so far. The run stops it too, to abandon games.
    pub host: Host,
    pub store: &'a mut Store,
    pub played: Played,
    /// Whether programs go on with their last unfinished run, and do not start afresh.
    pub resume: bool,
    pub on_progress: &'a mut dyn FnMut(Progress),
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
    pub stage: Stage,
    pub done: u32,
    pub total: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Working out the schedule, and finding which of its games the store has.
    Planning,
    /// Playing the rest.
    Playing,
    /// Playing until the answer is known.
    Comparing,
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

/// Is told of each place once, in no particular order, and may end the run. A game set aside has no result.
pub(crate) type Watcher<'a> = &'a mut dyn FnMut(u32, Option<&GameResult>) -> ControlFlow<()>;

/// Returns the tournament's id in the store.
pub(crate) fn run(plan: &Arc<Plan>, means: &mut Means, watcher: Watcher) -> Result<(i64, Run), Error> {
    means.store.skip_sync_on_commit()?;
    let has_programs = plan.has_programs();
    let sitting = match (has_programs, means.resume) {
        (false, _) => Sitting::Shared,
        (true, false) => Sitting::Fresh,
        (true, true) => Sitting::Resumed,
    };
    let (tournament, token) = means.store.begin_tournament(&plan.key, sitting, &plan.definition, plan.games)?;
    if sitting == Sitting::Resumed {
        match means.store.tournament::<Definition>(tournament)?.map_or(0, |stored| stored.filled) {
            0 => tracing::info!("This command has left no unfinished run, so it starts afresh."),
            games => tracing::info!("Going on with tournament {tournament}, which has {}.", counted(games, "game")),
        }
    }
    let (missing, run) = (vec![true; plan.games as usize], Run { has_programs, ..Run::default() });
    let mut runner = Runner { plan, means, watcher, tournament, token: &token, missing, run };
    if runner.reuse_stored()?.is_continue() && runner.missing.contains(&true) {
        let mut venue: Box<dyn Venue> = match &runner.means.played {
            Played::Here { jobs } => Box::new(Threads::start(&runner.means.host, plan, *jobs)?),
            Played::ByWorkers { server, lease } => {
                Box::new(Coordinator::start(&runner.means.host, plan, server, *lease, token.clone())?)
            }
        };
        runner.play_missing(venue.as_mut())?;
    }
    Ok((tournament, runner.run))
}

struct Runner<'a, 'b> {
    plan: &'a Plan,
    means: &'a mut Means<'b>,
    watcher: Watcher<'a>,
    tournament: i64,
    token: &'a str,
    /// For each position.
    missing: Vec<bool>,
    run: Run,
}

impl Runner<'_, '_> {
    fn reuse_stored(&mut self) -> Result<ControlFlow<()>, Error> {
        for first in (0..self.plan.games).step_by(LOOKUPS) {
            if self.means.host.is_stopped() {
                self.run.stopped = Some("interrupted".into());
                return Ok(ControlFlow::Break(()));
            }
            (self.means.on_progress)(Progress { stage: Stage::Planning, done: first, total: self.plan.games });
            let wanted: Vec<_> =
                (first..self.plan.games).take(LOOKUPS).map(|position| self.plan.locate(position, self.token)).collect();
            let found =
                self.means.store.reuse_games(self.tournament, wanted.iter().map(|(key, place)| (key, place)))?;
            for (position, result) in (first..).zip(found) {
                if result.is_some() && self.settle(position, result.as_ref()).is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn play_missing(&mut self, venue: &mut dyn Venue) -> Result<(), Error> {
        let total = self.missing.iter().filter(|&&missing| missing).count() as u32;
        let stage = if self.plan.definition.format == Format::Comparison { Stage::Comparing } else { Stage::Playing };
        let mut unsent = 0..self.plan.games;
        let mut under_way = 0;
        loop {
            (self.means.on_progress)(Progress { stage, done: self.run.played, total });
            while self.run.stopped.is_none() && venue.has_room() {
                let Some(position) = unsent.find(|&position| self.missing[position as usize]) else { break };
                venue.submit(position)?;
                under_way += 1;
            }
            if under_way == 0 {
                return Ok(());
            }
            let delivery = venue.next(PATIENCE);
            // The same signal may have reached a player's process, so a game that ends now is not to be trusted.
            if self.means.host.is_stopped() {
                self.run.stopped = Some("interrupted".into());
                return Ok(());
            }
            let is_news = |delivery: &Delivery| self.missing.get(delivery.position as usize) == Some(&true);
            if let Some(delivery) = delivery?.filter(is_news) {
                under_way -= u32::from(delivery.position < unsent.start);
                if self.record(delivery)?.is_break() {
                    return Ok(());
                }
            }
        }
    }

    fn record(&mut self, Delivery { position, fate }: Delivery) -> Result<ControlFlow<()>, Error> {
        Ok(match fate {
            Fate::Played(result, replay) => {
                let result = self.save(position, result, &replay)?;
                self.run.played += 1;
                self.settle(position, Some(&result))
            }
            Fate::SetAside(reason) => {
                let game = self.plan.describe(position);
                tracing::warn!("set aside {game}: {reason}");
                self.run.set_aside.push(SetAside { game, reason });
                self.settle(position, None)
            }
            Fate::Stopped(reason) => {
                self.run.stopped.get_or_insert(reason);
                ControlFlow::Continue(())
            }
        })
    }

    fn save(&mut self, position: u32, result: GameResult, replay: &PackedReplay) -> Result<GameResult, Error> {
        let (mut key, place) = self.plan.locate(position, self.token);
        if result.void {
            tracing::warn!("{} is void: {}", self.plan.describe(position), result.reason);
            // Under a key that no lookup asks for, it can be watched now, and gives way to the next run's game.
            key = Sha256::new().chain_update(key).chain_update(replay.as_bytes()).finalize().into();
        }
        Ok(self.means.store.save_game(self.tournament, &key, &place, result, replay)?)
    }

    fn settle(&mut self, position: u32, result: Option<&GameResult>) -> ControlFlow<()> {
        self.missing[position as usize] = false;
        (self.watcher)(position, result)
    }
}
