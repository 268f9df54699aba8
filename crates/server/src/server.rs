//! Starting and stopping.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::BoxFuture;
use tiltyard_game::text::counted;
use tiltyard_players::Host;
use tiltyard_store::{Claim, Store};
use tokio::net::TcpListener;
use tokio::time::{sleep, timeout};

use crate::http::{self, listener};
use crate::{Arena, Settings, keys};

/// For requests in progress to be answered, and sockets to be closed. An earlier server gets as long to be gone.
const GRACE: Duration = Duration::from_secs(3);

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    #[error(transparent)]
    Store(#[from] tiltyard_store::Error),
    #[error("another server is using {}; stop it, or choose another folder with --data", .0.display())]
    InUse(PathBuf),
    #[error("cannot use {}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error("cannot listen on {address}: {cause}; choose another address with --listen")]
    Listen { address: SocketAddr, cause: io::Error },
    #[error("cannot read the matches and queues in the store")]
    Restore,
}

/// A server that has restored what its last run left, and is ready to answer.
pub struct Server {
    arena: Arc<Arena>,
    listener: TcpListener,
    address: SocketAddr,
    operator_key: String,
    /// Two servers on one store would each play its matches.
    claim: Claim,
}

/// A server that answers no more, but has yet to close its store.
#[must_use]
pub struct Stopped {
    arena: Arc<Arena>,
    _claim: Claim,
}

impl Stopped {
    /// Leaves the store as one whole file. Call it once the runtime has shut down, so that no task is left to write.
    pub fn close(self) {
        self.arena.contests.runners.wait();
        self.arena.db.close();
    }
}

impl Server {
    /// A future that is not boxed is compiled into its caller, with the caller's level of optimisation.
    pub fn start(settings: Settings, host: Host) -> BoxFuture<'static, Result<Self, StartError>> {
        Box::pin(Self::open(settings, host))
    }

    async fn open(mut settings: Settings, host: Host) -> Result<Self, StartError> {
        let claim = claim(&settings.data).await?;
        let cannot_listen = |cause| StartError::Listen { address: settings.listen, cause };
        let listener = listener::bind(settings.listen).map_err(cannot_listen)?;
        let address = listener.local_addr().map_err(cannot_listen)?;
        settings.listen = address;
        let (store, operator_key) = (Store::open_claimed(&claim)?, operator_key(&settings)?);
        let arena = Arc::new(Arena::new(settings, store, host, keys::hash(&operator_key))?);
        let restored = arena.tables.restore().await.map_err(|_| StartError::Restore)?;
        arena.lobby.restore().await.map_err(|_| StartError::Restore)?;
        let origin = arena.contests.origin.clone();
        // A server whose disk is full still starts.
        let _ = arena.db.write(move |batch| batch.note_origin(&origin)).await;
        if restored > 0 {
            tracing::info!("Carrying on with {}", counted(restored, "game"));
        }
        Ok(Self { arena, listener, address, operator_key, claim })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// An address that lets a browser act as the operator. The key is in the fragment, which no request carries.
    pub fn operator_link(&self) -> String {
        let mut address = self.address;
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        // A key that the operator chose is kept somewhere safer than a service's log.
        let key = if self.arena.settings.operator_key.is_some() { "YOUR_KEY" } else { &self.operator_key };
        format!("http://{address}/#key={key}")
    }

    /// Serves until `shutdown` returns. Matches in progress stay in the store, for the next run.
    pub fn run(self, shutdown: BoxFuture<'_, ()>) -> BoxFuture<'_, Stopped> {
        Box::pin(self.serve(shutdown))
    }

    async fn serve(self, shutdown: BoxFuture<'_, ()>) -> Stopped {
        let arena = &self.arena;
        tokio::select! {
            () = listener::accept(self.listener, arena, http::router(arena)) => {}
            () = arena.keep_house() => {}
            () = shutdown => {}
        }
        arena.shutdown.cancel();
        arena.contests.runners.stop();
        let drained = async {
            while arena.connections.count() > 0 {
                sleep(Duration::from_millis(10)).await;
            }
            // Writes are done in order, so this one waits for all the others.
            arena.db.write(|_| Ok(())).await
        };
        let _ = timeout(GRACE, drained).await;
        Stopped { arena: self.arena, _claim: self.claim }
    }
}

/// A process that a killed server was just starting holds its claim for a moment longer.
async fn claim(folder: &Path) -> Result<Claim, StartError> {
    let began = Instant::now();
    loop {
        match Claim::take(folder) {
            Err(tiltyard_store::Error::Served(_)) if began.elapsed() < GRACE => sleep(Duration::from_millis(20)).await,
            Err(tiltyard_store::Error::Served(folder)) => return Err(StartError::InUse(folder)),
            taken => return Ok(taken?),
        }
    }
}

fn operator_key(settings: &Settings) -> Result<String, StartError> {
    let path = settings.data.join(tiltyard_store::OPERATOR_KEY_FILE);
    let kept = || keys::operator_key(&path).map_err(|cause| StartError::File { path: path.clone(), cause });
    settings.operator_key.clone().map_or_else(kept, Ok)
}
