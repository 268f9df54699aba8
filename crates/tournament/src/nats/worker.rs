//! A worker: takes games off the queue, plays them, and sends back their replays.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use async_nats::HeaderMap;
use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::{AckKind, Message};
use futures_util::StreamExt;
use tiltyard_game::text::{counted, printable, shorten};
use tiltyard_game::{Abort, Ending};
use tiltyard_players::{GameSpec, Host};
use tiltyard_sandbox::Cores;
use tiltyard_store::PackedReplay;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};
use tokio::task::{JoinSet, spawn_blocking};
use tokio::time::{sleep, timeout};

use super::build::Build;
use super::job::{Bots, Job, Unplayable};
use super::queue::{Failure, Queue, RESULTS, Ticket};
use super::{HEARTBEAT, RETRY_AFTER, SET_ASIDE_HEADER, Server, WORKER_HEADER, roll};
use crate::{Error, local};

/// A game that this many workers have taken and not finished is set aside.
const MOST_TRIES: i64 = 4;
/// From this try on a game has the worker to itself, so that one which kills workers takes no other down with it.
const ALONE_FROM_TRY: i64 = 3;

/// After a game this short, the next is fetched before a slot is free. For longer ones the wait for the server hardly
/// counts, and a game should not sit here while another worker is idle.
const QUICK_GAME: Duration = Duration::from_secs(2);

/// How long one request for a game waits at the server.
const POLL: Duration = Duration::from_secs(2);
const STOP_POLL: Duration = Duration::from_millis(50);

/// A name goes in the header of every result.
const NAME_CHARS: usize = 80;

/// Plays up to `jobs` games at once for any tournament, until `host` is stopped. Returns how many it played.
///
/// It fails if the server cannot be used at the start, or if this machine cannot play. Unfinished games go back
/// to the queue.
pub fn work(host: &Host, server: &Server, name: &str, jobs: u16) -> Result<u64, Error> {
    let build = Build::of(host)?;
    super::runtime()?.block_on(async {
        let queue = Queue::open(server, "tiltyard worker", build.fingerprint()).await?;
        let failed = |error| Error::Nats(format!("cannot set up the queue at {}: {error}", server.address));
        let consumer = subscribe(&queue).await.map_err(failed)?;
        let name = shorten(&printable(name), NAME_CHARS).into_owned();
        let ready = format!("worker {name} is ready at {}: {} at once, {build}", server.address, counted(jobs, "game"));
        let (python_wanted, python_build) = oneshot::channel();
        tokio::spawn(roll::answer(&queue, host, (&name, jobs), build, python_wanted).await.map_err(failed)?);
        tracing::info!("{ready}");
        let (bots, played, last_was_quick, failure) = Default::default();
        let (host, cores) = (host.clone(), Cores::for_games(jobs.into(), host.sandbox().settings().clock));
        let worker = Arc::new(Worker { host, queue, name, cores, bots, played, last_was_quick, failure });
        let slots = Arc::new(Semaphore::new(jobs.into()));
        let with_python = async {
            if let Some(Ok(build)) = worker.host.unless_stopped(python_build).await {
                worker.run(&worker.queue.for_build(build.fingerprint()), None, &slots, jobs).await;
            }
        };
        tokio::join!(worker.run(&worker.queue, Some(consumer), &slots, jobs), with_python);
        match worker.failure.get() {
            Some(cause) => Err(Error::Host(format!("this machine cannot play: {cause}"))),
            None => Ok(worker.played.load(Ordering::Relaxed)),
        }
    })
}

async fn subscribe(queue: &Queue) -> Result<PullConsumer, Failure> {
    queue.create_streams().await?;
    queue.jobs().await
}

struct Worker {
    host: Host,
    queue: Queue,
    name: String,
    cores: Cores,
    bots: Bots,
    played: AtomicU64,
    last_was_quick: AtomicBool,
    /// Why this machine had to leave. One that stayed would use up the tries of game after game.
    failure: OnceLock<String>,
}

/// What a worker makes of one job.
enum Reply {
    Replay(PackedReplay),
    SetAside(String),
    /// The game goes back to the queue, for another worker or another time.
    HandBack,
}

