//! A worker: takes games off the queue, plays them, and sends back their replays.

use std::sync::Arc;
use std::time::Duration;

use async_nats::HeaderMap;
use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::{AckKind, Message};
use futures_util::StreamExt;
use tiltyard_catalog::Host;
use tiltyard_game::Abort;
use tiltyard_game::text::{counted, printable};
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
        let name = printable(name).into_owned();
        let ready = format!("worker {name} is ready at {}: {} at once, {build}", server.address, counted(jobs, "game"));
        tokio::spawn(roll::answer(&queue, &name, jobs, build).await.map_err(failed)?);
        tracing::info!("{ready}");
        let worker = Worker { host: host.clone(), queue, name, bots: Bots::default() };
        Arc::new(worker).run(consumer, jobs).await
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
}

/// What a worker makes of one job.
enum Reply {
    Replay(PackedReplay),
    SetAside(String),
    /// The game goes back to the queue, for another worker or another time.
    HandBack,
}

impl Worker {
    async fn run(self: Arc<Self>, mut consumer: PullConsumer, jobs: u16) -> Result<u64, Error> {
        let slots = Arc::new(Semaphore::new(jobs.into()));
        let mut games = JoinSet::new();
        let mut played = Ok(0);
        let count = |ended: Result<Result<bool, Error>, _>, played: &mut Result<u64, Error>| match (ended, played) {
            (Ok(Ok(finished)), Ok(played)) => *played += u64::from(finished),
            (Ok(Err(error)), played @ Ok(_)) => *played = Err(error),
            _ => {}
        };
        let stopped = async {
            while !self.host.is_stopped() {
                sleep(Duration::from_millis(50)).await;
            }
        };
        let take_games = async {
            loop {
                let (message, slot) = self.take(&mut consumer, &slots, jobs).await;
                games.spawn(self.clone().handle(message, slot));
                std::iter::from_fn(|| games.try_join_next()).for_each(|ended| count(ended, &mut played));
            }
        };
        tokio::select! { () = stopped => {}, () = take_games => {} }
        while let Ok(Some(ended)) = timeout(POLL, games.join_next()).await {
            count(ended, &mut played);
        }
        timeout(POLL, self.queue.client.flush()).await.ok();
        played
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

    /// Returns whether a game was played. The job is let go only once its result is safe on the server.
    async fn handle(self: Arc<Self>, message: Message, slot: OwnedSemaphorePermit) -> Result<bool, Error> {
        let reply = holding_lease(&message, self.clone().play(&message)).await;
        if reply.is_err() {
            self.host.stop();
        }
        let played = matches!(reply, Ok(Reply::Replay(_)));
        let mut headers = HeaderMap::new();
        headers.insert(WORKER_HEADER, self.name.as_str());
        let body = match reply {
            Ok(Reply::Replay(replay)) => replay.as_bytes().to_vec(),
            Ok(Reply::SetAside(reason)) => {
                tracing::warn!("setting aside {}: {}", printable(&message.subject), printable(&reason));
                headers.insert(SET_ASIDE_HEADER, "true");
                reason.into_bytes()
            }
            Ok(Reply::HandBack) | Err(_) => {
                message.ack_with(AckKind::Nak(None)).await.ok();
                // The slot is kept, so that this worker does not take the same game straight back.
                sleep(RETRY_AFTER).await;
                return reply.map(|_| false);
            }
        };
        drop(slot);
        if let Some(ticket) = Ticket::of(&message.subject) {
            holding_lease(&message, self.send(&ticket, headers, body)).await;
        }
        // If this is lost, the game is played again and its second result is ignored.
        message.ack().await.ok();
        Ok(played)
    }

    async fn play(self: Arc<Self>, message: &Message) -> Result<Reply, Error> {
        if tries(message) > MOST_TRIES {
            return Ok(Reply::SetAside(format!("{MOST_TRIES} workers took it and were lost before it ended")));
        }
        let spec = match Job::decode(&message.payload, &self.bots, &self.queue).await {
            Ok(spec) => spec,
            Err(Unplayable::Malformed(cause)) => return Ok(Reply::SetAside(format!("the job is malformed: {cause}"))),
            Err(Unplayable::ServerAway) => return Ok(Reply::HandBack),
        };
        let game = spawn_blocking(move || match local::play(&self.host, &spec) {
            // The signal that stops this worker may have reached a bot's process too.
            _ if self.host.is_stopped() => Ok(Reply::HandBack),
            Ok(replay) => {
                let replay = PackedReplay::pack(replay.to_json().as_bytes());
                Ok(self
                    .queue
                    .check_size("its replay", replay.as_bytes())
                    .map_or_else(Reply::SetAside, |()| Reply::Replay(replay)))
            }
            Err(Abort::Host(cause)) => Err(Error::Host(format!("this machine cannot play: {cause}"))),
            Err(Abort::Stop(cause) | Abort::Void(cause)) => Ok(Reply::SetAside(cause)),
        });
        game.await.map_err(|error| Error::Host(error.to_string()))?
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
