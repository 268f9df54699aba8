//! The one record of a game that has ended, wherever it was played.

use rusqlite::{Connection, OptionalExtension, params};
use tiltyard_game::{LogLine, PlayerInfo, Replay, Seat, json};

use crate::players::digest;
use crate::sql::{Sql, read_json, select};
use crate::{Batch, Error, GameResult, Key, PackedReplay, PlayerId, Result, SeatResult, Store};

/// A game that is ready to be stored. Make it before the transaction, so that the write lock is held briefly.
#[derive(Clone, Debug)]
pub struct FinishedGame {
    pub result: GameResult,
    pub(crate) game: String,
    pub(crate) players: Vec<PlayerInfo>,
    /// Without its logs.
    pub(crate) replay: PackedReplay,
    pub(crate) logs: Vec<(u8, PackedReplay)>,
}

#[derive(Clone, Debug)]
pub struct StoredGame {
    pub id: i64,
    pub result: GameResult,
    /// In seat order.
    pub players: Vec<PlayerId>,
}

impl FinishedGame {
    /// `packed` is the whole of `replay`, if the caller has it already.
    pub fn new(mut replay: Replay, side_of: impl Fn(Seat) -> u8, packed: Option<PackedReplay>) -> Self {
        let annexes = replay.annex.iter_mut().flat_map(|annex| &mut annex.seats);
        let logs = (0..).zip(annexes).filter(|(_, annex)| !annex.logs.is_empty());
        let logs: Vec<_> =
            logs.map(|(seat, annex)| (seat, pack(json::to_string(&std::mem::take(&mut annex.logs))))).collect();
        Self {
            result: GameResult::of(&replay, side_of),
            replay: packed.filter(|_| logs.is_empty()).unwrap_or_else(|| pack(replay.to_json())),
            logs,
            players: replay.seats.into_iter().map(|seat| seat.player).collect(),
            game: replay.game,
        }
    }
}

fn pack(json: String) -> PackedReplay {
    PackedReplay::pack(json.as_bytes())
}

impl Batch<'_> {
    /// Stores `game` with `players` in its seats, and returns its id.
    pub(crate) fn add_game(&self, game: &FinishedGame, players: &[PlayerId], key: Option<&Key>) -> Result<i64> {
        let id = self.add_result(None, key, &game.result, Some(game.replay.insert(self.connection)?))?;
        self.add_seats(id, &game.result, players.iter().copied().zip(game.players.iter().map(digest)))?;
        for (index, seat) in (0u8..).zip(&game.result.seats) {
            let sql = "UPDATE seats SET micros = ?3, supports = ?4, deeds = ?5 WHERE game_id = ?1 AND seat = ?2";
            let (supports, deeds) =
                (seat.supports.as_ref().map(json::to_string), seat.deeds.as_ref().map(json::to_string));
            self.execute(sql, params![id, index, seat.micros.cast_signed(), supports, deeds])?;
        }
        self.add_logs(id, game).map(|()| id)
    }

    pub(crate) fn add_result(
        &self,
        id: Option<i64>,
        key: Option<&Key>,
        result: &GameResult,
        replay: Option<i64>,
    ) -> Result<i64> {
        let GameResult { seed, reason, void, fingerprint, board, .. } = result;
        let sql = "INSERT INTO games (id, key, seed, reason, void, fingerprint, replay_id, board)
                   VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)";
        Ok(self.connection.prepare_cached(sql)?.insert(params![
            id,
            key,
            seed.cast_signed(),
            reason,
            void,
            fingerprint,
            replay,
            board
        ])?)
    }

    /// Fills only the columns of schema 3, since the migration to it calls this too.
    pub(crate) fn add_seats(
        &self,
        game: i64,
        result: &GameResult,
        versions: impl Iterator<Item = (PlayerId, impl AsRef<str>)>,
    ) -> Result<()> {
        for ((index, seat), (player, digest)) in (0u8..).zip(&result.seats).zip(versions) {
            let SeatResult { side, rank, score, lost_turns, forfeit, first_fault, usage, measures, .. } = seat;
            let (version, usage) =
                (self.version(player, digest.as_ref())?, (usage.calls > 0).then(|| json::to_string(usage)));
            let (score, lost_turns) = (score.cast_signed(), lost_turns.cast_signed());
            self.execute(
                "INSERT INTO seats (game_id, seat, version_id, side, rank, score, lost_turns, forfeit, first_fault, usage, measures)
                 VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)",
                params![
                    game,
                    index,
                    version,
                    side,
                    rank,
                    score,
                    lost_turns,
                    forfeit,
                    first_fault,
                    usage,
                    json::to_string(measures)
                ],
            )?;
        }
        Ok(())
    }

    pub(crate) fn add_logs(&self, id: i64, game: &FinishedGame) -> Result<()> {
        let add = |(seat, log): &(u8, PackedReplay)| {
            self.execute("INSERT INTO logs VALUES (?1, ?2, ?3)", params![id, seat, log.as_bytes()]).map(drop)
        };
        game.logs.iter().try_for_each(add)
    }
}

