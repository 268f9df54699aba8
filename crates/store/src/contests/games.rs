//! The games of a contest. A ladder's fixtures are added one by one, and their sides are entries' ids.

use std::ops::ControlFlow;

use rusqlite::{Row, params};

use crate::games::game;
use crate::sql::{Sql, read_json};
use crate::{AgentId, Batch, Fixture, Result, Store, StoredGame};

/// A fixture of a ladder or a final, without its result.
#[derive(Clone, Debug)]
pub struct ContestGame {
    pub tournament: i64,
    pub fixture: Fixture,
    /// Whoever asked for it, if it is a trial. Those are not rated.
    pub trial_of: Option<AgentId>,
    /// `None` until it has been played.
    pub id: Option<i64>,
    pub has_replay: bool,
    /// Unix seconds.
    pub played_at: Option<i64>,
}

const SELECT_GAMES: &str = "
    SELECT tournament_id, position, unit, fixtures.seed, sides, trial_of, game_id, replay_id NOT NULL, played_at
    FROM fixtures LEFT JOIN games ON games.id = game_id";

impl Batch<'_> {
    /// Adds a fixture after the ladder's last, as a unit of its own.
    pub fn extend_ladder(
        &self,
        ladder: i64,
        seed: u64,
        sides: Vec<usize>,
        trial_of: Option<AgentId>,
    ) -> Result<Fixture> {
        let sql = "SELECT ifnull(max(position) + 1, 0) FROM fixtures WHERE tournament_id = ?1";
        let position: u32 = self.connection.prepare_cached(sql)?.query_row([ladder], |row| row.get(0))?;
        self.execute(
            "INSERT INTO fixtures (tournament_id, position, unit, seed, sides, trial_of) VALUES (?1, ?2, ?2, ?3, ?4, ?5)",
            params![ladder, position, seed.cast_signed(), serde_json::to_string(&sides)?, trial_of],
        )?;
        for &entry in &sides {
            self.execute(
                "INSERT INTO entry_games VALUES (?1, ?2) ON CONFLICT DO NOTHING",
                [entry as i64, position.into()],
            )?;
        }
        if trial_of.is_some() {
            self.execute("UPDATE contests SET revision = revision + 1 WHERE ladder_id = ?1", [ladder])?;
        }
        Ok(Fixture { position, unit: position, seed, sides })
    }

    /// For one that cannot be played.
    pub fn drop_from_ladder(&self, ladder: i64, Fixture { position, sides, .. }: &Fixture) -> Result<()> {
        for &entry in sides {
            self.execute(
                "DELETE FROM entry_games WHERE entry_id = ?1 AND position = ?2",
                params![entry as i64, position],
            )?;
        }
        self.execute("DELETE FROM fixtures WHERE tournament_id = ?1 AND position = ?2", params![ladder, position])
            .map(drop)
    }

    pub(super) fn abandon_ladder(&self, contest: &str) -> Result<()> {
        let unplayed =
            "fixtures WHERE game_id IS NULL AND tournament_id = (SELECT ladder_id FROM contests WHERE id = ?1)";
        let own = "entry_id IN (SELECT id FROM entries WHERE contest_id = ?1)";
        self.execute(
            &format!("DELETE FROM entry_games WHERE {own} AND position IN (SELECT position FROM {unplayed})"),
            [contest],
        )?;
        self.execute(&format!("DELETE FROM {unplayed}"), [contest]).map(drop)
    }

    /// Its replay stays as it was played.
    pub fn void_game(&self, contest: &str, game: i64, reason: &str) -> Result<()> {
        self.execute("UPDATE games SET void = 1, reason = ?2 WHERE id = ?1", params![game, reason])?;
        self.revise_contest(contest)
    }

    /// Deletes these games' replays and logs. Their results stay.
    pub fn drop_replays(&self, games: &[i64]) -> Result<()> {
        for game in games {
            let mut select = self.connection.prepare_cached("SELECT replay_id FROM games WHERE id = ?1")?;
            let replay: Option<i64> = select.query_row([game], |row| row.get(0))?;
            self.execute("UPDATE games SET replay_id = NULL WHERE id = ?1", [game])?;
            self.execute("DELETE FROM logs WHERE game_id = ?1", [game])?;
            self.execute("DELETE FROM replays WHERE id = ?1", [replay])?;
        }
        Ok(())
    }
}

