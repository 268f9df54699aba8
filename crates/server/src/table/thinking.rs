//! Asking the server's own players for their moves, while the dealer goes on taking everyone else's.

use std::sync::Arc;

use tiltyard_catalog::LiveMatch;
use tokio::task::{JoinError, JoinHandle, spawn_blocking};

use super::locals::Locals;
use super::record::Answers;
use crate::Arena;

type Thought = (Box<Locals>, Result<Answers, String>);

pub(super) enum Thinking {
    Ready(Box<Locals>, Answers),
    Busy(JoinHandle<Result<Thought, JoinError>>),
    /// Only in passing, and after a failure.
    Gone,
}

impl Thinking {
    /// Starts on the open step.
    pub fn begin(&mut self, arena: &Arc<Arena>, live: &dyn LiveMatch) {
        let Self::Ready(mut locals, _) = std::mem::replace(self, Self::Gone) else { return };
        let (arena, turns) = (arena.clone(), locals.turns(live));
        if turns.is_empty() && !locals.must_start() {
            *self = Self::Ready(locals, Answers::default());
            return;
        }
        *self = Self::Busy(tokio::spawn(async move {
            let _core = if locals.are_built_in { arena.thinkers.acquire().await.ok() } else { None };
            let host = arena.host.clone();
            spawn_blocking(move || {
                let answers = locals.answer(&host, &turns);
                (locals, answers)
            })
            .await
        }));
    }

    /// Returns once they have answered, or with why the match cannot go on. Never returns unless they are busy.
    pub async fn finish(&mut self) -> Result<(), String> {
        let Self::Busy(task) = self else { return std::future::pending().await };
        let finished = task.await.flatten();
        *self = Self::Gone;
        let (locals, answers) = finished.map_err(|_| "one of the server's players failed")?;
        *self = Self::Ready(locals, answers?);
        Ok(())
    }
}
