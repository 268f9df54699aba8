//! Starts children, and keeps those that are between games.

use std::io;
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::process::Process;
use crate::{Clock, Program, memory};

const IDLE_LIMIT: Duration = Duration::from_secs(60);
const IDLE_PER_CORE: usize = 4;
const MIN_IDLE: usize = 16;
const MAX_IDLE: usize = 96;
/// Idle children together hold at most one part in this many of the memory.
const IDLE_SHARE: u64 = 8;

type Launch = (Command, Sender<io::Result<Process>>);

/// A child that is waiting for a game. Until its first one it has no program.
struct Idle {
    process: Process,
    program: Option<Arc<Program>>,
    since: Instant,
    bytes: u64,
}

/// The least recently used comes first.
#[derive(Clone, Default)]
struct Shelf(Arc<Mutex<Vec<Idle>>>);

impl Shelf {
    fn lock(&self) -> MutexGuard<'_, Vec<Idle>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Linux ends a child when the *thread* that started it ends, and callers' threads come and go. So every child is
/// started by the pool's own thread, which lasts as long as the pool does.
pub(crate) struct Pool {
    shelf: Shelf,
    capacity: usize,
    launches: Sender<Launch>,
}

impl Pool {
    pub fn new(clock: Clock) -> io::Result<Self> {
        let shelf = Shelf::default();
        let (launches, inbox) = mpsc::channel();
        let kept = shelf.clone();
        thread::Builder::new().name("sandbox".into()).spawn(move || keep(&inbox, &kept, clock))?;
        let cores = thread::available_parallelism().map_or(1, usize::from);
        Ok(Self { shelf, capacity: (IDLE_PER_CORE * cores).clamp(MIN_IDLE, MAX_IDLE), launches })
    }

    /// A new child, once its engine is up. An error holds what the child said.
    pub fn launch(&self, command: Command) -> Result<Process, String> {
        let (sender, receiver) = mpsc::channel();
        self.launches.send((command, sender)).map_err(|error| error.to_string())?;
        let mut process = receiver.recv().map_err(|error| error.to_string())?.map_err(|error| error.to_string())?;
        process.boot()?;
        Ok(process)
    }

    /// The child that last held `program`, or for `None` one that has never held any.
    pub fn take(&self, program: Option<&Arc<Program>>) -> Option<Process> {
        let mut idle = self.shelf.lock();
        let index = idle.iter().rposition(|idle| idle.program.as_ref() == program)?;
        Some(idle.remove(index).process)
    }

    pub fn put(&self, process: Process, program: Option<Arc<Program>>) {
        let (bytes, room) = (memory::ENGINE_BYTES + process.growth(), memory::total() / IDLE_SHARE);
        let (mut idle, mut evicted) = (self.shelf.lock(), Vec::new());
        idle.push(Idle { process, program, since: Instant::now(), bytes });
        while idle.len() > self.capacity || idle.iter().map(|idle| idle.bytes).sum::<u64>() > room {
            evicted.push(idle.remove(0));
        }
        // Ending a child takes a moment, which other threads need not wait for.
        drop(idle);
        drop(evicted);
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.shelf.lock().clear();
    }
}

fn keep(launches: &Receiver<Launch>, shelf: &Shelf, clock: Clock) {
    loop {
        match launches.recv_timeout(IDLE_LIMIT / 4) {
            // If the caller has gone, dropping the process ends it.
            Ok((command, caller)) => drop(caller.send(Process::spawn(command, clock))),
            Err(RecvTimeoutError::Timeout) => shelf.lock().retain(|idle| idle.since.elapsed() < IDLE_LIMIT),
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}
