//! Large answers that have been built lately, for whoever asks next.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::error::{ApiError, ApiResult, Code};
use crate::lanes::Lane;
use crate::packed::Packed;
use crate::{limits, lock};

const KEPT: usize = 256;

/// Locked while its answer is being built.
type Slot = Arc<tokio::sync::Mutex<Option<Packed>>>;

pub(crate) struct Shelf {
    /// The most recently wanted is last.
    slots: Mutex<VecDeque<(String, Slot)>>,
    /// A permit for each byte, of the answers here and of those that a client is still reading.
    room: Arc<Semaphore>,
}

impl Default for Shelf {
    fn default() -> Self {
        Self { slots: Mutex::default(), room: Semaphore::new(limits::PACKED_BYTES).into() }
    }
}

impl Shelf {
    /// The answer called `name`. If it is not here, `source` is awaited and `build` is run, in one turn of `lane`.
    pub async fn get<S: Send + 'static>(
        self: &Arc<Self>,
        name: String,
        lane: &Lane,
        source: impl Future<Output = ApiResult<S>>,
        build: impl FnOnce(S, &Self) -> ApiResult<Packed> + Send + 'static,
    ) -> ApiResult<Packed> {
        let mut slot = self.slot(name).lock_owned().await;
        if let Some(packed) = &*slot {
            return Ok(packed.clone());
        }
        let (turn, shelf) = (lane.turn().await?, self.clone());
        let source = source.await?;
        // Put away by the builder, so that the work is not lost if this visitor hangs up.
        turn.run(move || Ok(slot.insert(build(source, &shelf)?).clone())).await
    }

    /// Packs what `write` writes, within the memory that there is for such answers.
    pub fn pack(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> ApiResult<Packed> {
        let too_large = || {
            let most = limits::ANSWER_BYTES >> 20;
            ApiError::new(
                Code::TooLarge,
                format!("the answer would be over the limit of {most} MiB; use the command line"),
            )
        };
        let bytes = tiltyard_site::gzip(limits::ANSWER_BYTES, write).map_err(|error| match error.kind() {
            io::ErrorKind::FileTooLarge => too_large(),
            _ => ApiError::internal(error),
        })?;
        if bytes.len() > limits::PACKED_BYTES {
            return Err(too_large());
        }
        loop {
            if let Ok(room) = self.room.clone().try_acquire_many_owned(bytes.len() as u32) {
                return Ok(Packed(Bytes::from_owner(Counted { bytes, _room: room })));
            }
            let busy = || ApiError::new(Code::RateLimited, "the server is busy sending replays; try again shortly");
            lock(&self.slots).pop_front().ok_or_else(busy)?;
        }
    }

    fn slot(&self, name: String) -> Slot {
        let mut slots = lock(&self.slots);
        let found = slots.iter().position(|(known, _)| *known == name).and_then(|index| slots.remove(index));
        let (name, slot) = found.unwrap_or((name, Slot::default()));
        slots.push_back((name, slot.clone()));
        if slots.len() > KEPT {
            slots.pop_front();
        }
        slot
    }
}

struct Counted {
    bytes: Vec<u8>,
    _room: OwnedSemaphorePermit,
}

impl AsRef<[u8]> for Counted {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[tokio::test]
    async fn an_answer_is_built_once_for_all_who_ask() {
        let (shelf, lane, builds) = (Arc::<Shelf>::default(), Lane::new("testing", 1, 0), AtomicUsize::new(0));
        let get = |_| {
            let source = async { Ok(builds.fetch_add(1, Ordering::Relaxed)) };
            shelf.get("one".into(), &lane, source, |_, shelf| shelf.pack(|out| out.write_all(b"answer")))
        };
        let answers = futures_util::future::try_join_all((0..50).map(get)).await.unwrap();
        assert_eq!(builds.into_inner(), 1);
        assert!(answers.iter().all(|answer| answer.0.as_ptr() == answers[0].0.as_ptr()));
    }

    #[test]
    fn answers_that_are_being_read_take_up_room_until_they_are_done_with() {
        let shelf = Shelf { room: Semaphore::new(100).into(), ..Shelf::default() };
        let pack = || shelf.pack(|out| out.write_all(b"answer"));
        let being_read: Vec<_> = std::iter::from_fn(|| pack().ok()).collect();
        assert_eq!((being_read.len(), pack().err().map(|error| error.code)), (3, Some(Code::RateLimited)));
        drop(being_read);
        assert!(pack().is_ok());
    }
}
