//! Questions about past matches: pages of them, a player's record, and the results that are rated.

use std::ops::RangeInclusive;

use rusqlite::{ToSql, params};

use super::fair_play::STILL_COUNTS;
use super::summary::summary;
use super::{AgentId, MatchId, MatchSummary};
use crate::games::game;
use crate::{PlayerId, Result, Store, StoredGame};

#[derive(Clone, Debug, Default)]
pub struct MatchFilter {
    /// Only matches that have ended, or only those that have not.
    pub over: Option<bool>,
    pub game: Option<String>,
    pub player: Option<PlayerId>,
    pub before: Option<MatchId>,
}

impl Store {
    /// Newest first. Matches that are still waiting are left out.
    pub fn list_matches(&self, filter: &MatchFilter, limit: u32) -> Result<Vec<MatchSummary>> {
        let before = filter.before.unwrap_or(MatchId(i64::MAX));
        let mut values: Vec<&dyn ToSql> = vec![&before, &filter.game, &limit];
        let mut sql =
            "SELECT id FROM matches WHERE id < ?1 AND status != 'waiting' AND game = ifnull(?2, game)".to_owned();
        sql += match filter.over {
            Some(true) => " AND ended_at IS NOT NULL",
            Some(false) => " AND ended_at IS NULL",
            None => "",
        };
        if let Some(player) = &filter.player {
            sql += " AND id IN (SELECT match_id FROM match_seats WHERE player_id = ?4)";
            values.push(player);
        }
        let _snapshot = self.snapshot()?;
        let ids = self.select(&(sql + " ORDER BY id DESC LIMIT ?3"), values.as_slice(), |row| row.get(0))?;
        ids.into_iter().filter_map(|id| summary(&self.connection, id).transpose()).collect()
    }

    /// The match in which the agent was sent message `seq`.
    pub fn match_with_seq(&self, agent: AgentId, seq: u64) -> Result<Option<MatchId>> {
        let sql =
            "SELECT match_id FROM match_seats WHERE agent_id = ?1 AND first_seq <= ?2 ORDER BY match_id DESC LIMIT 1";
        Ok(self.select(sql, params![agent, seq as i64], |row| row.get(0))?.pop())
    }

    /// Shows `visit` each of the player's finished matches, with the name of its game.
    pub fn visit_matches_of(&self, player: PlayerId, mut visit: impl FnMut(String, StoredGame)) -> Result<()> {
        let sql = "SELECT game, game_id FROM matches
                   WHERE status = 'finished' AND id IN (SELECT match_id FROM match_seats WHERE player_id = ?1)";
        for row in self.connection.prepare_cached(sql)?.query_map([player], |row| row.try_into())? {
            let (name, id) = row?;
            visit(name, game(&self.connection, id)?);
        }
        Ok(())
    }

    /// Payouts less stakes, over the agent's finished matches.
    pub fn winnings(&self, agent: AgentId) -> Result<i64> {
        let sql = "SELECT ifnull(sum(payout - stake), 0) FROM match_seats JOIN matches ON id = match_id
                   WHERE agent_id = ?1 AND status = 'finished'";
        Ok(self.connection.prepare_cached(sql)?.query_row([agent], |row| row.get(0))?)
    }

    /// Whether the game has rated matches of this team size.
    pub fn has_rated_matches(&self, game: &str, size: Option<u8>) -> Result<bool> {
        let sql = format!(
            "SELECT 1 FROM matches WHERE kind = 'public' AND status = 'finished' AND game = ?1 AND size IS ?2 AND {STILL_COUNTS}"
        );
        Ok(self.connection.prepare_cached(&sql)?.exists(params![game, size])?)
    }

    /// Shows `visit` the rated games of one kind and team size whose ids are in `ids`, in the order that they ended.
    pub fn visit_rated_games(
        &self,
        (name, size): (&str, Option<u8>),
        ids: RangeInclusive<i64>,
        mut visit: impl FnMut(StoredGame),
    ) -> Result<()> {
        let mut select = self.connection.prepare_cached(&format!(
            "SELECT game_id FROM matches WHERE kind = 'public' AND status = 'finished'
             AND game = ?1 AND size IS ?2 AND game_id BETWEEN ?3 AND ?4 AND {STILL_COUNTS} ORDER BY game_id"
        ))?;
        for id in select.query_map(params![name, size, ids.start(), ids.end()], |row| row.get(0))? {
            visit(game(&self.connection, id?)?);
        }
        Ok(())
    }
}
