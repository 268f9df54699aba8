//! What all requests share. Each module adds its own methods to [`Arena`].

use std::sync::Arc;
use std::time::Duration;

use tiltyard_catalog::Host;
use tiltyard_store::Store;
use tiltyard_store::arena::KeyHash;
use tokio::sync::{Mutex, Semaphore, watch};

use crate::agents::Agents;
use crate::checks::Checks;
use crate::db::Db;
use crate::error::ApiResult;
use crate::http::body::BodyRoom;
use crate::http::listener::Door;
use crate::lanes::Lanes;
use crate::leaderboards::Leaderboards;
use crate::lobby::Lobby;
use crate::metrics::Metrics;
use crate::rates::Rates;
use crate::room::Room;
use crate::shelf::Shelf;
use crate::table::Tables;
use crate::{Settings, limits};

const PLAYBACKS_AT_ONCE: usize = 2;
const SWEEP_EVERY: Duration = Duration::from_secs(60);

pub(crate) struct Arena {
    pub settings: Settings,
    pub operator_key: KeyHash,
    pub host: Host,
    pub db: Db,
    pub agents: Agents,
    pub lobby: Lobby,
    pub tables: Tables,
    pub leaderboards: Leaderboards,
    pub metrics: Arc<Metrics>,
    pub rates: Rates,
    pub door: Arc<Door>,
    pub checks: Checks,
    pub lanes: Lanes,
    pub shelf: Arc<Shelf>,
    pub body_room: Arc<BodyRoom>,
    pub room: Room,
    pub hosted_seats: Arc<Semaphore>,
    pub playbacks: Arc<Semaphore>,
    /// One for each core, so that built-in players cannot crowd out the threads that take agents' moves.
    pub thinkers: Semaphore,
    /// Held while an exhibition is counted against the limit and stored.
    pub exhibition_desk: Mutex<()>,
    stop: watch::Sender<bool>,
}

impl Arena {
    pub fn new(settings: Settings, store: Store, host: Host, operator_key: KeyHash) -> tiltyard_store::Result<Self> {
        let metrics = Arc::<Metrics>::default();
        Ok(Self {
            operator_key,
            host,
            db: Db::start(store, metrics.clone())?,
            agents: Agents::default(),
            lobby: Lobby::default(),
            tables: Tables::default(),
            leaderboards: Leaderboards::default(),
            rates: Rates::new(settings.registration_limit(), metrics.clone()),
            door: Door::new(settings.max_connections),
            checks: Checks::default(),
            lanes: Lanes::default(),
            shelf: Arc::default(),
            body_room: Arc::default(),
            room: Room::default(),
            hosted_seats: Arc::new(Semaphore::new(limits::HOSTED_SEATS)),
            playbacks: Arc::new(Semaphore::new(PLAYBACKS_AT_ONCE)),
            thinkers: Semaphore::new(std::thread::available_parallelism().map_or(1, usize::from)),
            exhibition_desk: Mutex::default(),
            stop: watch::Sender::new(false),
            metrics,
            settings,
        })
    }

    pub async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Store) -> tiltyard_store::Result<T> + Send + 'static,
    ) -> ApiResult<T> {
        self.db.read(work).await
    }

    pub async fn browse<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Store) -> tiltyard_store::Result<T> + Send + 'static,
    ) -> ApiResult<T> {
        self.db.browse(work).await
    }

    pub fn stop(&self) {
        self.stop.send_replace(true);
    }

    pub fn is_stopping(&self) -> bool {
        *self.stop.borrow()
    }

    /// Returns once the server has been told to stop.
    pub async fn stopping(&self) {
        let _ = self.stop.subscribe().wait_for(|stop| *stop).await;
    }

    /// Clears out queues and memory, and keeps the leaderboards, for as long as it is polled.
    pub async fn keep_house(&self) {
        let queues = async {
            loop {
                tokio::time::sleep(self.settings.queue_timeout.min(Duration::from_secs(1))).await;
                self.dequeue_the_absent().await;
            }
        };
        let memory = async {
            loop {
                tokio::time::sleep(SWEEP_EVERY).await;
                self.agents.sweep();
                self.rates.sweep();
            }
        };
        tokio::join!(queues, memory, self.keep_leaderboards());
    }
}
