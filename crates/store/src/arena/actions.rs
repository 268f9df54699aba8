//! The log of what the operator has done.

use rusqlite::params;
use schemars::JsonSchema;
use serde::Serialize;

use super::{AgentId, Batch, now_ms};
use crate::{Result, Store};

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Action {
    pub id: i64,
    /// In Unix milliseconds.
    pub at: i64,
    /// A plain sentence.
    pub what: String,
}

impl Batch<'_> {
    pub fn log_action(&self, contest: Option<&str>, what: &str) -> Result<()> {
        let sql = "INSERT INTO actions (contest, at, what) VALUES (?1, ?2, ?3)";
        self.execute(sql, params![contest, now_ms(), what]).map(drop)
    }

    /// Logs it for the server, and for each contest that the agent has entered.
    pub fn log_action_on(&self, agent: AgentId, what: &str) -> Result<()> {
        self.log_action(None, what)?;
        let sql = "INSERT INTO actions (contest, at, what) SELECT contest_id, ?2, ?3 FROM entrants WHERE agent_id = ?1";
        self.execute(sql, params![agent, now_ms(), what]).map(drop)
    }
}

impl Store {
    /// Those of one contest, or with `None` those of no contest. Newest first.
    pub fn actions(&self, contest: Option<&str>, limit: u32) -> Result<Vec<Action>> {
        let sql = "SELECT id, at, what FROM actions WHERE contest IS ?1 ORDER BY id DESC LIMIT ?2";
        self.select(sql, params![contest, limit], |row| {
            Ok(Action { id: row.get(0)?, at: row.get(1)?, what: row.get(2)? })
        })
    }
}
