//! The server's services, wired together. Each owns its state, and holds only the services that it calls.

use std::sync::Arc;
use std::time::Duration;

use tiltyard_players::Host;
use tiltyard_store::Store;
use tiltyard_store::arena::KeyHash;
use tokio_util::sync::CancellationToken;

use crate::Settings;
use crate::agents::{Accounts, Briefings, Polls};
use crate::archive::Archive;
use crate::bots::Bots;
use crate::contests::Contests;
use crate::db::Db;
use crate::exhibitions::Exhibitions;
use crate::fair_play::FairPlay;
use crate::gatherings::Gatherings;
use crate::http::body::BodyRoom;
use crate::http::listener::Connections;
use crate::leaderboards::Leaderboards;
use crate::lobby::Lobby;
use crate::metrics::Metrics;
use crate::rates::Rates;
use crate::table::{Playbacks, Tables};

const SWEEP_EVERY: Duration = Duration::from_secs(60);

/// What the transports are given.
pub(crate) struct Arena {
    pub accounts: Arc<Accounts>,
    pub bots: Arc<Bots>,
    pub lobby: Arc<Lobby>,
    pub exhibitions: Arc<Exhibitions>,
    pub gatherings: Arc<Gatherings>,
    pub contests: Arc<Contests>,
    pub tables: Arc<Tables>,
    pub polls: Polls,
    pub briefings: Briefings,
    pub playbacks: Arc<Playbacks>,
    pub archive: Arc<Archive>,
    pub leaderboards: Arc<Leaderboards>,
    pub fair_play: FairPlay,

    pub settings: Arc<Settings>,
    pub operator_key: KeyHash,
    pub db: Arc<Db>,
    pub rates: Arc<Rates>,
    pub metrics: Arc<Metrics>,
    pub connections: Arc<Connections>,
    pub body_room: Arc<BodyRoom>,
    pub shutdown: CancellationToken,
}

impl Arena {
    pub fn new(settings: Settings, store: Store, host: Host, operator_key: KeyHash) -> tiltyard_store::Result<Self> {
        let (settings, metrics, shutdown) = (Arc::new(settings), Arc::<Metrics>::default(), CancellationToken::new());
        let db = Arc::new(Db::start(store, metrics.clone())?);
        let rates = Arc::new(Rates::new(&settings, metrics.clone()));
        let accounts = Accounts::new(&db, &rates);
        let bots = Bots::new(&settings, &db, &rates, &host);
        let leaderboards = Leaderboards::new(&db);
        let archive = Archive::new(&db, &leaderboards);
        let contests = Contests::new(&settings, &bots, &archive, &host);
        let playbacks = Playbacks::new(&archive);
        let tables = Tables::new(&accounts, &playbacks, &leaderboards, &metrics, host, &shutdown);
        let lobby = Lobby::new(&settings, &accounts, &bots, &tables);
        let exhibitions = Exhibitions::new(&settings, &bots, &tables);
        Ok(Self {
            gatherings: Gatherings::new(&settings, &db, &exhibitions, &lobby, &tables),
            lobby,
            exhibitions,
            fair_play: FairPlay::new(&db, &leaderboards),
            polls: Polls::new(&rates, &playbacks, &shutdown),
            briefings: Briefings {
                rates: rates.clone(),
                tables: tables.clone(),
                playbacks: playbacks.clone(),
                archive: archive.clone(),
                shutdown: shutdown.clone(),
            },
            connections: Connections::new(settings.max_connections),
            body_room: Arc::default(),
            accounts,
            bots,
            contests,
            tables,
            playbacks,
            archive,
            leaderboards,
            settings,
            operator_key,
            db,
            rates,
            metrics,
            shutdown,
        })
    }

    /// Clears out queues and memory, keeps the leaderboards and runs contests, for as long as it is polled.
    pub async fn keep_house(&self) {
        let memory = async {
            loop {
                tokio::time::sleep(SWEEP_EVERY).await;
                self.accounts.sweep();
                self.rates.sweep();
            }
        };
        tokio::join!(
            memory,
            self.contests.runners.keep_running(),
            self.lobby.keep_dequeuing_the_absent(),
            self.lobby.keep_requeuing(),
            self.leaderboards.keep_fitting()
        );
    }
}
