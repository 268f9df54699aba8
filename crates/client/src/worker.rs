//! The player's own thread, which leaves the connection free to answer heartbeats.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread::JoinHandle;

use tiltyard_game::{Abort, Json};
use tiltyard_protocol::YourTurn;
use tokio::sync::mpsc;

use crate::{Agent, Error, Message};

/// Many games' worth. Beyond it the socket goes unread, so that no arena can fill our memory.
const BACKLOG: usize = 4_096;

#[derive(Debug)]
pub(crate) enum Job {
    Hear(Message),
    /// A turn, with our own number for it.
    Turn(u64, YourTurn<'static>),
}

pub(crate) struct Worker {
    pub jobs: mpsc::Sender<Job>,
    /// Closes when the player gives up; [`Self::finish`] then says why.
    pub answers: mpsc::UnboundedReceiver<(u64, Json)>,
    open_turn: Arc<AtomicU64>,
    thread: JoinHandle<Result<(), Abort>>,
}

impl Worker {
    pub fn start(mut agent: impl Agent) -> Result<Self, Error> {
        let (jobs, mut queue) = mpsc::channel(BACKLOG);
        let (outbox, answers) = mpsc::unbounded_channel();
        let open_turn = Arc::new(AtomicU64::new(0));
        let open = open_turn.clone();
        let thread = std::thread::Builder::new().name("player".to_owned()).spawn(move || {
            while let Some(job) = queue.blocking_recv() {
                match job {
                    Job::Hear(message) => agent.hear(&message)?,
                    Job::Turn(number, turn) if open.load(Relaxed) == number => {
                        agent.answer(&turn)?.map(|action| outbox.send((number, action)));
                    }
                    // A player that has fallen behind must not spend its time on closed turns.
                    Job::Turn(..) => {}
                }
            }
            Ok(())
        })?;
        Ok(Self { jobs, answers, open_turn, thread })
    }

    pub fn set_open_turn(&self, number: u64) {
        self.open_turn.store(number, Relaxed);
    }

    /// Waits until the player has heard everything.
    pub fn finish(self) -> Result<(), Error> {
        drop(self.jobs);
        Ok(self.thread.join().unwrap_or_else(|_| Err(Abort::Host("the player's thread failed".to_owned())))?)
    }
}
