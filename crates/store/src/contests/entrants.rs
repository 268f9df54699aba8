//! Who is in a contest, and who is invited to be.

use rusqlite::{OptionalExtension, Row, params};

use crate::arena::{KeyHash, folded_name};
use crate::sql::Sql;
use crate::{AgentId, Batch, Result, Store};

#[derive(Clone, Debug)]
pub struct StoredEntrant {
    pub agent: AgentId,
    /// In this contest. No other entrant of it has the same, in any letter case.
    pub name: String,
    pub folded_name: String,
    /// The entry that plays.
    pub current: Option<i64>,
    pub removed: bool,
}

#[derive(Clone, Debug)]
pub struct Invitation {
    pub contest: String,
    pub name: String,
    pub code: String,
    pub used: bool,
}

/// The agent that an invitation has become.
#[derive(Clone, Debug)]
pub struct Redeemed {
    pub agent: AgentId,
    pub name: String,
}

/// `name`, and then `name 2`, `name 3` and so on.
fn variants(name: &str) -> impl Iterator<Item = String> {
    std::iter::once(name.to_owned()).chain((2..).map(move |number| format!("{name} {number}")))
}

impl Batch<'_> {
    /// Does nothing if the name has an invitation already, so that links which have been sent go on working.
    pub fn invite(&self, contest: &str, name: &str, code: &str) -> Result<()> {
        let sql = "INSERT INTO invitations VALUES (?1, ?2, ?3, ?4, NULL) ON CONFLICT DO NOTHING";
        self.execute(sql, params![code, contest, name, folded_name(name)]).map(drop)
    }

    /// Returns whether the name had one that was unused.
    pub fn withdraw_invitation(&self, contest: &str, name: &str) -> Result<bool> {
        let sql = "DELETE FROM invitations WHERE contest_id = ?1 AND folded_name = ?2 AND agent_id IS NULL";
        Ok(self.execute(sql, params![contest, folded_name(name)])? == 1)
    }

    /// Registers an agent for an unused invitation, and admits it. If another agent has its name, the agent's gets a
    /// number, and the entrant's does not.
    pub fn redeem(&self, code: &str, key_hash: &KeyHash) -> Result<Option<Redeemed>> {
        let sql = "SELECT contest_id, name FROM invitations WHERE code = ?1 AND agent_id IS NULL";
        let found = self.connection.query_row(sql, [code], |row| <(String, String)>::try_from(row)).optional()?;
        let Some((contest, invited)) = found else { return Ok(None) };
        let register = |name: String| {
            self.register(&name, key_hash).map(|agent| Some(Redeemed { agent: agent?, name })).transpose()
        };
        let redeemed = variants(&invited).find_map(register).expect("some number is free")?;
        self.execute("UPDATE invitations SET agent_id = ?2 WHERE code = ?1", params![code, redeemed.agent])?;
        self.admit(&contest, redeemed.agent, &invited).map(|()| Some(redeemed))
    }

    /// Does nothing if the agent is an entrant already.
    pub(super) fn admit(&self, contest: &str, agent: AgentId, name: &str) -> Result<()> {
        let sql = "SELECT 1 FROM entrants WHERE contest_id = ?1 AND agent_id = ?2";
        if self.connection.prepare_cached(sql)?.exists(params![contest, agent])? {
            return Ok(());
        }
        for name in variants(name) {
            if !self.is_name_taken(contest, agent, &name)? {
                let sql = "INSERT INTO entrants (contest_id, agent_id, name, folded_name) VALUES (?1, ?2, ?3, ?4)";
                self.execute(sql, params![contest, agent, name, folded_name(&name)])?;
                break;
            }
        }
        self.revise_contest(contest)
    }

    /// By another entrant, a house player, or someone whose invitation is waiting.
    fn is_name_taken(&self, contest: &str, agent: AgentId, name: &str) -> Result<bool> {
        let mut select = self.connection.prepare_cached(
            "SELECT 1 FROM entrants WHERE contest_id = ?1 AND folded_name = ?2 AND agent_id != ?3
             UNION ALL SELECT 1 FROM entries WHERE contest_id = ?1 AND agent_id IS NULL AND house = ?2
             UNION ALL SELECT 1 FROM invitations WHERE contest_id = ?1 AND folded_name = ?2 AND agent_id IS NULL",
        )?;
        Ok(select.exists(params![contest, folded_name(name), agent])?)
    }

    /// Returns false if the name is taken.
    pub fn rename_entrant(&self, contest: &str, agent: AgentId, name: &str) -> Result<bool> {
        if self.is_name_taken(contest, agent, name)? {
            return Ok(false);
        }
        let sql = "UPDATE entrants SET name = ?3, folded_name = ?4 WHERE contest_id = ?1 AND agent_id = ?2";
        self.execute(sql, params![contest, agent, name, folded_name(name)])?;
        self.revise_contest(contest).map(|()| true)
    }

    pub fn set_entrant_removed(&self, contest: &str, agent: AgentId, removed: bool) -> Result<()> {
        let sql = "UPDATE entrants SET removed = ?3 WHERE contest_id = ?1 AND agent_id = ?2";
        self.execute(sql, params![contest, agent, removed])?;
        self.revise_contest(contest)
    }
}

impl Store {
    /// In the order that their agents were registered.
    pub fn entrants(&self, contest: &str) -> Result<Vec<StoredEntrant>> {
        let sql = "SELECT agent_id, name, folded_name, current_id, removed FROM entrants
                   WHERE contest_id = ?1 ORDER BY agent_id";
        self.select(sql, [contest], |row| {
            let (agent, name, folded_name, current, removed) = row.try_into()?;
            Ok(StoredEntrant { agent, name, folded_name, current, removed })
        })
    }

    /// In the order that they were made.
    pub fn invitations(&self, contest: &str) -> Result<Vec<Invitation>> {
        let sql =
            "SELECT contest_id, name, code, agent_id NOT NULL FROM invitations WHERE contest_id = ?1 ORDER BY rowid";
        self.select(sql, [contest], read_invitation)
    }

    pub fn invitation(&self, code: &str) -> Result<Option<Invitation>> {
        let sql = "SELECT contest_id, name, code, agent_id NOT NULL FROM invitations WHERE code = ?1";
        Ok(self.select(sql, [code], read_invitation)?.pop())
    }
}

fn read_invitation(row: &Row) -> Sql<Invitation> {
    Ok(Invitation { contest: row.get(0)?, name: row.get(1)?, code: row.get(2)?, used: row.get(3)? })
}
