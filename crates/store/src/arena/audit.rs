//! Checking the ledger against itself, and against the tickets and matches that it accounts for.

use serde::Serialize;

use crate::{Result, Store};

#[derive(Clone, Debug, Serialize)]
pub struct Audit {
    pub granted: i64,
    /// In agents' balances.
    pub available: i64,
    /// Staked in queues and in matches that have not ended.
    pub reserved: i64,
    pub rake: i64,
    pub transfers: i64,
    /// Empty if the ledger balances.
    pub problems: Vec<String>,
}

/// Each query describes the rows that break one rule.
const RULES: &[&str] = &[
    // A balance is the sum of its transfers.
    "SELECT format('account %s holds %d, but its transfers add up to %d', name, sum(stored), sum(moved)) FROM (
         SELECT name, balance AS stored, 0 AS moved FROM accounts
         UNION ALL SELECT credit, 0, amount FROM transfers
         UNION ALL SELECT debit, 0, -amount FROM transfers)
     GROUP BY name HAVING sum(stored) != sum(moved)",
    "SELECT format('account %s is overdrawn by %d', name, -balance) FROM accounts WHERE balance < 0 AND name != 'mint'",
    "SELECT format('%s still holds %d', name, balance) FROM accounts WHERE name GLOB 'pot:*' AND balance != 0",
    // What is held is what open tickets have staked.
    "SELECT format('account %s holds %d, but the stake is %d', name, sum(held), sum(staked)) FROM (
         SELECT name, balance AS held, 0 AS staked FROM accounts WHERE name GLOB 'held:*'
         UNION ALL SELECT 'held:' || agent_id, 0, stake FROM tickets)
     GROUP BY name HAVING sum(held) != sum(staked)",
    "SELECT format('match m%d has ended, but agt_%d still has a stake in it', match_id, agent_id)
     FROM tickets JOIN matches ON matches.id = match_id WHERE ended_at IS NOT NULL",
    // A result and its transfers agree.
    "SELECT format('match m%d took %d in stakes, but gave out %d', id, stake * count(*), sum(payout) + rake)
     FROM matches JOIN match_seats ON match_id = id WHERE status = 'finished'
     GROUP BY id HAVING stake * count(*) != sum(payout) + rake",
    "SELECT format('seat %d of match m%d won %d, but was paid %d', seat, match_id, payout, ifnull(amount, 0))
     FROM match_seats LEFT JOIN transfers
         ON transfers.name = format('payout:%d:%d', match_id, seat) AND credit = 'agent:' || agent_id
     WHERE payout != ifnull(amount, 0)",
];

impl Store {
    /// Reads one snapshot, so it is exact while the server runs.
    pub fn audit(&self) -> Result<Audit> {
        let _snapshot = self.snapshot()?;
        let total = |accounts: &str| -> Result<i64> {
            let sql = "SELECT ifnull(sum(balance), 0) FROM accounts WHERE name GLOB ?1";
            Ok(self.connection.query_row(sql, [accounts], |row| row.get(0))?)
        };
        let mut audit = Audit {
            granted: -total("mint")?,
            available: total("agent:*")?,
            reserved: total("held:*")?,
            rake: total("rake")?,
            transfers: self.connection.query_row("SELECT count(*) FROM transfers", [], |row| row.get(0))?,
            problems: Vec::new(),
        };
        let found = i128::from(audit.available) + i128::from(audit.reserved) + i128::from(audit.rake);
        if found != i128::from(audit.granted) {
            audit.problems.push(format!("{} credits were granted, but there are {found}", audit.granted));
        }
        for rule in RULES {
            audit.problems.extend(self.select(rule, [], |row| row.get::<_, String>(0))?);
        }
        Ok(audit)
    }
}
