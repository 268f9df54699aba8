//! Tournaments and their games. What a definition or a result holds is the caller's affair: here it is JSON.

use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{PackedReplay, Result, Store};

/// A hash of everything that decides a game, or a schedule.
pub type Key = [u8; 32];

#[derive(Clone, Debug)]
pub struct StoredTournament<D> {
    pub id: i64,
    pub definition: D,
    pub scheduled: u32,
    /// How many places of the schedule have their game.
    pub filled: u32,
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
}

/// Who is reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Audience {
    Operator,
    /// Sees only the tournaments that are published.
    Visitor,
}

/// A place in a tournament's schedule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub position: u32,
    /// The pair or rotation that the game belongs to.
    pub unit: u32,
    /// The entrant on each side.
    pub sides: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct StoredGame<R> {
    pub id: i64,
    pub place: Place,
    pub result: R,
}

const SELECT_TOURNAMENTS: &str = "
    SELECT id, definition, scheduled, (SELECT count(*) FROM tournament_games WHERE tournament_id = id), finished,
           started_at, published
    FROM tournaments";

impl Store {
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

    /// Returns whether there is such a tournament.
    pub fn publish_tournament(&self, id: i64, published: bool) -> Result<bool> {
        Ok(self.connection.execute("UPDATE tournaments SET published = ?2 WHERE id = ?1", params![id, published])? == 1)
    }

    /// Changes whenever the tournament's games do, or its state.
    pub fn tournament_revision(&self, id: i64) -> Result<Option<String>> {
        let mut select = self.connection.prepare_cached(
            "SELECT (SELECT count(*) || ' ' || total(game_id) FROM tournament_games WHERE tournament_id = id)
                    || finished || published || definition FROM tournaments WHERE id = ?1",
        )?;
        Ok(select.query_row([id], |row| row.get::<_, String>(0)).optional()?.map(tiltyard_game::text::sha256))
    }

    pub fn is_tournament_published(&self, id: i64) -> Result<bool> {
        Ok(self.connection.prepare_cached("SELECT 1 FROM tournaments WHERE id = ?1 AND published")?.exists([id])?)
    }

    /// Whether the game is part of any tournament that is published.
    pub fn is_game_published(&self, game: i64) -> Result<bool> {
        let sql =
            "SELECT 1 FROM tournament_games JOIN tournaments ON id = tournament_id WHERE game_id = ?1 AND published";
        Ok(self.connection.prepare_cached(sql)?.exists([game])?)
    }

    /// Ends a tournament with its first `games` places. Later games stay in the store, but not in the tournament.
    pub fn finish_tournament(&mut self, id: i64, definition: &impl Serialize, games: u32) -> Result<()> {
        let transaction = self.connection.transaction()?;
        transaction
            .execute("DELETE FROM tournament_games WHERE tournament_id = ?1 AND position >= ?2", params![id, games])?;
        transaction.execute(
            "UPDATE tournaments SET finished = 1, definition = ?2, scheduled = ?3 WHERE id = ?1",
            params![id, serde_json::to_string(definition)?, games],
        )?;
        Ok(transaction.commit()?)
    }

    pub fn tournament<D: DeserializeOwned>(&self, id: i64) -> Result<Option<StoredTournament<D>>> {
        let mut select = self.connection.prepare_cached(&format!("{SELECT_TOURNAMENTS} WHERE id = ?1"))?;
        select.query_and_then([id], read_tournament)?.next().transpose()
    }

    /// Up to `limit` tournaments, newest first, starting after the one whose id is `before`.
    pub fn tournaments<D: DeserializeOwned>(
        &self,
        audience: Audience,
        before: Option<i64>,
        limit: u32,
    ) -> Result<Vec<StoredTournament<D>>> {
        let sql = format!("{SELECT_TOURNAMENTS} WHERE id < ?1 AND (published OR ?3) ORDER BY id DESC LIMIT ?2");
        let mut select = self.connection.prepare_cached(&sql)?;
        select
            .query_and_then(
                params![before.unwrap_or(i64::MAX), limit, audience == Audience::Operator],
                read_tournament,
            )?
            .collect()
    }

