//! Migrations: the steps from each released schema to the next.

use rusqlite::{Connection, OptionalExtension, Transaction, params};
use rusqlite_migration::{HookError, HookResult, M, Migrations};
use serde::Deserialize;
use tiltyard_game::{ModelUsage, Replay, Seat, json};

use crate::arena::{NewSeat, folded_name};
use crate::players::{Origin, digest};
use crate::sql::select;
use crate::{AgentId, Batch, FinishedGame, GameResult, Key, MatchId, PackedReplay, PlayerId, Result, SeatResult};

/// The number of migrations. A released one never changes.
pub(crate) const SCHEMA_VERSION: i64 = 6;

pub(crate) fn migrations() -> Migrations<'static> {
    Migrations::new(vec![
        M::up(include_str!("../migrations/0001_tournaments.sql")),
        M::up(include_str!("../migrations/0002_arena.sql")),
        M::up_with_hook(include_str!("../migrations/0003_games.sql"), to_schema_3),
        M::up(include_str!("../migrations/0004_contests.sql")),
        M::up_with_hook(include_str!("../migrations/0005_studies.sql"), to_schema_5),
        M::up(include_str!("../migrations/0006_live_logs.sql")),
    ])
}

/// Tournaments use stored games again, so these need their deeds as much as new ones do.
fn to_schema_5(connection: &Transaction) -> HookResult {
    // Only Diplomacy's games have a board.
    let mut games = connection.prepare("SELECT id, replay_id FROM games WHERE board IS NOT NULL AND NOT void")?;
    let mut update = connection.prepare("UPDATE seats SET deeds = ?3 WHERE game_id = ?1 AND seat = ?2")?;
    for row in games.query_map([], |row| row.try_into())? {
        let (game, replay): (i64, Option<i64>) = row?;
        let Some((_, replay)) = stored_replay(connection, replay) else { continue };
        for (index, seat) in (0u8..).zip(GameResult::of(&replay, |seat| seat.0).seats) {
            update.execute(params![game, index, seat.deeds.as_ref().map(json::to_string)])?;
        }
    }
    Ok(())
}

fn to_schema_3(connection: &Transaction) -> HookResult {
    let batch = Batch { connection };
    // Tournaments' games go first, since they keep their ids. A match keeps its own id, and gets a game's as well.
    let moved = move_agents(&batch).and_then(|()| move_tournament_games(&batch)).and_then(|()| move_matches(&batch));
    moved.map_err(|error| HookError::Hook(error.to_string()))?;
    connection.execute_batch(
        "INSERT INTO fixtures SELECT tournament_id, position, unit, seed, sides, game_id
         FROM tournament_games JOIN games ON id = game_id;
         UPDATE games SET played_at = old.played_at FROM old_games old WHERE old.id = games.id;
         UPDATE games SET played_at = ended_at / 1000 FROM matches WHERE game_id = games.id AND ended_at IS NOT NULL;
         -- A verdict that counted a forfeit as a result would contradict the standings beside it.
         UPDATE tournaments SET definition = json_set(definition, '$.conclusion',
             'Its verdict is withdrawn, since some of its games were forfeited. Run it again for a new one.')
         WHERE json_valid(definition) AND definition ->> 'conclusion' IS NOT NULL
             AND id IN (SELECT tournament_id FROM fixtures JOIN seats USING (game_id) WHERE forfeit);
         DROP TABLE tournament_games;
         DROP TABLE old_games;
         DROP TABLE old_match_seats;
         DROP TABLE hosted_bots;
         ALTER TABLE matches DROP COLUMN replay_id;",
    )?;
    // The library's own check would run before this hook.
    let broken = connection.query_row("PRAGMA foreign_key_check", [], |row| row.get::<_, String>(0)).optional()?;
    broken.map_or(Ok(()), |table| Err(HookError::Hook(format!("the table {table} refers to a row that is missing"))))
}

fn move_agents(batch: &Batch) -> Result<()> {
    let agents: Vec<(AgentId, String)> =
        select(batch.connection, "SELECT id, name FROM agents ORDER BY id", [], |row| row.try_into())?;
    for (agent, name) in agents {
        // Where both forms of a name are registered, each agent keeps its own.
        batch.execute(
            "UPDATE OR IGNORE agents SET folded_name = ?2 WHERE id = ?1",
            params![agent, folded_name(&name)],
        )?;
        batch.player_of(agent)?;
    }
    let mut bots = batch.connection.prepare("SELECT agent_id, game, name, source, uploaded_at FROM hosted_bots")?;
    for bot in bots.query_map([], |row| row.try_into())? {
        let (agent, game, name, source, at): (_, String, String, Vec<u8>, _) = bot?;
        batch.add_upload(agent, &game, &name, &source, at)?;
    }
    Ok(())
}

/// A tournament game's result in schema 2.
#[derive(Deserialize)]
struct OldResult {
    seed: u64,
    reason: String,
    #[serde(default)]
    void: bool,
    sides: Vec<OldSide>,
}

#[derive(Deserialize)]
struct OldSide {
    rank: u8,
    score: u64,
    faults: u64,
    #[serde(default)]
    usage: ModelUsage,
}

