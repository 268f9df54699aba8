//! An entrant's upload, from its arrival to its version. One that comes in time is stored, whatever else happens.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use tiltyard_contest::{Contest, Time};
use tiltyard_players::{Check, Language};
use tokio::sync::Semaphore;

use super::Contests;
use crate::agents::Agent;
use crate::error::{ApiError, ApiResult, Code, to_completion};
use crate::{games, limits};

#[derive(Serialize, JsonSchema)]
pub(crate) struct Submitted {
    version: u32,
    /// If it did not, the version that was playing still is.
    passed: bool,
    check: Check,
}

/// Keeps one agent's changes to its entries in the order that they came, although checks differ in length.
pub(crate) struct EntryLine {
    places: Semaphore,
    turn: tokio::sync::Mutex<()>,
}

impl Default for EntryLine {
    fn default() -> Self {
        Self { places: Semaphore::new(limits::ENTRIES_IN_LINE), turn: Default::default() }
    }
}

impl EntryLine {
    async fn turn(&self) -> ApiResult<impl Send> {
        let full = |_| ApiError::new(Code::RateLimited, "your earlier uploads are still being checked; wait for them");
        let place = self.places.try_acquire().map_err(full)?;
        Ok((place, self.turn.lock().await))
    }
}

impl Contests {
    pub async fn submit(
        self: &Arc<Self>,
        id: String,
        agent: Arc<Agent>,
        language: Language,
        source: Vec<u8>,
    ) -> ApiResult<Submitted> {
        // The contest cannot freeze from here on.
        let (held_open, arrived) = (self.runners.watch_if_known(&id).map(|watch| watch.hold_open()), Time::now());
        let busy = |_| ApiError::new(Code::RateLimited, "the server is busy checking other entries; try again shortly");
        let room = self.entry_room.clone().try_acquire_many_owned(source.len() as u32).map_err(busy)?;
        let (contests, owner) = (self.clone(), agent.id);
        to_completion(async move {
            let (_room, _turn) = (room, agent.entry_line.turn().await?);
            let contest = contests.with(&id, move |it, _, _| it.check_may_enter(owner, arrived).map(|()| it)).await?;
            let _held_open = held_open.unwrap_or_else(|| contests.runners.watch(&id).hold_open());
            let (game, options) = (games::named(contest.game.about().name)?, contest.options().clone());
            let check = contests.bots.check_entry(game, Contest::bot(language, &source), options).await?;
            let name = agent.name.clone();
            let store = contests.in_store(move |_, writer| {
                let version = contest.enter(writer, (owner, &name), (language, source), &check, limits::UPLOADS)?;
                Ok(Submitted { version, passed: check.passed(), check })
            });
            store.await
        })
        .await
    }

    pub async fn make_current(&self, id: &str, agent: &Agent, version: u32) -> ApiResult<()> {
        let (owner, _turn) = (agent.id, agent.entry_line.turn().await?);
        self.with(id, move |contest, _, writer| contest.make_current(writer, owner, version)).await
    }
}