impl Worker {
    /// Plays the games of one queue. All of a worker's queues share its `jobs` slots.
    async fn run(
        self: &Arc<Self>,
        queue: &Queue,
        mut consumer: Option<PullConsumer>,
        slots: &Arc<Semaphore>,
        jobs: u16,
    ) {
        let acquire = async |count| slots.clone().acquire_many_owned(count).await.expect("the slots are never closed");
        let mut games = JoinSet::new();
        // A game that has lost a worker may end this one, and the game that waits here would lose a try too.
        let mut is_wary = false;
        while !self.host.is_stopped() {
            if is_wary || !self.last_was_quick.load(Ordering::Relaxed) {
                self.host.unless_stopped(acquire(1)).await;
            }
            let Some(message) = self.fetch_unless_stopped(queue, &mut consumer).await else { break };
            is_wary = tries(&message) > 1;
            let is_alone = (ALONE_FROM_TRY..=MOST_TRIES).contains(&tries(&message));
            let room = acquire(if is_alone { jobs.into() } else { 1 });
            match self.host.unless_stopped(holding_lease(&message, room)).await {
                Some(slot) => games.spawn(self.clone().handle(message, slot)),
                None => games.spawn(self.clone().hand_back(message)),
            };
            while games.try_join_next().is_some() {}
        }
        timeout(POLL, games.join_all()).await.ok();
        timeout(POLL, self.queue.client.flush()).await.ok();
    }

    /// A game that is on its way when the worker is stopped is still taken, or it would wait for its lease to run out.
    async fn fetch_unless_stopped(&self, queue: &Queue, consumer: &mut Option<PullConsumer>) -> Option<Message> {
        if self.host.is_stopped() {
            return None;
        }
        let mut fetching = std::pin::pin!(Self::fetch(queue, consumer));
        match self.host.unless_stopped(&mut fetching).await {
            None => timeout(2 * STOP_POLL, fetching).await.ok(),
            fetched => fetched,
        }
    }

    async fn fetch(queue: &Queue, consumer: &mut Option<PullConsumer>) -> Message {
        let mut last_complaint = String::new();
        loop {
            if let Some(consumer) = consumer {
                let request = async {
                    let mut batch = consumer.batch().max_messages(1).expires(POLL).messages().await?;
                    batch.next().await.transpose()
                };
                match timeout(POLL + RETRY_AFTER, request).await {
                    Ok(Ok(Some(message))) => return message,
                    Ok(Ok(None)) => continue,
                    // The server has restarted, and may have lost its streams.
                    Ok(Err(_)) | Err(_) => {}
                }
            }
            sleep(RETRY_AFTER).await;
            queue.reconnected().await;
            match subscribe(queue).await {
                Ok(renewed) => *consumer = Some(renewed),
                Err(error) if error.to_string() == last_complaint => {}
                Err(error) => {
                    tracing::warn!("cannot take games from the queue ({error}); trying again");
                    last_complaint = error.to_string();
                }
            }
        }
    }

    /// The job is let go only once its result is safe on the server.
    async fn handle(self: Arc<Self>, message: Message, slot: OwnedSemaphorePermit) {
        let mut headers = HeaderMap::new();
        headers.insert(WORKER_HEADER, self.name.as_str());
        let body = match holding_lease(&message, self.clone().reply_to(&message)).await {
            Reply::Replay(replay) => {
                self.played.fetch_add(1, Ordering::Relaxed);
                replay.as_bytes().to_vec()
            }
            Reply::SetAside(reason) => {
                tracing::warn!("setting aside {}: {}", printable(&message.subject), printable(&reason));
                headers.insert(SET_ASIDE_HEADER, "true");
                reason.into_bytes()
            }
            Reply::HandBack => return self.hand_back(message).await,
        };
        drop(slot);
        if let Some(ticket) = Ticket::of(&message.subject) {
            holding_lease(&message, self.send(&ticket, headers, body)).await;
        }
        // If this is lost, the game is played again and its second result is ignored.
        message.ack().await.ok();
    }