    /// Fills each place whose key some tournament has played already, and returns the result for each.
    pub fn reuse_games<'a, R: DeserializeOwned>(
        &mut self,
        tournament: i64,
        wanted: impl IntoIterator<Item = (&'a Key, &'a Place)>,
    ) -> Result<Vec<Option<R>>> {
        let transaction = self.connection.transaction()?;
        let reuse = |(key, place)| {
            let Some((game, result)) = find_game(&transaction, key)? else { return Ok(None) };
            fill(&transaction, tournament, place, game)?;
            Ok(Some(result))
        };
        let results = wanted.into_iter().map(reuse).collect::<Result<_>>()?;
        transaction.commit()?;
        Ok(results)
    }

    /// Saves a game's result, its replay and its place in one transaction.
    ///
    /// If another process saved the same game first, that one stands. The result returned is the one that stands.
    pub fn save_game<R: Serialize + DeserializeOwned>(
        &mut self,
        tournament: i64,
        key: &Key,
        place: &Place,
        result: R,
        replay: &PackedReplay,
    ) -> Result<R> {
        let transaction = self.connection.transaction()?;
        let (game, result) = match find_game(&transaction, key)? {
            Some(earlier) => earlier,
            None => {
                let row = params![key, serde_json::to_string(&result)?, replay.insert(&transaction)?];
                let sql = "INSERT INTO games (key, result, replay_id) VALUES (?1, ?2, ?3)";
                (transaction.prepare_cached(sql)?.insert(row)?, result)
            }
        };
        fill(&transaction, tournament, place, game)?;
        transaction.commit()?;
        Ok(result)
    }

    /// Shows `visit` the tournament's games from position `from` on, in order, for as long as it returns true.
    pub fn visit_games<R: DeserializeOwned>(
        &self,
        tournament: i64,
        from: u32,
        mut visit: impl FnMut(StoredGame<R>) -> bool,
    ) -> Result<()> {
        let mut select = self.connection.prepare_cached(
            "SELECT id, position, unit, sides, result FROM tournament_games JOIN games ON id = game_id
             WHERE tournament_id = ?1 AND position >= ?2 ORDER BY position",
        )?;
        for game in select.query_and_then(params![tournament, from], read_game)? {
            if !visit(game?) {
                break;
            }
        }
        Ok(())
    }

    pub fn game_replay(&self, game: i64) -> Result<Option<PackedReplay>> {
        let mut select = self.connection.prepare_cached("SELECT replay_id FROM games WHERE id = ?1")?;
        let replay = select.query_row([game], |row| row.get(0)).optional()?;
        replay.map(|id| PackedReplay::load(&self.connection, id)).transpose()
    }
}

fn find_game<R: DeserializeOwned>(connection: &Connection, key: &Key) -> Result<Option<(i64, R)>> {
    let mut select = connection.prepare_cached("SELECT id, result FROM games WHERE key = ?1")?;
    select.query_and_then([key], |row| Ok((row.get(0)?, read_json(row, 1)?)))?.next().transpose()
}

fn fill(connection: &Connection, tournament: i64, place: &Place, game: i64) -> Result<()> {
    let sides = serde_json::to_string(&place.sides)?;
    connection
        .prepare_cached(
            "INSERT INTO tournament_games VALUES (?1, ?2, ?3, ?4, ?5)
             ON CONFLICT DO UPDATE SET game_id = excluded.game_id WHERE game_id != excluded.game_id",
        )?
        .execute(params![tournament, place.position, place.unit, sides, game])?;
    Ok(())
}

fn read_tournament<D: DeserializeOwned>(row: &Row) -> Result<StoredTournament<D>> {
    Ok(StoredTournament {
        id: row.get(0)?,
        definition: read_json(row, 1)?,
        scheduled: row.get(2)?,
        filled: row.get(3)?,
        finished: row.get(4)?,
        started_at: row.get(5)?,
        published: row.get(6)?,
    })
}

fn read_game<R: DeserializeOwned>(row: &Row) -> Result<StoredGame<R>> {
    let place = Place { position: row.get(1)?, unit: row.get(2)?, sides: read_json(row, 3)? };
    Ok(StoredGame { id: row.get(0)?, place, result: read_json(row, 4)? })
}

fn read_json<T: DeserializeOwned>(row: &Row, column: usize) -> Result<T> {
    Ok(serde_json::from_str(&row.get::<_, String>(column)?)?)
}
