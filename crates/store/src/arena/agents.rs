//! Registered agents and their keys.

use rusqlite::{OptionalExtension, ToSql, params};

use super::{AgentId, Batch, folded_name, now_ms};
use crate::{Result, Store};

/// The SHA-256 of a key. Keys are long and random, so a slow hash would add nothing.
pub type KeyHash = [u8; 32];

#[derive(Clone, Debug)]
pub struct Agent {
    pub id: AgentId,
    pub name: String,
    pub key_hash: KeyHash,
    pub revoked: bool,
    /// Whether the operator has taken it off the leaderboards.
    pub delisted: bool,
    /// The `seq` of its last `match_end`, or 0.
    pub last_seq: u64,
    pub created_at: i64,
}

impl Batch<'_> {
    /// Returns `None` if the name is taken, in any letter case or Unicode form.
    pub fn register(&self, name: &str, key_hash: &KeyHash) -> Result<Option<AgentId>> {
        let added = self.execute(
            "INSERT INTO agents (name, folded_name, key_hash, created_at) VALUES (?1, ?2, ?3, ?4)
             ON CONFLICT (folded_name) DO NOTHING",
            params![name, folded_name(name), key_hash, now_ms()],
        )?;
        let agent = (added == 1).then(|| AgentId(self.connection.last_insert_rowid()));
        agent.map(|agent| self.player_of(agent).map(|_| agent)).transpose()
    }

    pub fn revoke_key(&self, agent: AgentId) -> Result<()> {
        self.execute("UPDATE agents SET revoked = 1 WHERE id = ?1", [agent]).map(drop)
    }

    /// The new key works even if the old one was revoked.
    pub fn replace_key(&self, agent: AgentId, key_hash: &KeyHash) -> Result<()> {
        self.execute("UPDATE agents SET key_hash = ?2, revoked = 0 WHERE id = ?1", params![agent, key_hash]).map(drop)
    }
}

impl Store {
    pub fn agent(&self, id: AgentId) -> Result<Option<Agent>> {
        self.agent_where("id", &id)
    }

    pub fn agent_with_key(&self, key_hash: &KeyHash) -> Result<Option<Agent>> {
        self.agent_where("key_hash", key_hash)
    }

    /// Finds an agent by its id, or by its name in any letter case or Unicode form.
    pub fn find_agent(&self, id_or_name: &str) -> Result<Option<Agent>> {
        match AgentId::parse(id_or_name) {
            Some(id) => self.agent(id),
            // A store may hold two agents whose names differ in their form alone, so the one as typed comes first.
            None => match self.agent_where("folded_name", &id_or_name.trim().to_lowercase())? {
                None => self.agent_where("folded_name", &folded_name(id_or_name.trim())),
                found => Ok(found),
            },
        }
    }

    pub fn count_agents(&self) -> Result<i64> {
        Ok(self.connection.query_row("SELECT count(*) FROM agents", [], |row| row.get(0))?)
    }

    fn agent_where(&self, column: &'static str, value: &dyn ToSql) -> Result<Option<Agent>> {
        let sql = format!(
            "SELECT id, name, key_hash, revoked, last_seq, created_at, delisted FROM agents WHERE {column} = ?1"
        );
        let agent = self.connection.prepare_cached(&sql)?.query_row([value], |row| {
            Ok(Agent {
                id: row.get(0)?,
                name: row.get(1)?,
                key_hash: row.get(2)?,
                revoked: row.get(3)?,
                last_seq: row.get::<_, i64>(4)? as u64,
                created_at: row.get(5)?,
                delisted: row.get(6)?,
            })
        });
        Ok(agent.optional()?)
    }
}
