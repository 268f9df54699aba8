//! The connection: made, used, and made again.

use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};
use futures_util::{SinkExt, StreamExt};
use tiltyard_game::{Abort, Json, json};
use tiltyard_protocol::Request;
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep, timeout};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use crate::session::{Next, Session};
use crate::worker::Worker;
use crate::{Agent, Arena, Error, Identity, Plan, runtime};

/// Three of the arena's heartbeats.
const SILENCE: Duration = Duration::from_secs(45);
const CONNECT_TIME: Duration = Duration::from_secs(15);
const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
const GIVE_UP_AFTER: Duration = Duration::from_secs(15 * 60);
const GOODBYE_TIME: Duration = Duration::from_secs(2);
const STOP_POLL: Duration = Duration::from_millis(100);
const MAX_MESSAGE_BYTES: usize = 16 << 20;
const CLOSE_REPLACED: u16 = 4000;

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// Plays the games of `plan`. Setting `stop` leaves the queue, or the match, where the same key can take it up again.
pub fn play(
    arena: &Arena,
    identity: &Identity,
    plan: &Plan,
    agent: impl Agent,
    stop: &AtomicBool,
) -> Result<(), Error> {
    let (session, worker) = (Session::new(plan), Worker::start(agent)?);
    let mut client = Client { arena, key: &identity.key, session, worker, socket: None };
    runtime()?.block_on(async {
        let outcome = tokio::select! {
            outcome = client.keep_connected() => outcome,
            () = raised(stop) => Err(Abort::Stop("interrupted".to_owned()).into()),
        };
        let _ = timeout(GOODBYE_TIME, client.say_goodbye()).await;
        outcome
    })?;
    client.worker.finish()
}

async fn raised(flag: &AtomicBool) {
    while !flag.load(Relaxed) {
        sleep(STOP_POLL).await;
    }
}

struct Client<'a> {
    arena: &'a Arena,
    key: &'a str,
    session: Session,
    worker: Worker,
    socket: Option<Socket>,
}

/// Why a connection ended before the games did.
enum Break {
    Lost(String),
    Fatal(Error),
}

fn lost(cause: impl Display) -> Break {
    Break::Lost(cause.to_string())
}

impl Client<'_> {
    async fn keep_connected(&mut self) -> Result<(), Error> {
        let backoff =
            ExponentialBuilder::new().with_min_delay(FIRST_PAUSE).with_max_delay(LONGEST_PAUSE).without_max_times();
        let (mut lost_at, mut pauses) = (None, backoff.build());
        loop {
            let cause = match self.converse().await {
                Ok(()) => return Ok(()),
                Err(Break::Fatal(error)) => return Err(error),
                Err(Break::Lost(cause)) => cause,
            };
            self.socket = None;
            if self.session.is_welcomed() {
                tracing::warn!("lost the connection ({}); reconnecting", tiltyard_game::text::printable(&cause));
                (lost_at, pauses) = (Some(Instant::now()), backoff.build());
            }
            // An arena that has never answered is more likely a wrong address than a restart.
            if lost_at.is_none_or(|lost_at| lost_at.elapsed() > GIVE_UP_AFTER) {
                return Err(self.arena.unreachable(cause));
            }
            sleep(pauses.next().unwrap_or(LONGEST_PAUSE)).await;
        }
    }

    /// One connection. It ends well when the games are played, or when the player has given up.
    async fn converse(&mut self) -> Result<(), Break> {
        let hello = self.session.hello(self.key);
        let config = WebSocketConfig::default().max_message_size(Some(MAX_MESSAGE_BYTES));
        let connecting = timeout(CONNECT_TIME, connect_async_with_config(self.arena.socket_url(), Some(config), true));
        let socket = self.socket.insert(connecting.await.map_err(lost)?.map_err(lost)?.0);
        send(socket, &hello).await?;
        while !self.session.is_finished() {
            while let Some(message) = self.session.outgoing() {
                send(socket, &message).await?;
            }
            let message = tokio::select! {
                message = receive(socket) => message?,
                answer = self.worker.answers.recv() => {
                    let Some((number, action)) = answer else { break };
                    self.session.answered(number, action);
                    continue;
                }
            };
            let next = self.session.receive(&message).map_err(Break::Fatal)?;
            self.worker.set_open_turn(self.session.open_turn());
            match next {
                Next::Nothing => {}
                Next::Work(job) => _ = self.worker.jobs.send(job).await,
                Next::TryAgain => sleep(LONGEST_PAUSE).await,
            }
        }
        Ok(())
    }

    /// Releases a stake that waits in a queue, and waits for the arena to close its side.
    async fn say_goodbye(&mut self) -> Result<(), Break> {
        let Some(socket) = &mut self.socket else { return Ok(()) };
        if self.session.is_waiting_for_a_match() {
            send(socket, &Request::Leave).await?;
        }
        socket.close(None).await.map_err(lost)?;
        while let Some(Ok(_)) = socket.next().await {}
        Ok(())
    }
}

async fn send(socket: &mut Socket, message: &Request) -> Result<(), Break> {
    timeout(SILENCE, socket.send(Message::text(json::to_string(message)))).await.map_err(lost)?.map_err(lost)
}

async fn receive(socket: &mut Socket) -> Result<Json, Break> {
    loop {
        let frame = timeout(SILENCE, socket.next()).await.map_err(|_| lost("the arena has gone silent"))?;
        match frame.ok_or_else(|| lost("the arena closed it"))?.map_err(lost)? {
            Message::Text(text) => match json::parse(&text) {
                Ok(message) => return Ok(message),
                Err(error) => tracing::warn!("skipped a message that is not JSON: {error}"),
            },
            Message::Close(Some(close)) if u16::from(close.code) == CLOSE_REPLACED => {
                return Err(Break::Fatal(Error::Replaced));
            }
            Message::Close(Some(close)) => return Err(lost(close.reason)),
            _ => {}
        }
    }
}
