//! The life of a match: its creation, and the one transaction that ends it.

use std::sync::PoisonError;

use rusqlite::{OptionalExtension, params};
use serde_json::Value;

use super::ledger::{self, Account};
use super::live_log::LiveLog;
use super::summary::summary;
use super::{AgentId, Batch, MatchId, MatchKind, MatchStatus, MatchSummary, SeatKind, now_ms, select};
use crate::{Error, FinishedGame, PackedGame, PackedReplay, PlayerId, Result, Store};

#[derive(Clone, Debug)]
pub struct NewMatch {
    pub game: String,
    pub kind: MatchKind,
    pub size: Option<u8>,
    pub stake: i64,
    pub seats: Vec<NewSeat>,
    /// JSON, kept for good.
    pub setup: String,
    /// JSON, dropped when the match ends.
    pub players: String,
}

#[derive(Clone, Debug)]
pub struct NewSeat {
    pub name: String,
    pub kind: SeatKind,
    /// It must hold a ticket for the match's stake.
    pub agent: Option<AgentId>,
}

/// All that is stored of a match, secrets included.
#[derive(Clone, Debug)]
pub struct MatchRecord {
    pub summary: MatchSummary,
    pub setup: String,
    pub players: Option<String>,
    /// One entry a line. A part that is missing shows as an empty line.
    pub log: String,
    /// How many parts have been appended.
    pub parts: u32,
    /// As last given to [`Batch::append_log`]. Empty once the match has ended.
    pub told: Vec<u32>,
}

#[derive(Clone, Debug)]
pub struct Ending {
    /// The outcome, or why the match is void. A void match releases its stakes, and pays nothing.
    pub outcome: Result<Value, String>,
    pub seats: Vec<SeatEnding>,
    /// `None` for a void match that could not be played back.
    pub game: Option<FinishedGame>,
    /// Every entry, one a line. It takes the place of those appended so far.
    pub log: PackedReplay,
    /// How many parts had been appended.
    pub parts: u32,
}

#[derive(Clone, Debug, Default)]
pub struct SeatEnding {
    /// From the pot. What is left of the pot is the rake.
    pub payout: i64,
    /// How many messages the seat had in all, with `match_end`.
    pub told: u32,
}

