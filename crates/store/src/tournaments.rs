//! Tournaments and their fixtures. What a definition holds is the caller's affair: here it is JSON.

use std::ops::ControlFlow;

use rusqlite::{OptionalExtension, Row, params};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::games::game;
use crate::players::Origin;
use crate::sql::{Sql, read_json};
use crate::{Batch, FinishedGame, GameResult, Result, Store, StoredGame};

/// A hash of everything that decides a game, or a schedule.
pub type Key = [u8; 32];

#[derive(Clone, Debug)]
pub struct StoredTournament<D> {
    pub id: i64,
    pub definition: D,
    pub scheduled: u32,
    /// How many of its fixtures have a game with a result.
    pub played: u32,
    /// How many have a void game, which the next run plays again.
    pub voided: u32,
    pub finished: bool,
    pub published: bool,
    /// Seconds since the Unix epoch.
    pub started_at: i64,
}

/// Which tournament a run of a schedule adds its games to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sitting {
    /// The one that every run of the schedule shares.
    Shared,
    /// A new one.
    Fresh,
    /// The last fresh one that is unfinished, or else a new one.
    Resumed,
    /// The last fresh one, finished or not, or else a new one.
    Last,
}

/// Who is reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Audience {
    Operator,
    /// Sees only the tournaments that are published.
    Visitor,
}

/// A game that a tournament is to play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fixture {
    pub position: u32,
    /// The pair or rotation that it belongs to.
    pub unit: u32,
    pub seed: u64,
    /// The entrant on each side.
    pub sides: Vec<usize>,
}

/// A contest's ladder is seen only through its contest.
const SELECT_TOURNAMENTS: &str = "
    SELECT id, definition, scheduled, finished, started_at, published,
           (SELECT count(game_id) FROM fixtures WHERE tournament_id = tournaments.id),
           (SELECT count(*) FROM fixtures JOIN games ON games.id = game_id WHERE tournament_id = tournaments.id AND void)
    FROM tournaments WHERE id NOT IN (SELECT ladder_id FROM contests)";

impl Batch<'_> {
    /// Finds or adds a tournament for the schedule with this key. Returns its id, and a token that no other has.
    pub fn begin_tournament(
        &self,
        key: &Key,
        sitting: Sitting,
        definition: &impl Serialize,
        scheduled: u32,
    ) -> Result<(i64, String)> {
        let own_key = match sitting {
            Sitting::Shared => "?1, NULL",
            Sitting::Fresh => "randomblob(32), ?1",
            Sitting::Resumed => {
                "ifnull((SELECT key FROM tournaments WHERE schedule_key = ?1 AND NOT finished ORDER BY id DESC LIMIT 1),
                        randomblob(32)), ?1"
            }
            Sitting::Last => {
                "ifnull((SELECT key FROM tournaments WHERE schedule_key = ?1 ORDER BY id DESC LIMIT 1), randomblob(32)), ?1"
            }
        };
        Ok(self.connection.query_one(
            &format!(
                "INSERT INTO tournaments (key, schedule_key, definition, scheduled) VALUES ({own_key}, ?2, ?3)
                 ON CONFLICT (key) DO UPDATE SET definition = excluded.definition, scheduled = excluded.scheduled
                 RETURNING id, token"
            ),
            params![key, serde_json::to_string(definition)?, scheduled],
            |row| row.try_into(),
        )?)
    }

    /// A position that has a fixture already keeps it.
    pub fn add_fixtures(&self, tournament: i64, fixtures: &[Fixture]) -> Result<()> {
        for Fixture { position, unit, seed, sides } in fixtures {
            let row = params![tournament, position, unit, seed.cast_signed(), serde_json::to_string(sides)?];
            let sql = "INSERT INTO fixtures (tournament_id, position, unit, seed, sides) VALUES (?1, ?2, ?3, ?4, ?5)
                       ON CONFLICT DO NOTHING";
            self.execute(sql, row)?;
        }
        Ok(())
    }

    /// Gives a fixture the game with this key, if any tournament has played it.
    pub fn reuse_game(&self, tournament: i64, position: u32, key: &Key) -> Result<Option<GameResult>> {
        let mut select = self.connection.prepare_cached("SELECT id FROM games WHERE key = ?1")?;
        let Some(id) = select.query_row([key], |row| row.get(0)).optional()? else { return Ok(None) };
        self.fill(tournament, position, id)?;
        Ok(Some(game(self.connection, id)?.result))
    }

    /// Stores a fixture's game. If another run stored the same game first, that one stands, and its result is returned.
    pub fn save_game(&self, tournament: i64, position: u32, key: &Key, played: FinishedGame) -> Result<GameResult> {
        // Under a key that no lookup asks for, a void game can be watched now, and gives way to the next run's.
        let void_key = || Sha256::new().chain_update(key).chain_update(played.replay.as_bytes()).finalize().into();
        let key = if played.result.void { void_key() } else { *key };
        if let Some(earlier) = self.reuse_game(tournament, position, &key)? {
            return Ok(earlier);
        }
        let players =
            played.players.iter().map(|player| self.player(Origin::of_entrant(&played.game, player), &player.name));
        let id = self.add_game(&played, &players.collect::<Result<Vec<_>>>()?, Some(&key))?;
        self.fill(tournament, position, id).map(|()| played.result)
    }

    /// Another run of a comparison may have ended it, and so taken the fixture away.
    fn fill(&self, tournament: i64, position: u32, game: i64) -> Result<()> {
        let sql = "UPDATE fixtures SET game_id = ?3 WHERE tournament_id = ?1 AND position = ?2";
        self.execute(sql, params![tournament, position, game]).map(drop)
    }

    /// Ends a tournament with its first `games` fixtures. Later games stay in the store, but not in the tournament.
    pub fn finish_tournament(&self, id: i64, definition: &impl Serialize, games: u32) -> Result<()> {
        self.execute("DELETE FROM fixtures WHERE tournament_id = ?1 AND position >= ?2", params![id, games])?;
        let sql = "UPDATE tournaments SET finished = 1, definition = ?2, scheduled = ?3 WHERE id = ?1";
        self.execute(sql, params![id, serde_json::to_string(definition)?, games]).map(drop)
    }
}

