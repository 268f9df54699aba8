//! A blocking client for every provider, shared by all the games of a run.

mod budget;
mod caller;
mod cut;
mod exchange;
mod failure;
mod journal;
mod key;
mod link;
mod request;
mod response;
mod route;
pub(crate) mod thinking;

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, mpsc};

use tiltyard_game::{ModelSettings, PlayerInfo, PlayerKind, json, text};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::Semaphore;

use self::budget::Budget;
use self::caller::Caller;
pub use self::exchange::estimate_tokens;
pub(crate) use self::exchange::{Answer, Ending, Question};
use self::journal::Journal;
use self::link::Link;
use self::route::{Findings, Route};
use crate::{Error, Extra, Model, PROMPT_VERSION, Price, Profile, Settings};

/// Calls models. Making one costs nothing, and its clones share their limits and their budget.
#[derive(Clone)]
pub struct Models {
    shared: Arc<Shared>,
    journal: Option<Arc<Mutex<Journal>>>,
}

struct Shared {
    settings: Arc<Settings>,
    budget: Arc<Budget>,
    /// For each server.
    slots: Mutex<HashMap<String, Arc<Semaphore>>>,
    routes: Mutex<HashMap<Profile, Arc<Route>>>,
}

impl Models {
    pub fn new(settings: Settings) -> Self {
        let budget = Arc::new(Budget::new(settings.max_tokens_total));
        let (slots, routes) = Default::default();
        let shared = Shared { settings: Arc::new(settings), budget, slots, routes };
        Self { shared: Arc::new(shared), journal: None }
    }

    /// What is wrong with the settings, if these are all the models that will be called.
    pub fn check_settings(&self, profiles: &[&Profile]) -> Result<(), String> {
        self.settings().check(profiles)
    }

    /// Asks the model one trivial question, once in a run, so that a wrong key, name or address costs no game.
    pub fn preflight(&self, profile: &Profile) -> Result<(), Error> {
        self.probed(profile).map(drop)
    }

    /// How a replay records the model. Its `source_hash` changes with whatever could change its play.
    pub fn describe(&self, name: &str, profile: &Profile) -> Result<PlayerInfo, Error> {
        let (route, findings) = self.probed(profile)?;
        let (settings, hash) = self.version(&route, findings);
        Ok(PlayerInfo {
            source_hash: Some(hash),
            runtime: Some(profile.model.to_string()),
            settings: Some(Box::new(settings)),
            ..PlayerInfo::new(name, PlayerKind::Llm)
        })
    }

    /// A client that keeps its answers until [`Self::game_over`], and reuses those that a stopped run of the same game
    /// left behind. `game` is any text that tells this game from every other.
    pub fn for_game(&self, game: &str) -> Self {
        let journal = self.settings().unfinished_dir.as_deref().map(|folder| Journal::new(folder, game));
        Self { shared: self.shared.clone(), journal: journal.map(|journal| Arc::new(Mutex::new(journal))) }
    }

    /// Drops the answers kept for resuming, so that playing the game again asks the models again.
    pub fn game_over(&self) {
        self.journal.iter().for_each(|journal| lock(journal).discard());
    }

    /// How many games to run at once when they wait on models.
    pub fn games_at_once(&self) -> usize {
        self.settings().games_at_once()
    }

    /// Lets the calls that a server has begun end, and refuses all others, those that wait for a slot included.
    pub fn close(&self) {
        self.shared.budget.close();
        tracing::info!("Waiting for the replies that are under way. Ctrl-C again gives them up.");
    }

    /// Whether a call has been refused for want of tokens.
    pub fn budget_spent(&self) -> bool {
        self.shared.budget.is_spent()
    }

    /// The refusal, once there has been one.
    pub fn spent_budget(&self) -> Option<Error> {
        self.settings().max_tokens_total.filter(|_| self.budget_spent()).map(Error::BudgetSpent)
    }

    /// The most tokens in one of the model's replies, if the user set that.
    pub fn reply_limit(&self, profile: &Profile) -> Option<u32> {
        self.settings().complete(profile).tuning.max_tokens.map(u32::from)
    }

    /// What some tokens of the model `PROVIDER/MODEL` cost, if the user gave its price.
    pub fn cost(&self, model: &str, input_tokens: u64, output_tokens: u64) -> Option<f64> {
        Price::cost(&self.settings().prices, &model.parse().ok()?, input_tokens, output_tokens)
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.shared.settings
    }