impl Batch<'_> {
    /// Stores matches that are played one after another. The first is live, and the others wait.
    pub fn create_series(&self, matches: &[NewMatch]) -> Result<Vec<MatchSummary>> {
        let first: i64 =
            self.connection.query_row("SELECT ifnull(max(id), 0) + 1 FROM matches", [], |row| row.get(0))?;
        let create = |(id, new): (i64, &NewMatch)| {
            let status = if id == first { MatchStatus::Live } else { MatchStatus::Waiting };
            self.execute(
                "INSERT INTO matches (id, game, kind, status, size, stake, series_first, series_length, created_at)
                 VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)",
                params![id, new.game, new.kind, status, new.size, new.stake, first, matches.len() as i64, now_ms()],
            )?;
            let sql = "INSERT INTO match_records (match_id, setup, players) VALUES (?1, ?2, ?3)";
            self.execute(sql, params![id, new.setup, new.players])?;
            (0..).zip(&new.seats).try_for_each(|(index, seat)| self.seat(MatchId(id), index, seat, new.stake))?;
            self.stored_summary(MatchId(id))
        };
        (first..).zip(matches).map(create).collect()
    }

    fn seat(&self, id: MatchId, index: u8, seat: &NewSeat, stake: i64) -> Result<()> {
        self.execute(
            "INSERT INTO match_seats (match_id, seat, name, kind, player_id, agent_id, first_seq)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, (SELECT last_seq + 1 FROM agents WHERE id = ?6))",
            params![id, index, seat.name, seat.kind, self.seated_player(seat)?, seat.agent],
        )?;
        let sql = "UPDATE tickets SET match_id = ?1 WHERE agent_id = ?2 AND stake = ?3 AND match_id IS NULL";
        let has_ticket = self.execute(sql, params![id, seat.agent, stake])? == 1;
        if !has_ticket && (seat.agent.is_some() || stake > 0) {
            return Err(Error::Damaged(format!("seat {index} of {id} has no ticket for a stake of {stake}")));
        }
        Ok(())
    }

    pub(crate) fn seated_player(&self, seat: &NewSeat) -> Result<PlayerId> {
        seat.agent.map_or_else(|| self.player(seat.kind.origin(), &seat.name), |agent| self.player_of(agent))
    }

    /// Makes a waiting match live.
    pub fn begin_match(&self, id: MatchId) -> Result<()> {
        self.execute("UPDATE matches SET status = 'live' WHERE id = ?1 AND status = 'waiting'", [id]).map(drop)
    }

    pub fn replace_setup(&self, id: MatchId, setup: &str) -> Result<()> {
        self.execute("UPDATE match_records SET setup = ?2 WHERE match_id = ?1", params![id, setup]).map(drop)
    }

    /// Stores the result and settles or releases the stakes. A match that has already ended stays as it is.
    pub fn end_match(&self, id: MatchId, ending: &Ending) -> Result<MatchSummary> {
        let before = self.stored_summary(id)?;
        if before.ended_at.is_some() {
            return Ok(before);
        }
        let rake = self.close_stakes(&before, ending)?;
        for (seat, end) in before.seats.iter().zip(&ending.seats) {
            let last_seq = seat.first_seq.map(|first| first as i64 + i64::from(end.told) - 1);
            self.execute(
                "UPDATE match_seats SET last_seq = ?3, payout = ?4 WHERE match_id = ?1 AND seat = ?2",
                params![id, seat.seat, last_seq, end.payout],
            )?;
            self.execute("UPDATE agents SET last_seq = ?2 WHERE id = ?1", params![seat.agent_id, last_seq])?;
        }
        let players: Vec<_> = before.seats.iter().map(|seat| seat.player_id).collect();
        let game = ending.game.as_ref().map(|game| self.add_game(game, &players, None)).transpose()?;
        let (status, outcome, void_reason) = match &ending.outcome {
            Ok(outcome) => (MatchStatus::Finished, Some(outcome.to_string()), None),
            Err(reason) => (MatchStatus::Void, None, Some(reason)),
        };
        self.execute(
            "UPDATE matches SET status = ?2, outcome = ?3, void_reason = ?4, rake = ?5, game_id = ?6, ended_at = ?7
             WHERE id = ?1",
            params![id, status, outcome, void_reason, rake, game, now_ms()],
        )?;
        let sql = "UPDATE match_records SET players = NULL, log = ?2 WHERE match_id = ?1";
        self.execute(sql, params![id, ending.log.as_bytes()])?;
        self.sweep_live_log(ending.parts)?;
        self.stored_summary(id)
    }

    /// Returns the rake.
    fn close_stakes(&self, summary: &MatchSummary, ending: &Ending) -> Result<i64> {
        let (id, pot) = (summary.match_id, Account::Pot(summary.match_id));
        let sql = "DELETE FROM tickets WHERE match_id = ?1 RETURNING id, agent_id, stake";
        for (ticket, agent, stake) in select(self.connection, sql, [id], |row| row.try_into())? {
            let to = if ending.outcome.is_ok() { pot } else { Account::Agent(agent) };
            self.close_ticket(ticket, agent, to, stake)?;
        }
        for (seat, end) in summary.seats.iter().zip(&ending.seats) {
            if let Some(agent) = seat.agent_id {
                self.transfer(&format!("payout:{}:{}", id.0, seat.seat), pot, Account::Agent(agent), end.payout)?;
            }
        }
        let rake = ledger::balance(self.connection, pot)?;
        self.transfer(&format!("rake:{}", id.0), pot, Account::Rake, rake)?;
        Ok(rake)
    }

    fn stored_summary(&self, id: MatchId) -> Result<MatchSummary> {
        summary(self.connection, id)?.ok_or_else(|| Error::Damaged(format!("match {id} is missing")))
    }
}

impl Store {
    /// The matches that have not ended, oldest first.
    pub fn open_matches(&self) -> Result<Vec<MatchId>> {
        self.select("SELECT id FROM matches WHERE ended_at IS NULL ORDER BY id", [], |row| row.get(0))
    }

    pub fn match_setup(&self, id: MatchId) -> Result<Option<String>> {
        let mut select = self.connection.prepare_cached("SELECT setup FROM match_records WHERE match_id = ?1")?;
        Ok(select.query_row([id], |row| row.get(0)).optional()?)
    }

    /// What is missing or is not text comes back empty or mangled, for the caller to find that it cannot be played.
    pub fn match_record(&self, id: MatchId) -> Result<Option<MatchRecord>> {
        // Taken before the snapshot, so that the index sees snapshots in order.
        let mut index = self.log_index.lock().unwrap_or_else(PoisonError::into_inner);
        let _snapshot = self.snapshot()?;
        let Some(summary) = summary(&self.connection, id)? else { return Ok(None) };
        let rows = if summary.ended_at.is_none() { index.rows_of(self, id)? } else { Vec::new() };
        drop(index);
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
        let sql = "SELECT CAST(setup AS BLOB), CAST(players AS BLOB), log FROM match_records WHERE match_id = ?1";
        let (setup, players, packed): (Vec<u8>, Option<Vec<u8>>, Option<Vec<u8>>) =
            self.select(sql, [id], |row| row.try_into())?.pop().unwrap_or_default();
        let LiveLog { lines, parts, told } = LiveLog::read(self, &rows)?;
        let log = packed.map_or(Ok(lines), |packed| PackedReplay::from_bytes(packed).unpack().map(text))?;
        Ok(Some(MatchRecord { summary, setup: text(setup), players: players.map(text), log, parts, told }))
    }

    /// `None` until the match has ended, and for a void match that could not be played back.
    pub fn packed_match(&self, id: MatchId) -> Result<Option<PackedGame>> {
        let sql = "SELECT game_id FROM matches WHERE id = ?1 AND game_id IS NOT NULL";
        self.select(sql, [id], |row| row.get(0))?.pop().map_or(Ok(None), |game| self.packed_game(game))
    }
}
