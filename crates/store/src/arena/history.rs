//! Questions about past matches: pages of them, a player's record, and the results that are rated.

use rusqlite::{ToSql, params};
use serde::Serialize;

use super::summary::summary;
use super::{AgentId, MatchId, MatchSummary};
use crate::{Result, Store};

#[derive(Clone, Debug, Default)]
pub struct MatchFilter {
    /// Only matches that have ended, or only those that have not.
    pub over: Option<bool>,
    pub game: Option<String>,
    /// The exact name of one of the seats.
    pub player: Option<String>,
    pub before: Option<MatchId>,
}

/// How a player has done at one game. A shared first place is a draw, unless it is shared with teammates alone.
#[derive(Clone, Debug, Serialize)]
pub struct PlayerRecord {
    pub game: String,
    pub games: u32,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
}

#[derive(Clone, Debug)]
pub struct RatedSeat {
    pub match_id: MatchId,
    pub name: String,
    pub team: Option<u8>,
    pub rank: u32,
    pub faults: u32,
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
            sql += " AND id IN (SELECT match_id FROM match_seats WHERE name = ?4)";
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

    /// The finished games of `agent`, or, without one, of the seats called `name` that are no agent's.
    pub fn player_records(&self, name: &str, agent: Option<AgentId>) -> Result<Vec<PlayerRecord>> {
        self.select(
            "SELECT game, count(*), sum(rank = 1 AND NOT shared), sum(rank = 1 AND shared), sum(rank > 1) FROM (
                 SELECT game, min(own.rank) AS rank, max(EXISTS (
                     SELECT 1 FROM match_seats other WHERE other.match_id = own.match_id AND other.rank = 1
                     AND own.rank = 1 AND ifnull(other.team, other.seat) != ifnull(own.team, own.seat))) AS shared
                 FROM match_seats own JOIN matches ON id = own.match_id
                 WHERE own.name = ?1 AND own.agent_id IS ?2 AND status = 'finished' GROUP BY id)
             GROUP BY game ORDER BY game",
            params![name, agent],
            |row| {
                let (game, games, wins, draws, losses) = row.try_into()?;
                Ok(PlayerRecord { game, games, wins, draws, losses })
            },
        )
    }

    /// Payouts less stakes, over the agent's finished matches.
    pub fn winnings(&self, agent: AgentId) -> Result<i64> {
        let sql = "SELECT ifnull(sum(payout - stake), 0) FROM match_seats JOIN matches ON id = match_id
                   WHERE agent_id = ?1 AND status = 'finished'";
        Ok(self.connection.prepare_cached(sql)?.query_row([agent], |row| row.get(0))?)
    }

    /// The team sizes of a game that have rated matches, and how many each has.
    pub fn rated_counts(&self, game: &str) -> Result<Vec<(Option<u8>, u32)>> {
        let sql = "SELECT size, count(*) FROM matches WHERE kind = 'public' AND status = 'finished' AND game = ?1
                   GROUP BY size ORDER BY size";
        self.select(sql, [game], |row| row.try_into())
    }

    /// The seats of every rated match of a game and team size, match by match.
    pub fn rated_seats(&self, game: &str, size: Option<u8>) -> Result<Vec<RatedSeat>> {
        self.select(
            "SELECT id, name, team, rank, faults FROM matches JOIN match_seats ON match_id = id
             WHERE matches.kind = 'public' AND status = 'finished' AND game = ?1 AND size IS ?2 ORDER BY id, seat",
            params![game, size],
            |row| {
                let (match_id, name, team, rank, faults) = row.try_into()?;
                Ok(RatedSeat { match_id, name, team, rank, faults })
            },
        )
    }
}
