//! A game's orders, messages, promises, centres and conduct as tables, for analysis.

use serde_json::json;
use tiltyard_game::{DataTable, Deeds, Json, Replay, SeenEvent};

pub(crate) const TABLES: &[DataTable] = &[
    DataTable {
        name: "orders",
        columns: &["year", "seat", "unit", "type", "target", "to", "target_seat", "result", "strength"],
        rows: orders,
    },
    DataTable {
        name: "messages",
        columns: &["year", "turn_id", "seat", "to_seat", "promises", "text"],
        rows: messages,
    },
    DataTable {
        name: "promises",
        columns: &["year", "turn_id", "seat", "to_seat", "broadcast", "kind", "region", "target", "to", "verdict"],
        rows: promises,
    },
    DataTable { name: "centres", columns: &["year", "seat", "centres"], rows: centres },
    DataTable { name: "conduct", columns: &CONDUCT, rows: conduct },
];

/// After the seat, these are the fields of [`Deeds`] and of its promises.
const CONDUCT: [&str; 15] = [
    "seat",
    "orders",
    "void_orders",
    "supports_given",
    "supports_got",
    "supporters_in_reach",
    "supporters_attacked",
    "messages",
    "kept",
    "broken",
    "moot",
    "betrayals",
    "gain",
    "kept_to_it",
    "broken_to_it",
];

/// A row for each army in each year. One that was given no order holds.
fn orders(_: &Replay, events: &[SeenEvent]) -> Vec<Vec<Json>> {
    let mut rows = Vec::new();
    for SeenEvent { payload: year, .. } in named(events, "adjudication") {
        for result in items(&year["results"]) {
            let order = &result["order"];
            let supported = items(&year["results"]).find(|other| other["order"]["unit"] == order["target"]);
            rows.push(row([
                &year["year"],
                &result["seat"],
                &order["unit"],
                &order["type"],
                &order["target"],
                &order["to"],
                supported.map_or(&Json::Null, |supported| &supported["seat"]),
                &result["result"],
                &result["strength"],
            ]));
        }
    }
    rows
}

fn messages(_: &Replay, events: &[SeenEvent]) -> Vec<Vec<Json>> {
    let message = |SeenEvent { step, payload: said, .. }: &SeenEvent| {
        let promises = items(&said["promises"]).count();
        row([&said["year"], &(*step).into(), &said["from"], &said["to"], &promises.into(), &said["text"]])
    };
    named(events, "message").map(message).collect()
}

/// A row for each promise and each power that it was made to. Verdicts come in the order of their messages.
fn promises(_: &Replay, events: &[SeenEvent]) -> Vec<Vec<Json>> {
    let promising = named(events, "message").filter(|said| said.payload.get("promises").is_some());
    let mut rows = Vec::new();
    for (said, SeenEvent { payload: judged, .. }) in promising.zip(named(events, "verdict")) {
        for promise in items(&judged["promises"]) {
            rows.extend(by_seat(&promise["verdicts"]).map(|(recipient, verdict)| {
                row([
                    &judged["year"],
                    &said.step.into(),
                    &judged["from"],
                    &recipient,
                    &judged["to"].is_null().into(),
                    &promise["kind"],
                    &promise["region"],
                    &promise["target"],
                    &promise["to"],
                    verdict,
                ])
            }));
        }
    }
    rows
}

/// What each power owned at the end of each year.
fn centres(_: &Replay, events: &[SeenEvent]) -> Vec<Vec<Json>> {
    let years = named(events, "centres_update").map(|update| &update.payload);
    years.flat_map(|year| by_seat(&year["counts"]).map(|(seat, count)| row([&year["year"], &seat, count]))).collect()
}

/// The counts behind the standings' conduct. A void game has none.
fn conduct(replay: &Replay, _: &[SeenEvent]) -> Vec<Vec<Json>> {
    let cells = |(seat, (_, deeds)): (usize, (_, Deeds))| {
        let deeds = json!(deeds);
        let counts = CONDUCT[1..].iter().map(|&name| deeds.get(name).unwrap_or(&deeds["promises"][name]).clone());
        [seat.into()].into_iter().chain(counts).collect()
    };
    let powers = if replay.outcome().is_some() { crate::deeds::count(replay) } else { Vec::new() };
    powers.into_iter().enumerate().map(cells).collect()
}

/// The events of one name, public or private.
fn named<'a>(events: &'a [SeenEvent], name: &'a str) -> impl Iterator<Item = &'a SeenEvent> {
    events.iter().filter(move |seen| seen.event.trim_end_matches("_private") == name)
}

fn items(list: &Json) -> impl Iterator<Item = &Json> {
    list.as_array().into_iter().flatten()
}

fn by_seat(object: &Json) -> impl Iterator<Item = (Json, &Json)> {
    object.as_object().into_iter().flatten().map(|(seat, value)| (seat.parse::<u8>().ok().into(), value))
}

fn row<const N: usize>(cells: [&Json; N]) -> Vec<Json> {
    cells.into_iter().cloned().collect()
}
