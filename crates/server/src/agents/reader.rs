//! Following an agent's messages from some `seq` on, for a socket or a long poll.

use std::sync::Arc;
use std::time::Duration;

use serde_json::value::RawValue;
use tiltyard_protocol::{Messages, Poll};
use tiltyard_store::arena::KeyHash;
use tokio::sync::watch;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::{Activity, Agent, wrong_key};
use crate::error::{ApiError, ApiResult};
use crate::limits;
use crate::rates::Rates;
use crate::table::Playbacks;

const DEFAULT_WAIT: Duration = Duration::from_secs(25);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Transport {
    Socket,
    Poll,
}

/// Why a reader must stop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dismissal {
    Replaced,
    /// Its key no longer works.
    Revoked,
}

/// What an agent remembers of its readers.
#[derive(Default)]
pub(super) struct Readers {
    open: usize,
    /// How many each transport has had. Only the newest may go on.
    started: [u64; 2],
    latest: Option<Transport>,
    /// The furthest that a poll has asked from.
    polled_after: u64,
}

impl Readers {
    pub fn any(&self) -> bool {
        self.open > 0
    }
}

pub(crate) struct Reader {
    agent: Arc<Agent>,
    transport: Transport,
    number: u64,
    /// The agent's key when it began.
    key_hash: KeyHash,
    after: u64,
    /// Whether the agent has reconnected, and so is owed its open turn even if it has seen it.
    owes_reminder: bool,
    changed: watch::Receiver<()>,
}

impl Reader {
    /// Replaces the agent's last reader on this transport.
    pub fn open(agent: Arc<Agent>, transport: Transport, after: Option<u64>) -> Self {
        let changed = agent.changed.subscribe();
        let key_hash = agent.state().key_hash;
        let (mut number, mut start, mut owes_reminder) = (0, 0, false);
        agent.update(|state| {
            // A new socket is not told of a match that is over. A poll is, or it could miss the end between two calls.
            let skips_old =
                transport == Transport::Socket && matches!(state.activity, Activity::Idle | Activity::Returning(_));
            let default = if skips_old { u64::MAX } else { state.before_match };
            start = after.unwrap_or(default).min(state.mailbox.last_seq());
            state.turned_away = None;
            let readers = &mut state.readers;
            readers.open += 1;
            readers.started[transport as usize] += 1;
            number = readers.started[transport as usize];
            owes_reminder =
                readers.latest.replace(transport) != Some(Transport::Poll) || transport == Transport::Socket;
        });
        Self { agent, transport, number, key_hash, after: start, owes_reminder, changed }
    }

    pub fn agent(&self) -> &Arc<Agent> {
        &self.agent
    }

    /// The `seq` of the last message that it has fetched, or that it starts after.
    pub fn after(&self) -> u64 {
        self.after
    }

    pub fn dismissal(&self) -> Option<Dismissal> {
        let state = self.agent.state();
        let is_replaced = state.readers.started[self.transport as usize] != self.number;
        if state.accepts(&self.key_hash) {
            is_replaced.then_some(Dismissal::Replaced)
        } else {
            Some(Dismissal::Revoked)
        }
    }

    /// The next messages, as JSON. If there are none, [`changed`](Self::changed) waits for more.
    pub async fn fetch(&mut self, playbacks: &Playbacks) -> ApiResult<Vec<String>> {
        self.changed.mark_unchanged();
        let (recent, forgotten) = {
            let mailbox = &self.agent.state().mailbox;
            let reminder = std::mem::take(&mut self.owes_reminder).then(|| mailbox.reminder(self.after));
            if let Some(Some(turn)) = reminder {
                return Ok(vec![turn]);
            }
            (mailbox.after(self.after), mailbox.forgotten())
        };
        let messages = match recent {
            Some(messages) => messages,
            None => {
                let last = forgotten.min(self.after + limits::MESSAGES_PER_POLL as u64);
                Box::pin(playbacks.past_messages(self.agent.id, self.after + 1..=last)).await?
            }
        };
        self.after += messages.len() as u64;
        Ok(messages)
    }

    pub fn is_behind(&self) -> bool {
        self.after < self.agent.state().mailbox.last_seq()
    }

    pub async fn changed(&mut self) {
        // The sender is the agent's, which this reader keeps alive.
        let _ = self.changed.changed().await;
    }

    /// Waits for a change, and returns whether a long poll is to go on.
    pub(super) async fn wait(&mut self, until: Instant, shutdown: &CancellationToken) -> ApiResult<bool> {
        tokio::select! {
            () = self.changed() => {}
            () = tokio::time::sleep_until(until) => return Ok(false),
            () = shutdown.cancelled() => return Ok(false),
        }
        match self.dismissal() {
            Some(Dismissal::Revoked) => Err(wrong_key()),
            dismissal => Ok(dismissal.is_none()),
        }
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        let mut state = self.agent.state();
        state.readers.open -= 1;
        state.last_seen = Instant::now();
    }
}

/// Long polls, for the transports that keep no connection.
pub(crate) struct Polls {
    rates: Arc<Rates>,
    playbacks: Arc<Playbacks>,
    shutdown: CancellationToken,
}

impl Polls {
    pub fn new(rates: &Arc<Rates>, playbacks: &Arc<Playbacks>, shutdown: &CancellationToken) -> Self {
        Self { rates: rates.clone(), playbacks: playbacks.clone(), shutdown: shutdown.clone() }
    }

    pub async fn poll(&self, agent: Arc<Agent>, Poll { after, wait_ms }: Poll) -> ApiResult<Messages> {
        let moves_on = {
            let mut state = agent.state();
            let (before, now) = (state.readers.polled_after, after.unwrap_or(0).min(state.mailbox.last_seq()));
            state.readers.polled_after = before.max(now);
            now > before
        };
        if !moves_on {
            self.rates.message(agent.id)?;
        }
        let until = Instant::now() + wait_ms.map_or(DEFAULT_WAIT, Duration::from_millis).min(limits::POLL_WAIT);
        let mut reader = Reader::open(agent, Transport::Poll, after);
        let mut messages = reader.fetch(&self.playbacks).await?;
        // Old messages come a match at a time, and an answer should not look complete when it is not.
        while !messages.is_empty()
            && reader.is_behind()
            && messages.len() < limits::MESSAGES_PER_POLL
            && messages.iter().map(String::len).sum::<usize>() < limits::POLL_BYTES
        {
            messages.extend(reader.fetch(&self.playbacks).await?);
        }
        let mut messages = within_poll_bytes(messages.into_iter().take(limits::MESSAGES_PER_POLL));
        while messages.is_empty() && reader.wait(until, &self.shutdown).await? {
            messages = reader.fetch(&self.playbacks).await?;
        }
        Ok(Messages {
            messages: messages
                .into_iter()
                .map(RawValue::from_string)
                .collect::<Result<_, _>>()
                .map_err(ApiError::internal)?,
        })
    }
}

/// The first of `messages`, up to and with the one that fills an answer.
pub(crate) fn within_poll_bytes(messages: impl Iterator<Item = String>) -> Vec<String> {
    let mut bytes = 0;
    let has_room = |message: &String| {
        bytes += message.len();
        bytes - message.len() < limits::POLL_BYTES
    };
    messages.take_while(has_room).collect()
}
