//! The end of a match: its result, replay and stakes in one transaction, and then `match_end`.

use std::sync::Arc;

use serde_json::json;
use tiltyard_game::{Notes, Replay, Seat, SeatSet};
use tiltyard_store::MatchId;
use tiltyard_store::arena::{Ending, MatchRecord, MatchSummary, SeatEnding};
use tiltyard_store::{FinishedGame, PackedReplay};

use super::Tables;
use super::notices;
use super::record::{Record, Unplayable};
use super::task::TableTask;
use crate::agents::{Activity, Agent};
use crate::lanes::in_background;
use crate::lobby::{self, Renewals};

impl TableTask {
    /// Ends the match with its outcome, or as void for `reason`.
    pub async fn end(mut self, void_reason: Option<String>) {
        let (id, told) = (self.record.summary.match_id, self.record.told.clone());
        let last_notes = self.locals.leave(&*self.record.live).await;
        let turn = self.tables.endings.acquire().await;
        let mut stored = self.tables.read_back(id).await;
        stored.log += &self.record.unsaved;
        let ending = match in_background(move || ending_of(&stored, last_notes, &told, void_reason)).await {
            Ok(Ok(ending)) => ending,
            Ok(Err(why)) => {
                return self.tables.void_unplayable(id, &self.agents, format!("it has no replay: {why}")).await;
            }
            // The last step is played again after the restart.
            Err(_) if self.tables.shutdown.is_cancelled() => return,
            Err(_) => return self.tables.void_unplayable(id, &self.agents, "the server failed to end it".into()).await,
        };
        drop(turn);
        let (summary, renewals) = self.tables.store_ending(id, ending).await;
        self.deliver();
        self.tables.dismiss(&summary, &self.agents, renewals);
        self.answer_moves();
    }
}

/// Plays the whole log again, for the replay that the live match has not kept.
fn ending_of(
    stored: &MatchRecord,
    mut last_notes: Notes,
    told: &[u32],
    void_reason: Option<String>,
) -> Result<Ending, Unplayable> {
    let mut record = Record::replay(stored, SeatSet::EMPTY, |_| Ok(()))?;
    record.live.file(&mut last_notes);
    let replay = match &void_reason {
        Some(reason) => record.live.replay().unwrap_or_else(|| record.live.void(reason)),
        None => record.live.replay().ok_or("its log does not reach the end")?,
    };
    let seats = seat_endings(&record, &replay, told);
    let outcome = replay.outcome().map(|outcome| json!(outcome)).ok_or(void_reason.unwrap_or_default());
    let side_of = |seat: Seat| record.summary.size.map_or(seat.0, |first_team| u8::from(seat.0 >= first_team));
    let game = Some(FinishedGame::new(replay, side_of, None));
    Ok(Ending { outcome, seats, game, log: PackedReplay::pack(stored.log.as_bytes()), parts: stored.parts })
}

fn seat_endings(record: &Record, replay: &Replay, told: &[u32]) -> Vec<SeatEnding> {
    let pot = record.summary.stake as u64 * told.len() as u64;
    let split = replay.outcome().zip(record.game.about.split_pot);
    let split = split.map(|(outcome, split_pot)| split_pot(pot, record.setup.rake_bps.into(), &outcome.placings));
    let ending = |(seat, told): (Seat, &u32)| SeatEnding {
        payout: split.as_ref().map_or(0, |split| split.payouts[seat.index()] as i64),
        told: told + 1,
    };
    Seat::all(told.len()).zip(told).map(ending).collect()
}

impl Tables {
    /// Voids a match from what the store holds alone.
    pub(super) async fn void_unplayable(&self, id: MatchId, agents: &[Option<Arc<Agent>>], reason: String) {
        let stored = self.read_back(id).await;
        let told = |seat| stored.told.get(seat).copied().unwrap_or(0) + 1;
        let seats = (0..agents.len()).map(|seat| SeatEnding { told: told(seat), payout: 0 }).collect();
        let log = PackedReplay::pack(stored.log.as_bytes());
        let ending = Ending { outcome: Err(reason), seats, game: None, log, parts: stored.parts };
        let (summary, renewals) = self.store_ending(id, ending).await;
        self.dismiss(&summary, agents, renewals);
    }

    /// Stakes wait for the ending, so this tries for as long as it takes.
    async fn read_back(&self, id: MatchId) -> MatchRecord {
        loop {
            match self.archive.stored_match(id).await {
                Ok(stored) => return stored,
                Err(_) => tokio::time::sleep(crate::db::RETRY_PAUSE).await,
            }
        }
    }

    async fn store_ending(&self, id: MatchId, ending: Ending) -> (MatchSummary, Renewals) {
        let (summary, renewals) = self.db.insist(move |batch| lobby::end_match(batch, id, &ending)).await;
        match &summary.void_reason {
            Some(reason) => {
                tracing::info!("Match {id} is void: {reason}");
                self.metrics.matches_voided.add(1);
            }
            None => {
                self.metrics.matches_finished.add(1);
                self.leaderboards.note(&summary);
            }
        }
        (summary, renewals)
    }

    /// An agent that reads `match_end` is already free to join again, or on its way back to its queue.
    fn dismiss(&self, summary: &MatchSummary, agents: &[Option<Arc<Agent>>], mut renewals: Renewals) {
        for (seat, agent) in summary.seats.iter().zip(agents) {
            let (Some(agent), Some(last_seq)) = (agent, seat.last_seq) else { continue };
            agent.update(|state| {
                state.mailbox.skip_to(last_seq - 1);
                state.mailbox.set_turn(None);
                state.mailbox.push(notices::match_end(summary, Seat(seat.seat)));
                state.become_idle();
                if let Some(request) = renewals.remove(&agent.id) {
                    state.activity = Activity::Returning(request.into());
                    self.returning.add(agent.clone());
                }
            });
        }
    }
}
