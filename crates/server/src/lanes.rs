//! Work that costs a visitor nothing to ask for and us a lot to do. Each kind has a lane of its own, which does one
//! piece at a time, so that no kind holds up another and none can crowd out the games in progress.

use std::sync::Arc;
use std::thread;

use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};

use crate::error::{ApiError, ApiResult, Code};
use crate::limits;

pub(crate) struct Lanes {
    /// What a viewer waits for, of a stored game.
    pub viewing: Lane,
    /// The same, of a replay that came with the request.
    pub uploads: Lane,
    pub exports: Lane,
    pub reports: Lane,
    /// What an organiser asks for.
    pub contests: Lane,
}

impl Default for Lanes {
    fn default() -> Self {
        let lane = |doing| Lane::new(doing, 1, limits::WAITING_IN_A_LANE);
        Self {
            viewing: lane("opening replays"),
            uploads: lane("opening uploaded replays"),
            exports: lane("exporting replays"),
            reports: lane("rating tournaments"),
            contests: lane("going through contests"),
        }
    }
}

pub(crate) struct Lane {
    doing: &'static str,
    line: Arc<Semaphore>,
    turns: Arc<Semaphore>,
}

/// It stays taken until its work ends, even if the visitor hangs up.
pub(crate) struct Turn {
    _place: Option<OwnedSemaphorePermit>,
    _turn: OwnedSemaphorePermit,
}

impl Lane {
    pub fn new(doing: &'static str, at_once: usize, waiting: usize) -> Self {
        Self { doing, line: Semaphore::new(at_once + waiting).into(), turns: Semaphore::new(at_once).into() }
    }

    /// Waits in line, or fails at once if the line is full.
    pub async fn turn(&self) -> ApiResult<Turn> {
        let busy =
            |_| ApiError::new(Code::RateLimited, format!("the server is busy {}; try again shortly", self.doing));
        let place = self.line.clone().try_acquire_owned().map_err(busy)?;
        Ok(Turn { _place: Some(place), ..self.turn_at_last().await? })
    }

    /// Waits even if the line is full, so the caller has to bound how many do.
    pub async fn turn_at_last(&self) -> ApiResult<Turn> {
        Ok(Turn { _place: None, _turn: self.turns.clone().acquire_owned().await.map_err(ApiError::internal)? })
    }
}

impl Turn {
    pub async fn run<T: Send + 'static>(self, work: impl FnOnce() -> ApiResult<T> + Send + 'static) -> ApiResult<T> {
        in_background(move || (work(), self).0).await?
    }
}

/// Runs `work` on a thread of its own, which gives way to those that run games.
pub(crate) async fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> ApiResult<T> {
    let (done, result) = oneshot::channel();
    let run = move || {
        give_way(10);
        let _ = done.send(work());
    };
    thread::Builder::new().name("background".into()).spawn(run).map_err(ApiError::internal)?;
    result.await.map_err(|_| ApiError::internal("work in the background failed"))
}

/// Lowers the priority of this thread, and of the threads and processes that it starts.
pub(crate) fn give_way(niceness: i32) {
    // Elsewhere a priority is the whole process's.
    if cfg!(target_os = "linux") {
        let _ = rustix::process::nice(niceness);
    }
}
