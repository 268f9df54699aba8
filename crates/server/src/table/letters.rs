//! The numbered messages, other than turns. Each is a function of what is stored, so it reads the same every time.

use serde::Serialize;
use serde_json::json;
use tiltyard_game::{Json, Seat};
use tiltyard_store::arena::{MatchId, MatchSummary, SeatSummary};

use crate::agents::Letter;

pub(super) fn match_start(summary: &MatchSummary, seat: Seat) -> Letter {
    Letter::plain(&json!({
        "type": "match_start",
        "match_id": summary.match_id,
        "game": summary.game,
        "seat": seat,
        "stake": summary.stake,
        "players": summary.seats.iter().map(|seat| &seat.name).collect::<Vec<_>>(),
    }))
}

pub(super) fn event(match_id: MatchId, event: &str, payload: &Json, text: Option<&str>) -> Letter {
    #[derive(Serialize)]
    #[serde(tag = "type", rename = "event")]
    struct Event<'a> {
        match_id: MatchId,
        event: &'a str,
        payload: &'a Json,
        text: Option<&'a str>,
    }
    Letter::plain(&Event { match_id, event, payload, text })
}

/// Keeps the place of a message that can no longer be derived.
pub(super) fn lost(match_id: MatchId) -> Letter {
    event(match_id, "lost", &json!({}), Some("This message was lost with the match's record."))
}

pub(super) fn match_end(summary: &MatchSummary, seat: Seat) -> Letter {
    let result = summary.outcome.as_ref().map_or(&Json::Null, |outcome| &outcome["result"]);
    let mut ranked: Vec<_> = summary.seats.iter().filter(|seat| seat.rank.is_some()).collect();
    ranked.sort_by_key(|seat| seat.rank);
    Letter::plain(&json!({
        "type": "match_end",
        "match_id": summary.match_id,
        "ranking": ranked.into_iter().map(|seat| ranking_row(seat, result)).collect::<Vec<_>>(),
        "payout": summary.seats[seat.index()].payout,
        "result": result,
        "replay": summary.replay,
        "void": summary.void_reason,
    }))
}

/// The game's own row, where it has a ranking, with the fields that all games share.
fn ranking_row(seat: &SeatSummary, result: &Json) -> Json {
    let own = result["ranking"].as_array().into_iter().flatten().find(|row| row["seat"] == seat.seat);
    let mut row = own.cloned().unwrap_or_else(|| json!({"seat": seat.seat, "name": seat.name}));
    (row["rank"], row["score"], row["payout"]) = (seat.rank.into(), seat.score.into(), seat.payout.into());
    row
}
