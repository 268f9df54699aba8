//! Fills the places of a plan: from the store where it can, and from a venue where it must.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use sha2::{Digest, Sha256};
use tiltyard_catalog::Host;
use tiltyard_store::{PackedReplay, Store};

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
    pub played: u32,
    /// The games that were not in the store when the run began.
    pub to_play: u32,
    /// Whether the run stops once it has its answer.
    pub may_end_early: bool,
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
    let (tournament, token) = means.store.begin_tournament(&plan.key, &plan.definition, plan.games)?;
    let mut runner =
        Runner { plan, means, watcher, tournament, missing: vec![true; plan.games as usize], run: Run::default() };
    if runner.reuse_stored()?.is_continue() && runner.missing.contains(&true) {
        let mut venue: Box<dyn Venue> = match &runner.means.played {
            Played::Here { jobs } => Box::new(Threads::start(&runner.means.host, plan, *jobs)?),
            Played::ByWorkers { server, lease } => {
                Box::new(Coordinator::start(&runner.means.host, plan, server, *lease, token)?)
            }
        };
        runner.play_missing(venue.as_mut())?;
    } else if let Some(entrant) = plan.entrants.iter().find(|entrant| !entrant.is_reproducible()) {
        tracing::info!("Nothing was left to play. If {} has changed since, give another --seed.", entrant.name);
    }
    Ok((tournament, runner.run))
}

struct Runner<'a, 'b> {
    plan: &'a Plan,
    means: &'a mut Means<'b>,
    watcher: Watcher<'a>,
    tournament: i64,
    /// For each position.
    missing: Vec<bool>,
    run: Run,
}

impl Runner<'_, '_> {
    fn reuse_stored(&mut self) -> Result<ControlFlow<()>, Error> {
        for first in (0..self.plan.games).step_by(LOOKUPS) {
            let wanted: Vec<_> =
                (first..self.plan.games).take(LOOKUPS).map(|position| self.plan.locate(position)).collect();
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
        let to_play = self.missing.iter().filter(|&&missing| missing).count() as u32;
        let may_end_early = self.plan.definition.format == Format::Comparison;
        let mut unsent = 0..self.plan.games;
        let mut under_way = 0;
        loop {
            (self.means.on_progress)(Progress { played: self.run.played, to_play, may_end_early });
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
        let (mut key, place) = self.plan.locate(position);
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
