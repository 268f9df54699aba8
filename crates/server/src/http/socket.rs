//! The protocol over WebSocket. A socket reads from its agent's mailbox at its own pace, so nothing waits for it.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::response::Response;
use futures_util::{SinkExt, StreamExt};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use serde::Serialize;
use tiltyard_game::json::{self, Json};
use tiltyard_game::text;
use tiltyard_protocol::{Hello, Reply};
use tokio::io::AsyncWriteExt;
use tokio::time::{Instant, MissedTickBehavior, interval_at, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{CloseCode, Data, OpCode};
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{self, Message};

use super::listener::Connection;
use crate::agents::{Agent, Dismissal, Reader, Transport, wrong_key};
use crate::error::{ApiError, ApiResult, Code};
use crate::{Arena, limits, wire};

/// The library's default of 128 KiB would cost thousands of sockets over half a gigabyte.
const READ_BUFFER_BYTES: usize = 1 << 10;
const FRAME_HEADER_BYTES: usize = 10;
const CLOSE_REPLACED: CloseCode = CloseCode::Library(4000);
const CLOSE_UNAUTHORIZED: CloseCode = CloseCode::Library(4001);

pub(super) async fn upgrade(State(arena): State<Arc<Arena>>, mut request: Request) -> ApiResult<Response> {
    let response = create_response_with_body(&request, Body::empty);
    let response = response.map_err(|_| ApiError::bad("/ws takes WebSocket connections; see /protocol"))?;
    tokio::spawn(serve(arena, hyper::upgrade::on(&mut request)));
    Ok(response)
}

/// What is awaited only once is boxed, since a task keeps room for the largest of its parts.
async fn serve(arena: Arc<Arena>, upgrade: OnUpgrade) {
    let Some(socket) = Box::pin(open(upgrade)).await else { return };
    let mut session = Session { arena: &arena, socket, outgoing: Vec::new(), refusals: 0 };
    let closing = tokio::select! {
        biased;
        Err(closing) = session.run() => closing,
        () = arena.shutdown.cancelled() => Closing::Quietly(CloseCode::Away, "the server is shutting down"),
    };
    Box::pin(session.close(closing)).await;
}

/// Takes the connection out of hyper's wrapper, which frees its buffer.
pub(super) async fn open(upgrade: OnUpgrade) -> Option<WebSocketStream<Connection>> {
    let parts = upgrade.await.ok()?.downcast::<TokioIo<Connection>>().ok()?;
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER_BYTES)
        .max_frame_size(Some(limits::MESSAGE_BYTES))
        .max_message_size(Some(limits::MESSAGE_BYTES));
    Some(
        WebSocketStream::from_partially_read(
            parts.io.into_inner(),
            parts.read_buf.to_vec(),
            Role::Server,
            Some(config),
        )
        .await,
    )
}

enum Closing {
    /// There is nobody left to tell.
    Gone,
    Quietly(CloseCode, &'static str),
    Refusing(ApiError),
}

impl From<ApiError> for Closing {
    fn from(error: ApiError) -> Self {
        Self::Refusing(error)
    }
}

impl From<tungstenite::Error> for Closing {
    fn from(error: tungstenite::Error) -> Self {
        match error {
            tungstenite::Error::Capacity(_) => ApiError::too_large("the message", limits::MESSAGE_BYTES).into(),
            tungstenite::Error::Utf8(_) => ApiError::bad("the message is not UTF-8").into(),
            _ => Self::Gone,
        }
    }
}

struct Session<'a> {
    arena: &'a Arc<Arena>,
    socket: WebSocketStream<Connection>,
    /// Frames to be written. The library's own buffer would stay the size of the largest turn, for every socket.
    outgoing: Vec<u8>,
    /// How many messages in a row were over the rate.
    refusals: u32,
}

