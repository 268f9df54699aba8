//! The store, for async callers: one writer that groups commits, and a few readers.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tiltyard_store::arena::{Batch, Writer};
use tiltyard_store::{Error, Result, Store};
use tokio::sync::{Semaphore, oneshot};

use crate::error::{ApiError, ApiResult, blocking};
use crate::lock;
use crate::metrics::Metrics;

const READERS: usize = 4;
pub(crate) const RETRY_PAUSE: Duration = Duration::from_secs(1);

pub(crate) struct Db {
    writer: Writer,
    readers: Arc<Mutex<Vec<Store>>>,
    free_readers: Arc<Semaphore>,
}

impl Db {
    pub fn start(store: Store, metrics: Arc<Metrics>) -> Result<Self> {
        let readers = (0..READERS).map(|_| store.try_clone()).collect::<Result<_>>()?;
        Ok(Self {
            writer: Writer::start(store, move |writes| metrics.committed(writes))?,
            readers: Arc::new(Mutex::new(readers)),
            free_readers: Arc::new(Semaphore::new(READERS)),
        })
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

    /// Returns once `work` is on disk.
    pub async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Batch) -> Result<T> + Send + 'static,
    ) -> ApiResult<T> {
        self.submit(work).await.map_err(ApiError::internal)
    }

    /// For what has been decided and must not be lost: while the disk is full or locked, it waits and tries again.
    pub async fn insist<T: Send + 'static>(&self, work: impl Fn(&Batch) -> Result<T> + Send + Sync + 'static) -> T {
        let work = Arc::new(work);
        loop {
            let work = work.clone();
            match self.submit(move |batch| work(batch)).await {
                Ok(value) => return value,
                Err(error) => tracing::error!("a match is paused until its step can be saved: {error}"),
            }
            tokio::time::sleep(RETRY_PAUSE).await;
        }
    }

    async fn submit<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Batch) -> Result<T> + Send + 'static,
    ) -> Result<T, Arc<Error>> {
        let (done, result) = oneshot::channel();
        self.writer.submit(work, move |outcome| drop(done.send(outcome)));
        result.await.unwrap_or_else(|lost| Err(Arc::new(std::io::Error::other(lost).into())))
    }
}
