//! Games on this machine's threads.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{panic, thread};

use tiltyard_catalog::{Entrant, GameSpec, Host};
use tiltyard_game::{Abort, Replay};
use tiltyard_sandbox::Cores;
use tiltyard_store::PackedReplay;

use crate::Error;
use crate::plan::Plan;
use crate::venue::{Delivery, Fate, Venue};

/// The waits before each further try, when this machine fails to play a game.
const RETRY_AFTER: [Duration; 2] = [Duration::from_millis(200), Duration::from_secs(1)];

/// How long games get to notice that they are abandoned. One that waits for a model is left behind.
const WIND_DOWN: Duration = Duration::from_millis(500);

pub(crate) struct Threads {
    positions: Sender<u32>,
    deliveries: Receiver<Result<Delivery, Error>>,
    host: Host,
    under_way: usize,
    capacity: usize,
}

impl Threads {
    pub(crate) fn start(host: &Host, plan: &Arc<Plan>, jobs: Option<usize>) -> Result<Self, Error> {
        let jobs = jobs.unwrap_or_else(|| host.usual_jobs(plan.game(), &plan.entrants)).clamp(1, plan.games as usize);
        let (positions, waiting) = mpsc::channel();
        let (deliver, deliveries) = mpsc::channel();
        let waiting = Arc::new(Mutex::new(waiting));
        // A program may have threads of its own, and a model's games spend their time waiting.
        let is_all_ours = plan.entrants.iter().all(Entrant::is_reproducible);
        let clock = host.sandbox().settings().clock;
        let cores = Arc::new(if is_all_ours { Cores::for_games(jobs, clock) } else { Cores::default() });
        for _ in 0..jobs {
            let cores = cores.clone();
            let (host, plan, waiting, deliver) = (host.clone(), plan.clone(), waiting.clone(), deliver.clone());
            let work = move || {
                while let Some(position) = waiting.lock().ok().and_then(|waiting| waiting.recv().ok()) {
                    if deliver.send(cores.run(|| deliver_game(&host, &plan, position))).is_err() {
                        break;
                    }
                }
            };
            thread::Builder::new()
                .spawn(work)
                .map_err(|error| Error::Host(format!("cannot start {jobs} threads: {error}")))?;
        }
        // A game waits for each thread, so that none idles while a result is stored.
        Ok(Self { positions, deliveries, host: host.clone(), under_way: 0, capacity: 2 * jobs })
    }
}

impl Venue for Threads {
    fn has_room(&self) -> bool {
        self.under_way < self.capacity
    }

    fn submit(&mut self, position: u32) -> Result<(), Error> {
        self.under_way += 1;
        self.positions.send(position).map_err(|_| Error::Host("no thread is left to play".into()))
    }

    fn next(&mut self, patience: Duration) -> Result<Option<Delivery>, Error> {
        let delivery = self.deliveries.recv_timeout(patience).ok();
        self.under_way -= usize::from(delivery.is_some());
        delivery.transpose()
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        self.host.stop();
        while self.under_way > 0 && self.deliveries.recv_timeout(WIND_DOWN).is_ok() {
            self.under_way -= 1;
        }
    }
}

fn deliver_game(host: &Host, plan: &Plan, position: u32) -> Result<Delivery, Error> {
    let fate = match play(host, &plan.spec(position)) {
        Ok(replay) => Fate::Played(plan.result(&replay), PackedReplay::pack(replay.to_json().as_bytes())),
        Err(Abort::Stop(reason)) => Fate::Stopped(reason),
        Err(failure) => return Err(Error::Host(format!("cannot play {}: {failure}", plan.describe(position)))),
    };
    Ok(Delivery { position, fate })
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
