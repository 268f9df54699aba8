//! What plays in a contest: each version that an entrant has uploaded, and each house player. An entry never changes.

use rusqlite::params;

use crate::arena::UploadLimits;
use crate::sql::now_ms;
use crate::{AgentId, Batch, Result, Store};

#[derive(Clone, Debug)]
pub struct StoredEntry {
    pub id: i64,
    /// `None` for a house player.
    pub agent: Option<AgentId>,
    pub house: Option<String>,
    /// Counted from 1 for each entrant.
    pub number: u32,
    pub language: String,
    pub passed: bool,
    /// The first thing that its check found wrong.
    pub problem: Option<String>,
    pub uploaded_at: i64,
    /// Set for those that the final is played by.
    pub final_name: Option<String>,
}

pub struct NewEntry {
    pub contest: String,
    pub agent: AgentId,
    /// For an agent that is not an entrant yet.
    pub name: String,
    pub language: String,
    pub source: Vec<u8>,
    /// JSON.
    pub check: String,
    pub problem: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entered {
    Version(u32),
    Frozen,
    TooManyVersions,
}

impl Batch<'_> {
    /// Adds a version. Unless it has a problem, it plays from now on.
    pub fn enter(&self, entry: &NewEntry, limits: UploadLimits) -> Result<Entered> {
        let NewEntry { contest, agent, name, language, source, check, problem } = entry;
        if self.is_frozen(contest)? {
            return Ok(Entered::Frozen);
        }
        let sql = "SELECT count(*) + 1 FROM entries WHERE contest_id = ?1 AND agent_id = ?2";
        let number: u32 = self.connection.query_one(sql, params![contest, agent], |row| row.get(0))?;
        if number > limits.versions || !self.has_room_for_source(*agent, source, limits)? {
            return Ok(Entered::TooManyVersions);
        }
        self.admit(contest, *agent, name)?;
        let version = self.keep_source(*agent, source)?;
        self.execute(
            "INSERT INTO entries (contest_id, agent_id, number, version_id, language, passed, problem, uploaded_at, report)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6 IS NULL, ?6, ?7, ?8)",
            params![contest, agent, number, version, language, problem, now_ms(), check],
        )?;
        if problem.is_none() {
            self.make_current(contest, *agent, self.connection.last_insert_rowid())?;
        }
        Ok(Entered::Version(number))
    }

    /// Returns false if the entries are frozen.
    pub fn make_current(&self, contest: &str, agent: AgentId, entry: i64) -> Result<bool> {
        if self.is_frozen(contest)? {
            return Ok(false);
        }
        let sql = "UPDATE entrants SET current_id = ?3 WHERE contest_id = ?1 AND agent_id = ?2";
        self.execute(sql, params![contest, agent, entry])?;
        self.revise_contest(contest).map(|()| true)
    }

    fn is_frozen(&self, contest: &str) -> Result<bool> {
        let sql = "SELECT 1 FROM contests WHERE id = ?1 AND final_seed NOT NULL";
        Ok(self.connection.prepare_cached(sql)?.exists([contest])?)
    }
}

impl Store {
    /// Oldest first.
    pub fn entries(&self, contest: &str) -> Result<Vec<StoredEntry>> {
        let sql = "SELECT id, agent_id, house, number, language, passed, problem, uploaded_at, final_name
                   FROM entries WHERE contest_id = ?1 ORDER BY id";
        self.select(sql, [contest], |row| {
            Ok(StoredEntry {
                id: row.get(0)?,
                agent: row.get(1)?,
                house: row.get(2)?,
                number: row.get(3)?,
                language: row.get(4)?,
                passed: row.get(5)?,
                problem: row.get(6)?,
                uploaded_at: row.get(7)?,
                final_name: row.get(8)?,
            })
        })
    }

    /// Fails for a house player.
    pub fn entry_source(&self, entry: i64) -> Result<Vec<u8>> {
        let sql = "SELECT body FROM entries JOIN sources USING (version_id) WHERE id = ?1";
        Ok(self.connection.prepare_cached(sql)?.query_row([entry], |row| row.get(0))?)
    }

    /// The JSON of its check. Fails for a house player.
    pub fn entry_check(&self, entry: i64) -> Result<String> {
        let sql = "SELECT report FROM entries WHERE id = ?1";
        Ok(self.connection.prepare_cached(sql)?.query_row([entry], |row| row.get(0))?)
    }
}
