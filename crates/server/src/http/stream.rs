//! Watching a match, as server-sent events.
//!
//! A viewer asks the table what is new whenever it is ready for more. So a slow one skips frames, holds nobody up,
//! and has nothing queued for it.

use std::convert::Infallible;
use std::io::{BufRead, BufReader};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tiltyard_game::{Seat, SeenEvent, Viewer, json};
use tiltyard_store::MatchId;
use tiltyard_store::arena::MatchStatus;
use tokio::sync::mpsc;

use super::Shared;
use super::extract::{Path, Query, bearer};
use crate::error::{ApiError, ApiResult, Code};
use crate::packed::Packed;
use crate::table::Table;
use crate::{Arena, limits, wire};

/// No screen shows more than a frame in this time.
const LEAST_FRAME_TIME: Duration = Duration::from_millis(15);
const QUEUED_EVENTS: usize = 8;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Watch {
    seat: Option<u8>,
    /// In the address, because `EventSource` cannot set headers.
    key: Option<String>,
    after: Option<usize>,
}

pub(super) async fn events(
    State(arena): Shared,
    Path(id): Path<String>,
    Query(watch): Query<Watch>,
    headers: HeaderMap,
) -> ApiResult<impl IntoResponse> {
    let id = wire::match_id(&id)?;
    let table = arena.tables.unless_over(id).await?;
    let viewer = watch.seat.map_or(Viewer::Spectator, |seat| Viewer::Seat(Seat(seat)));
    if let (Some(table), Viewer::Seat(seat)) = (&table, viewer) {
        table.check_key(watch.key.as_deref().or(bearer(&headers)))?;
        if !table.people.contains(seat) {
            return Err(ApiError::new(Code::Forbidden, format!("seat {} is not a person's", seat.0)));
        }
    }
    let resumed = headers.get("last-event-id").and_then(|id| id.to_str().ok()?.parse().ok());
    let (sender, mut receiver) = mpsc::channel(QUEUED_EVENTS);
    let known = resumed.or(watch.after).unwrap_or(0);
    let mut stream = Stream { id, viewer, sender: sender.clone(), known, passed: 0, has_scene: false };
    tokio::spawn(async move {
        tokio::select! {
            _ = stream.run(&arena, table) => {}
            () = sender.closed() => {}
            () = arena.shutdown.cancelled() => {}
        }
    });
    let events = futures_util::stream::poll_fn(move |context| receiver.poll_recv(context));
    // The header stops nginx from holding events back.
    Ok(([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::new().interval(limits::HEARTBEAT))))
}

struct Stream {
    id: MatchId,
    viewer: Viewer,
    sender: mpsc::Sender<Result<Event, Infallible>>,
    /// How many events the viewer had before it reconnected. Ids count its own events, and so betray no others.
    known: usize,
    passed: usize,
    has_scene: bool,
}

impl Stream {
    /// Returns `None` if the stream is cut short, for the client to reconnect.
    async fn run(&mut self, arena: &Arc<Arena>, table: Option<Arc<Table>>) -> Option<()> {
        let summary = arena.archive.match_summary(self.id).await.ok()?;
        self.send("match", &summary).await?;
        if let Some(table) = table {
            self.follow(arena, &table, summary.status == MatchStatus::Waiting).await?;
        }
        let (summary, whole) = arena.playbacks.whole_match(self.id).await.ok()?;
        if let Some(whole) = whole {
            self.finish(&whole).await?;
        }
        self.send("end", &summary).await
    }

    /// Sends the rest of what the viewer could see, then all that it could not, and then the last frame.
    async fn finish(&mut self, whole: &Packed) -> Option<()> {
        let lines = || BufReader::new(whole.reader()).lines().map_while(Result::ok);
        let mut pictures = lines().take(2).map_while(|line| RawValue::from_string(line).ok());
        let (scene, frame) = pictures.next().zip(pictures.next())?;
        drop(pictures);
        self.send_scene(&scene).await?;
        self.known = self.known.max(std::mem::take(&mut self.passed));
        for could_see in [true, false] {
            for line in lines().skip(2) {
                let event: SeenEvent = serde_json::from_str(&line).ok()?;
                if self.could_see(&event) == could_see {
                    self.send_events([&event].into_iter()).await?;
                }
                tokio::task::coop::consume_budget().await;
            }
        }
        self.send("frame", &frame).await
    }

    /// Returns once the table is gone.
    async fn follow(&mut self, arena: &Arena, table: &Table, mut was_waiting: bool) -> Option<()> {
        let mut changes = table.changes();
        let (mut cursor, mut frame) = (0, None);
        loop {
            changes.mark_unchanged();
            if let Some(look) = table.look(self.viewer, cursor).await {
                if std::mem::take(&mut was_waiting) {
                    self.send("match", &arena.archive.match_summary(self.id).await.ok()?).await?;
                }
                self.send_scene(&look.scene).await?;
                self.send_events(look.events.iter()).await?;
                cursor = look.cursor;
                if look.has_more {
                    continue;
                }
                if frame.replace(look.frame.step) != Some(look.frame.step) {
                    self.send("frame", &look.frame).await?;
                }
                self.send("waiting", &look.waiting).await?;
                if let Some(turn) = &look.turn {
                    self.send("turn", turn).await?;
                }
            }
            tokio::time::sleep(LEAST_FRAME_TIME).await;
            if changes.changed().await.is_err() {
                return Some(());
            }
        }
    }

    fn could_see(&self, event: &SeenEvent) -> bool {
        event.private_to.as_ref().is_none_or(|seats| seats.iter().any(|&seat| self.viewer == Viewer::Seat(seat)))
    }

    async fn send_scene(&mut self, scene: &impl Serialize) -> Option<()> {
        if std::mem::replace(&mut self.has_scene, true) { Some(()) } else { self.send("scene", scene).await }
    }

    async fn send_events(&mut self, events: impl Iterator<Item = &SeenEvent>) -> Option<()> {
        for event in events {
            self.passed += 1;
            if self.passed > self.known {
                self.sender.send(Ok(named("event", event).id(self.passed.to_string()))).await.ok()?;
            }
        }
        Some(())
    }

    async fn send(&self, name: &str, data: &impl Serialize) -> Option<()> {
        self.sender.send(Ok(named(name, data))).await.ok()
    }
}

fn named(name: &str, data: &impl Serialize) -> Event {
    Event::default().event(name).data(json::to_string(data))
}
