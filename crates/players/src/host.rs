//! This machine's means of running players.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use tiltyard_catalog::GameKind;
use tiltyard_game::{Abort, Json, PlayerInfo, PlayerKind, Replay, Seat, json};
use tiltyard_llm::{Models, Profile};
use tiltyard_sandbox::{Sandbox, memory};
use tokio_util::sync::CancellationToken;

use crate::cores::FreeCores;
use crate::{Bot, Check, Entrant, GameSpec, LocalPlayers, Source, WirePlayer, seating};

/// Clones share the same processes, limits and stop signal. Nothing is started until a game needs it.
#[derive(Clone)]
pub struct Host {
    sandbox: Sandbox,
    models: Models,
    pub(crate) cores: Arc<FreeCores>,
    stop: CancellationToken,
}

impl Default for Host {
    fn default() -> Self {
        Self::new(tiltyard_sandbox::Settings::default(), tiltyard_llm::Settings::default())
    }
}

impl Host {
    pub fn new(sandbox: tiltyard_sandbox::Settings, models: tiltyard_llm::Settings) -> Self {
        Self {
            sandbox: Sandbox::new(sandbox),
            models: Models::new(models),
            cores: Arc::default(),
            stop: CancellationToken::new(),
        }
    }

    pub fn sandbox(&self) -> &Sandbox {
        &self.sandbox
    }

    /// The same host, but its bots are given up on from `moment` on. A check is then cut short.
    #[must_use]
    pub fn until(&self, moment: Instant) -> Self {
        Self { sandbox: self.sandbox.until(moment), ..self.clone() }
    }

    /// How many games to play at once: one a core, more if they wait for models, and no more than fit in memory.
    pub fn usual_jobs(&self, game: &dyn GameKind, entrants: &[Entrant]) -> usize {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let has_models = entrants.iter().any(|entrant| entrant.kind() == PlayerKind::Llm);
        let bots = entrants.iter().filter(|entrant| entrant.kind() == PlayerKind::Bot).count();
        let wanted = if has_models { cores.max(self.models.games_at_once()) } else { cores };
        wanted.min(memory::games_that_fit(bots.min(game.about().sides)))
    }

    pub fn models(&self) -> &Models {
        &self.models
    }

    /// A host for one run. It shares this one's processes and cores and stops with it, but can also be stopped alone.
    #[must_use]
    pub fn for_run(&self) -> Self {
        Self { stop: self.stop.child_token(), ..self.clone() }
    }

    /// Makes every game of this host end with [`Abort::Stop`] at its next step.
    pub fn stop(&self) {
        self.stop.cancel();
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.is_cancelled()
    }

    /// `None` if the host is stopped first.
    pub async fn unless_stopped<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        self.stop.run_until_cancelled(work).await
    }

    /// Loads `bot`, tries it in the positions that trip bots up, and times it.
    pub fn check(&self, game: &dyn GameKind, bot: &Arc<Bot>) -> Result<Check, Abort> {
        self.check_with(game, bot, &Json::Null)
    }

    /// As [`check`](Self::check), under other rules or on another map.
    pub fn check_with(&self, game: &dyn GameKind, bot: &Arc<Bot>, options: &Json) -> Result<Check, Abort> {
        seating::of(game)?.check(self, bot, options)
    }

    /// Players for some seats of a match whose clock the caller keeps. `deadline` is as in [`GameSpec::deadline_ms`].
    pub fn local_players(
        &self,
        game: &dyn GameKind,
        seats: &[(Seat, &Entrant)],
        deadline: Duration,
    ) -> Result<Box<dyn LocalPlayers>, Abort> {
        seating::of(game)?.local_players(self, seats, deadline)
    }

    /// A player for one seat at a remote arena.
    pub fn wire_player(
        &self,
        game: &dyn GameKind,
        entrant: &Entrant,
        deadline: Duration,
    ) -> Result<Box<dyn WirePlayer>, Abort> {
        seating::of(game)?.wire_player(self, entrant, deadline)
    }

    /// Plays a game to its end on this thread, once a core is free.
    pub fn play(&self, spec: &GameSpec) -> Result<Replay, Abort> {
        let game = tiltyard_catalog::game(&spec.game).map_err(|error| Abort::Stop(error.to_string()))?;
        let play = |host: &Self| seating::of(game)?.play(host, game, spec);
        if !spec.has_models() {
            return play(self);
        }
        // The game's calls are kept until it ends, so that a stopped game resumes without paying for them again.
        let host = Self { models: self.models.for_game(&json::to_string(spec)), ..self.clone() };
        let replay = play(&host)?;
        if replay.outcome().is_some() {
            host.models.game_over();
        }
        Ok(replay)
    }

    /// Finds a wrong key or an unknown model before the first game.
    pub fn preflight(&self, entrants: &[Entrant]) -> Result<(), tiltyard_llm::Error> {
        profiles(entrants).into_iter().try_for_each(|profile| self.models.preflight(profile))
    }

    /// What is wrong with the settings for models, given who plays.
    pub fn check_settings(&self, entrants: &[Entrant]) -> Result<(), String> {
        self.models.check_settings(&profiles(entrants))
    }

    /// How a replay records `entrant` when it plays here.
    pub fn describe(&self, entrant: &Entrant) -> Result<PlayerInfo, Abort> {
        let runtime = match &entrant.source {
            Source::Bot(_) | Source::HouseBot(_) => {
                Some(self.sandbox.runtime().map_err(|error| Abort::Stop(error.to_string()))?.to_string())
            }
            Source::House { id, version } => Some(format!("house {id} {version}")),
            Source::Llm(profile) => return Ok(self.models.describe(&entrant.name, profile)?),
            Source::Exec(_) => None,
        };
        let source_hash = entrant.bot().map(|bot| bot.hash.clone());
        let params = entrant.params().into();
        Ok(PlayerInfo { source_hash, runtime, params, ..PlayerInfo::new(&entrant.name, entrant.kind()) })
    }
}

fn profiles(entrants: &[Entrant]) -> Vec<&Profile> {
    entrants.iter().filter_map(Entrant::profile).collect()
}
