//! The end of a match: its result, replay and stakes in one transaction, and then `match_end`.

use std::sync::Arc;

use serde_json::json;
use tiltyard_game::{Replay, Seat};
use tiltyard_store::MatchId;
use tiltyard_store::arena::{Ending, MatchSummary, SeatEnding};
use tiltyard_store::{FinishedGame, PackedReplay};

use super::Tables;
use super::notices;
use super::record::Record;
use super::task::TableTask;
use crate::agents::{Activity, Agent};
use crate::lobby::{self, Renewals};

impl TableTask {
    /// Ends the match with its outcome, or as void for `reason`.
    pub async fn end(mut self, void_reason: Option<String>) {
        let Record { live, log, .. } = &mut self.record;
        let last_notes = self.locals.leave(&**live);
        live.file(&mut last_notes.await);
        // Matches that end together would otherwise each hold a replay, a thread and a compressor.
        let core = self.tables.cores.acquire().await;
        let replay = live.replay().unwrap_or_else(|| live.void(void_reason.as_deref().unwrap_or_default()));
        let log = std::mem::take(log);
        let seats = seat_endings(&self.record, &replay);
        let outcome = replay.outcome().map(|outcome| json!(outcome)).ok_or(void_reason.unwrap_or_default());
        let first_team = self.record.summary.size;
        let pack = move || {
            let game =
                FinishedGame::new(replay, |seat| first_team.map_or(seat.0, |size| u8::from(seat.0 >= size)), None);
            Ending { outcome, seats, game: Some(game), log: PackedReplay::pack(log.as_bytes()) }
        };
        // This fails only if the server is exiting, and then the last step is played again after the restart.
        let Ok(ending) = tokio::task::spawn_blocking(pack).await else { return };
        drop(core);
        let (summary, renewals) = self.tables.store_ending(self.record.summary.match_id, ending).await;
        self.deliver();
        self.tables.dismiss(&summary, &self.agents, renewals);
        self.answer_moves();
    }
}

fn seat_endings(record: &Record, replay: &Replay) -> Vec<SeatEnding> {
    let pot = record.summary.stake as u64 * record.told.len() as u64;
    let split = replay.outcome().zip(record.game.about.split_pot);
    let split = split.map(|(outcome, split_pot)| split_pot(pot, record.setup.rake_bps.into(), &outcome.placings));
    let ending = |(seat, told): (Seat, &u32)| SeatEnding {
        payout: split.as_ref().map_or(0, |split| split.payouts[seat.index()] as i64),
        told: told + 1,
    };
    Seat::all(record.told.len()).zip(&record.told).map(ending).collect()
}

impl Tables {
    /// Voids a match from what the store holds alone.
    pub(super) async fn void_unplayable(&self, id: MatchId, agents: &[Option<Arc<Agent>>], reason: String) {
        let stored = loop {
            match self.archive.stored_match(id).await {
                Ok(stored) => break stored,
                Err(_) => tokio::time::sleep(crate::db::RETRY_PAUSE).await,
            }
        };
        let told = |seat| stored.told.get(seat).copied().unwrap_or(0) + 1;
        let seats = (0..agents.len()).map(|seat| SeatEnding { told: told(seat), payout: 0 }).collect();
        let ending = Ending { outcome: Err(reason), seats, game: None, log: PackedReplay::pack(stored.log.as_bytes()) };
        let (summary, renewals) = self.store_ending(id, ending).await;
        self.dismiss(&summary, agents, renewals);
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
