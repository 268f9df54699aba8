//! The site's connection to a live match: a WebSocket that carries the news down, and steering up.
//!
//! The page first sends `{"key", "after"}`, and then only holds. It gets `{"type", "data"}`: `access`, the news of a
//! [`Watcher`], and a `beat` so often that it can tell a dead connection from a quiet game.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::response::Response;
use futures_util::{SinkExt, StreamExt};
use governor::{Quota, RateLimiter};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tiltyard_game::{Viewer, json};
use tokio::time::{Instant, MissedTickBehavior, interval, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::extract::Path;
use super::listener::Connection;
use super::{Shared, socket};
use crate::error::{ApiError, ApiResult, Code};
use crate::watching::{News, Watcher};
use crate::{Arena, limits, wire};

/// `web/js/net/stream.js` gives up on a connection that misses two of these.
const BEAT: Duration = Duration::from_secs(5);
const HOLDS_PER_SECOND: NonZeroU32 = NonZeroU32::new(200).expect("it is not zero");

type Socket = WebSocketStream<Connection>;

#[derive(Deserialize)]
struct Greeting {
    key: Option<String>,
    /// How many events the page has had.
    after: usize,
}

pub(super) async fn upgrade(State(arena): Shared, Path(id): Path<String>, mut request: Request) -> ApiResult<Response> {
    let response = create_response_with_body(&request, Body::empty);
    let response = response.map_err(|_| ApiError::bad("this address takes only WebSocket connections"))?;
    let upgrade = hyper::upgrade::on(&mut request);
    tokio::spawn(async move {
        let mut socket = socket::open(upgrade).await?;
        serve(&arena, &id, &mut socket).await;
        timeout(BEAT, socket.close(None)).await.ok()
    });
    Ok(response)
}

async fn serve(arena: &Arc<Arena>, id: &str, socket: &mut Socket) -> Option<()> {
    let greeting = read(&timeout(limits::ARRIVAL, socket.next()).await.ok()??.ok()?)?;
    let watcher = match admit(arena, id, greeting).await {
        Ok(watcher) => watcher,
        Err(error) if error.code == Code::Unauthorized => return send(socket, "unseated", None, "null").await,
        Err(error) if error.code == Code::NotFound => {
            return send(socket, "refused", None, &json::to_string(&error)).await;
        }
        Err(_) => return None,
    };
    let (table, access) = (watcher.table.clone(), watcher.pass.as_ref().map(|pass| pass.access).unwrap_or_default());
    send(socket, "access", None, &json::to_string(&access)).await?;
    let mut news = watcher.follow(arena.clone());
    let (holds, mut beats, mut heard) =
        (RateLimiter::direct(Quota::per_second(HOLDS_PER_SECOND)), interval(BEAT), Instant::now());
    beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            news = news.recv() => {
                let News { name, id, data } = news?;
                send(socket, name, id, &data).await?;
            }
            message = socket.next() => {
                let message = message?.ok().filter(|_| holds.check().is_ok())?;
                heard = Instant::now();
                if let (Some(table), true) = (&table, message.is_text()) {
                    table.hold(read(&message)?, access.seats).await.ok()?;
                }
            }
            // A browser answers pings even in a tab whose timers it has slowed, but never shows them to the page.
            _ = beats.tick() => {
                (heard.elapsed() < limits::HEARTBEAT * limits::SILENT_HEARTBEATS).then_some(())?;
                socket.feed(Message::Ping(Default::default())).await.ok()?;
                send(socket, "beat", None, "null").await?;
            }
        }
    }
}

async fn admit(arena: &Arena, id: &str, Greeting { key, after }: Greeting) -> ApiResult<Watcher> {
    let id = wire::match_id(id)?;
    let table = arena.tables.unless_over(id).await?;
    let pass = match (&table, key) {
        (Some(table), Some(key)) => Some(arena.gatherings.pass(table, Some(&key)).await?),
        _ => None,
    };
    let seat = pass.as_ref().and_then(|pass| pass.access.seats.iter().next());
    Ok(Watcher { id, table, viewer: seat.map_or(Viewer::Spectator, Viewer::Seat), pass, known: after })
}

fn read<T: DeserializeOwned>(message: &Message) -> Option<T> {
    wire::read(&wire::parse(message.to_text().ok()?).ok()?).ok()
}

async fn send(socket: &mut Socket, name: &str, id: Option<usize>, data: &str) -> Option<()> {
    let text = format!(r#"{{"type":"{name}","id":{},"data":{data}}}"#, json::to_string(&id));
    socket.send(Message::text(text)).await.ok()
}
