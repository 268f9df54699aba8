//! The logs of matches in progress. They all add to the end of one table, since a page for each move would be most of
//! what a busy server writes. For the same reason its index is in memory, and an ended match's rows are swept up later.

use std::collections::{BTreeMap, HashMap, HashSet};

use rusqlite::params;

use super::{Batch, MatchId};
use crate::{Result, Store};

/// So that a sweep gets somewhere even among the shortest matches.
const LEAST_SWEPT_ROWS: u32 = 64;

impl Batch<'_> {
    /// Adds `lines` as the next `part` of a live match's log, counted from 0. Repeating it is harmless.
    ///
    /// `told` is how many messages each seat has had so far. With it, `seq` goes on without a gap even if the log
    /// cannot be played back.
    pub fn append_log(&self, id: MatchId, part: u32, lines: &str, told: &[u32]) -> Result<()> {
        let sql = "INSERT INTO live_log (match_id, part, told, lines) VALUES (?1, ?2, ?3, ?4)";
        self.execute(sql, params![id, part, serde_json::to_string(told)?, lines]).map(drop)
    }

    /// Goes round the table, deleting the rows of ended matches. It looks at two for each that has just been `freed`,
    /// so they never come to much more than the most that were in use.
    pub(super) fn sweep_live_log(&self, freed: u32) -> Result<()> {
        let from: i64 = self.connection.query_row("SELECT reached FROM live_log_sweep", [], |row| row.get(0))?;
        let sql = "SELECT (SELECT id FROM live_log WHERE id > ?1 ORDER BY id LIMIT 1 OFFSET ?2)";
        let rows = freed.saturating_mul(2).max(LEAST_SWEPT_ROWS);
        let until: Option<i64> = self.connection.query_row(sql, params![from, rows], |row| row.get(0))?;
        // The last row stays, or SQLite would give its id out again, and the index would pass over that.
        self.execute(
            "DELETE FROM live_log WHERE id >= ?1 AND id < ifnull(?2, (SELECT max(id) FROM live_log))
             AND (SELECT ended_at FROM matches WHERE matches.id = match_id) IS NOT NULL",
            params![from, until],
        )?;
        self.execute("UPDATE live_log_sweep SET reached = ifnull(?1, 0)", [until]).map(drop)
    }
}

/// As the fields of [`MatchRecord`](super::MatchRecord).
pub(super) struct LiveLog {
    pub lines: String,
    pub parts: u32,
    pub told: Vec<u32>,
}

impl LiveLog {
    pub fn read(store: &Store, rows: &[i64]) -> Result<Self> {
        let mut parts = BTreeMap::<u32, (Vec<u8>, Vec<u8>)>::new();
        for row in rows {
            let sql = "SELECT part, CAST(told AS BLOB), CAST(lines AS BLOB) FROM live_log WHERE id = ?1";
            parts.extend(store.select(sql, [row], |row| Ok((row.get(0)?, (row.get(1)?, row.get(2)?))))?);
        }
        let told = parts.values().rev().find_map(|(told, _)| serde_json::from_slice(told).ok()).unwrap_or_default();
        let mut lines = String::new();
        for (expected, (&part, (_, bytes))) in (0..).zip(&parts) {
            lines += &if part == expected { String::from_utf8_lossy(bytes) } else { "\n".into() };
        }
        Ok(Self { lines, parts: parts.len() as u32, told })
    }
}

/// Which rows are whose. Readers fill it in from what has been committed, so the writer has no part in it.
#[derive(Debug, Default)]
pub(crate) struct LogIndex {
    rows: HashMap<MatchId, Vec<i64>>,
    last_row: i64,
    /// How many matches it held when those that had ended were last dropped.
    matches_kept: usize,
}

impl LogIndex {
    /// `store` must be in a snapshot that is no older than that of any earlier call.
    pub(super) fn rows_of(&mut self, store: &Store, id: MatchId) -> Result<Vec<i64>> {
        self.catch_up(store)?;
        Ok(self.rows.get(&id).cloned().unwrap_or_default())
    }

    fn catch_up(&mut self, store: &Store) -> Result<()> {
        let mut added =
            store.connection.prepare_cached("SELECT id, match_id FROM live_log WHERE id > ?1 ORDER BY id")?;
        for found in added.query_map([self.last_row], |row| row.try_into())? {
            let (row, id) = found?;
            self.rows.entry(id).or_default().push(row);
            self.last_row = row;
        }
        if self.rows.len() > 2 * self.matches_kept {
            let open = HashSet::<_>::from_iter(store.open_matches()?);
            self.rows.retain(|id, _| open.contains(id));
            self.matches_kept = self.rows.len();
        }
        Ok(())
    }
}
