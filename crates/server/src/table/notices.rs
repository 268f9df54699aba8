//! The numbered messages, other than turns. Each is a function of what is stored, so it reads the same every time.

use serde::Serialize;
use serde_json::json;
use tiltyard_game::{Json, Seat, json};
use tiltyard_protocol::{MatchEnd, MatchStart, Notice, Placing};
use tiltyard_store::MatchId;
use tiltyard_store::arena::{MatchSummary, SeatSummary};

use crate::agents::Posted;

pub(super) fn match_start(summary: &MatchSummary, seat: Seat) -> Posted {
    let start = MatchStart {
        match_id: summary.match_id.to_string(),
        game: summary.game.clone(),
        seat: seat.0,
        stake: summary.stake,
        players: summary.seats.iter().map(|seat| seat.name.clone()).collect(),
    };
    Notice::MatchStart(start).into()
}

/// By hand, since an [`Event`](tiltyard_protocol::Event) would have its payload copied and read again.
pub(super) fn event(match_id: MatchId, event: &str, payload: &Json, text: Option<&str>) -> Posted {
    #[derive(Serialize)]
    #[serde(tag = "type", rename = "event")]
    struct Event<'a> {
        match_id: MatchId,
        event: &'a str,
        payload: &'a Json,
        text: Option<&'a str>,
    }
    Posted::Notice(json::to_string(&Event { match_id, event, payload, text }).into())
}

/// Keeps the place of a message that can no longer be derived.
pub(super) fn lost(match_id: MatchId) -> Posted {
    event(match_id, "lost", &json!({}), Some("This message was lost with the match's record."))
}

pub(super) fn match_end(summary: &MatchSummary, seat: Seat) -> Posted {
    let result = summary.outcome.as_ref().map_or(Json::Null, |outcome| outcome["result"].clone());
    let mut ranking: Vec<_> = summary.seats.iter().filter_map(|seat| placing(seat, &result)).collect();
    ranking.sort_by_key(|placing| placing.rank);
    let end = MatchEnd {
        match_id: summary.match_id.to_string(),
        ranking,
        payout: summary.seats[seat.index()].payout,
        result,
        replay: summary.replay.clone(),
        void: summary.void_reason.clone(),
    };
    Notice::MatchEnd(end.into()).into()
}

/// The fields that all games share, with the rest of the game's own row where it has a ranking.
fn placing(seat: &SeatSummary, result: &Json) -> Option<Placing> {
    let own = result["ranking"].as_array().into_iter().flatten().find(|row| row["seat"] == seat.seat);
    let mut details = own.and_then(Json::as_object).cloned().unwrap_or_default();
    details.retain(|field, _| !matches!(field.as_str(), "seat" | "name" | "rank" | "score" | "payout"));
    Some(Placing {
        seat: seat.seat,
        name: seat.name.clone(),
        rank: seat.rank?,
        score: seat.score?,
        payout: seat.payout,
        details,
    })
}

#[cfg(test)]
mod tests {
    use std::borrow::Cow;

    use tiltyard_protocol::Event;

    use super::*;

    #[test]
    fn an_event_reads_as_the_protocol_writes_it() {
        for text in [None, Some("\"Hello\"")] {
            let payload = json!({"to": [1, null]});
            let (raw, words) = (Cow::Owned(json::to_raw(&payload)), text.map(Cow::from));
            let typed = Notice::Event(Event { match_id: "m7".into(), event: "said".into(), payload: raw, text: words });
            assert_eq!(event(MatchId(7), "said", &payload, text).render(3), Posted::from(typed).render(3));
        }
    }
}
