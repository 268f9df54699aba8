//! Threads that share a list of jobs with the thread that calls them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, Interrupt};

/// Work that takes less than this is never interrupted.
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

pub(crate) struct Crew {
    helpers: usize,
    /// With the id of the process that started its threads.
    pool: Option<(u32, ThreadPool)>,
}

impl Crew {
    pub fn new(threads: usize) -> Self {
        Self { helpers: threads - 1, pool: None }
    }

    /// Does every job, or stops soon after one fails. The caller works too, which spares a wake-up in every step.
    pub fn run<J>(
        &mut self,
        jobs: impl ExactSizeIterator<Item = J> + Send,
        work: impl Fn(J, Interrupt) -> Result<(), Error> + Sync,
        interrupt: Interrupt,
    ) -> Result<(), Error> {
        let helpers = self.helpers.min(jobs.len().saturating_sub(1));
        let (jobs, failure, has_failed) = (Mutex::new(jobs), OnceLock::new(), AtomicBool::new(false));
        let next_job = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
        let fail = |error| {
            failure.get_or_init(|| error);
            has_failed.store(true, Ordering::Relaxed);
        };
        let take_jobs = |interrupt: Interrupt| {
            let mut must_stop = || has_failed.load(Ordering::Relaxed) || interrupt();
            let do_job = |job| if must_stop() { Err(Error::Interrupted) } else { work(job, &mut must_stop) };
            std::iter::from_fn(next_job).try_for_each(do_job).unwrap_or_else(fail);
        };
        let mut looked = Instant::now();
        let mut now_and_then = || {
            looked.elapsed() >= BETWEEN_LOOKS && {
                looked = Instant::now();
                interrupt()
            }
        };
        match helpers {
            0 => take_jobs(&mut now_and_then),
            _ => self.pool()?.in_place_scope(|scope| {
                // Nothing is sent: the channel closes when the last helper is done.
                let (at_work, all_done) = mpsc::channel::<()>();
                for at_work in std::iter::repeat_n(at_work, helpers) {
                    scope.spawn(|_| {
                        let _at_work = at_work;
                        take_jobs(&mut || false);
                    });
                }
                take_jobs(&mut now_and_then);
                while all_done.recv_timeout(BETWEEN_LOOKS) == Err(RecvTimeoutError::Timeout) {
                    if now_and_then() {
                        fail(Error::Interrupted);
                    }
                }
            }),
        }
        failure.into_inner().map_or(Ok(()), Err)
    }

    fn pool(&mut self) -> Result<&ThreadPool, Error> {
        self.abandon_inherited_pool();
        let pool = match self.pool.take() {
            Some((_, pool)) => pool,
            None => {
                let pool = ThreadPoolBuilder::new().num_threads(self.helpers).build();
                pool.map_err(|cause| Error::Failed(format!("cannot start the threads: {cause}")))?
            }
        };
        Ok(&self.pool.insert((std::process::id(), pool)).1)
    }

    /// A forked process has the pool without its threads, and would wait for them for ever.
    fn abandon_inherited_pool(&mut self) {
        std::mem::forget(self.pool.take_if(|(owner, _)| *owner != std::process::id()));
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.abandon_inherited_pool();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::thread;

    use super::*;

    #[test]
    fn a_caller_that_has_run_out_of_jobs_can_still_be_interrupted() {
        let (caller, both_have_a_job) = (thread::current().id(), Barrier::new(2));
        let work = |_, must_stop: Interrupt| {
            both_have_a_job.wait();
            while thread::current().id() != caller && !must_stop() {
                thread::sleep(Duration::from_millis(1));
            }
            Ok(())
        };
        let mut has_worked = false;
        let done = Crew::new(2).run(0..2, work, &mut || std::mem::replace(&mut has_worked, true));
        assert_eq!(done, Err(Error::Interrupted));
    }

    #[test]
    fn the_first_failure_is_the_one_that_is_reported() {
        let work = |job, _: Interrupt| if job == 500 { Err(Error::Failed("job 500".into())) } else { Ok(()) };
        assert_eq!(Crew::new(4).run(0..1000, work, &mut || false), Err(Error::Failed("job 500".into())));
    }
}
