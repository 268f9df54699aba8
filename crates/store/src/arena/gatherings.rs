//! Exhibitions that wait for their guests.

use std::time::Duration;

use rusqlite::params;

use super::{Batch, MatchId, now_ms};
use crate::{Result, Store};

#[derive(Clone, Debug)]
pub struct StoredGathering {
    /// JSON.
    pub guest_list: String,
    /// Set once it has started.
    pub first_match: Option<MatchId>,
}

/// Those made before `?1`, unless their series is still being played.
const EXPIRED: &str = "gatherings.created_at < ?1
    AND NOT EXISTS (SELECT 1 FROM matches WHERE ended_at IS NULL AND series_first = first_match)";

fn oldest(lifetime: Duration) -> i64 {
    now_ms() - lifetime.as_millis() as i64
}

impl Batch<'_> {
    /// Clears out the expired ones first. Returns false, and adds nothing, if `most` others have yet to start.
    pub fn open_gathering(
        &self,
        id: &str,
        guest_list: &str,
        exhibition: &str,
        lifetime: Duration,
        most: u32,
    ) -> Result<bool> {
        self.execute(&format!("DELETE FROM gatherings WHERE {EXPIRED}"), [oldest(lifetime)])?;
        let sql = "INSERT INTO gatherings SELECT ?1, ?2, ?3, NULL, ?4
                   WHERE (SELECT count(*) FROM gatherings WHERE first_match IS NULL) < ?5";
        Ok(self.execute(sql, params![id, guest_list, exhibition, now_ms(), most])? == 1)
    }

    pub fn replace_guest_list(&self, id: &str, guest_list: &str) -> Result<()> {
        self.execute("UPDATE gatherings SET guest_list = ?2 WHERE id = ?1", [id, guest_list]).map(drop)
    }

    pub fn start_gathering(&self, id: &str, first_match: MatchId) -> Result<()> {
        let sql = "UPDATE gatherings SET first_match = ?2, exhibition = NULL WHERE id = ?1";
        self.execute(sql, params![id, first_match]).map(drop)
    }

    pub fn delete_gathering(&self, id: &str) -> Result<()> {
        self.execute("DELETE FROM gatherings WHERE id = ?1", [id]).map(drop)
    }
}

impl Store {
    /// `None` once it has expired.
    pub fn gathering(&self, id: &str, lifetime: Duration) -> Result<Option<StoredGathering>> {
        let sql = format!("SELECT guest_list, first_match FROM gatherings WHERE id = ?2 AND NOT ({EXPIRED})");
        let read = |row: &rusqlite::Row| Ok(StoredGathering { guest_list: row.get(0)?, first_match: row.get(1)? });
        Ok(self.select(&sql, params![oldest(lifetime), id], read)?.pop())
    }

    /// What a gathering that has yet to start is to play.
    pub fn gathering_exhibition(&self, id: &str) -> Result<Option<String>> {
        Ok(self.select("SELECT exhibition FROM gatherings WHERE id = ?1", [id], |row| row.get(0))?.pop().flatten())
    }
}
