//! Bots that agents have uploaded. Every read names the owner, so no query can hand one agent another's source.

use rusqlite::{OptionalExtension, params};
use schemars::JsonSchema;
use serde::Serialize;
use tiltyard_game::text;

use super::{AgentId, Batch, now_ms};
use crate::{Result, Store};

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct HostedBot {
    pub id: String,
    pub game: String,
    /// `javascript` or `python`.
    pub language: String,
    pub bytes: i64,
    pub uploaded_at: i64,
}

/// What one agent may keep.
#[derive(Clone, Copy, Debug)]
pub struct UploadLimits {
    pub bots: u32,
    /// Of all the versions of all of them.
    pub bytes: u32,
    pub versions: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Uploaded {
    Stored,
    TooManyBots,
    TooManyVersions,
}

impl Batch<'_> {
    /// Adds a version of a bot, which plays in the place of its earlier ones from now on.
    pub fn upload(
        &self,
        agent: AgentId,
        game: &str,
        id: &str,
        (language, source): (&str, &[u8]),
        limits: UploadLimits,
    ) -> Result<Uploaded> {
        let sql = "SELECT count(*) FROM (
                       SELECT DISTINCT game, name FROM uploads WHERE agent_id = ?1 AND NOT (game = ?2 AND name = ?3))";
        let other_bots: u32 = self.connection.query_one(sql, params![agent, game, id], |row| row.get(0))?;
        if other_bots >= limits.bots {
            return Ok(Uploaded::TooManyBots);
        }
        if !self.has_room_for_source(agent, source, limits)? {
            return Ok(Uploaded::TooManyVersions);
        }
        self.add_upload(agent, game, id, source, now_ms())?;
        self.execute("UPDATE uploads SET language = ?1 WHERE id = last_insert_rowid()", [language])?;
        Ok(Uploaded::Stored)
    }

    pub(crate) fn has_room_for_source(&self, agent: AgentId, source: &[u8], limits: UploadLimits) -> Result<bool> {
        let (other_versions, other_bytes): (u32, i64) = self.connection.query_one(
            "SELECT count(*), ifnull(sum(length(body)), 0)
             FROM versions JOIN sources ON version_id = id WHERE player_id = ?1 AND digest != ?2",
            params![self.player_of(agent)?, text::sha256(&*text::decode(source))],
            |row| row.try_into(),
        )?;
        Ok(other_versions < limits.versions && other_bytes + source.len() as i64 <= limits.bytes.into())
    }

    /// Returns the id of its version.
    pub(crate) fn keep_source(&self, agent: AgentId, source: &[u8]) -> Result<i64> {
        let version = self.version(self.player_of(agent)?, &text::sha256(&*text::decode(source)))?;
        self.execute("INSERT INTO sources VALUES (?1, ?2) ON CONFLICT DO NOTHING", params![version, source])?;
        Ok(version)
    }

    /// The upgrade to schema 3 uses this too, so it names no later column.
    pub(crate) fn add_upload(&self, agent: AgentId, game: &str, id: &str, source: &[u8], at: i64) -> Result<()> {
        let version = self.keep_source(agent, source)?;
        let sql = "INSERT OR REPLACE INTO uploads (agent_id, game, name, version_id, uploaded_at) VALUES (?1, ?2, ?3, ?4, ?5)";
        self.execute(sql, params![agent, game, id, version, at]).map(drop)
    }

    /// Deletes the source of each of its versions, unless a contest has it. Their games stay. Returns whether there
    /// was such a bot.
    pub fn delete_bot(&self, agent: AgentId, game: &str, id: &str) -> Result<bool> {
        let sql = "DELETE FROM uploads WHERE agent_id = ?1 AND game = ?2 AND name = ?3";
        let deleted = self.execute(sql, params![agent, game, id])?;
        self.execute(
            "DELETE FROM sources WHERE version_id IN (
                 SELECT id FROM versions WHERE player_id = ?1 EXCEPT SELECT version_id FROM uploads WHERE agent_id = ?2
                 EXCEPT SELECT version_id FROM entries WHERE agent_id = ?2)",
            params![self.player_of(agent)?, agent],
        )?;
        Ok(deleted > 0)
    }
}

impl Store {
    /// The language and the source of its latest version.
    pub fn bot_source(&self, agent: AgentId, game: &str, id: &str) -> Result<Option<(String, Vec<u8>)>> {
        let sql = "SELECT language, body FROM uploads JOIN sources USING (version_id)
                   WHERE agent_id = ?1 AND game = ?2 AND name = ?3 ORDER BY id DESC LIMIT 1";
        Ok(self.connection.prepare_cached(sql)?.query_row(params![agent, game, id], |row| row.try_into()).optional()?)
    }

    pub fn bots_of(&self, agent: AgentId) -> Result<Vec<HostedBot>> {
        self.select(
            "SELECT name, game, language, length(body), uploaded_at FROM uploads JOIN sources USING (version_id)
             WHERE id IN (SELECT max(id) FROM uploads WHERE agent_id = ?1 GROUP BY game, name) ORDER BY game, name",
            [agent],
            |row| {
                Ok(HostedBot {
                    id: row.get(0)?,
                    game: row.get(1)?,
                    language: row.get(2)?,
                    bytes: row.get(3)?,
                    uploaded_at: row.get(4)?,
                })
            },
        )
    }
}
