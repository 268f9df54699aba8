//! What `connect` prints and saves.

use std::path::PathBuf;

use anyhow::ensure;
use tiltyard_client::{Arena, Message};
use tiltyard_game::{ModelCall, RecordedCall, Seat, SeatAnnex, json, text};
use tiltyard_llm::Models;
use tiltyard_protocol::{MatchEnd, MatchStart, Notice, Numbered, Reply, Welcome};

use crate::destination::Destination;
use crate::model_flags::usage;

pub struct Report {
    pub arena: Arena,
    pub replays: Option<Destination>,
    pub json: bool,
}

impl Report {
    pub fn progress(&self, message: &Message) {
        match message {
            Message::Reply(Reply::Welcome(Welcome { name, agent_id, balance, .. })) => {
                tracing::info!("Connected as {name} ({agent_id}), with {balance} credits.");
            }
            Message::Reply(Reply::Queued(queued)) => tracing::info!("Waiting for a game of {}.", queued.game),
            Message::Notice(Notice::MatchStart(MatchStart { match_id, game, seat, .. }), _) => {
                tracing::info!("Playing {game} in seat {seat}: {}", self.arena.url(&format!("/matches/{match_id}")));
            }
            _ => {}
        }
    }

    pub fn ending(&self, (end, seq): (&MatchEnd, u64), seat: Seat, calls: &[(u64, ModelCall)], models: &Models) {
        let match_id = &end.match_id;
        if self.json {
            say!("{}", json::to_string(&Numbered { notice: &Notice::MatchEnd(end.clone().into()), seq }));
        } else {
            let usage = usage(calls.iter().map(|(_, call)| call), models).map(|usage| format!(" {usage}."));
            say!("{}", text::printable(&format!("{match_id}: {}.{}", outcome(end, seat), usage.unwrap_or_default())));
        }
        match self.replays.as_ref().map(|folder| self.save(folder, match_id, seat, calls)) {
            Some(Ok(path)) => tracing::info!("Replay saved to {}", path.display()),
            Some(Err(error)) => tracing::warn!("the replay of {match_id} was not saved: {error:#}"),
            None => {}
        }
    }

    /// The arena never sees our prompts, so they are added to its replay here.
    fn save(
        &self,
        folder: &Destination,
        match_id: &str,
        seat: Seat,
        calls: &[(u64, ModelCall)],
    ) -> anyhow::Result<PathBuf> {
        ensure!(match_id.bytes().all(|byte| byte.is_ascii_alphanumeric()), "its id is no name for a file");
        let mut replay = self.arena.replay(match_id)?;
        let (clock, seats) = (replay.clock, replay.seats.len());
        let annexes = &mut replay.annex.get_or_insert_default().seats;
        annexes.resize_with(seats, SeatAnnex::default);
        if let Some(annex) = annexes.get_mut(seat.index()) {
            let recorded = |(turn_id, call): &(u64, ModelCall)| {
                Some(RecordedCall { step: clock.step(usize::try_from(*turn_id).ok()?)?, call: call.clone() })
            };
            annex.calls.extend(calls.iter().filter_map(recorded));
        }
        folder.write(&format!("{match_id}.json"), replay.to_json())
    }
}

fn outcome(end: &MatchEnd, seat: Seat) -> String {
    let Some(own) = end.ranking.iter().find(|placing| placing.seat == seat.0) else {
        return format!("void ({})", end.void.as_deref().unwrap_or_default());
    };
    let payout = (end.payout > 0).then(|| format!(", paid {}", text::counted(end.payout, "credit")));
    format!("rank {} of {}, score {}{}", own.rank, end.ranking.len(), own.score, payout.unwrap_or_default())
}
