//! Questions that are answered by playing a stored match again.

use std::ops::RangeInclusive;

use tiltyard_game::json::RawJson;
use tiltyard_game::{Json, Mismatch, Refusal, Replay, Seat, SeatSet, SeenEvent, Submitted};
use tiltyard_store::arena::{AgentId, MatchId, MatchRecord, MatchSummary};

use super::record::Record;
use super::view::Frame;
use super::{letters, seat_of, unattended};
use crate::Arena;
use crate::agents::Letter;
use crate::error::{ApiError, ApiResult, blocking};
use crate::games::{self, Offer};

/// A match that is over, with nothing held back.
pub(crate) struct Whole {
    pub scene: RawJson,
    pub events: Vec<SeenEvent>,
    pub frame: Frame,
}

impl Arena {
    /// The agent's messages from the start of `wanted`, as far as they are in one match. Never empty.
    pub(crate) async fn past_messages(&self, agent: AgentId, wanted: RangeInclusive<u64>) -> ApiResult<Vec<String>> {
        let first = *wanted.start();
        let missing = move || ApiError::internal(format!("no match holds message {first} of {agent}"));
        let id = self.read(move |store| store.match_with_seq(agent, first)).await?.ok_or_else(missing)?;
        let stored = self.stored_match(id).await?;
        let seat = seat_of(agent, id, stored.summary.seats.iter().map(|seat| seat.agent_id))?;
        let messages = self.play_again(move || messages_of(&stored, seat, wanted)).await?;
        if messages.is_empty() { Err(missing()) } else { Ok(messages) }
    }

    /// The `ack` of a match's last move can be lost like any other, so a repeat is known even after the end.
    pub(super) async fn judge_late_move(
        &self,
        agent: AgentId,
        id: MatchId,
        turn_id: u64,
        action: Json,
    ) -> ApiResult<()> {
        let summary = self.match_summary(id).await?;
        let seat = seat_of(agent, id, summary.seats.iter().map(|seat| seat.agent_id))?;
        summary.ended_at.ok_or_else(|| unattended(id))?;
        let stored = self.stored_match(id).await?;
        let is_repeat = self.play_again(move || {
            let record = Record::replay(&stored, SeatSet::EMPTY, |_, _| Ok(()));
            record.is_ok_and(|mut record| record.submit(seat, turn_id, action) == Ok(Submitted::Repeated))
        });
        if is_repeat.await? { Ok(()) } else { Err(Refusal::Stale.into()) }
    }

    /// Fails unless the match has ended. One that could not be restored has only its summary.
    pub(crate) async fn whole_match(&self, id: MatchId) -> ApiResult<(MatchSummary, Option<Whole>)> {
        let summary = self.match_summary(id).await?;
        summary.ended_at.ok_or_else(|| unattended(id))?;
        let (Ok(replay), Ok(game)) = (self.replay(&id.to_string()).await, games::named(&summary.game)) else {
            return Ok((summary, None));
        };
        Ok((summary, self.play_again(move || whole(game, &replay)).await?.ok()))
    }

    /// Only a few at once, so that looking back never starves the matches in progress.
    async fn play_again<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> ApiResult<T> {
        let permit = self.playbacks.clone().acquire_owned().await.map_err(ApiError::internal)?;
        blocking(move || (work(), permit).0).await
    }
}

fn whole(game: &Offer, replay: &Replay) -> Result<Whole, Mismatch> {
    let ended = game.kind.play_back(replay, &mut |_| ())?;
    Ok(Whole { scene: ended.scene(), frame: Frame::of(&*ended), events: ended.into_events() })
}

fn messages_of(stored: &MatchRecord, seat: Seat, wanted: RangeInclusive<u64>) -> Vec<String> {
    let (summary, place) = (&stored.summary, &stored.summary.seats[seat.index()]);
    let letters: Vec<Letter> = match Record::replay(stored, SeatSet::only(seat), |_, _| Ok(())) {
        Ok(mut record) => record.outbox.swap_remove(seat.index()),
        Err(_) => vec![letters::match_start(summary, seat)],
    };
    let render = |seq: u64| match letters.get((seq - place.first_seq.unwrap_or(1)) as usize) {
        _ if Some(seq) == place.last_seq => letters::match_end(summary, seat).render(seq),
        Some(letter) => letter.render(seq),
        None => letters::lost(summary.match_id).render(seq),
    };
    wanted.take_while(|&seq| place.last_seq.is_none_or(|last| seq <= last)).map(render).collect()
}
