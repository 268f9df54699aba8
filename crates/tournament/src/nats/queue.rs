//! Tiltyard's streams and consumers. Queueing, leases and redelivery are JetStream's own.
//! `docs/workers.md` lists their subjects.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use async_nats::connection::State;
use async_nats::jetstream::consumer::{AckPolicy, PullConsumer, pull};
use async_nats::jetstream::stream::{Config, LastRawMessageErrorKind, RetentionPolicy, Stream};
use async_nats::jetstream::{self, Context};
use async_nats::{Client, HeaderMap, RequestErrorKind};
use futures_util::{StreamExt, TryStreamExt};
use tiltyard_game::Json;

use super::{RETRY_AFTER, Server};
use crate::Error;

/// An error of the client library, of whichever operation.
pub(super) type Failure = async_nats::Error;

pub(super) const JOBS: &str = "TILTYARD_JOBS";
pub(super) const RESULTS: &str = "TILTYARD_RESULTS";
pub(super) const BOTS: &str = "TILTYARD_BOTS";

/// When the server forgets what an abandoned tournament left behind.
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);

/// Room in a message for our headers.
const HEADER_BYTES: usize = 512;

/// Which game a message is about.
#[derive(Clone, Debug)]
pub(super) struct Ticket {
    pub(super) tournament: String,
    pub(super) position: u32,
}

impl Ticket {
    pub(super) fn of(subject: &str) -> Option<Self> {
        let mut tokens = subject.rsplit('.');
        Some(Self { position: tokens.next()?.parse().ok()?, tournament: tokens.next()?.to_owned() })
    }
}

/// The server as one build of Tiltyard uses it. Other builds' games are never seen.
#[derive(Clone)]
pub(super) struct Queue {
    pub(super) client: Client,
    jetstream: Context,
    build: String,
    /// The `max_msg_size` of each stream that has one, when it was last looked at.
    size_limits: Arc<Mutex<HashMap<String, usize>>>,
}

impl Queue {
    pub(super) async fn open(server: &Server, client_name: &str, build: String) -> Result<Self, Error> {
        let client = server.connect(client_name).await?;
        // The library's own `query_account` cannot read the answer of a 2.9 server.
        let is_enabled = match client.request("$JS.API.INFO", "".into()).await {
            Ok(answer) => serde_json::from_slice::<Json>(&answer.payload).is_ok_and(|info| info["error"].is_null()),
            Err(error) if error.kind() == RequestErrorKind::NoResponders => false,
            Err(error) => {
                let advice = "check that this user may use the subjects $JS.> and _INBOX.>";
                return Err(Error::Nats(format!(
                    "JetStream does not answer at {} ({error}); {advice}",
                    server.address
                )));
            }
        };
        if !is_enabled {
            let advice = "start it with `nats-server -js`, and if it has accounts, enable JetStream for this one";
            return Err(Error::Nats(format!("JetStream is not enabled at {}; {advice}", server.address)));
        }
        Ok(Self { jetstream: jetstream::new(client.clone()), client, build, size_limits: Arc::default() })
    }

    /// The same connection, as another build uses it.
    pub(super) fn for_build(&self, build: String) -> Self {
        Self { build, ..self.clone() }
    }

    pub(super) fn is_connected(&self) -> bool {
        self.client.connection_state() == State::Connected
    }

    pub(super) async fn reconnected(&self) {
        while !self.is_connected() {
            tokio::time::sleep(RETRY_AFTER).await;
        }
    }

    /// Fails if the server or `stream` would not take a message of `bytes`.
    pub(super) fn check_size(&self, stream: &str, what: &str, bytes: usize) -> Result<(), String> {
        let own_limit = self.size_limits.lock().unwrap_or_else(PoisonError::into_inner).get(stream).copied();
        let (size, server_limit) = (bytes + HEADER_BYTES, self.client.max_payload());
        let problem = match own_limit {
            Some(limit) if size > limit => {
                format!("the limit of {limit} on the stream {stream}; raise its max_msg_size")
            }
            _ if size > server_limit => {
                format!("the NATS server's limit of {server_limit}; raise max_payload in the server's configuration")
            }
            _ => return Ok(()),
        };
        Err(format!("{what} needs a message of {size} bytes, over {problem}"))
    }

    /// Makes whichever streams are missing. One that an operator has made or tuned is left as it is.
    pub(super) async fn create_streams(&self) -> Result<(), Failure> {
        let stream = |name: &str, subjects: &str, retention| Config {
            name: name.to_owned(),
            subjects: vec![subjects.to_owned()],
            retention,
            max_age: KEPT_FOR,
            ..Config::default()
        };
        let streams = [
            stream(JOBS, "tiltyard.jobs.>", RetentionPolicy::WorkQueue),
            stream(RESULTS, "tiltyard.results.>", RetentionPolicy::WorkQueue),
            Config { max_messages_per_subject: 1, ..stream(BOTS, "tiltyard.bots.*", RetentionPolicy::Limits) },
        ];
        for config in streams {
            let stream = self.jetstream.get_or_create_stream(config).await?;
            let Config { name, max_message_size, .. } = &stream.cached_info().config;
            let limit = usize::try_from(*max_message_size).ok().filter(|&limit| limit > 0).unwrap_or(usize::MAX);
            self.size_limits.lock().unwrap_or_else(PoisonError::into_inner).insert(name.clone(), limit);
        }
        // Without this much, a worker could not even say that a result is too large.
        Ok(self.check_size(RESULTS, "the smallest result", HEADER_BYTES)?)
    }

    /// Sets how long a game stays with a silent worker, for all of this build's workers.
    pub(super) async fn set_lease(&self, lease: Duration) -> Result<(), Failure> {
        self.stream(JOBS).await?.create_consumer(self.jobs_config(lease)).await?;
        Ok(())
    }

