//! A worker: takes games off the queue, plays them, and sends back their replays.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use async_nats::HeaderMap;
use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::{AckKind, Message};
use futures_util::StreamExt;
use tiltyard_catalog::{GameSpec, Host};
use tiltyard_game::Abort;
use tiltyard_game::text::{counted, printable, shorten};
use tiltyard_store::PackedReplay;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::{JoinSet, spawn_blocking};
use tokio::time::{sleep, timeout};

use super::build::Build;
use super::job::{Bots, Job, Unplayable};
use super::queue::{Failure, Queue, Ticket};
use super::{HEARTBEAT, SET_ASIDE_HEADER, Server, WORKER_HEADER, roll};
use crate::{Error, local};

/// A game that this many workers have taken and not finished is set aside.
const MOST_TRIES: i64 = 4;
/// From this try on a game has the worker to itself, so that one which kills workers takes no other down with it.
const ALONE_FROM_TRY: i64 = 3;

/// How long one request for a game waits at the server.
const POLL: Duration = Duration::from_secs(2);
const RETRY_AFTER: Duration = Duration::from_millis(500);
const STOP_POLL: Duration = Duration::from_millis(50);
const FETCH_TRIES: u32 = 3;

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
        tokio::spawn(roll::answer(&queue, &name, jobs, build).await.map_err(failed)?);
        tracing::info!("{ready}");
        let (bots, played, failure) = Default::default();
        let worker = Arc::new(Worker { host: host.clone(), queue, name, bots, played, failure });
        worker.run(consumer, jobs).await;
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
    bots: Bots,
    played: AtomicU64,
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
    async fn run(self: &Arc<Self>, mut consumer: PullConsumer, jobs: u16) {
        let slots = Arc::new(Semaphore::new(jobs.into()));
        let mut games = JoinSet::new();
        let stopped = async {
            while !self.host.is_stopped() {
                sleep(STOP_POLL).await;
            }
        };
        let take_games = async {
            loop {
                let (message, slot) = self.take(&mut consumer, &slots, jobs).await;
                games.spawn(self.clone().handle(message, slot));
                while games.try_join_next().is_some() {}
            }
        };
        tokio::select! { () = stopped => {}, () = take_games => {} }
        timeout(POLL, games.join_all()).await.ok();
        timeout(POLL, self.queue.client.flush()).await.ok();
    }

    /// Waits for a free slot and then for a game, so that no game sits idle here while another worker is free.
    async fn take(
        &self,
        consumer: &mut PullConsumer,
        slots: &Arc<Semaphore>,
        jobs: u16,
    ) -> (Message, OwnedSemaphorePermit) {
        let acquire = async |count| slots.clone().acquire_many_owned(count).await.expect("the slots are never closed");
        let mut slot = acquire(1).await;
        let message = self.fetch(consumer).await;
        if (ALONE_FROM_TRY..=MOST_TRIES).contains(&tries(&message)) {
            slot.merge(holding_lease(&message, acquire(u32::from(jobs) - 1)).await);
        }
        (message, slot)
    }

    async fn fetch(&self, consumer: &mut PullConsumer) -> Message {
        let mut last_complaint = String::new();
        loop {
            let request = async {
                let mut batch = consumer.batch().max_messages(1).expires(POLL).messages().await?;
                batch.next().await.transpose()
            };
            match timeout(POLL + RETRY_AFTER, request).await {
                Ok(Ok(Some(message))) => return message,
                Ok(Ok(None)) => continue,
                // The server has restarted, and may have lost its streams.
                Ok(Err(_)) | Err(_) => sleep(RETRY_AFTER).await,
            }
            while !self.queue.is_connected() {
                sleep(RETRY_AFTER).await;
            }
            match subscribe(&self.queue).await {
                Ok(renewed) => *consumer = renewed,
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
            Reply::HandBack => return self.hand_back(&message).await,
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
        for _ in 0..FETCH_TRIES {
            match Job::decode(&message.payload, &self.bots, &self.queue).await {
                Ok(spec) => return spawn_blocking(move || self.play(&spec)).await.unwrap_or(Reply::HandBack),
                Err(Unplayable::Malformed(cause)) => return Reply::SetAside(format!("the job is malformed: {cause}")),
                Err(Unplayable::ServerAway) => sleep(RETRY_AFTER).await,
            }
            while !self.queue.is_connected() {
                sleep(RETRY_AFTER).await;
            }
        }
        Reply::SetAside("the NATS server does not hand out its bots' sources".into())
    }

    /// A worker that was told to stop says nothing about the game, so that goes back as a new job with no try used.
    async fn hand_back(&self, message: &Message) {
        // By then this worker's own request for a game is closed, and cannot take this one straight back.
        sleep(4 * STOP_POLL).await;
        let is_blameless = self.host.is_stopped() && self.failure.get().is_none();
        let is_requeued = is_blameless && self.queue.send_again(message).await.is_ok();
        message.ack_with(if is_requeued { AckKind::Ack } else { AckKind::Nak(None) }).await.ok();
    }

    fn play(&self, spec: &GameSpec) -> Reply {
        match local::play(&self.host, spec) {
            // The signal that stops this worker may have reached a bot's process too.
            _ if self.host.is_stopped() => Reply::HandBack,
            Ok(replay) => {
                let replay = PackedReplay::pack(replay.to_json().as_bytes());
                let fits = self.queue.check_size("its replay", replay.as_bytes());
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

    async fn send(&self, ticket: &Ticket, headers: HeaderMap, body: Vec<u8>) {
        let mut complained = false;
        loop {
            if self.queue.is_connected() {
                let Err(error) = self.queue.send_result(ticket, headers.clone(), body.clone()).await else { return };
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