fn move_tournament_games(batch: &Batch) -> Result<()> {
    let mut games = batch.connection.prepare(
        "SELECT old_games.id, key, result, replays.id FROM old_games LEFT JOIN replays ON replays.id = replay_id",
    )?;
    for row in games.query_map([], |row| row.try_into())? {
        let (id, key, result, replay): (i64, Key, String, Option<i64>) = row?;
        let side_of = |seat: Seat, replay: &Replay| {
            let sides = tiltyard_catalog::game(&replay.game).map_or(1, |game| game.about().sides);
            (seat.index() * sides / replay.seats.len()) as u8
        };
        if let Some((replay, game)) = replay.zip(read_again(batch, replay, side_of)) {
            let players =
                game.players.iter().map(|player| batch.player(Origin::of_entrant(&game.game, player), &player.name));
            add(batch, Some((id, &key)), &game, &players.collect::<Result<Vec<_>>>()?, replay)?;
            continue;
        }
        // With neither a replay nor a result, its fixture is left to be played again.
        let Ok(OldResult { seed, reason, void, sides }) = serde_json::from_str(&result) else { continue };
        let seat = |(side, &OldSide { rank, score, faults, usage })| SeatResult {
            side,
            rank,
            score,
            lost_turns: faults,
            usage,
            ..SeatResult::default()
        };
        let result =
            GameResult { seed, reason, void, seats: (0..).zip(&sides).map(seat).collect(), ..GameResult::default() };
        batch.add_result(Some(id), Some(&key), &result, replay)?;
        batch.add_seats(id, &result, std::iter::repeat((batch.player(Origin::Local, "unknown")?, "")))?;
    }
    Ok(())
}

fn move_matches(batch: &Batch) -> Result<()> {
    let sql = "SELECT matches.id, replays.id, status = 'finished',
                      coalesce(void_reason, iif(json_valid(outcome), outcome ->> 'reason', NULL), '')
               FROM matches LEFT JOIN replays ON replays.id = replay_id ORDER BY replay_id, matches.id";
    let matches: Vec<(MatchId, Option<i64>, bool, String)> = select(batch.connection, sql, [], |row| row.try_into())?;
    for (id, replay, is_finished, reason) in matches {
        let (names, players, seats) = move_seats(batch, id)?;
        let side_of = |seat: Seat, _: &Replay| seats.get(seat.index()).map_or(0, |seat| seat.side);
        let read = read_again(batch, replay, side_of);
        let is_its_own = |game: &FinishedGame| game.players.iter().map(|player| &player.name).eq(&names);
        let game = match (replay, read.filter(is_its_own)) {
            (Some(replay), Some(game)) => add(batch, None, &game, &players, replay)?,
            (None, _) if !is_finished => continue,
            _ => {
                let result = GameResult { reason, void: !is_finished, seats, ..GameResult::default() };
                let game = batch.add_result(None, None, &result, replay)?;
                batch.add_seats(game, &result, players.into_iter().map(|player| (player, "")))?;
                game
            }
        };
        batch.execute("UPDATE matches SET game_id = ?2 WHERE id = ?1", params![id, game])?;
    }
    Ok(())
}

/// Returns the names and the players in them, and how each did.
fn move_seats(batch: &Batch, id: MatchId) -> Result<(Vec<String>, Vec<PlayerId>, Vec<SeatResult>)> {
    let sql = "SELECT seat, name, kind, agent_id, ifnull(team, seat), ifnull(rank, 0), ifnull(score, 0), faults
               FROM old_match_seats WHERE match_id = ?1 ORDER BY seat";
    let move_seat = |(seat, name, kind, agent, side, rank, score, faults): (u8, _, _, _, _, _, i64, u32)| {
        let sitter = NewSeat { name, kind, agent };
        let player = batch.seated_player(&sitter)?;
        batch.execute(
            "INSERT INTO match_seats SELECT match_id, seat, ?3, name, kind, agent_id, first_seq, last_seq, payout
             FROM old_match_seats WHERE match_id = ?1 AND seat = ?2",
            params![id, seat, player],
        )?;
        Ok((
            sitter.name,
            player,
            SeatResult { side, rank, score: score.cast_unsigned(), lost_turns: faults.into(), ..SeatResult::default() },
        ))
    };
    select(batch.connection, sql, [id], |row| row.try_into())?.into_iter().map(move_seat).collect()
}

/// `None` if the replay is lost or damaged. Its game then keeps the result that it has.
fn read_again(batch: &Batch, replay: Option<i64>, side_of: impl Fn(Seat, &Replay) -> u8) -> Option<FinishedGame> {
    let (packed, mut replay) = stored_replay(batch.connection, replay)?;
    if !replay.faults.is_empty() {
        replay.attendance = tiltyard_catalog::attendance(&replay).ok()?;
    }
    let sides: Vec<u8> = Seat::all(replay.seats.len()).map(|seat| side_of(seat, &replay)).collect();
    Some(FinishedGame::new(replay, |seat| sides[seat.index()], Some(packed)))
}

fn stored_replay(connection: &Connection, id: Option<i64>) -> Option<(PackedReplay, Replay)> {
    let packed = PackedReplay::load(connection, id?).ok()?;
    let replay = Replay::parse(str::from_utf8(&packed.unpack().ok()?).ok()?).ok()?;
    Some((packed, replay))
}

/// Adds `game` around its stored replay, which is rewritten only to take its logs out.
fn add(
    batch: &Batch,
    keyed: Option<(i64, &Key)>,
    game: &FinishedGame,
    players: &[PlayerId],
    replay: i64,
) -> Result<i64> {
    let (id, key) = keyed.unzip();
    let id = batch.add_result(id, key, &game.result, Some(replay))?;
    batch.add_seats(id, &game.result, players.iter().copied().zip(game.players.iter().map(digest)))?;
    if !game.logs.is_empty() {
        batch.execute("UPDATE replays SET body = ?2 WHERE id = ?1", params![replay, game.replay.as_bytes()])?;
    }
    batch.add_logs(id, game).map(|()| id)
}
