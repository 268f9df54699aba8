//! Watching a match, as server-sent events.

use std::convert::Infallible;

use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use futures_util::StreamExt;
use schemars::JsonSchema;
use serde::Deserialize;
use tiltyard_game::{Seat, Viewer};

use super::Shared;
use super::extract::{Path, Query, bearer};
use crate::error::{ApiError, ApiResult, Code};
use crate::watching::{News, Watcher};
use crate::{limits, wire};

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
    let mut pass = None;
    if let (Some(table), Viewer::Seat(seat)) = (&table, viewer) {
        let pass = pass.insert(arena.gatherings.pass(table, watch.key.as_deref().or(bearer(&headers))).await?);
        if !pass.access.seats.contains(seat) {
            return Err(ApiError::new(Code::Forbidden, format!("that key does not play seat {}", seat.0)));
        }
    }
    let resumed = headers.get("last-event-id").and_then(|id| id.to_str().ok()?.parse().ok());
    let mut news = Watcher { id, table, viewer, pass, known: resumed.or(watch.after).unwrap_or(0) }.follow(arena);
    let events = futures_util::stream::poll_fn(move |context| news.poll_recv(context)).map(as_event);
    // The header stops nginx from holding events back.
    Ok(([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::new().interval(limits::HEARTBEAT))))
}

fn as_event(News { name, id, data }: News) -> Result<Event, Infallible> {
    Ok(id.iter().fold(Event::default().event(name).data(data), |event, id| event.id(id.to_string())))
}
