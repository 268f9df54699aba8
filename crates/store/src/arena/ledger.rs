//! Credits, by double entry: a transfer takes from one account what it gives to another, so the total is always zero.
//!
//! ```text
//!        grant            reserve            settle           payout
//! mint -------> agent ------------> held ------------> pot ------------> agent
//!                 ^                  |                  |
//!                 +---- release -----+                  +--------------> rake
//! ```

use std::fmt;

use rusqlite::{Connection, OptionalExtension, params};
use serde::Serialize;

use super::{AgentId, Batch, MatchId, now_ms};
use crate::{Result, Store};

/// The most credits that can exist: the largest integer that every JSON reader holds exactly.
pub const MAX_CREDITS: i64 = (1 << 53) - 1;

#[derive(Clone, Copy)]
pub(super) enum Account {
    Mint,
    Rake,
    Agent(AgentId),
    Held(AgentId),
    Pot(MatchId),
}

impl fmt::Display for Account {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Mint => formatter.write_str("mint"),
            Self::Rake => formatter.write_str("rake"),
            Self::Agent(agent) => write!(formatter, "agent:{}", agent.0),
            Self::Held(agent) => write!(formatter, "held:{}", agent.0),
            Self::Pot(id) => write!(formatter, "pot:{}", id.0),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Balance {
    pub agent_id: AgentId,
    pub name: String,
    /// Free to stake.
    pub balance: i64,
    /// Staked in a queue or a match that has not ended.
    pub reserved: i64,
}

/// What came of a grant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grant {
    Made,
    /// The same grant was made before, and nothing has changed.
    Repeated,
    /// The id was used for another agent or amount.
    Conflict,
    /// The amount is not positive, or would take the total past [`MAX_CREDITS`].
    OutOfRange,
}

impl Batch<'_> {
    /// Grants with the same `id` happen once.
    pub fn grant(&self, agent: AgentId, amount: i64, id: &str) -> Result<Grant> {
        let name = format!("grant:{id}");
        let mut select = self.connection.prepare_cached("SELECT credit, amount FROM transfers WHERE name = ?1")?;
        let earlier: Option<(String, i64)> = select.query_row([&name], |row| row.try_into()).optional()?;
        if let Some(earlier) = earlier {
            let same = earlier == (Account::Agent(agent).to_string(), amount);
            return Ok(if same { Grant::Repeated } else { Grant::Conflict });
        }
        if amount <= 0 || amount > MAX_CREDITS + balance(self.connection, Account::Mint)? {
            return Ok(Grant::OutOfRange);
        }
        self.transfer(&name, Account::Mint, Account::Agent(agent), amount)?;
        Ok(Grant::Made)
    }

    pub fn balance(&self, agent: AgentId) -> Result<i64> {
        balance(self.connection, Account::Agent(agent))
    }

    /// Fails if a transfer of this name exists, or if `from` has too little.
    pub(super) fn transfer(&self, name: &str, from: Account, to: Account, amount: i64) -> Result<()> {
        if amount == 0 {
            return Ok(());
        }
        let (from, to) = (from.to_string(), to.to_string());
        for (account, change) in [(&from, -amount), (&to, amount)] {
            self.execute("INSERT INTO accounts VALUES (?1, 0) ON CONFLICT DO NOTHING", [account])?;
            self.execute("UPDATE accounts SET balance = balance + ?2 WHERE name = ?1", params![account, change])?;
        }
        self.execute(
            "INSERT INTO transfers (name, debit, credit, amount, made_at) VALUES (?1, ?2, ?3, ?4, ?5)",
            params![name, from, to, amount, now_ms()],
        )?;
        Ok(())
    }
}

impl Store {
    /// What the agent is free to stake.
    pub fn balance(&self, agent: AgentId) -> Result<i64> {
        balance(&self.connection, Account::Agent(agent))
    }

    /// Every agent's credits, in order of registration.
    pub fn balances(&self) -> Result<Vec<Balance>> {
        self.select(
            "SELECT id, agents.name, ifnull(free.balance, 0), ifnull(held.balance, 0) FROM agents
             LEFT JOIN accounts free ON free.name = 'agent:' || id
             LEFT JOIN accounts held ON held.name = 'held:' || id
             ORDER BY id",
            [],
            |row| Ok(Balance { agent_id: row.get(0)?, name: row.get(1)?, balance: row.get(2)?, reserved: row.get(3)? }),
        )
    }
}

pub(super) fn balance(connection: &Connection, account: Account) -> Result<i64> {
    let mut select = connection.prepare_cached("SELECT balance FROM accounts WHERE name = ?1")?;
    Ok(select.query_row([account.to_string()], |row| row.get(0)).optional()?.unwrap_or(0))
}