pub(crate) fn game(connection: &Connection, id: i64) -> Result<StoredGame> {
    let seat = |row: &rusqlite::Row| -> Sql<_> {
        let seat = SeatResult {
            side: row.get(1)?,
            rank: row.get(2)?,
            score: row.get::<_, i64>(3)?.cast_unsigned(),
            lost_turns: row.get::<_, i64>(4)?.cast_unsigned(),
            forfeit: row.get(5)?,
            first_fault: row.get(6)?,
            usage: read_json::<Option<_>>(row, 7)?.unwrap_or_default(),
            measures: read_json::<Option<_>>(row, 8)?.unwrap_or_default(),
            micros: row.get::<_, i64>(9)?.cast_unsigned(),
            supports: read_json(row, 10)?,
            deeds: read_json(row, 11)?,
        };
        Ok((row.get::<_, PlayerId>(0)?, seat))
    };
    let sql = "SELECT player_id, side, rank, score, lost_turns, forfeit, first_fault, usage, measures, micros, supports, deeds
               FROM seats JOIN versions ON id = version_id WHERE game_id = ?1 ORDER BY seat";
    let (players, seats) = select(connection, sql, [id], seat)?.into_iter().unzip();
    let mut select =
        connection.prepare_cached("SELECT seed, reason, void, fingerprint, board FROM games WHERE id = ?1")?;
    let (seed, reason, void, fingerprint, board): (i64, _, _, _, _) = select.query_row([id], |row| row.try_into())?;
    Ok(StoredGame {
        id,
        players,
        result: GameResult { seed: seed.cast_unsigned(), reason, void, fingerprint, board, seats },
    })
}

/// A game's replay and logs, as they are stored.
pub struct PackedGame {
    id: i64,
    replay: PackedReplay,
    logs: Vec<(u8, Vec<u8>)>,
}

impl PackedGame {
    /// The replay as it was written, less any logs that have been deleted.
    pub fn unpack(self) -> Result<Replay> {
        let damaged = |error: &dyn std::fmt::Display| Error::Damaged(format!("game {}: {error}", self.id));
        let mut replay =
            Replay::parse(&String::from_utf8_lossy(&self.replay.unpack()?)).map_err(|error| damaged(&error))?;
        for (seat, packed) in self.logs {
            let lines: Vec<LogLine> = serde_json::from_slice(&PackedReplay::from_bytes(packed).unpack()?)?;
            let annex = replay.annex.as_mut().and_then(|annex| annex.seats.get_mut(usize::from(seat)));
            annex.ok_or_else(|| damaged(&"it has a log for no seat"))?.logs = lines;
        }
        Ok(replay)
    }
}

impl Store {
    /// A match's game is not found here, since it is known by its match's id.
    pub fn packed_tournament_game(&self, id: i64) -> Result<Option<PackedGame>> {
        let has_key =
            self.connection.prepare_cached("SELECT 1 FROM games WHERE id = ?1 AND key IS NOT NULL")?.exists([id])?;
        if has_key { self.packed_game(id) } else { Ok(None) }
    }

    pub(crate) fn packed_game(&self, id: i64) -> Result<Option<PackedGame>> {
        let mut select = self.connection.prepare_cached("SELECT replay_id FROM games WHERE id = ?1")?;
        let Some(replay) = select.query_row([id], |row| row.get(0)).optional()?.flatten() else { return Ok(None) };
        let logs = self.select("SELECT seat, body FROM logs WHERE game_id = ?1", [id], |row| row.try_into())?;
        Ok(Some(PackedGame { id, replay: PackedReplay::load(&self.connection, replay)?, logs }))
    }
}
