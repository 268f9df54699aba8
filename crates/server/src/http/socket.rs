//! The protocol over WebSocket. A socket reads from its agent's mailbox at its own pace, so nothing waits for it.

use std::sync::Arc;

use axum::extract::State;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade, close_code};
use axum::response::Response;
use futures_util::SinkExt;
use serde::Serialize;
use tiltyard_game::json::{self, Json};
use tiltyard_game::text;
use tokio::time::{Instant, MissedTickBehavior, interval_at, timeout};
use tokio_tungstenite::tungstenite;

use crate::agents::{Agent, Dismissal, Reader, Transport, wrong_key};
use crate::error::{ApiError, ApiResult, Code};
use crate::wire::{self, Hello, Move, Reply};
use crate::{Arena, limits};

/// The library's default of 128 KiB for each direction would cost thousands of sockets a gigabyte.
const BUFFER_BYTES: usize = 2 << 10;
const CLOSE_REPLACED: u16 = 4000;
const CLOSE_UNAUTHORIZED: u16 = 4001;

pub(super) async fn upgrade(
    State(arena): State<Arc<Arena>>,
    request: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> ApiResult<Response> {
    let request = request.map_err(|_| ApiError::bad("/ws takes WebSocket connections; see /protocol"))?;
    let request = request
        .read_buffer_size(BUFFER_BYTES)
        .write_buffer_size(BUFFER_BYTES)
        .max_frame_size(limits::MESSAGE_BYTES)
        .max_message_size(limits::MESSAGE_BYTES);
    Ok(request.on_upgrade(async move |socket| {
        let mut session = Session { arena: &arena, socket, refusals: 0 };
        let closing = tokio::select! {
            biased;
            Err(closing) = session.run() => closing,
            () = arena.stopping() => Closing::Quietly(close_code::AWAY, "the server is shutting down"),
        };
        session.close(closing).await;
    }))
}

enum Closing {
    /// There is nobody left to tell.
    Gone,
    Quietly(u16, &'static str),
    Refusing(ApiError),
}

impl From<ApiError> for Closing {
    fn from(error: ApiError) -> Self {
        Self::Refusing(error)
    }
}

impl From<axum::Error> for Closing {
    fn from(error: axum::Error) -> Self {
        match error.into_inner().downcast_ref() {
            Some(tungstenite::Error::Capacity(_)) => ApiError::too_large("the message", limits::MESSAGE_BYTES).into(),
            Some(tungstenite::Error::Utf8(_)) => ApiError::bad("the message is not UTF-8").into(),
            _ => Self::Gone,
        }
    }
}

struct Session<'a> {
    arena: &'a Arc<Arena>,
    socket: WebSocket,
    /// How many messages in a row were over the rate.
    refusals: u32,
}

impl Session<'_> {
    async fn run(&mut self) -> Result<(), Closing> {
        let late = |_| ApiError::new(Code::Unauthorized, "no `hello` came in time");
        let mut reader = timeout(limits::ARRIVAL, self.greet()).await.map_err(late)??;
        let mut heartbeat = interval_at(Instant::now() + limits::HEARTBEAT, limits::HEARTBEAT);
        heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut silent_beats = 0;
        loop {
            self.deliver(&mut reader).await?;
            tokio::select! {
                () = reader.changed() => {}
                frame = self.socket.recv() => {
                    silent_beats = 0;
                    self.receive(&reader, frame.ok_or(Closing::Gone)??).await?;
                }
                _ = heartbeat.tick() => {
                    silent_beats += 1;
                    if silent_beats > limits::SILENT_HEARTBEATS {
                        return Err(Closing::Quietly(close_code::POLICY, "no answer to heartbeats"));
                    }
                    self.socket.feed(Message::Ping(Default::default())).await?;
                }
            }
        }
    }

    async fn greet(&mut self) -> Result<Reader, Closing> {
        let message = loop {
            if let Some(message) = parse(self.socket.recv().await.ok_or(Closing::Gone)??) {
                break message?;
            }
        };
        let no_hello = || ApiError::new(Code::Unauthorized, "the first message must be `hello`, with an `api_key`");
        if message["type"] != "hello" {
            return Err(no_hello().into());
        }
        let Hello { api_key, after } = wire::read(&message)?;
        let agent = self.arena.authenticate(&api_key.ok_or_else(no_hello)?).await?;
        let welcome = self.arena.welcome(&agent).await?;
        self.queue(&welcome).await?;
        Ok(Reader::open(agent, Transport::Socket, after))
    }

    /// Sends what is queued and what is new in the mailbox, in as few writes as it can.
    async fn deliver(&mut self, reader: &mut Reader) -> Result<(), Closing> {
        loop {
            let messages = reader.fetch(self.arena).await?;
            still_welcome(reader)?;
            if messages.is_empty() {
                return Ok(self.socket.flush().await?);
            }
            for message in messages {
                self.socket.feed(Message::text(message)).await?;
            }
        }
    }

    async fn receive(&mut self, reader: &Reader, frame: Message) -> Result<(), Closing> {
        still_welcome(reader)?;
        let reply = match parse(frame) {
            Some(message) => dispatch(self.arena, reader.agent(), message).await.map(Some),
            None => self.arena.rates.message(reader.agent().id).map(|()| None),
        };
        let is_over_rate = reply.as_ref().is_err_and(|error| error.code == Code::RateLimited);
        self.refusals = if is_over_rate { self.refusals + 1 } else { self.refusals.saturating_sub(1) };
        match reply {
            Ok(Some(reply)) => self.queue(&reply).await,
            Ok(None) => Ok(()),
            Err(error) if self.refusals >= limits::REFUSALS_BEFORE_CLOSING => Err(error.into()),
            Err(error) => self.queue(&error).await,
        }
    }

    async fn queue(&mut self, message: &impl Serialize) -> Result<(), Closing> {
        Ok(self.socket.feed(Message::text(json::to_string(message))).await?)
    }

    async fn close(mut self, closing: Closing) {
        let (code, reason) = match closing {
            Closing::Gone => return,
            Closing::Quietly(code, reason) => (code, reason),
            Closing::Refusing(error) => {
                let _ = self.queue(&error).await;
                match error.code {
                    Code::Unauthorized => (CLOSE_UNAUTHORIZED, "unauthorized"),
                    Code::TooLarge => (close_code::SIZE, "message too large"),
                    Code::Unavailable => (close_code::AGAIN, "try again"),
                    _ => (close_code::POLICY, "refused"),
                }
            }
        };
        let _ = self.socket.send(Message::Close(Some(CloseFrame { code, reason: reason.into() }))).await;
    }
}

