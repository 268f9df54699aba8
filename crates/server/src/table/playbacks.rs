//! Questions that are answered by playing a stored match again.

use std::ops::RangeInclusive;
use std::sync::Arc;

use tiltyard_game::{Json, Refusal, Replay, Seat, SeatSet, Submitted, json};
use tiltyard_store::arena::{MatchRecord, MatchSummary};
use tiltyard_store::{AgentId, MatchId};
use tokio::sync::Semaphore;

use super::record::Record;
use super::view::Frame;
use super::{notices, seat_of, unattended};
use crate::agents::{Posted, within_poll_bytes};
use crate::archive::Archive;
use crate::error::{ApiError, ApiResult, Code, blocking};
use crate::games;
use crate::packed::Packed;
use crate::shelf::Shelf;
use crate::site::Stored;

/// So few that looking back never starves the matches in progress.
const AT_ONCE: usize = 2;

pub(crate) struct Playbacks {
    pub(super) archive: Arc<Archive>,
    permits: Arc<Semaphore>,
}

impl Playbacks {
    pub fn new(archive: &Arc<Archive>) -> Arc<Self> {
        Self { archive: archive.clone(), permits: Semaphore::new(AT_ONCE).into() }.into()
    }

    /// The agent's messages from the start of `wanted`, as far as they are in one match. Never empty.
    pub async fn past_messages(&self, agent: AgentId, wanted: RangeInclusive<u64>) -> ApiResult<Vec<String>> {
        let first = *wanted.start();
        let missing = move || ApiError::internal(format!("no match holds message {first} of {agent}"));
        let id = self.archive.db.read(move |store| store.match_with_seq(agent, first)).await?.ok_or_else(missing)?;
        let seat = seat_of(agent, id, self.archive.match_summary(id).await?.seats.iter().map(|seat| seat.agent_id))?;
        let messages = self.play_again(id, move |stored| messages_of(&stored, seat, wanted)).await?;
        if messages.is_empty() { Err(missing()) } else { Ok(messages) }
    }

    /// The `ack` of a match's last move can be lost like any other, so a repeat is known even after the end.
    pub(super) async fn judge_late_move(
        &self,
        agent: AgentId,
        id: MatchId,
        turn_id: u64,
        action: Arc<Json>,
    ) -> ApiResult<()> {
        let summary = self.archive.match_summary(id).await?;
        let seat = seat_of(agent, id, summary.seats.iter().map(|seat| seat.agent_id))?;
        summary.ended_at.ok_or_else(|| unattended(id))?;
        let is_repeat = self.play_again(id, move |stored| {
            let record = Record::replay(&stored, SeatSet::EMPTY, |_| Ok(()));
            record.is_ok_and(|mut record| record.submit(seat, turn_id, &action) == Ok(Submitted::Repeated))
        });
        if is_repeat.await? { Ok(()) } else { Err(Refusal::Stale.into()) }
    }

    /// Fails unless the match has ended. Gives its scene, its last frame and all of its events, as a line of JSON each,
    /// unless it could not be restored.
    pub async fn whole_match(&self, id: MatchId) -> ApiResult<(MatchSummary, Option<Packed>)> {
        let summary = self.archive.match_summary(id).await?;
        summary.ended_at.ok_or_else(|| unattended(id))?;
        if summary.replay.is_none() {
            return Ok((summary, None));
        }
        let lines = Stored::in_full(id).answer(&self.archive, "events", &self.archive.lanes.viewing, whole).await;
        match lines {
            Err(error) if error.code == Code::RateLimited => Err(error),
            lines => Ok((summary, lines.ok())),
        }
    }

    async fn play_again<T: Send + 'static>(
        &self,
        id: MatchId,
        work: impl FnOnce(MatchRecord) -> T + Send + 'static,
    ) -> ApiResult<T> {
        let permit = self.permits.clone().acquire_owned().await.map_err(ApiError::internal)?;
        let stored = self.archive.stored_match(id).await?;
        blocking(move || (work(stored), permit).0).await
    }
}

fn whole(replay: &Replay, shelf: &Shelf) -> ApiResult<Packed> {
    let ended = games::named(&replay.game)?.kind.play_back(replay, &mut |_| ()).map_err(ApiError::internal)?;
    shelf.pack(|out| {
        writeln!(out, "{}\n{}", ended.scene(), json::to_string(&Frame::of(&*ended)))?;
        ended.into_events().iter().try_for_each(|event| writeln!(out, "{}", json::to_string(event)))
    })
}

fn messages_of(stored: &MatchRecord, seat: Seat, wanted: RangeInclusive<u64>) -> Vec<String> {
    let (summary, place) = (&stored.summary, &stored.summary.seats[seat.index()]);
    let messages: Vec<Posted> = match Record::replay(stored, SeatSet::only(seat), |_| Ok(())) {
        Ok(mut record) => record.outbox.swap_remove(seat.index()),
        Err(_) => vec![notices::match_start(summary, seat)],
    };
    let render = |seq: u64| match messages.get((seq - place.first_seq.unwrap_or(1)) as usize) {
        _ if Some(seq) == place.last_seq => notices::match_end(summary, seat).render(seq),
        Some(message) => message.render(seq),
        None => notices::lost(summary.match_id).render(seq),
    };
    within_poll_bytes(wanted.take_while(|&seq| place.last_seq.is_none_or(|last| seq <= last)).map(render))
}
