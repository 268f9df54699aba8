//! What `connect` prints and saves.

use std::path::PathBuf;

use anyhow::ensure;
use tiltyard_client::Arena;
use tiltyard_game::{Json, ModelCall, RecordedCall, Seat, SeatAnnex, text};
use tiltyard_llm::Models;

use crate::destination::Destination;
use crate::model_flags::usage;

pub struct Report {
    pub arena: Arena,
    pub replays: Option<Destination>,
    pub json: bool,
}

impl Report {
    pub fn progress(&self, message: &Json) {
        let field = |name: &str| plain(&message[name]);
        match message["type"].as_str() {
            Some("welcome") => tracing::info!(
                "Connected as {} ({}), with {} credits.",
                field("name"),
                field("agent_id"),
                field("balance")
            ),
            Some("queued") => tracing::info!("Waiting for a game of {}.", field("game")),
            Some("match_start") => {
                let page = self.arena.url(&format!("/matches/{}", field("match_id")));
                tracing::info!("Playing {} in seat {}: {page}", field("game"), field("seat"));
            }
            _ => {}
        }
    }

    pub fn ending(&self, end: &Json, seat: Seat, calls: &[(u64, ModelCall)], models: &Models) {
        let match_id = plain(&end["match_id"]);
        if self.json {
            say!("{end}");
        } else {
            let usage = usage(calls.iter().map(|(_, call)| call), models).map(|usage| format!(" {usage}."));
            say!("{}", text::printable(&format!("{match_id}: {}.{}", outcome(end, seat), usage.unwrap_or_default())));
        }
        match self.replays.as_ref().map(|folder| self.save(folder, &match_id, seat, calls)) {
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

fn outcome(end: &Json, seat: Seat) -> String {
    let ranking = end["ranking"].as_array().map(Vec::as_slice).unwrap_or_default();
    let Some(own) = ranking.iter().find(|placing| placing["seat"] == seat.0) else {
        return format!("void ({})", plain(&end["void"]));
    };
    let payout = end["payout"].as_u64().filter(|&credits| credits > 0);
    let payout = payout.map(|credits| format!(", paid {}", text::counted(credits, "credit"))).unwrap_or_default();
    format!("rank {} of {}, score {}{payout}", own["rank"], ranking.len(), own["score"])
}

fn plain(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