impl Session<'_> {
    async fn run(&mut self) -> Result<(), Closing> {
        let late = |_| ApiError::new(Code::Unauthorized, "no `hello` came in time");
        let mut reader = Box::pin(timeout(limits::ARRIVAL, self.greet())).await.map_err(late)??;
        let mut heartbeat = interval_at(Instant::now() + limits::HEARTBEAT, limits::HEARTBEAT);
        heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut silent_beats = 0;
        loop {
            self.deliver(&mut reader).await?;
            tokio::select! {
                biased;
                () = reader.changed() => {}
                frame = self.socket.next() => {
                    silent_beats = 0;
                    self.receive(&reader, frame.ok_or(Closing::Gone)??).await?;
                }
                _ = heartbeat.tick() => {
                    silent_beats += 1;
                    if silent_beats > limits::SILENT_HEARTBEATS {
                        return Err(Closing::Quietly(CloseCode::Policy, "no answer to heartbeats"));
                    }
                    self.socket.feed(Message::Ping(Default::default())).await?;
                }
            }
        }
    }

    async fn greet(&mut self) -> Result<Reader, Closing> {
        let message = loop {
            if let Some(message) = parse(self.socket.next().await.ok_or(Closing::Gone)??) {
                break message?;
            }
        };
        let no_hello = || ApiError::new(Code::Unauthorized, "the first message must be `hello`, with an `api_key`");
        if message["type"] != "hello" {
            return Err(no_hello().into());
        }
        let Hello { api_key, after } = wire::read(&message)?;
        let key = api_key.ok_or_else(no_hello)?;
        let agent = self.arena.accounts.authenticate(&key).await?;
        let welcome = self.arena.accounts.welcome(&agent).await?;
        let reader = Reader::open(agent, Transport::Socket, after);
        // The key may have been replaced since it was checked, and the reader knows only of later changes.
        self.arena.accounts.authenticate(&key).await?;
        self.queue(&welcome);
        Ok(reader)
    }

    /// Sends what is queued and what is new in the mailbox, in as few writes as it can.
    async fn deliver(&mut self, reader: &mut Reader) -> Result<(), Closing> {
        loop {
            let messages = reader.fetch(&self.arena.playbacks).await?;
            still_welcome(reader)?;
            let turned_away = reader.agent().state().turned_away.take();
            turned_away.iter().for_each(|why| self.queue(why));
            self.outgoing.reserve(messages.iter().map(|message| FRAME_HEADER_BYTES + message.len()).sum());
            messages.iter().for_each(|message| self.queue_text(message));
            self.flush().await?;
            if !reader.is_behind() {
                return Ok(());
            }
        }
    }

    async fn receive(&mut self, reader: &Reader, frame: Message) -> Result<(), Closing> {
        still_welcome(reader)?;
        let reply = match parse(frame) {
            // Boxed, so that an idle socket does not hold room for the largest request.
            Some(message) => Box::pin(dispatch(self.arena, reader.agent(), message)).await.map(Some),
            None => self.arena.rates.message(reader.agent().id).map(|()| None),
        };
        let is_over_rate = reply.as_ref().is_err_and(|error| error.code == Code::RateLimited);
        self.refusals = if is_over_rate { self.refusals + 1 } else { self.refusals.saturating_sub(1) };
        match reply {
            Ok(Some(reply)) => self.queue(&reply),
            Ok(None) => {}
            Err(error) if self.refusals >= limits::REFUSALS_BEFORE_CLOSING => return Err(error.into()),
            Err(error) => self.queue(&error),
        }
        Ok(())
    }

    fn queue(&mut self, message: &impl Serialize) {
        self.queue_text(&json::to_string(message));
    }

    fn queue_text(&mut self, text: &str) {
        let header = FrameHeader { opcode: OpCode::Data(Data::Text), ..FrameHeader::default() };
        header.format(text.len() as u64, &mut self.outgoing).expect("writing to memory cannot fail");
        self.outgoing.extend(text.as_bytes());
    }

    async fn flush(&mut self) -> Result<(), Closing> {
        // The library's pings and pongs go first and whole, so that no frame is written into the middle of another.
        self.socket.flush().await?;
        let frames = std::mem::take(&mut self.outgoing);
        self.socket.get_mut().write_all(&frames).await.map_err(|_| Closing::Gone)
    }

    async fn close(mut self, closing: Closing) {
        let (code, reason) = match closing {
            Closing::Gone => return,
            Closing::Quietly(code, reason) => (code, reason),
            Closing::Refusing(error) => {
                self.queue(&error);
                match error.code {
                    Code::Unauthorized => (CLOSE_UNAUTHORIZED, "unauthorized"),
                    Code::TooLarge => (CloseCode::Size, "message too large"),
                    Code::Unavailable => (CloseCode::Again, "try again"),
                    _ => (CloseCode::Policy, "refused"),
                }
            }
        };
        if self.flush().await.is_ok() {
            let _ = self.socket.close(Some(CloseFrame { code, reason: reason.into() })).await;
        }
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
        Message::Text(text) => Some(wire::parse(text::without_bom(&text))),
        Message::Binary(bytes) => Some(wire::parse(&text::decode(&bytes))),
        Message::Ping(_) | Message::Pong(_) | Message::Close(_) | Message::Frame(_) => None,
    }
}

async fn dispatch(arena: &Arc<Arena>, agent: &Arc<Agent>, message: ApiResult<Json>) -> ApiResult<Reply> {
    let unreadable = |error| arena.accounts.unreadable(agent, error);
    let message = message.map_err(unreadable)?;
    match message["type"].as_str() {
        Some("move") => arena.tables.play(agent, wire::read_move(message).map_err(unreadable)?).await,
        Some("join") => arena.lobby.join(agent.clone(), wire::join(&message).map_err(unreadable)?).await,
        Some("leave") => arena.lobby.leave(agent.clone()).await,
        _ => Err(unreadable(ApiError::bad("after `hello`, a message's `type` is `join`, `leave` or `move`"))),
    }
}
