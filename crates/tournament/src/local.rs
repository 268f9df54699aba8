//! Games on this machine's threads.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;
use std::{panic, thread};

use tiltyard_game::{Abort, Replay};
use tiltyard_players::{Entrant, GameSpec, Host};
use tiltyard_sandbox::Cores;

use crate::Error;
use crate::executor::{Delivery, Executor, Fate, Unplayed};

/// The waits before each further try, when this machine fails to play a game.
const RETRY_AFTER: [Duration; 2] = [Duration::from_millis(200), Duration::from_secs(1)];

/// How long games get to notice that they are abandoned. One that waits for a model is left behind.
const WIND_DOWN: Duration = Duration::from_millis(500);

pub(crate) struct Threads<T> {
    games: Sender<(u32, GameSpec)>,
    deliveries: Receiver<Delivery<T>>,
    /// Its own, so that abandoning these games stops no others.
    host: Host,
    threads: Vec<JoinHandle<()>>,
    under_way: usize,
    capacity: usize,
}

impl<T: Send + 'static> Threads<T> {
    /// `finish` runs on the thread that played the game.
    pub(crate) fn start(
        host: &Host,
        entrants: &[Entrant],
        jobs: usize,
        finish: impl Fn(Replay) -> T + Clone + Send + 'static,
    ) -> Result<Self, Error> {
        let ((games, waiting), (deliver, deliveries)) = (mpsc::channel(), mpsc::channel());
        let (host, waiting) = (host.for_run(), Arc::new(Mutex::new(waiting)));
        // A program may have threads of its own, and a model's games spend their time waiting.
        let is_all_ours = entrants.iter().all(Entrant::is_self_contained);
        let clock = host.sandbox().settings().clock;
        let cores = Arc::new(if is_all_ours { Cores::for_games(jobs, clock) } else { Cores::default() });
        let mut threads = Vec::new();
        for _ in 0..jobs {
            let (host, waiting, deliver) = (host.clone(), waiting.clone(), deliver.clone());
            let (cores, finish) = (cores.clone(), finish.clone());
            let work = move || {
                while let Some((position, game)) = waiting.lock().ok().and_then(|waiting| waiting.recv().ok()) {
                    let fate = cores.run(|| match play(&host, &game) {
                        Ok(replay) => Fate::Played(finish(replay)),
                        Err(Abort::Stop(reason)) => Fate::Stopped(reason),
                        Err(Abort::Host(reason) | Abort::Void(reason)) => Fate::Failed(reason),
                    });
                    if deliver.send(Delivery { position, fate }).is_err() {
                        break;
                    }
                }
            };
            let started = thread::Builder::new().spawn(work);
            threads.push(
                started.map_err(|error| Error::Host(format!("cannot start {jobs} threads ({error}); lower --jobs")))?,
            );
        }
        // A game waits for each thread, so that none idles while a result is stored.
        Ok(Self { games, deliveries, host, threads, under_way: 0, capacity: 2 * jobs })
    }
}

impl<T> Executor<T> for Threads<T> {
    fn has_room(&self) -> bool {
        self.under_way < self.capacity
    }

    fn submit(&mut self, position: u32, game: GameSpec) -> Result<(), Error> {
        self.under_way += 1;
        self.games.send((position, game)).map_err(|_| Error::Host("no thread is left to play".into()))
    }

    fn next(&mut self, patience: Duration, _: Unplayed) -> Option<Delivery<T>> {
        self.deliveries.recv_timeout(patience).ok().inspect(|_| self.under_way -= 1)
    }

    fn stop_and_wait(&mut self) {
        self.host.stop();
        self.deliveries.iter().take(std::mem::take(&mut self.under_way)).for_each(drop);
    }
}

impl<T> Drop for Threads<T> {
    fn drop(&mut self) {
        self.host.stop();
        while self.under_way > 0 && self.deliveries.recv_timeout(WIND_DOWN).is_ok() {
            self.under_way -= 1;
        }
        // Until the threads have let go of the host, its bots' processes cannot be ended and waited for.
        if self.under_way == 0 {
            self.games = mpsc::channel().0;
            self.threads.drain(..).for_each(|thread| _ = thread.join());
        }
    }
}

/// Plays one game, and tries again if this machine fails.
pub(crate) fn play(host: &Host, spec: &GameSpec) -> Result<Replay, Abort> {
    retrying(|| {
        if host.is_stopped() {
            return Err(Abort::Stop("interrupted".into()));
        }
        // Without this, a bug of ours would leave the run waiting for a game that never ends.
        let played = panic::catch_unwind(panic::AssertUnwindSafe(|| host.play(spec)));
        played.unwrap_or_else(|_| Err(Abort::Host("Tiltyard itself failed".into())))
    })
}

pub(crate) fn retrying<T>(mut attempt: impl FnMut() -> Result<T, Abort>) -> Result<T, Abort> {
    for pause in RETRY_AFTER {
        match attempt() {
            Err(Abort::Host(cause)) => tracing::warn!("{cause}; trying again"),
            outcome => return outcome,
        }
        thread::sleep(pause);
    }
    attempt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_failure_of_this_machine_is_tried_again() {
        let run = |mut outcomes: Vec<Result<u8, Abort>>| (retrying(|| outcomes.remove(0)), outcomes.len());
        assert_eq!(run(vec![Err(Abort::Host("busy".into())), Ok(1), Ok(2)]), (Ok(1), 1));
        assert_eq!(run(vec![Err(Abort::Stop("spent".into())), Ok(1)]), (Err(Abort::Stop("spent".into())), 1));
    }
}
