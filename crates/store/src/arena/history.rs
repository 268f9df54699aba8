//! Questions about past matches: pages of them, a player's record, and the results that are rated.

use std::ops::RangeInclusive;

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
pub struct RatedMatch {
    /// Greater for a match that ended later.
    pub order: i64,
    pub fingerprint: Option<i64>,
    pub seats: Vec<RatedSeat>,
}

#[derive(Clone, Debug)]
pub struct RatedSeat {
    pub name: String,
    pub team: Option<u8>,
    pub rank: u32,
    pub faults: u32,
    pub forfeit: bool,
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

    /// Whether the game has rated matches of this team size.
    pub fn has_rated_matches(&self, game: &str, size: Option<u8>) -> Result<bool> {
        let sql = "SELECT 1 FROM matches WHERE kind = 'public' AND status = 'finished' AND game = ?1 AND size IS ?2";
        Ok(self.connection.prepare_cached(sql)?.exists(params![game, size])?)
    }

    /// Shows `visit` the rated matches of a game and team size whose `order` is in `orders`, as they ended.
    pub fn visit_rated_matches(
        &self,
        (game, size): (&str, Option<u8>),
        orders: RangeInclusive<i64>,
        mut visit: impl FnMut(RatedMatch),
    ) -> Result<()> {
        let mut matches = self.connection.prepare_cached(
            "SELECT id, ifnull(replay_id, 0), fingerprint FROM matches WHERE kind = 'public' AND status = 'finished'
             AND game = ?1 AND size IS ?2 AND ifnull(replay_id, 0) BETWEEN ?3 AND ?4 ORDER BY ifnull(replay_id, 0)",
        )?;
        for row in matches.query_map(params![game, size, orders.start(), orders.end()], |row| row.try_into())? {
            let (id, order, fingerprint): (MatchId, _, _) = row?;
            let sql = "SELECT name, team, rank, faults, forfeit FROM match_seats WHERE match_id = ?1 ORDER BY seat";
            let seats = self.select(sql, [id], |row| {
                let (name, team, rank, faults, forfeit) = row.try_into()?;
                Ok(RatedSeat { name, team, rank, faults, forfeit })
            })?;
            visit(RatedMatch { order, fingerprint, seats });
        }
        Ok(())
    }
}
