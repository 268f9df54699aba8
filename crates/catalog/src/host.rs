//! This machine's means of running players.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tiltyard_game::{Abort, PlayerInfo, Replay, json};
use tiltyard_llm::Models;
use tiltyard_sandbox::Sandbox;

use crate::{Entrant, GameSpec, Source};

/// Clones share the same processes, limits and stop signal. Nothing is started until a game needs it.
#[derive(Clone)]
pub struct Host {
    sandbox: Sandbox,
    models: Models,
    stop: Arc<AtomicBool>,
}

impl Default for Host {
    fn default() -> Self {
        Self::new(tiltyard_sandbox::Settings::default(), tiltyard_llm::Settings::default())
    }
}

impl Host {
    pub fn new(sandbox: tiltyard_sandbox::Settings, models: tiltyard_llm::Settings) -> Self {
        Self { sandbox: Sandbox::new(sandbox), models: Models::new(models), stop: Arc::default() }
    }

    pub fn sandbox(&self) -> &Sandbox {
        &self.sandbox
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

    /// Plays a game to its end on this thread.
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
        entrants.iter().try_for_each(|entrant| match &entrant.source {
            Source::Llm(model) => self.models.preflight(&model.parse()?),
            _ => Ok(()),
        })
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
