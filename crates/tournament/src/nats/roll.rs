//! Who is there to play. The queue works without this; it sizes the queue, and keeps a wait from being silent.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use async_nats::Subscriber;
use futures_util::{FutureExt, StreamExt};
use serde::{Deserialize, Serialize};
use tiltyard_game::json;
use tiltyard_game::text::printable;
use tiltyard_players::Host;
use tokio::sync::oneshot;
use tokio::task::spawn_blocking;

use super::build::Build;
use super::queue::{Failure, Queue};
use super::{Address, Server};

/// Coordinators publish their builds here, and every worker answers.
const SUBJECT: &str = "tiltyard.roll-call";

/// A worker that has not answered for this long is taken to have left.
const GONE_AFTER: Duration = Duration::from_secs(3);
const REMIND_EVERY: Duration = Duration::from_secs(60);

#[derive(Serialize, Deserialize)]
struct Answer {
    /// Tells apart workers of one name.
    id: String,
    name: String,
    slots: u16,
    build: Build,
}

/// A coordinator's list of workers.
pub(super) struct Roll {
    address: Address,
    build: Build,
    inbox: String,
    answers: Subscriber,
    /// When each last answered, and how many games it plays at once.
    workers: HashMap<String, (Instant, u16)>,
    /// The workers of other builds, each of which is named once.
    misfits: HashSet<String>,
    complain_at: Instant,
}

impl Roll {
    pub(super) async fn start(queue: &Queue, build: Build, server: &Server) -> Result<Self, Failure> {
        let inbox = queue.client.new_inbox();
        let mut roll = Self {
            address: server.address.clone(),
            build,
            answers: queue.client.subscribe(inbox.clone()).await?,
            inbox,
            workers: HashMap::new(),
            misfits: HashSet::new(),
            complain_at: Instant::now() + Duration::from_secs(1),
        };
        roll.call(queue).await;
        Ok(roll)
    }

    pub(super) fn slots(&self) -> usize {
        self.workers.values().map(|&(_, slots)| usize::from(slots)).sum()
    }

    pub(super) async fn call(&mut self, queue: &Queue) {
        let (now, address) = (Instant::now(), &self.address);
        self.workers.retain(|_, (answered, _)| now - *answered < GONE_AFTER);
        if self.workers.is_empty() && now >= self.complain_at {
            self.complain_at = now + REMIND_EVERY;
            match queue.is_connected() {
                true => {
                    tracing::warn!("no workers can take these games; waiting for `tiltyard worker --nats {address}`")
                }
                false => tracing::warn!("still waiting for the NATS server at {address}"),
            }
        }
        if queue.is_connected() {
            let build = json::to_string(&self.build).into();
            queue.client.publish_with_reply(SUBJECT, self.inbox.clone(), build).await.ok();
        }
    }

    pub(super) fn take_answers(&mut self) {
        while let Some(Some(message)) = self.answers.next().now_or_never() {
            let Ok(Answer { id, name, slots, build }) = serde_json::from_slice(&message.payload) else { continue };
            match build.difference_from(&self.build) {
                None => {
                    self.workers.insert(id, (Instant::now(), slots));
                    self.complain_at = Instant::now() + 2 * GONE_AFTER;
                }
                Some(why) if self.misfits.insert(id) => {
                    tracing::warn!("worker {} takes no games: {why}", printable(&name))
                }
                Some(_) => {}
            }
        }
    }
}

/// A worker's part: answers every roll call, and says once for each other build why its games are not taken.
/// It looks for Python when a tournament first asks, and tells `python_wanted` once one has asked for the same.
pub(super) async fn answer(
    queue: &Queue,
    host: &Host,
    (name, slots): (&str, u16),
    build: Build,
    python_wanted: oneshot::Sender<Build>,
) -> Result<impl Future<Output = ()> + use<>, Failure> {
    let (client, host, name) = (queue.client.clone(), host.clone(), name.to_owned());
    let mut calls = client.subscribe(SUBJECT).await?;
    Ok(async move {
        let (id, mut said, mut python_wanted) = (client.new_inbox(), HashSet::new(), Some(python_wanted));
        while let Some(call) = calls.next().await {
            let theirs: Option<Build> = serde_json::from_slice(&call.payload).ok();
            let (mut ours, host) = (build.clone(), host.clone());
            if theirs.as_ref().is_some_and(Build::has_python) {
                let Ok(with_python) = spawn_blocking(move || ours.with_python(&host)).await else { continue };
                ours = with_python;
            }
            match theirs.and_then(|theirs| ours.difference_from(&theirs)) {
                Some(why) if said.insert(why.clone()) => tracing::warn!("taking no games from a tournament: {why}"),
                None if ours.has_python() => drop(python_wanted.take().map(|wanted| wanted.send(ours.clone()))),
                _ => {}
            }
            if let Some(inbox) = call.reply {
                let answer = Answer { id: id.clone(), name: name.clone(), slots, build: ours };
                client.publish(inbox, json::to_string(&answer).into()).await.ok();
            }
        }
    })
}
