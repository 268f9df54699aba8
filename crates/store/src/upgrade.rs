//! Migrations: the steps from each released schema to the next.

use rusqlite::{Transaction, params};
use rusqlite_migration::{HookResult, M, Migrations};
use serde_json::{Value, json};
use tiltyard_game::{Attendance, Replay};

use crate::PackedReplay;
use crate::arena::folded_name;

/// The number of migrations. A released one never changes.
pub(crate) const SCHEMA_VERSION: i64 = 3;

pub(crate) fn migrations() -> Migrations<'static> {
    Migrations::new(vec![
        M::up(include_str!("../migrations/0001_tournaments.sql")),
        M::up(include_str!("../migrations/0002_arena.sql")),
        M::up_with_hook(include_str!("../migrations/0003_evidence.sql"), to_schema_3),
    ])
}

fn to_schema_3(store: &Transaction) -> HookResult {
    for (game, replay) in pairs::<i64>(store, "SELECT id, replay_id FROM games")? {
        let Some((fingerprint, seats)) = evidence(store, replay) else { continue };
        let result: String = store.query_one("SELECT result FROM games WHERE id = ?1", [game], |row| row.get(0))?;
        if let Some(result) = with_evidence(&result, fingerprint, &seats) {
            store.execute("UPDATE games SET result = ?2 WHERE id = ?1", params![game, result.to_string()])?;
        }
    }
    for (id, replay) in pairs::<i64>(store, "SELECT id, replay_id FROM matches WHERE replay_id IS NOT NULL")? {
        let Some((fingerprint, seats)) = evidence(store, replay) else { continue };
        store.execute("UPDATE matches SET fingerprint = ?2 WHERE id = ?1", [id, fingerprint])?;
        for (seat, Attendance { lost, forfeit, .. }) in (0..).zip(seats) {
            let sql = "UPDATE match_seats SET faults = ?3, forfeit = ?4 WHERE match_id = ?1 AND seat = ?2";
            store.execute(sql, [id, seat, lost as i64, forfeit.into()])?;
        }
    }
    // Where both forms of a name are registered, each agent keeps its own.
    for (agent, name) in pairs::<String>(store, "SELECT id, name FROM agents ORDER BY id")? {
        store.execute(
            "UPDATE OR IGNORE agents SET folded_name = ?2 WHERE id = ?1",
            params![agent, folded_name(&name)],
        )?;
    }
    Ok(())
}

fn pairs<T: rusqlite::types::FromSql>(store: &Transaction, sql: &str) -> rusqlite::Result<Vec<(i64, T)>> {
    store.prepare(sql)?.query_map([], |row| row.try_into())?.collect()
}

/// `None` for a damaged replay, whose game keeps the result that it has.
fn evidence(store: &Transaction, replay: i64) -> Option<(i64, Vec<Attendance>)> {
    let json = PackedReplay::load(store, replay).and_then(|packed| packed.unpack()).ok()?;
    let replay = Replay::parse(str::from_utf8(&json).ok()?).ok()?;
    let seats = if replay.faults.is_empty() { Vec::new() } else { tiltyard_catalog::attendance(&replay).ok()? };
    Some((replay.fingerprint(), seats))
}

fn with_evidence(result: &str, fingerprint: i64, seats: &[Attendance]) -> Option<Value> {
    let mut result: Value = serde_json::from_str(result).ok()?;
    result.as_object_mut()?.insert("fingerprint".into(), fingerprint.into());
    let sides = result["sides"].as_array_mut()?;
    let teams = seats.chunks(seats.len().checked_div(sides.len())?.max(1));
    for (side, team) in sides.iter_mut().filter_map(Value::as_object_mut).zip(teams) {
        side.insert("faults".into(), json!(team.iter().map(|seat| seat.lost).sum::<u64>()));
        side.insert("forfeit".into(), team[0].forfeit.into());
    }
    Some(result)
}
