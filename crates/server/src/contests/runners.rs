//! A thread for each contest that is not over. Its games get only the time that nothing else on the server wants.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use tiltyard_contest::{Runner, Watch};
use tiltyard_players::{Host, memory};
use tiltyard_sandbox::Clock;
use tiltyard_store::Store;
use tiltyard_tournament::Played;

use crate::db::Db;
use crate::error::{ApiError, ApiResult};
use crate::{Settings, games, lanes, lock};

/// The command line makes contests too, and tells nobody.
const LOOK_EVERY: Duration = Duration::from_millis(500);
/// Games beyond one a core, so that a quick one can pass two slow ones.
const SPARE_GAMES: usize = 2;
const LOWEST_PRIORITY: i32 = 19;

pub(crate) struct Runners {
    db: Arc<Db>,
    host: Host,
    played: Played,
    watches: Mutex<HashMap<String, Arc<Watch>>>,
    threads: Mutex<HashMap<String, JoinHandle<()>>>,
}

impl Runners {
    pub fn new(settings: &Settings, db: &Arc<Db>, tables_host: &Host) -> Self {
        // Processes of its own, which inherit its priority. So starved of time, only CPU time is a fair measure.
        let sandbox =
            tiltyard_sandbox::Settings { clock: Clock::Cpu, unconfined: false, ..tables_host.sandbox().settings() };
        let most_bots = games::all().iter().map(|game| game.about.sides).max().unwrap_or(1);
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let jobs = (cores + SPARE_GAMES).min(memory::games_that_fit(most_bots));
        Self {
            db: db.clone(),
            host: Host::new(sandbox, Default::default()).playing_at_once(jobs),
            played: settings.contest_workers.clone().unwrap_or(Played::Here { jobs: Some(jobs) }),
            watches: Mutex::default(),
            threads: Mutex::default(),
        }
    }

    /// Only for a contest that exists, since it is kept.
    pub fn watch(&self, id: &str) -> Arc<Watch> {
        lock(&self.watches).entry(id.into()).or_default().clone()
    }

    pub fn watch_if_known(&self, id: &str) -> Option<Arc<Watch>> {
        lock(&self.watches).get(id).cloned()
    }

    pub async fn keep_running(&self) {
        loop {
            // A failure is logged, and what it left out is started the next time.
            let _ = self.start_new().await;
            tokio::time::sleep(LOOK_EVERY).await;
        }
    }

    async fn start_new(&self) -> ApiResult<()> {
        lock(&self.threads).retain(|_, thread| !thread.is_finished());
        for id in self.db.read(Store::unfinished_contests).await? {
            if lock(&self.threads).contains_key(&id) {
                continue;
            }
            let (store, writer) = (self.db.read(Store::try_clone).await?, self.db.writer());
            let (name, watch, host, played) = (id.clone(), self.watch(&id), self.host.clone(), self.played.clone());
            let run = move || {
                lanes::give_way(LOWEST_PRIORITY);
                Runner { id: &name, store: &store, writer: &writer, host, played, watch: &watch }.run();
            };
            let thread = thread::Builder::new().name("contest".into()).spawn(run).map_err(ApiError::internal)?;
            lock(&self.threads).insert(id, thread);
        }
        Ok(())
    }

    /// The games under way are played again after the next start.
    pub fn stop(&self) {
        self.host.stop();
    }

    /// Returns once every thread has [stopped](Self::stop) and let go of the store.
    pub fn wait(&self) {
        lock(&self.threads).drain().for_each(|(_, thread)| drop(thread.join()));
    }
}
