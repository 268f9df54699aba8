//! Starting and stopping.

use std::fs::{File, TryLockError};
use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use tiltyard_catalog::Host;
use tiltyard_game::text::counted;
use tiltyard_store::Store;
use tiltyard_store::arena::KeyHash;
use tokio::net::TcpListener;
use tokio::time::{sleep, timeout};

use crate::http::{self, listener};
use crate::{Arena, Settings, keys};

const LOCK_FILE: &str = "serve.lock";
const KEY_FILE: &str = "operator.key";
/// For requests in progress to be answered, and sockets to be closed.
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
    /// Two servers on one store would each play its matches.
    _lock: File,
}

impl Server {
    pub async fn start(settings: Settings, host: Host) -> Result<Self, StartError> {
        let store = Store::open(&settings.data)?;
        let _lock = claim(&settings.data)?;
        let cannot_listen = |cause| StartError::Listen { address: settings.listen, cause };
        let listener = listener::bind(settings.listen).map_err(cannot_listen)?;
        let address = listener.local_addr().map_err(cannot_listen)?;
        let operator_key = operator_key(&settings)?;
        let arena = Arc::new(Arena::new(settings, store, host, operator_key)?);
        let restored = arena.restore_tables().await.map_err(|_| StartError::Restore)?;
        arena.restore_queues().await.map_err(|_| StartError::Restore)?;
        if restored > 0 {
            tracing::info!("Carrying on with {}", counted(restored, "game"));
        }
        Ok(Self { arena, listener, address, _lock })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until `shutdown` returns. Matches in progress stay in the store, for the next run.
    pub async fn run(self, shutdown: impl Future<Output = ()>) {
        let arena = &self.arena;
        tokio::select! {
            () = listener::accept(self.listener, arena, http::router(arena)) => {}
            () = arena.keep_house() => {}
            () = shutdown => {}
        }
        arena.stop();
        let drained = async {
            while arena.door.connections() > 0 {
                sleep(Duration::from_millis(10)).await;
            }
            // Writes are done in order, so this one waits for all the others.
            arena.db.write(|_| Ok(())).await
        };
        let _ = timeout(GRACE, drained).await;
    }
}

fn claim(data: &Path) -> Result<File, StartError> {
    let path = data.join(LOCK_FILE);
    let claimed = File::create(&path).map_err(TryLockError::Error).and_then(|file| file.try_lock().map(|()| file));
    claimed.map_err(|error| match error {
        TryLockError::WouldBlock => StartError::InUse(data.into()),
        TryLockError::Error(cause) => StartError::File { path, cause },
    })
}

fn operator_key(settings: &Settings) -> Result<Option<KeyHash>, StartError> {
    if settings.operator_key.is_some() || !settings.is_exposed() {
        return Ok(settings.operator_key.as_deref().map(keys::hash));
    }
    let path = settings.data.join(KEY_FILE);
    tracing::info!("Other machines can reach this server, so operator actions need the key in {}", path.display());
    let key = keys::operator_key(&path).map_err(|cause| StartError::File { path, cause })?;
    Ok(Some(keys::hash(&key)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_made_once_for_any_address_beyond_loopback() {
        let folder = tempfile::tempdir().unwrap();
        let key = |listen: &str| {
            operator_key(&Settings { listen: listen.parse().unwrap(), ..Settings::new(folder.path()) }).unwrap()
        };
        assert_eq!([key("127.0.0.1:1"), key("[::1]:1")], [None, None]);
        assert!(key("0.0.0.0:1").is_some());
        assert_eq!([key("[::]:1"), key("192.0.2.1:1")], [key("0.0.0.0:1"); 2]);
    }
}
