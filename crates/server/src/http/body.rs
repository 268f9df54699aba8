//! Reading requests' bodies, within a limit for each and a limit for all together.

use std::sync::{Arc, Mutex};

use axum::body::{Body, HttpBody};
use axum::http::request::Parts;
use futures_util::StreamExt;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::error::{ApiError, ApiResult, Code};
use crate::{limits, lock};

/// A body this small is never refused for want of room, so that no flood of others costs an agent its move.
const FREE_BYTES: usize = limits::ACTION_BYTES + 1024;

/// A permit for each byte.
pub(crate) struct BodyRoom {
    messages: Arc<Semaphore>,
    large: Arc<Semaphore>,
}

impl Default for BodyRoom {
    fn default() -> Self {
        let room = || Semaphore::new(limits::BODY_BYTES_AT_ONCE).into();
        Self { messages: room(), large: room() }
    }
}

/// One request's share of the room. The guard keeps it until the request is answered.
#[derive(Clone)]
pub(super) struct Share {
    room: Arc<BodyRoom>,
    held: Arc<Mutex<Vec<OwnedSemaphorePermit>>>,
}

impl Share {
    pub fn of(room: &Arc<BodyRoom>) -> Self {
        Self { room: room.clone(), held: Arc::default() }
    }

    fn grow(&self, bytes: usize, limit: usize) -> ApiResult<()> {
        let room = if limit > 2 * limits::BOT_BYTES { &self.room.large } else { &self.room.messages };
        let busy =
            |_| ApiError::new(Code::RateLimited, "the server is busy receiving other uploads; try again shortly");
        lock(&self.held).push(room.clone().try_acquire_many_owned(bytes as u32).map_err(busy)?);
        Ok(())
    }
}

/// Errors call the body `what`.
pub(crate) async fn read(request: &Parts, body: Body, what: &str, limit: usize) -> ApiResult<Vec<u8>> {
    let announced = body.size_hint().lower();
    if announced > limit as u64 {
        return Err(ApiError::too_large(what, limit));
    }
    let share: &Share = request.extensions.get().ok_or_else(|| ApiError::internal("a request has passed no guard"))?;
    let read = async {
        let (mut chunks, mut bytes, mut room) = (Limited::new(body, limit).into_data_stream(), Vec::new(), FREE_BYTES);
        while let Some(chunk) = chunks.next().await {
            let chunk = chunk.map_err(|error| match error.is::<LengthLimitError>() {
                true => ApiError::too_large(what, limit),
                false => ApiError::bad(format!("{what} was cut off")),
            })?;
            let needed = bytes.len() + chunk.len();
            if needed > room {
                // All that is announced at once, or many bodies would each get halfway and none arrive.
                let wanted = if announced as usize >= needed { announced as usize } else { (2 * needed).min(limit) };
                if let Err(busy) = share.grow(wanted - room, limit) {
                    drop(bytes);
                    // A client that is cut off while it sends sees a network error in place of our refusal.
                    while let Some(Ok(_)) = chunks.next().await {}
                    return Err(busy);
                }
                bytes.reserve_exact(wanted - bytes.len());
                room = wanted;
            }
            bytes.extend_from_slice(&chunk);
        }
        Ok(bytes)
    };
    let late = |_| Err(ApiError::bad(format!("{what} took more than {} s to arrive", limits::STALL.as_secs())));
    tokio::time::timeout(limits::STALL, read).await.unwrap_or_else(late)
}
