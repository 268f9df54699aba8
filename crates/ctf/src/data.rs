//! A game's events as a table, for analysis.

use tiltyard_game::{DataTable, Json, Replay, SeenEvent};

pub(crate) const TABLES: &[DataTable] =
    &[DataTable { name: "events", columns: &["tick", "event", "seat", "by_seat"], rows: events }];

/// A row for each agent that an event befell, so a rescue of two has two.
fn events(_: &Replay, events: &[SeenEvent]) -> Vec<Vec<Json>> {
    let mut rows = Vec::new();
    for SeenEvent { step, event, payload, .. } in events {
        let agents = payload["ids"].as_array().into_iter().flatten().chain(payload.get("id"));
        rows.extend(agents.map(|id| vec![(*step).into(), event.as_str().into(), id.clone(), payload["by"].clone()]));
    }
    rows
}