impl Store {
    /// Returns whether there is such a tournament.
    pub fn publish_tournament(&self, id: i64, published: bool) -> Result<bool> {
        let sql = "UPDATE tournaments SET published = ?2 WHERE id = ?1 AND id NOT IN (SELECT ladder_id FROM contests)";
        Ok(self.connection.execute(sql, params![id, published])? == 1)
    }

    /// Changes whenever the tournament's games do, or its state.
    pub fn tournament_revision(&self, id: i64) -> Result<Option<String>> {
        let mut select = self.connection.prepare_cached(
            "SELECT (SELECT count(game_id) || ' ' || total(game_id) FROM fixtures WHERE tournament_id = id)
                    || finished || published || definition FROM tournaments WHERE id = ?1",
        )?;
        Ok(select.query_row([id], |row| row.get::<_, String>(0)).optional()?.map(tiltyard_game::text::sha256))
    }

    pub fn is_tournament_published(&self, id: i64) -> Result<bool> {
        Ok(self.connection.prepare_cached("SELECT 1 FROM tournaments WHERE id = ?1 AND published")?.exists([id])?)
    }

    /// Whether the game is part of any tournament that is published.
    pub fn is_game_published(&self, game: i64) -> Result<bool> {
        let sql = "SELECT 1 FROM fixtures JOIN tournaments ON id = tournament_id WHERE game_id = ?1 AND published";
        Ok(self.connection.prepare_cached(sql)?.exists([game])?)
    }

    pub fn tournament<D: DeserializeOwned>(&self, id: i64) -> Result<Option<StoredTournament<D>>> {
        let mut select = self.connection.prepare_cached(&format!("{SELECT_TOURNAMENTS} AND id = ?1"))?;
        select.query_and_then([id], read_tournament)?.next().transpose()
    }

    /// Up to `limit` tournaments, newest first, starting after the one whose id is `before`.
    pub fn tournaments<D: DeserializeOwned>(
        &self,
        audience: Audience,
        before: Option<i64>,
        limit: u32,
    ) -> Result<Vec<StoredTournament<D>>> {
        let sql = format!("{SELECT_TOURNAMENTS} AND id < ?1 AND (published OR ?3) ORDER BY id DESC LIMIT ?2");
        let mut select = self.connection.prepare_cached(&sql)?;
        select
            .query_and_then(
                params![before.unwrap_or(i64::MAX), limit, audience == Audience::Operator],
                read_tournament,
            )?
            .collect()
    }

    /// Shows `visit` the tournament's fixtures from position `from` on, in order, each with its game if it has one.
    pub fn visit_fixtures(
        &self,
        tournament: i64,
        from: u32,
        mut visit: impl FnMut(Fixture, Option<StoredGame>) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut select = self.connection.prepare_cached(
            "SELECT position, unit, seed, sides, game_id FROM fixtures
             WHERE tournament_id = ?1 AND position >= ?2 ORDER BY position",
        )?;
        for row in select.query_map(params![tournament, from], read_fixture)? {
            let (fixture, id) = row?;
            if visit(fixture, id.map(|id| game(&self.connection, id)).transpose()?).is_break() {
                break;
            }
        }
        Ok(())
    }
}

fn read_fixture(row: &Row) -> Sql<(Fixture, Option<i64>)> {
    let seed = row.get::<_, i64>(2)?.cast_unsigned();
    Ok((Fixture { position: row.get(0)?, unit: row.get(1)?, seed, sides: read_json(row, 3)? }, row.get(4)?))
}

fn read_tournament<D: DeserializeOwned>(row: &Row) -> Result<StoredTournament<D>> {
    let (filled, voided): (u32, u32) = (row.get(6)?, row.get(7)?);
    Ok(StoredTournament {
        id: row.get(0)?,
        definition: read_json(row, 1)?,
        scheduled: row.get(2)?,
        played: filled - voided,
        voided,
        finished: row.get(3)?,
        started_at: row.get(4)?,
        published: row.get(5)?,
    })
}