impl Store {
    pub fn game(&self, id: i64) -> Result<StoredGame> {
        game(&self.connection, id)
    }

    /// Rises with each game that is stored.
    pub fn last_game(&self) -> Result<i64> {
        Ok(self.connection.query_one("SELECT ifnull(max(id), 0) FROM games", [], |row| row.get(0))?)
    }

    /// What the tournament is called outside this store.
    pub fn tournament_token(&self, id: i64) -> Result<String> {
        Ok(self.connection.query_one("SELECT token FROM tournaments WHERE id = ?1", [id], |row| row.get(0))?)
    }

    pub fn unplayed_games(&self, ladder: i64) -> Result<Vec<ContestGame>> {
        self.select(
            &format!("{SELECT_GAMES} WHERE tournament_id = ?1 AND game_id IS NULL ORDER BY position"),
            [ladder],
            read,
        )
    }

    /// The fixture that a game was played for, in either of two tournaments.
    pub fn contest_game(&self, game: i64, tournaments: [Option<i64>; 2]) -> Result<Option<ContestGame>> {
        let sql = format!("{SELECT_GAMES} WHERE game_id = ?1 AND +tournament_id IN (?2, ?3)");
        Ok(self.select(&sql, params![game, tournaments[0], tournaments[1]], read)?.pop())
    }

    /// Shows `visit` the fixtures before position `before`, last first. Of a ladder, `entries` picks out their own.
    pub fn visit_contest_games(
        &self,
        tournament: i64,
        entries: Option<&[i64]>,
        before: u32,
        mut visit: impl FnMut(ContestGame) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let own = "position IN (SELECT position FROM entry_games WHERE entry_id IN (SELECT value FROM json_each(?3)))";
        let filter = if entries.is_some() { own } else { "?3 NOT NULL" };
        let sql =
            format!("{SELECT_GAMES} WHERE tournament_id = ?1 AND position < ?2 AND {filter} ORDER BY position DESC");
        let mut select = self.connection.prepare_cached(&sql)?;
        for game in select.query_map(params![tournament, before, serde_json::to_string(&entries)?], read)? {
            if visit(game?)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// The ladder's games that have a replay, and are among no entrant's latest `kept`.
    pub fn prunable_games(&self, contest: &str, kept: u32) -> Result<Vec<i64>> {
        self.select(
            "WITH own AS (
                 SELECT DISTINCT agent_id, position FROM entries JOIN entry_games ON entry_id = id
                 WHERE contest_id = ?1 AND agent_id NOT NULL),
             aged AS (SELECT position, row_number() OVER (PARTITION BY agent_id ORDER BY position DESC) AS age FROM own)
             SELECT game_id FROM fixtures JOIN games ON games.id = game_id
             WHERE tournament_id = (SELECT ladder_id FROM contests WHERE id = ?1) AND replay_id NOT NULL
                 AND position NOT IN (SELECT position FROM aged WHERE age <= ?2)",
            params![contest, kept],
            |row| row.get(0),
        )
    }

    /// Gives the room of what has been deleted back to the disk. It holds up every writer meanwhile.
    pub fn shrink(&self) -> Result<()> {
        Ok(self.connection.execute_batch("VACUUM; PRAGMA wal_checkpoint(TRUNCATE);")?)
    }
}

fn read(row: &Row) -> Sql<ContestGame> {
    let seed = row.get::<_, i64>(3)?.cast_unsigned();
    Ok(ContestGame {
        tournament: row.get(0)?,
        fixture: Fixture { position: row.get(1)?, unit: row.get(2)?, seed, sides: read_json(row, 4)? },
        trial_of: row.get(5)?,
        id: row.get(6)?,
        has_replay: row.get(7)?,
        played_at: row.get(8)?,
    })
}
