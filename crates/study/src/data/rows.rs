//! The columns and rows of the tables that every game has.

use serde_json::json;
use tiltyard_game::{DataTable, Descriptor, Ending, Json, ModelCall, Outcome, Replay, SeenEvent};
use tiltyard_store::{Fixture, GameResult, SeatResult};

pub(super) const GAMES: &[&str] = &["tournament", "position", "unit", "seed", "rules", "void", "reason", "steps"];

pub(super) fn game(tournament: i64, fixture: &Fixture, replay: &Replay) -> Vec<Json> {
    let (Ending::Voided(reason) | Ending::Outcome(Outcome { reason, .. })) = &replay.ending;
    vec![
        json!(tournament),
        json!(fixture.position),
        json!(fixture.unit),
        json!(replay.seed),
        json!(replay.rules_version),
        json!(replay.outcome().is_none()),
        json!(reason),
        json!(replay.steps.len()),
    ]
}

pub(super) fn seat_columns(about: &Descriptor) -> Vec<&'static str> {
    let own = [
        "seat",
        "player",
        "side",
        "kind",
        "runtime",
        "source_hash",
        "rank",
        "score",
        "win",
        "forfeit",
        "faults",
        "calls",
        "input_tokens",
        "output_tokens",
    ];
    own.into_iter().chain(about.figures.measures.iter().map(|measure| measure.name)).collect()
}

pub(super) fn seat(about: &Descriptor, replay: &Replay, result: &GameResult, index: usize) -> Vec<Json> {
    let (record, own @ SeatResult { usage, .. }) = (&replay.seats[index], &result.seats[index]);
    let unless_void = |value: Json| if result.void { Json::Null } else { value };
    let winners = result.sides().filter(|side| result.is_first(&side[0])).count();
    let cells = [
        record.id.clone(),
        json!(record.player.name),
        json!(about.side_name(own.side.into())),
        json!(record.player.kind),
        json!(record.player.runtime),
        json!(record.player.source_hash),
        unless_void(json!(own.rank)),
        unless_void(json!(own.score)),
        unless_void(json!(if result.is_first(own) { 1.0 / winners as f64 } else { 0.0 })),
        json!(own.forfeit),
        json!(own.lost_turns),
        json!(usage.calls),
        json!(usage.input_tokens),
        json!(usage.output_tokens),
    ];
    cells.into_iter().chain((0..about.figures.measures.len()).map(|index| json!(own.measures.get(index)))).collect()
}

pub(super) const CALLS: &[&str] = &[
    "seat",
    "player",
    "turn_id",
    "model",
    "answered_by",
    "input_tokens",
    "output_tokens",
    "millis",
    "late",
    "error",
    "system",
    "prompt",
    "reasoning",
    "reply",
];

/// An author's call has no seat and no turn.
pub(super) fn call(player: &str, seat_and_turn: Option<(&Json, usize)>, call: &ModelCall) -> Vec<Json> {
    let (seat, turn) = seat_and_turn.unzip();
    vec![
        json!(seat),
        json!(player),
        json!(turn),
        json!(call.model),
        json!(call.answered_by),
        json!(call.input_tokens),
        json!(call.output_tokens),
        json!(call.millis),
        json!(call.late),
        json!(call.error),
        json!(call.system),
        json!(call.prompt),
        json!(call.reasoning),
        json!(call.reply),
    ]
}

/// The columns of one of a game's own tables, with one for the player after each for a seat.
pub(super) fn own_columns(table: &DataTable) -> Vec<String> {
    let with_player =
        |column: &&str| [Some((*column).to_owned()), column.strip_suffix("seat").map(|whose| format!("{whose}player"))];
    table.columns.iter().flat_map(with_player).flatten().collect()
}

pub(super) fn own(table: &DataTable, replay: &Replay, events: &[SeenEvent]) -> impl Iterator<Item = Vec<Json>> {
    let with_player = |(column, cell): (&&str, Json)| {
        let player = || json!(replay.seats.iter().find(|seat| seat.id == cell).map(|seat| &seat.player.name));
        let player = column.ends_with("seat").then(player);
        [Some(cell), player]
    };
    (table.rows)(replay, events)
        .into_iter()
        .map(move |row| table.columns.iter().zip(row).flat_map(with_player).flatten().collect())
}
