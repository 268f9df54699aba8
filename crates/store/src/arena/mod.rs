//! What the server keeps: agents, their bots, queues, matches and credits.
//!
//! Reads are methods of [`Store`]. Writes are methods of [`Batch`], which is one transaction:
//! [`Store::write`] commits a batch at once, and a [`Writer`] lets many share one commit.

mod agents;
mod audit;
mod bots;
mod history;
mod ids;
mod ledger;
mod lobby;
mod matches;
mod summary;
#[cfg(test)]
mod tests;
mod writer;

use std::time::{SystemTime, UNIX_EPOCH};

use rusqlite::{Connection, Params, Row, Transaction, TransactionBehavior};

use crate::{Result, Store};

pub(crate) use agents::folded_name;
pub use agents::{Agent, KeyHash};
pub use audit::Audit;
pub use bots::HostedBot;
pub use history::{MatchFilter, PlayerRecord, RatedMatch, RatedSeat};
pub use ids::{AgentId, MatchId};
pub use ledger::{Balance, Grant, MAX_CREDITS};
pub use lobby::Ticket;
pub use matches::{Ending, MatchRecord, NewMatch, NewSeat, SeatEnding};
pub use summary::{MatchKind, MatchStatus, MatchSummary, SeatKind, SeatSummary, Series};
pub use writer::{Batch, Writer};

fn now_ms() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |elapsed| elapsed.as_millis() as i64)
}

impl Store {
    fn select<T>(&self, sql: &str, parameters: impl Params, read: impl FnMut(&Row) -> Sql<T>) -> Result<Vec<T>> {
        select(&self.connection, sql, parameters, read)
    }

    /// Until it is dropped, reads see the store as it was at the first of them. It holds up no writer.
    fn snapshot(&self) -> Result<Transaction<'_>> {
        Ok(Transaction::new_unchecked(&self.connection, TransactionBehavior::Deferred)?)
    }
}

type Sql<T> = rusqlite::Result<T>;

fn select<T>(
    connection: &Connection,
    sql: &str,
    parameters: impl Params,
    read: impl FnMut(&Row) -> Sql<T>,
) -> Result<Vec<T>> {
    Ok(connection.prepare_cached(sql)?.query_map(parameters, read)?.collect::<Sql<_>>()?)
}