    async fn reply_to(self: Arc<Self>, message: &Message) -> Reply {
        if tries(message) > MOST_TRIES {
            return Reply::SetAside(format!("{MOST_TRIES} workers took it and were lost before it ended"));
        }
        match Job::decode(&message.payload, &self.bots, &self.queue).await {
            Ok(spec) => spawn_blocking(move || self.cores.run(|| self.play(&spec))).await.unwrap_or(Reply::HandBack),
            Err(Unplayable::Malformed(cause)) => Reply::SetAside(format!("the job is malformed: {cause}")),
            // A server that has lost its bots has lost this job too, and will be sent both again.
            Err(Unplayable::NoSource(cause)) if tries(message) < MOST_TRIES => {
                tracing::warn!("handing back {}: {}", printable(&message.subject), printable(&cause));
                Reply::HandBack
            }
            Err(Unplayable::NoSource(cause)) => Reply::SetAside(cause),
        }
    }

    /// A worker that was told to stop says nothing about the game, so that goes back as a new job with no try used.
    async fn hand_back(self: Arc<Self>, message: Message) {
        // By then this worker's own request for a game is closed, and cannot take this one straight back.
        sleep(4 * STOP_POLL).await;
        let is_blameless = self.host.is_stopped() && self.failure.get().is_none();
        let is_requeued = is_blameless && self.queue.send_again(&message).await.is_ok();
        message.ack_with(if is_requeued { AckKind::Ack } else { AckKind::Nak(None) }).await.ok();
    }

    fn play(&self, spec: &GameSpec) -> Reply {
        let started = Instant::now();
        let played = local::play(&self.host, spec);
        self.last_was_quick.store(started.elapsed() < QUICK_GAME, Ordering::Relaxed);
        match played {
            // The signal that stops this worker may have reached a bot's process too.
            _ if self.host.is_stopped() => Reply::HandBack,
            Ok(replay) => {
                if let Ending::Voided(cause) = replay.ending {
                    return Reply::SetAside(cause);
                }
                // The coordinator stores one without logs as it comes, and packs any other again in parts.
                let has_logs = replay.annex.iter().flat_map(|annex| &annex.seats).any(|seat| !seat.logs.is_empty());
                let json = replay.to_json();
                let is_light = has_logs && self.queue.check_size(RESULTS, "", 2 * json.len()).is_ok();
                let replay = if is_light { PackedReplay::pack_lightly } else { PackedReplay::pack }(json.as_bytes());
                let fits = self.queue.check_size(RESULTS, "its replay", replay.as_bytes().len());
                fits.map_or_else(Reply::SetAside, |()| Reply::Replay(replay))
            }
            Err(Abort::Host(cause)) => {
                self.failure.get_or_init(|| cause);
                self.host.stop();
                Reply::HandBack
            }
            Err(Abort::Stop(cause) | Abort::Void(cause)) => Reply::SetAside(cause),
        }
    }

    async fn send(&self, ticket: &Ticket, mut headers: HeaderMap, mut body: Vec<u8>) {
        let mut complained = false;
        loop {
            if self.queue.is_connected() {
                let Err(error) = self.queue.send_result(ticket, headers.clone(), body.clone()).await else { return };
                // The stream's limit may have been lowered since this worker last looked.
                self.queue.create_streams().await.ok();
                if let Err(reason) = self.queue.check_size(RESULTS, "its replay", body.len()) {
                    headers.insert(SET_ASIDE_HEADER, "true");
                    body = reason.into_bytes();
                }
                if !std::mem::replace(&mut complained, true) {
                    tracing::warn!("the NATS server did not take a result ({error}); trying again");
                }
            }
            sleep(RETRY_AFTER).await;
        }
    }
}

fn tries(message: &Message) -> i64 {
    message.info().map_or(1, |info| info.delivered)
}

/// Does `work` while telling the server that the job is still in hand.
async fn holding_lease<T>(message: &Message, work: impl Future<Output = T>) -> T {
    let renew = async {
        loop {
            sleep(HEARTBEAT).await;
            message.ack_with(AckKind::Progress).await.ok();
        }
    };
    tokio::select! { done = work => done, never = renew => never }
}
