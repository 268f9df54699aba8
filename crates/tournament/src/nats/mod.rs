//! Games on other machines, over a NATS JetStream work queue.

mod build;
mod connect;
mod coordinator;
mod job;
mod queue;
mod roll;
mod worker;

use std::time::Duration;

pub use connect::{Address, Server};
pub(crate) use coordinator::Coordinator;
pub use worker::work;

use crate::Error;

/// How long a game stays with a worker that has gone silent.
pub const DEFAULT_LEASE: Duration = Duration::from_secs(10);

/// A worker renews its leases this often, however long they are.
const HEARTBEAT: Duration = Duration::from_millis(500);

/// The pause before the server is tried again.
const RETRY_AFTER: Duration = Duration::from_millis(500);

/// On a result: the worker's name.
const WORKER_HEADER: &str = "Tiltyard-Worker";
/// On a result whose body is not a replay, but the reason why there is none.
const SET_ASIDE_HEADER: &str = "Tiltyard-Set-Aside";

/// One thread is enough for the connection. Games run on threads of their own.
fn runtime() -> Result<tokio::runtime::Runtime, Error> {
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).max_blocking_threads(4096).enable_all().build();
    runtime.map_err(|error| Error::Host(format!("cannot start a thread: {error}")))
}