    /// The one consumer that all of this build's workers share.
    pub(super) async fn jobs(&self) -> Result<PullConsumer, Failure> {
        let config = self.jobs_config(super::DEFAULT_LEASE);
        Ok(self.stream(JOBS).await?.get_or_create_consumer(&self.build, config).await?)
    }

    fn jobs_config(&self, lease: Duration) -> pull::Config {
        consumer(&self.build, format!("tiltyard.jobs.{}.>", self.build), lease)
    }

    /// A fresh consumer, so that results which a killed coordinator had been handed come again at once.
    pub(super) async fn results(&self, tournament: &str) -> Result<PullConsumer, Failure> {
        let stream = self.stream(RESULTS).await?;
        // There is none on a first run.
        stream.delete_consumer(tournament).await.ok();
        let config = consumer(tournament, result_subject(tournament, "*"), Duration::from_secs(10));
        Ok(stream.create_consumer(config).await?)
    }

    /// Does not wait for the server: [`under_way`](Self::under_way) shows what did not arrive.
    pub(super) async fn send_job(&self, ticket: &Ticket, job: Vec<u8>) -> Result<(), Failure> {
        let receipt = self.jetstream.publish(self.job_subject(&ticket.tournament, ticket.position), job.into()).await?;
        let queue = self.clone();
        tokio::spawn(async move {
            if let (Err(error), true) = (receipt.await, queue.is_connected()) {
                tracing::warn!("the NATS server did not take a game ({error}); it will be sent again");
            }
        });
        Ok(())
    }

    pub(super) async fn send_again(&self, job: &jetstream::Message) -> Result<(), Failure> {
        self.jetstream.publish(job.subject.clone(), job.payload.clone()).await?.await?;
        Ok(())
    }

    pub(super) async fn send_result(&self, ticket: &Ticket, headers: HeaderMap, body: Vec<u8>) -> Result<(), Failure> {
        let subject = result_subject(&ticket.tournament, ticket.position);
        self.jetstream.publish_with_headers(subject, headers, body.into()).await?.await?;
        Ok(())
    }

    pub(super) async fn send_bot(&self, hash: &str, source: Vec<u8>) -> Result<(), Failure> {
        self.jetstream.publish(format!("tiltyard.bots.{hash}"), source.into()).await?.await?;
        Ok(())
    }

    pub(super) async fn bot(&self, hash: &str) -> Result<Option<Vec<u8>>, Failure> {
        match self.stream(BOTS).await?.get_last_raw_message_by_subject(&format!("tiltyard.bots.{hash}")).await {
            Ok(message) => Ok(Some(message.payload.into())),
            Err(error) if error.kind() == LastRawMessageErrorKind::NoMessageFound => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    /// The positions of the games that wait, are being played, or have a result waiting. A worker sends its result
    /// before it lets go of the job, so looking at the jobs first misses none.
    pub(super) async fn under_way(&self, tournament: &str) -> Result<HashSet<u32>, Failure> {
        let workers = self.stream(JOBS).await?.consumer_info(&self.build).await?;
        // Jobs that the workers' consumer has passed over are still in the stream, but will never be played.
        let is_idle = workers.num_pending == 0 && workers.num_ack_pending == 0;
        let mut subjects = Vec::new();
        if !is_idle {
            subjects = self.subjects(JOBS, self.job_subject(tournament, "*")).await?;
        }
        subjects.extend(self.subjects(RESULTS, result_subject(tournament, "*")).await?);
        Ok(subjects.iter().filter_map(|subject| Some(Ticket::of(subject)?.position)).collect())
    }

    /// Takes a tournament's games off the server, one by one. On NATS 2.9.10, purging them by subject makes the
    /// workers' consumer skip every other tournament's games too.
    pub(super) async fn withdraw(&self, tournament: &str) -> Result<(), Failure> {
        for (name, filter) in [(JOBS, self.job_subject(tournament, "*")), (RESULTS, result_subject(tournament, "*"))] {
            let stream = &self.stream(name).await?;
            let delete = |subject: String| async move {
                // A message that cannot be deleted has just been finished with.
                if let Ok(message) = stream.get_last_raw_message_by_subject(&subject).await {
                    stream.delete_message(message.sequence).await.ok();
                }
            };
            futures_util::stream::iter(self.subjects(name, filter).await?).for_each_concurrent(32, delete).await;
        }
        self.stream(RESULTS).await?.delete_consumer(tournament).await?;
        Ok(())
    }

    async fn subjects(&self, stream: &str, filter: String) -> Result<Vec<String>, Failure> {
        let subjects = self.stream(stream).await?.info_with_subjects(filter).await?;
        Ok(subjects.map_ok(|(subject, _)| subject).try_collect().await?)
    }

    fn job_subject(&self, tournament: &str, position: impl std::fmt::Display) -> String {
        format!("tiltyard.jobs.{}.{tournament}.{position}", self.build)
    }

    async fn stream(&self, name: &str) -> Result<Stream<()>, Failure> {
        Ok(self.jetstream.get_stream_no_info(name).await?)
    }
}

fn result_subject(tournament: &str, position: impl std::fmt::Display) -> String {
    format!("tiltyard.results.{tournament}.{position}")
}

fn consumer(name: &str, filter_subject: String, ack_wait: Duration) -> pull::Config {
    pull::Config {
        durable_name: Some(name.to_owned()),
        filter_subject,
        ack_policy: AckPolicy::Explicit,
        ack_wait,
        // The server's defaults would stop at 1,000 games at once, and 512 idle workers.
        max_ack_pending: -1,
        max_waiting: 1 << 16,
        inactive_threshold: KEPT_FOR,
        ..pull::Config::default()
    }
}
