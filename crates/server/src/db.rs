//! The store, for async callers: one writer that groups commits, and a few readers.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tiltyard_store::{Batch, Error, Result, Store, Writer};
use tokio::sync::{Semaphore, oneshot, watch};

use crate::error::{ApiError, ApiResult, Code, blocking};
use crate::metrics::Metrics;
use crate::{limits, lock};

const READERS: usize = 6;
/// Every commit empties a reader's cache, so it serves only one query.
const READER_CACHE_KIB: i32 = 512;
/// With less room than this, the disk is as good as full.
const LEAST_FREE_BYTES: u64 = 1 << 20;
/// A commit costs as much as several moves, so on a busy server a move waits this long for others to share one.
const GATHERING_FOR_EACH_TABLE: Duration = Duration::from_micros(10);
const LONGEST_GATHERING: Duration = Duration::from_millis(10);
pub(crate) const RETRY_PAUSE: Duration = Duration::from_secs(1);

pub(crate) struct Db {
    writer: Arc<Writer>,
    readers: Arc<Mutex<Vec<Store>>>,
    free_readers: Arc<Semaphore>,
    /// Fewer than the readers, so that some are always left for agents.
    browsers: Arc<Semaphore>,
    /// Why the last write failed, if every write would.
    trouble: watch::Sender<Option<String>>,
    paused: AtomicUsize,
}

impl Db {
    pub fn start(store: Store, metrics: Arc<Metrics>) -> Result<Self> {
        let reader = |_| store.try_clone().and_then(|reader| reader.set_cache_kib(READER_CACHE_KIB).map(|()| reader));
        let readers = (0..READERS).map(reader).collect::<Result<_>>()?;
        Ok(Self {
            writer: Writer::start(store, move |writes| metrics.committed(writes))?.into(),
            readers: Arc::new(Mutex::new(readers)),
            free_readers: Arc::new(Semaphore::new(READERS)),
            browsers: Arc::new(Semaphore::new(READERS / 2)),
            trouble: watch::Sender::new(None),
            paused: AtomicUsize::new(0),
        })
    }

    pub fn expect_moves_from(&self, tables: usize) {
        let gathering = GATHERING_FOR_EACH_TABLE.saturating_mul(tables.try_into().unwrap_or(u32::MAX));
        self.writer.gather_for(gathering.min(LONGEST_GATHERING));
    }

    /// For code that blocks.
    pub fn writer(&self) -> Arc<Writer> {
        self.writer.clone()
    }

    /// The last connection to close folds SQLite's log into the store, and deletes it.
    pub fn close(&self) {
        self.free_readers.close();
        lock(&self.readers).clear();
        self.writer.close();
    }

    pub async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Store) -> Result<T> + Send + 'static,
    ) -> ApiResult<T> {
        let permit = self.free_readers.clone().acquire_owned().await.map_err(ApiError::internal)?;
        let readers = self.readers.clone();
        let read = blocking(move || {
            let store = lock(&readers).pop().expect("there is a reader for each permit");
            let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(&store)));
            lock(&readers).push(store);
            drop(permit);
            result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        read.await?.map_err(ApiError::internal)
    }

    /// As [`read`](Self::read), for a visitor's question whose cost grows with the store.
    pub async fn browse<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Store) -> Result<T> + Send + 'static,
    ) -> ApiResult<T> {
        let permit = self.browsers.clone().acquire_owned().await.map_err(ApiError::internal)?;
        self.read(move |store| (work(store), permit).0).await
    }

    /// Fails while the store, which is in `folder`, cannot be written to.
    pub async fn check_writes(&self, folder: &Path) -> ApiResult<()> {
        let disk = rustix::fs::statvfs(folder).ok().filter(|disk| disk.f_blocks > 0);
        if disk.is_some_and(|disk| disk.f_bavail.saturating_mul(disk.f_frsize) < LEAST_FREE_BYTES) {
            return Err(cannot_write(Error::Full));
        }
        if self.trouble.borrow().is_some() {
            self.write(|batch| batch.touch()).await?;
        }
        // A small write may fit where a match's step does not.
        let is_any_paused = self.paused.load(Ordering::Relaxed) > 0;
        if is_any_paused { Err(cannot_write("matches are paused until it can")) } else { Ok(()) }
    }

    /// Returns, with the refusal for a request that is still waiting, once writes have been failing for a while.
    pub async fn stalled(&self) -> ApiError {
        let mut trouble = self.trouble.subscribe();
        loop {
            let _ = trouble.wait_for(Option::is_some).await;
            tokio::time::sleep(limits::STORE_PATIENCE).await;
            if let Some(cause) = trouble.borrow().as_ref().filter(|_| self.paused.load(Ordering::Relaxed) > 0) {
                return cannot_write(cause);
            }
        }
    }

    /// Returns once `work` is on disk.
    pub async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Batch) -> Result<T> + Send + 'static,
    ) -> ApiResult<T> {
        self.submit(work).await.map_err(|error| {
            let refusal = ApiError::internal(&error);
            if error.stops_all_writes() { cannot_write(error) } else { refusal }
        })
    }

    /// For what has been decided and must not be lost: while the disk is full or locked, it waits and tries again.
    pub async fn insist<T: Send + 'static>(&self, work: impl Fn(&Batch) -> Result<T> + Send + Sync + 'static) -> T {
        let (work, mut pause) = (Arc::new(work), None);
        loop {
            let work = work.clone();
            match self.submit(move |batch| work(batch)).await {
                Ok(value) => return value,
                Err(error) => tracing::error!("a match is paused until its step can be saved: {error}"),
            }
            pause.get_or_insert_with(|| Pause::begin(&self.paused));
            tokio::time::sleep(RETRY_PAUSE).await;
        }
    }

    async fn submit<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Batch) -> Result<T> + Send + 'static,
    ) -> Result<T, Arc<Error>> {
        let (done, result) = oneshot::channel();
        self.writer.submit(work, move |outcome| drop(done.send(outcome)));
        let outcome = result.await.unwrap_or_else(|lost| Err(Arc::new(std::io::Error::other(lost).into())));
        let trouble = outcome.as_ref().err().filter(|error| error.stops_all_writes()).map(ToString::to_string);
        if *self.trouble.borrow() != trouble {
            self.trouble.send_replace(trouble);
        }
        outcome
    }
}

/// Counts one write that is being tried again, for as long as it is held.
struct Pause<'a>(&'a AtomicUsize);

impl<'a> Pause<'a> {
    fn begin(count: &'a AtomicUsize) -> Self {
        count.fetch_add(1, Ordering::Relaxed);
        Self(count)
    }
}

impl Drop for Pause<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

fn cannot_write(cause: impl std::fmt::Display) -> ApiError {
    ApiError::new(Code::Unavailable, format!("the server cannot save anything just now: {cause}"))
}