fn still_welcome(reader: &Reader) -> Result<(), Closing> {
    match reader.dismissal() {
        Some(Dismissal::Replaced) => Err(Closing::Quietly(CLOSE_REPLACED, "replaced by a new connection")),
        Some(Dismissal::Revoked) => Err(wrong_key().into()),
        None => Ok(()),
    }
}

/// `None` for the frames that the library answers by itself.
fn parse(frame: Message) -> Option<ApiResult<Json>> {
    match frame {
        Message::Text(text) => Some(wire::parse(text.trim_start_matches('\u{feff}'))),
        Message::Binary(bytes) => Some(wire::parse(&text::decode(&bytes))),
        Message::Ping(_) | Message::Pong(_) | Message::Close(_) => None,
    }
}

async fn dispatch(arena: &Arc<Arena>, agent: &Arc<Agent>, message: ApiResult<Json>) -> ApiResult<Reply> {
    let unreadable = |error| arena.unreadable(agent, error);
    let message = message.map_err(unreadable)?;
    match message["type"].as_str() {
        Some("move") => arena.play(agent, Move::read(&message).map_err(unreadable)?).await,
        Some("join") => arena.join(agent.clone(), wire::read(&message).map_err(unreadable)?).await,
        Some("leave") => arena.leave(agent.clone()).await,
        _ => Err(unreadable(ApiError::bad("after `hello`, a message's `type` is `join`, `leave` or `move`"))),
    }
}
