//! This machine's means of running players.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Instant;

use tiltyard_game::{Abort, PlayerInfo, PlayerKind, Replay, json};
use tiltyard_llm::{Model, Models};
use tiltyard_sandbox::{Sandbox, memory};

use crate::cores::FreeCores;
use crate::{Entrant, GameKind, GameSpec, Source};

/// Clones share the same processes, limits and stop signal. Nothing is started until a game needs it.
#[derive(Clone)]
pub struct Host {
    sandbox: Sandbox,
    models: Models,
    pub(crate) cores: Arc<FreeCores>,
    stop: Arc<AtomicBool>,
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
            stop: Arc::default(),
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

    /// Makes every game of this host end with [`Abort::Stop`] at its next step.
    pub fn stop(&self) {
        self.stop.store(true, Ordering::Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    pub(crate) fn stop_flag(&self) -> &AtomicBool {
        &self.stop
    }

    /// Plays a game to its end on this thread, once a core is free.
    pub fn play(&self, spec: &GameSpec) -> Result<Replay, Abort> {
        let game = crate::game(&spec.game).map_err(|error| Abort::Stop(error.to_string()))?;
        if !spec.has_models() {
            return game.play(self, spec);
        }
        // The game's calls are kept until it ends, so that a stopped game resumes without paying for them again.
        let host = Self { models: self.models.for_game(&json::to_string(spec)), ..self.clone() };
        let replay = game.play(&host, spec)?;
        if replay.outcome().is_some() {
            host.models.game_over();
        }
        Ok(replay)
    }

    /// Finds a wrong key or an unknown model before the first game.
    pub fn preflight(&self, entrants: &[Entrant]) -> Result<(), tiltyard_llm::Error> {
        models_of(entrants)?.iter().try_for_each(|model| self.models.preflight(model))
    }

    /// What is wrong with the settings for models, given who plays.
    pub fn check_settings(&self, entrants: &[Entrant]) -> Result<(), String> {
        self.models.check_settings(&models_of(entrants).map_err(|error| error.to_string())?)
    }

    /// How a replay records `entrant` when it plays here.
    pub fn describe(&self, entrant: &Entrant) -> Result<PlayerInfo, Abort> {
        let runtime = match &entrant.source {
            Source::Bot(_) | Source::HouseBot(_) => {
                Some(self.sandbox.runtime().map_err(|error| Abort::Stop(error.to_string()))?.to_string())
            }
            Source::House { id, version } => Some(format!("house {id} {version}")),
            Source::Llm(model) => Some(model.clone()),
            Source::Exec(_) => None,
        };
        let source_hash = entrant.bot().map(|bot| bot.hash.clone());
        Ok(PlayerInfo { name: entrant.name.clone(), kind: entrant.kind(), source_hash, runtime })
    }
}

fn models_of(entrants: &[Entrant]) -> Result<Vec<Model>, tiltyard_llm::Error> {
    let model = |entrant: &Entrant| if let Source::Llm(model) = &entrant.source { Some(model.parse()) } else { None };
    entrants.iter().filter_map(model).collect()
}
