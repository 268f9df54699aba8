//! Transactions, and the thread that lets many writes share one wait for the disk.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use rusqlite::{Connection, Params};

use crate::{Error, Result, Store};

/// Bounds how long the first write of a group waits for the others.
const LARGEST_GROUP: usize = 512;

/// The writes of one transaction: all of them reach the disk, or none.
pub struct Batch<'a> {
    pub(crate) connection: &'a Connection,
}

impl Batch<'_> {
    /// Changes nothing, but has to write to the disk all the same.
    pub fn touch(&self) -> Result<()> {
        Ok(self.connection.pragma_update(None, "user_version", crate::upgrade::SCHEMA_VERSION)?)
    }

    /// Returns how many rows changed.
    pub(crate) fn execute(&self, sql: &str, parameters: impl Params) -> Result<usize> {
        Ok(self.connection.prepare_cached(sql)?.execute(parameters)?)
    }
}

impl Store {
    /// Runs `work` in a transaction of its own.
    pub fn write<T>(&mut self, work: impl FnOnce(&Batch) -> Result<T>) -> Result<T> {
        let transaction = self.connection.transaction()?;
        let value = work(&Batch { connection: &transaction })?;
        transaction.commit()?;
        Ok(value)
    }
}

/// Commits writes in the order they were submitted. Those that arrive while the disk is busy go in one transaction.
pub struct Writer {
    /// `None` tells the thread to end.
    jobs: mpsc::Sender<Option<Box<dyn Job>>>,
    thread: Mutex<Option<thread::JoinHandle<()>>>,
    gathering_micros: Arc<AtomicU64>,
}

impl Writer {
    /// `on_commit` is told the size of each group.
    pub fn start(mut store: Store, on_commit: impl Fn(usize) + Send + 'static) -> Result<Self> {
        // Each write has a savepoint, whose journal would otherwise be a file.
        store.connection.pragma_update(None, "temp_store", "MEMORY")?;
        let (jobs, queue) = mpsc::channel::<Option<Box<dyn Job>>>();
        let gathering_micros = Arc::<AtomicU64>::default();
        let gathering = gathering_micros.clone();
        let thread = thread::Builder::new().name("store-writer".into()).spawn(move || {
            let mut is_open = true;
            while is_open && let Ok(Some(first)) = queue.recv() {
                let waiting = queue.try_iter().inspect(|job| is_open = job.is_some()).map_while(|job| job);
                let mut group: Vec<_> = std::iter::once(first).chain(waiting).take(LARGEST_GROUP).collect();
                let (began, size) = (Instant::now(), group.len());
                let outcome = store.write(|batch| group.iter_mut().try_for_each(|job| job.run(batch)));
                if outcome.is_ok() {
                    on_commit(size);
                }
                let failure = outcome.err().map(Arc::new);
                group.into_iter().for_each(|job| job.finish(failure.clone()));
                // A write that came alone may be from a caller that has its next one ready, and a full group has a queue.
                if (2..LARGEST_GROUP).contains(&size) {
                    let gathering = Duration::from_micros(gathering.load(Ordering::Relaxed));
                    thread::sleep(gathering.saturating_sub(began.elapsed()));
                }
            }
        })?;
        Ok(Self { jobs, thread: Mutex::new(Some(thread)), gathering_micros })
    }

    /// While writes come several at a time, begins their commits at least this far apart, so that each holds more.
    pub fn gather_for(&self, time: Duration) {
        self.gathering_micros.store(time.as_micros().try_into().unwrap_or(u64::MAX), Ordering::Relaxed);
    }

    /// Returns once all that was submitted is done, and the connection is closed. Later writes fail.
    pub fn close(&self) {
        let _ = self.jobs.send(None);
        if let Some(thread) = self.thread.lock().unwrap_or_else(PoisonError::into_inner).take() {
            let _ = thread.join();
        }
    }

    /// As [`submit`](Self::submit), and waits.
    pub fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Batch) -> Result<T> + Send + 'static,
    ) -> Result<T, Arc<Error>> {
        let (done, outcome) = mpsc::channel();
        self.submit(work, move |result| drop(done.send(result)));
        outcome.recv().unwrap_or_else(|lost| Err(Arc::new(std::io::Error::other(lost).into())))
    }

    /// Queues `work`. `done` is called once its writes are on disk, or have been undone. A write that fails does not
    /// disturb the rest of its group.
    pub fn submit<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Batch) -> Result<T> + Send + 'static,
        done: impl FnOnce(Result<T, Arc<Error>>) + Send + 'static,
    ) {
        if let Err(mpsc::SendError(Some(job))) =
            self.jobs.send(Some(Box::new(Write { work: Some(work), result: None, done })))
        {
            job.finish(None);
        }
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.close();
    }
}

trait Job: Send {
    /// Fails only if the whole transaction is lost.
    fn run(&mut self, batch: &Batch) -> Result<()>;
    fn finish(self: Box<Self>, group_failure: Option<Arc<Error>>);
}

struct Write<W, T, D> {
    work: Option<W>,
    result: Option<Result<T>>,
    done: D,
}

impl<W, T, D> Job for Write<W, T, D>
where
    W: FnOnce(&Batch) -> Result<T> + Send,
    T: Send,
    D: FnOnce(Result<T, Arc<Error>>) + Send,
{
    fn run(&mut self, batch: &Batch) -> Result<()> {
        let Some(work) = self.work.take() else { return Ok(()) };
        batch.execute("SAVEPOINT write", [])?;
        self.result = Some(match work(batch) {
            Ok(value) => Ok(value),
            // After some errors, such as a full disk, SQLite rolls everything back by itself.
            Err(error) if batch.connection.is_autocommit() => return Err(error),
            Err(error) => {
                batch.execute("ROLLBACK TO write", [])?;
                Err(error)
            }
        });
        batch.execute("RELEASE write", []).map(drop)
    }

    fn finish(self: Box<Self>, group_failure: Option<Arc<Error>>) {
        (self.done)(match (group_failure, self.result) {
            (Some(failure), _) => Err(failure),
            (None, Some(result)) => result.map_err(Arc::new),
            (None, None) => Err(Arc::new(std::io::Error::other("the store's writer has stopped").into())),
        });
    }
}
