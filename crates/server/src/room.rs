//! The memory that is set aside for the bots in queues and matches.

use std::sync::Arc;

use tiltyard_catalog::{Entrant, Source, memory};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::error::{ApiError, ApiResult, Code};

/// A permit for each megabyte.
pub(crate) struct Room(Arc<Semaphore>);

impl Default for Room {
    fn default() -> Self {
        Self(Semaphore::new((memory::for_children() >> 20).min(u32::MAX.into()) as usize).into())
    }
}

impl Room {
    /// Room for a process for each different bot among `players`. A user's bot may fill its cap, and ours never do.
    pub fn reserve<'a>(&self, players: impl IntoIterator<Item = &'a Entrant>) -> ApiResult<OwnedSemaphorePermit> {
        let mut different: Vec<&Entrant> = Vec::new();
        for player in players {
            different.extend((!different.contains(&player)).then_some(player));
        }
        let bytes = different.iter().map(|player| match player.source {
            Source::Bot(_) => memory::CHILD_BYTES,
            Source::HouseBot(_) => memory::ENGINE_BYTES,
            _ => 0,
        });
        let (needed, all) = (bytes.sum::<u64>() >> 20, memory::for_children() >> 20);
        self.0.clone().try_acquire_many_owned(needed as u32).map_err(|_| {
            let free = self.0.available_permits();
            let mend = if needed > all { "seat fewer different bots" } else { "try later" };
            let message =
                format!("that needs {needed} MB of memory for bots, and {free} of the server's {all} MB are free");
            ApiError::new(Code::RateLimited, format!("{message}; {mend}"))
        })
    }
}
