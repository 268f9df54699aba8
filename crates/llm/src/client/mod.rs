//! A blocking client for every provider, shared by all the games of a run.

mod budget;
mod failure;
mod journal;
mod link;
mod route;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fmt;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tiltyard_game::{ModelCall, text};
use tokio::runtime::{Builder, Runtime};

use self::budget::Budget;
use self::journal::Journal;
use self::link::Link;
use self::route::Route;
use crate::{Error, Model, Price, Provider, Settings};

#[derive(Clone)]
pub(crate) struct Question {
    /// The part that is the same from call to call, which providers can cache.
    pub system: Arc<str>,
    pub prompt: String,
    pub schema: Option<&'static Value>,
    /// The model's own time: queueing and retries come on top.
    pub time: Duration,
    /// When to give up, whatever took the time.
    pub until: Option<Instant>,
}

impl Question {
    pub fn plain(prompt: String, time: Duration) -> Self {
        Self { system: Arc::default(), prompt, schema: None, time, until: None }
    }

    fn estimated_tokens(&self) -> u64 {
        estimate_tokens(self.system.len() + self.prompt.len())
    }
}

fn estimate_tokens(bytes: usize) -> u64 {
    bytes.div_ceil(4) as u64
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Answer {
    pub text: String,
    /// Reasoning that the provider sent apart from the text.
    pub reasoning: String,
    pub ending: Ending,
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub time: Duration,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ending {
    Complete,
    CutOff,
    Filtered,
    Late,
}

impl Answer {
    fn empty(ending: Ending, question: &Question, time: Duration) -> Self {
        let input_tokens = question.estimated_tokens();
        Self { text: String::new(), reasoning: String::new(), ending, input_tokens, output_tokens: 0, time }
    }

    /// The text of a reply that the model finished. Whatever an unfinished one holds may be a draft.
    pub fn finished(&self) -> Result<&str, String> {
        match self.ending {
            Ending::Complete => Ok(&self.text),
            Ending::CutOff => Err("the reply was cut off at the token limit".to_owned()),
            Ending::Filtered => Err("the provider's content filter withheld the reply".to_owned()),
            Ending::Late => Err("no reply came before the deadline".to_owned()),
        }
    }

    pub fn record(self, model: &Model, question: Question, error: Option<String>) -> ModelCall {
        ModelCall {
            model: model.to_string(),
            system: None,
            prompt: question.prompt,
            reasoning: Some(self.reasoning).filter(|reasoning| !reasoning.is_empty()),
            reply: self.text,
            input_tokens: self.input_tokens,
            output_tokens: self.output_tokens,
            millis: self.time.as_millis().try_into().unwrap_or(u64::MAX),
            error,
            late: self.ending == Ending::Late,
        }
    }
}

/// Calls models. Making one costs nothing, and its clones share their limits and their budget.
#[derive(Clone)]
pub struct Models {
    shared: Arc<Shared>,
    journal: Option<Arc<Mutex<Journal>>>,
}

struct Shared {
    settings: Arc<Settings>,
    budget: Arc<Budget>,
    links: Mutex<HashMap<Provider, Arc<Link>>>,
    routes: Mutex<HashMap<Model, Arc<Route>>>,
    /// During [`Models::as_one_run`], the journals of the games that have ended.
    held: Mutex<Option<Vec<Arc<Mutex<Journal>>>>>,
}

impl Models {
    pub fn new(settings: Settings) -> Self {
        let budget = Arc::new(Budget::new(settings.max_tokens_total));
        let (links, routes, held) = Default::default();
        let shared = Shared { settings: Arc::new(settings), budget, links, routes, held };
        Self { shared: Arc::new(shared), journal: None }
    }

    /// What is wrong with the settings, if these are all the models that will be called.
    pub fn check_settings(&self, models: &[Model]) -> Result<(), String> {
        self.settings().check(models)
    }

    /// Asks the model one trivial question, once in a run, so that a wrong key, name or address costs no game.
    pub fn preflight(&self, model: &Model) -> Result<(), Error> {
        let route = self.route(model)?;
        wait_for(model, async move { route.preflight().await })
    }

    /// A client that keeps its answers until [`Self::game_over`], and reuses those that a stopped run of the same game
    /// left behind. `game` is any text that tells this game from every other.
    pub fn for_game(&self, game: &str) -> Self {
        let journal = self.settings().unfinished_dir.as_deref().map(|folder| Journal::new(folder, game));
        Self { shared: self.shared.clone(), journal: journal.map(|journal| Arc::new(Mutex::new(journal))) }
    }

    /// Drops the answers kept for resuming, so that playing the game again asks the models again.
    pub fn game_over(&self) {
        match (&self.journal, &mut *lock(&self.shared.held)) {
            (Some(journal), Some(held)) => held.push(journal.clone()),
            (Some(journal), None) => lock(journal).discard(),
            (None, _) => {}
        }
    }

    /// For a caller that stores no results: keeps the answers of finished games too, until all of `run` has succeeded.
    pub fn as_one_run<T, E>(&self, run: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        *lock(&self.shared.held) = Some(Vec::new());
        let outcome = run();
        let held = lock(&self.shared.held).take();
        outcome.inspect(|_| held.into_iter().flatten().for_each(|journal| lock(&journal).discard()))
    }

    /// How many games to run at once when they wait on models.
    pub fn games_at_once(&self) -> usize {
        self.settings().games_at_once()
    }

    /// Whether a call has been refused for want of tokens.
    pub fn budget_spent(&self) -> bool {
        self.shared.budget.is_spent()
    }

    /// What some tokens of the model `PROVIDER/MODEL` cost, if the user gave its price.
    pub fn cost(&self, model: &str, input_tokens: u64, output_tokens: u64) -> Option<f64> {
        Price::cost(&self.settings().prices, &model.parse().ok()?, input_tokens, output_tokens)
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.shared.settings
    }

    pub(crate) fn ask(&self, model: &Model, question: &Question) -> Result<Answer, Error> {
        let journal = self.journal.as_ref().map(|journal| (journal, self.fingerprint(model, question)));
        if let Some(answer) = journal.as_ref().and_then(|(journal, key)| lock(journal).take(key)) {
            return Ok(answer);
        }
        let (route, question) = (self.route(model)?, question.clone());
        let answer = wait_for(model, async move { route.ask(&question).await })?;
        if let Some((journal, key)) = journal {
            lock(journal).keep(key, answer.clone());
        }
        Ok(answer)
    }

    fn fingerprint(&self, model: &Model, question: &Question) -> String {
        let Settings { max_reply_tokens, structured_output, .. } = self.settings();
        let limit = max_reply_tokens.map_or(0, u32::from);
        text::sha256(format!("{model} {limit} {structured_output}\n{}\n{}", question.system, question.prompt))
    }

    fn route(&self, model: &Model) -> Result<Arc<Route>, Error> {
        let Shared { settings, budget, links, routes, .. } = &*self.shared;
        let link = match lock(links).entry(model.provider()) {
            Entry::Occupied(link) => link.get().clone(),
            Entry::Vacant(place) => place.insert(Arc::new(Link::open(model, settings)?)).clone(),
        };
        let new_route = || Arc::new(Route::new(model.clone(), link, settings.clone(), budget.clone()));
        Ok(lock(routes).entry(model.clone()).or_insert_with(new_route).clone())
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
