//! Contests. What their settings hold is the caller's affair: here they are JSON.

mod entrants;
mod entries;
mod games;

use rusqlite::{Row, params};

pub use self::entrants::{Invitation, Redeemed, StoredEntrant};
pub use self::entries::{Entered, NewEntry, StoredEntry};
pub use self::games::ContestGame;
use crate::sql::{Sql, now_ms};
use crate::{Batch, Result, Store};

/// Times are Unix milliseconds.
#[derive(Clone, Debug)]
pub struct StoredContest {
    pub id: String,
    pub settings: String,
    pub opens_at: i64,
    pub closes_at: Option<i64>,
    /// The tournament whose fixtures are the ladder's.
    pub ladder: i64,
    /// Drawn when the entries freeze.
    pub final_seed: Option<u64>,
    pub final_id: Option<i64>,
    pub ended_at: Option<i64>,
    /// Rises with every change but a game.
    pub revision: i64,
}

const SELECT_CONTESTS: &str =
    "SELECT id, settings, opens_at, closes_at, ladder_id, final_seed, final_id, ended_at, revision FROM contests";

impl Batch<'_> {
    /// Returns false if the id is taken. Each of `house` becomes an entry.
    pub fn create_contest(
        &self,
        id: &str,
        settings: &str,
        (opens_at, closes_at): (i64, Option<i64>),
        house: &[String],
    ) -> Result<bool> {
        if self.connection.prepare_cached("SELECT 1 FROM contests WHERE id = ?1")?.exists([id])? {
            return Ok(false);
        }
        self.execute("INSERT INTO tournaments (key, definition, scheduled) VALUES (randomblob(32), 'null', 0)", [])?;
        self.execute(
            "INSERT INTO contests (id, settings, opens_at, closes_at, ladder_id) VALUES (?1, ?2, ?3, ?4, last_insert_rowid())",
            params![id, settings, opens_at, closes_at],
        )?;
        let sql = "INSERT INTO entries (contest_id, house, number, passed, uploaded_at) VALUES (?1, ?2, 1, 1, ?3)";
        house.iter().try_for_each(|player| self.execute(sql, params![id, player, now_ms()]).map(drop))?;
        Ok(true)
    }

    /// Returns false, and changes nothing, if its entries are frozen.
    pub fn reschedule_contest(&self, id: &str, opens_at: i64, closes_at: Option<i64>) -> Result<bool> {
        let sql = "UPDATE contests SET opens_at = ?2, closes_at = ?3, revision = revision + 1
                   WHERE id = ?1 AND final_seed IS NULL";
        Ok(self.execute(sql, params![id, opens_at, closes_at])? == 1)
    }

    /// Ends the ladder, and names each entry that is to play in the final. Does nothing if the contest has changed since
    /// `revision`, or is frozen already.
    pub fn freeze_contest(&self, id: &str, revision: i64, seed: u64, finalists: &[(i64, String)]) -> Result<()> {
        let sql = "UPDATE contests SET final_seed = ?3, revision = revision + 1
                   WHERE id = ?1 AND revision = ?2 AND final_seed IS NULL";
        if self.execute(sql, params![id, revision, seed.cast_signed()])? == 1 {
            for (entry, name) in finalists {
                self.execute("UPDATE entries SET final_name = ?2 WHERE id = ?1", params![entry, name])?;
            }
            self.abandon_ladder(id)?;
        }
        Ok(())
    }

    /// `final_id` is `None` if there were too few to play one. Does nothing if the contest has changed since `revision`.
    pub fn end_contest(&self, id: &str, revision: i64, final_id: Option<i64>) -> Result<()> {
        let sql =
            "UPDATE contests SET final_id = ?3, ended_at = ?4, revision = revision + 1 WHERE id = ?1 AND revision = ?2";
        self.execute(sql, params![id, revision, final_id, now_ms()]).map(drop)
    }

    /// Has the final played again, from the same seed. The earlier one stays in the store as a tournament.
    pub fn reopen_final(&self, id: &str) -> Result<()> {
        self.execute("UPDATE contests SET final_id = NULL, ended_at = NULL WHERE id = ?1", [id]).map(drop)
    }

    fn revise_contest(&self, id: &str) -> Result<()> {
        self.execute("UPDATE contests SET revision = revision + 1 WHERE id = ?1", [id]).map(drop)
    }

    /// Notes where the server can be reached, for the links that the command line prints.
    pub fn note_origin(&self, origin: &str) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO server VALUES (1, ?1)", [origin]).map(drop)
    }
}

impl Store {
    pub fn contest(&self, id: &str) -> Result<Option<StoredContest>> {
        Ok(self.select(&format!("{SELECT_CONTESTS} WHERE id = ?1"), [id], read)?.pop())
    }

    /// Newest first.
    pub fn contests(&self) -> Result<Vec<StoredContest>> {
        self.select(&format!("{SELECT_CONTESTS} ORDER BY ladder_id DESC"), [], read)
    }

    pub fn unfinished_contests(&self) -> Result<Vec<String>> {
        self.select("SELECT id FROM contests WHERE ended_at IS NULL", [], |row| row.get(0))
    }

    /// That of the server that last ran on this store.
    pub fn origin(&self) -> Result<Option<String>> {
        Ok(self.select("SELECT origin FROM server", [], |row| row.get(0))?.pop())
    }
}

fn read(row: &Row) -> Sql<StoredContest> {
    Ok(StoredContest {
        id: row.get(0)?,
        settings: row.get(1)?,
        opens_at: row.get(2)?,
        closes_at: row.get(3)?,
        ladder: row.get(4)?,
        final_seed: row.get::<_, Option<i64>>(5)?.map(i64::cast_unsigned),
        final_id: row.get(6)?,
        ended_at: row.get(7)?,
        revision: row.get(8)?,
    })
}
