//! Bots that agents have uploaded. Every read names the owner, so no query can hand one agent another's source.

use rusqlite::{OptionalExtension, params};
use serde::Serialize;

use super::{AgentId, Batch, now_ms};
use crate::{Result, Store};

#[derive(Clone, Debug, Serialize)]
pub struct HostedBot {
    pub id: String,
    pub game: String,
    pub bytes: i64,
    pub uploaded_at: i64,
}

impl Batch<'_> {
    /// Adds or replaces a bot. Returns false, and stores nothing, if the agent already has `most` others.
    pub fn put_bot(&self, agent: AgentId, game: &str, id: &str, source: &[u8], most: u32) -> Result<bool> {
        let stored = self.execute(
            "INSERT OR REPLACE INTO hosted_bots (agent_id, game, name, uploaded_at, source) SELECT ?1, ?2, ?3, ?4, ?5
             WHERE (SELECT count(*) FROM hosted_bots WHERE agent_id = ?1 AND NOT (game = ?2 AND name = ?3)) < ?6",
            params![agent, game, id, now_ms(), source, most],
        )?;
        Ok(stored == 1)
    }

    /// Returns whether there was such a bot.
    pub fn delete_bot(&self, agent: AgentId, game: &str, id: &str) -> Result<bool> {
        let sql = "DELETE FROM hosted_bots WHERE agent_id = ?1 AND game = ?2 AND name = ?3";
        Ok(self.execute(sql, params![agent, game, id])? == 1)
    }
}

impl Store {
    pub fn bot_source(&self, agent: AgentId, game: &str, id: &str) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT source FROM hosted_bots WHERE agent_id = ?1 AND game = ?2 AND name = ?3";
        Ok(self.connection.prepare_cached(sql)?.query_row(params![agent, game, id], |row| row.get(0)).optional()?)
    }

    pub fn bots_of(&self, agent: AgentId) -> Result<Vec<HostedBot>> {
        self.select(
            "SELECT name, game, length(source), uploaded_at FROM hosted_bots WHERE agent_id = ?1 ORDER BY game, name",
            [agent],
            |row| Ok(HostedBot { id: row.get(0)?, game: row.get(1)?, bytes: row.get(2)?, uploaded_at: row.get(3)? }),
        )
    }
}
