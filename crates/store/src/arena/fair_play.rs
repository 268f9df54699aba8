//! What the operator's audit reads, and what the operator may take out of the ratings.

use rusqlite::params;

use super::{AgentId, Batch, MatchId};
use crate::games::game;
use crate::{PlayerId, Result, Store, StoredGame};

/// Holds for a row of `matches` unless the operator has taken it, or one of its agents, out of the ratings.
pub(super) const STILL_COUNTS: &str = "NOT unrated AND NOT EXISTS (
    SELECT 1 FROM match_seats JOIN agents ON agents.id = agent_id WHERE match_id = matches.id AND delisted)";

impl Batch<'_> {
    /// Returns whether that changed anything.
    pub fn set_delisted(&self, agent: AgentId, delisted: bool) -> Result<bool> {
        Ok(self
            .execute("UPDATE agents SET delisted = ?2 WHERE id = ?1 AND delisted != ?2", params![agent, delisted])?
            > 0)
    }

    /// Returns whether that changed anything.
    pub fn set_unrated(&self, id: MatchId, unrated: bool) -> Result<bool> {
        Ok(self.execute("UPDATE matches SET unrated = ?2 WHERE id = ?1 AND unrated != ?2", params![id, unrated])? > 0)
    }
}

impl Store {
    /// Shows `visit` the latest finished matches of one game that were public or paid, with their team sizes, oldest first.
    pub fn visit_public_and_paid_matches(
        &self,
        name: &str,
        limit: u32,
        mut visit: impl FnMut(MatchId, Option<u8>, StoredGame),
    ) -> Result<()> {
        let sql = "SELECT id, size, game_id FROM matches
                   WHERE game = ?1 AND status = 'finished' AND (kind = 'public' OR stake > 0) ORDER BY id DESC LIMIT ?2";
        for (id, size, game_id) in self.select(sql, params![name, limit], |row| row.try_into())?.into_iter().rev() {
            visit(id, size, game(&self.connection, game_id)?);
        }
        Ok(())
    }

    /// The latest version of every agent's bots for one game, newest first, as far as they fit in `bytes`.
    /// They are for the audit alone, which shows none of them.
    pub fn all_hosted_sources(&self, game: &str, bytes: u32) -> Result<Vec<(PlayerId, Vec<u8>)>> {
        let sql = "SELECT player_id, body FROM (
                       SELECT version_id, sum(length(body)) OVER (ORDER BY id DESC) AS total
                       FROM uploads JOIN sources USING (version_id)
                       WHERE id IN (SELECT max(id) FROM uploads WHERE game = ?1 GROUP BY agent_id, name))
                   JOIN sources USING (version_id) JOIN versions ON id = version_id WHERE total <= ?2";
        self.select(sql, params![game, bytes], |row| row.try_into())
    }
}