    /// `rules`, and then the model's own instructions.
    pub fn system_prompt(&self, profile: &Profile, rules: &str) -> Arc<str> {
        match self.settings().complete(profile).tuning.instructions {
            Some(instructions) if rules.is_empty() => instructions.into(),
            Some(instructions) => format!("{}\n\n## Your instructions\n\n{instructions}\n", rules.trim_end()).into(),
            None => rules.into(),
        }
    }

    pub(crate) fn ask(&self, profile: &Profile, question: &Question) -> Result<Answer, Error> {
        let (route, findings) = self.probed(profile)?;
        let journal = self.journal.as_ref().map(|journal| {
            let version = self.version(&route, findings).1;
            (journal.clone(), text::sha256(format!("{version}\n{}\n{}", question.system, question.prompt)))
        });
        if let Some(answer) = journal.as_ref().and_then(|(journal, key)| lock(journal).take(key)) {
            return Ok(answer);
        }
        let question = question.clone();
        wait_for(&profile.model, async move {
            let answer = route.ask(&question).await?;
            // Here, on the runtime's one thread, it is kept before a call that waits for the slot can start.
            if let Some((journal, key)) = journal {
                lock(&journal).keep(key, answer.clone());
            }
            Ok(answer)
        })
    }

    /// The settings that a replay shows, and a hash that also covers the address's path, which may be private.
    fn version(&self, route: &Route, findings: Findings) -> (ModelSettings, String) {
        let (profile @ Profile { model, tuning, .. }, url) = (route.profile(), &route.caller.link.url);
        let settings = ModelSettings {
            address: profile.has_own_server().then(|| url.to_string()),
            answered_by: findings.answered_by,
            temperature: tuning.temperature.clone().map(|temperature| temperature.0),
            effort: tuning.effort.map(|effort| effort.to_string()),
            max_tokens: tuning.max_tokens.map(u32::from),
            instructions: tuning.instructions.clone(),
            extra: tuning.extra.as_ref().map(Extra::for_the_record).unwrap_or_default(),
            attempts: self.settings().attempts.get(),
            schema: findings.takes_schemas,
            prompt_version: PROMPT_VERSION,
        };
        let hash =
            text::sha256(json::to_string(&(model, url.without_login().for_provider(model.provider()), &settings)));
        (settings, hash)
    }

    fn probed(&self, profile: &Profile) -> Result<(Arc<Route>, Findings), Error> {
        let route = self.route(profile)?;
        let (known, probed) = (route.known().cloned(), route.clone());
        let findings = known.map_or_else(|| wait_for(&profile.model, async move { probed.findings().await }), Ok)?;
        Ok((route, findings))
    }

    fn route(&self, profile: &Profile) -> Result<Arc<Route>, Error> {
        let Shared { settings, budget, slots, routes } = &*self.shared;
        let mut routes = lock(routes);
        if let Some(route) = routes.get(profile) {
            return Ok(route.clone());
        }
        let link = Link::open(profile, settings)?;
        let new_slots = || Arc::new(Semaphore::new(settings.calls_at_once(&link.profile)));
        let slots = lock(slots).entry(link.url.server()).or_insert_with(new_slots).clone();
        let route = Arc::new(Route::new(Caller::new(link, slots, settings.clone(), budget.clone())));
        routes.insert(profile.clone(), route.clone());
        Ok(route)
    }
}

impl Default for Models {
    fn default() -> Self {
        Self::new(Settings::default())
    }
}

impl fmt::Debug for Models {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Models").field("settings", self.settings()).finish_non_exhaustive()
    }
}

/// Runs a call on the client's own runtime. Unlike `block_on`, this is safe on a thread of another runtime.
fn wait_for<T: Send + 'static>(
    model: &Model,
    call: impl Future<Output = Result<T, Error>> + Send + 'static,
) -> Result<T, Error> {
    static RUNTIME: LazyLock<std::io::Result<Runtime>> =
        LazyLock::new(|| Builder::new_multi_thread().worker_threads(1).thread_name("models").enable_all().build());
    let runtime =
        RUNTIME.as_ref().map_err(|error| Error::Setup { provider: model.provider(), detail: error.to_string() })?;
    let (sender, receiver) = mpsc::channel();
    runtime.spawn(async move { sender.send(call.await).is_ok() });
    let lost = |_| Error::Outage { model: model.clone(), detail: "its response could not be read".to_owned() };
    receiver.recv().map_err(lost)?
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
