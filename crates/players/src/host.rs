//! This machine's means of running players.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use tiltyard_catalog::GameKind;
use tiltyard_game::{Abort, Json, ModelUsage, PlayerInfo, PlayerKind, Replay, Seat, json};
use tiltyard_llm::{Models, Profile};
use tiltyard_sandbox::{Sandbox, memory};
use tokio_util::sync::CancellationToken;

use crate::cores::FreeCores;
use crate::program::{Builds, Snapshot};
use crate::{Bot, Check, Entrant, GameSpec, Language, LocalPlayers, Program, Source, WirePlayer, seating};

/// Clones share the same processes, limits and stop signal. Nothing is started until a game needs it.
#[derive(Clone)]
pub struct Host {
    sandbox: Sandbox,
    models: Models,
    builds: Option<Arc<Builds>>,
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
            builds: None,
            cores: Arc::default(),
            stop: CancellationToken::new(),
        }
    }

    /// The same host, able to seat programs that have a player file. Their snapshots are kept in `folder`.
    #[must_use]
    pub fn building_in(self, folder: PathBuf) -> Self {
        Self { builds: Some(Builds::new(folder).into()), ..self }
    }

    /// The same host, but this many games compute at once. That is fair only to players who are charged in CPU time.
    #[must_use]
    pub fn playing_at_once(self, games: usize) -> Self {
        Self { cores: FreeCores::new(games).into(), ..self }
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
        let has_models = entrants.iter().any(Entrant::is_model);
        let bots = entrants.iter().filter(|entrant| entrant.kind() == PlayerKind::Bot).count();
        let has_python = entrants.iter().any(|entrant| entrant.language() == Some(Language::Python));
        let processes_a_side = game.about().teams.as_ref().filter(|_| has_python).map_or(1, |teams| teams.default_size);
        let wanted = if has_models { cores.max(self.models.games_at_once()) } else { cores };
        wanted.min(memory::games_that_fit(bots.min(game.about().sides) * usize::from(processes_a_side)))
    }

    pub fn models(&self) -> &Models {
        &self.models
    }

    /// The same host, for players who are no models. It has none of the settings for those.
    #[must_use]
    pub fn without_models(&self) -> Self {
        Self { models: Models::default(), ..self.clone() }
    }

    /// The same host, but it keeps its models' replies as [`Models::for_game`] does.
    #[must_use]
    pub fn keeping_replies(&self, job: &str) -> Self {
        Self { models: self.models.for_game(job), ..self.clone() }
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

    /// Gives [`stop`](Self::stop) alone, for a caller that outlives the host and must not keep its processes alive.
    pub fn stopper(&self) -> impl Fn() + Send + use<> {
        let stop = self.stop.clone();
        move || stop.cancel()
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
        let mut check = seating::of(game)?.check(self, bot, options)?;
        if check.is_all_mistakes() {
            let plays = |other| seating::of(other).and_then(|seating| seating.moves_legally(self, bot)) == Ok(true);
            let mut others = tiltyard_catalog::games().into_iter().filter(|other| other.about().name != check.game);
            check.written_for = others.find(|&other| plays(other)).map(|other| other.about().name.into());
        }
        Ok(check)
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

    /// Plays a game to its end on this thread, once a core is free. Its models' replies are kept until
    /// [`forget_replies`](Self::forget_replies), so that playing it again does not pay for them again.
    pub fn play(&self, spec: &GameSpec) -> Result<Replay, Abort> {
        let game = tiltyard_catalog::game(&spec.game).map_err(|error| Abort::Stop(error.to_string()))?;
        seating::of(game)?.play(self.keeping_replies_of(spec).as_ref().unwrap_or(self), game, spec)
    }

    /// For a game whose result is safe.
    pub fn forget_replies(&self, spec: &GameSpec) {
        self.keeping_replies_of(spec).iter().for_each(|host| host.models.game_over());
    }

    fn keeping_replies_of(&self, spec: &GameSpec) -> Option<Self> {
        spec.has_models().then(|| self.keeping_replies(&json::to_string(spec)))
    }

    /// Plays a game, and estimates the calls and the tokens in that models would have needed in all of its seats.
    pub fn prompts_of(&self, spec: &GameSpec) -> Result<ModelUsage, Abort> {
        let game = tiltyard_catalog::game(&spec.game).map_err(|error| Abort::Stop(error.to_string()))?;
        seating::of(game)?.prompts_of(&self.play(spec)?).map_err(|error| Abort::Host(error.to_string()))
    }

    /// Builds the programs, and finds a missing interpreter, a wrong key or an unknown model, before the first game.
    pub fn preflight(&self, entrants: &[Entrant]) -> Result<(), Abort> {
        entrants.iter().try_for_each(|entrant| match &entrant.source {
            Source::Bot(bot) => self.runtime_of(bot).map(drop),
            Source::Exec(program) => self.snapshot(program).map(drop),
            Source::Llm(profile) => self.models.preflight(profile).map_err(|error| Abort::Stop(error.to_string())),
            Source::HouseBot(_) | Source::House { .. } => Ok(()),
        })
    }

    /// Where `program` plays from, if it has a player file.
    pub(crate) fn snapshot(&self, program: &Program) -> Result<Option<Arc<Snapshot>>, Abort> {
        let Some(package) = &program.package else { return Ok(None) };
        let builds =
            self.builds.as_ref().ok_or_else(|| Abort::Stop("there is no folder to build programs in".into()))?;
        builds.snapshot(&program.command, package, self).map(Some).map_err(Abort::Stop)
    }

    fn runtime_of(&self, bot: &Bot) -> Result<String, Abort> {
        let runtime = self.sandbox.runtime(bot.language());
        runtime.map(|runtime| runtime.to_string()).map_err(|error| Abort::Stop(error.to_string()))
    }

    /// What is wrong with the settings for models, given who plays.
    pub fn check_settings(&self, entrants: &[Entrant]) -> Result<(), String> {
        self.models.check_settings(&profiles(entrants))
    }

    /// How a replay records `entrant` when it plays here.
    pub fn describe(&self, entrant: &Entrant) -> Result<PlayerInfo, Abort> {
        let runtime = match &entrant.source {
            Source::Bot(bot) | Source::HouseBot(bot) => Some(self.runtime_of(bot)?),
            Source::House { id, version } => Some(format!("house {id} {version}")),
            Source::Llm(profile) => return Ok(self.models.describe(&entrant.name, profile)?),
            Source::Exec(_) => None,
        };
        let source_hash =
            entrant.bot().map(|bot| &bot.hash).or(entrant.package().map(|package| &package.hash)).cloned();
        let params = entrant.params().into();
        Ok(PlayerInfo { source_hash, runtime, params, ..PlayerInfo::new(&entrant.name, entrant.kind()) })
    }
}

fn profiles(entrants: &[Entrant]) -> Vec<&Profile> {
    entrants.iter().filter_map(Entrant::profile).collect()
}
