//! Tickets, which hold an agent's place and stake, and private tables.

use std::time::Duration;

use rusqlite::{OptionalExtension, Row, params};

use super::ledger::Account;
use super::{AgentId, Batch, MatchId, Sql, now_ms, select};
use crate::{Result, Store};

/// An agent's place in a queue.
#[derive(Clone, Debug)]
pub struct Ticket {
    pub agent: AgentId,
    /// JSON, as it was given to [`Batch::reserve`].
    pub request: String,
}

const SELECT_TICKETS: &str = "SELECT agent_id, request FROM tickets";

fn read_ticket(row: &Row) -> Sql<Ticket> {
    Ok(Ticket { agent: row.get(0)?, request: row.get(1)? })
}

impl Batch<'_> {
    /// Gives the agent a ticket and reserves its stake. Returns false, and changes nothing, if it has too few
    /// credits. Fails if it has a ticket already.
    pub fn reserve(&self, agent: AgentId, stake: i64, request: &str) -> Result<bool> {
        if self.balance(agent)? < stake {
            return Ok(false);
        }
        let sql = "INSERT INTO tickets (agent_id, stake, request) VALUES (?1, ?2, ?3)";
        self.execute(sql, params![agent, stake, request])?;
        let name = format!("reserve:{}", self.connection.last_insert_rowid());
        self.transfer(&name, Account::Agent(agent), Account::Held(agent), stake)?;
        Ok(true)
    }

    /// The agent's ticket, whether it is in a queue or at a table.
    pub fn ticket(&self, agent: AgentId) -> Result<Option<Ticket>> {
        Ok(select(self.connection, &format!("{SELECT_TICKETS} WHERE agent_id = ?1"), [agent], read_ticket)?.pop())
    }

    /// The tickets of a match that has not ended, oldest first.
    pub fn tickets_of(&self, id: MatchId) -> Result<Vec<Ticket>> {
        select(self.connection, &format!("{SELECT_TICKETS} WHERE match_id = ?1 ORDER BY id"), [id], read_ticket)
    }

    pub fn amend_ticket(&self, agent: AgentId, request: &str) -> Result<()> {
        self.execute("UPDATE tickets SET request = ?2 WHERE agent_id = ?1", params![agent, request]).map(drop)
    }

    /// Takes the agent out of its queue and gives back its stake. Does nothing if it is in no queue.
    pub fn release(&self, agent: AgentId) -> Result<()> {
        let sql = "DELETE FROM tickets WHERE agent_id = ?1 AND match_id IS NULL RETURNING id, stake";
        let ticket = self.connection.prepare_cached(sql)?.query_row([agent], |row| row.try_into()).optional()?;
        ticket.map_or(Ok(()), |(id, stake)| self.close_ticket(id, agent, Account::Agent(agent), stake))
    }

    /// Releasing and settling use one name, so the ledger itself refuses to do both.
    pub(super) fn close_ticket(&self, ticket: i64, agent: AgentId, to: Account, stake: i64) -> Result<()> {
        self.transfer(&format!("close:{ticket}"), Account::Held(agent), to, stake)
    }

    /// Opens a private table. Of the agent's tables, the newest `most` are kept.
    pub fn open_table(&self, code: &str, agent: AgentId, terms: &str, most: u32) -> Result<()> {
        self.execute("INSERT INTO private_tables VALUES (?1, ?2, ?3, ?4)", params![code, agent, terms, now_ms()])?;
        self.execute(
            "DELETE FROM private_tables WHERE rowid IN (
                 SELECT rowid FROM private_tables WHERE agent_id = ?1
                 ORDER BY created_at DESC, rowid DESC LIMIT -1 OFFSET ?2)",
            params![agent, most],
        )?;
        Ok(())
    }
}

impl Store {
    /// The tickets that are still in a queue, oldest first.
    pub fn queued_tickets(&self) -> Result<Vec<Ticket>> {
        self.select(&format!("{SELECT_TICKETS} WHERE match_id IS NULL ORDER BY id"), [], read_ticket)
    }

    pub fn queued_ticket(&self, agent: AgentId) -> Result<Option<Ticket>> {
        Ok(self
            .select(&format!("{SELECT_TICKETS} WHERE agent_id = ?1 AND match_id IS NULL"), [agent], read_ticket)?
            .pop())
    }

    /// The terms of a private table that was opened within `lifetime`.
    pub fn table_terms(&self, code: &str, lifetime: Duration) -> Result<Option<String>> {
        let oldest = now_ms() - lifetime.as_millis() as i64;
        let sql = "SELECT terms FROM private_tables WHERE code = ?1 AND created_at >= ?2";
        Ok(self.connection.prepare_cached(sql)?.query_row(params![code, oldest], |row| row.get(0)).optional()?)
    }
}
