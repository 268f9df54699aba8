//! What the server keeps: agents, their bots, queues, matches and credits.

mod actions;
mod agents;
mod audit;
mod bots;
mod fair_play;
mod gatherings;
mod history;
mod ledger;
mod live_log;
mod lobby;
mod matches;
mod names;
mod summary;
#[cfg(test)]
mod tests;

pub use actions::Action;
pub use agents::{Agent, KeyHash};
pub use audit::Audit;
pub use bots::{HostedBot, UploadLimits, Uploaded};
pub use gatherings::StoredGathering;
pub use history::MatchFilter;
pub use ledger::{Balance, Grant, MAX_CREDITS};
pub(crate) use live_log::LogIndex;
pub use lobby::Ticket;
pub use matches::{Ending, MatchRecord, NewMatch, NewSeat, SeatEnding};
pub use names::{folded_name, proper_name};
pub use summary::{MatchKind, MatchStatus, MatchSummary, SeatKind, SeatSummary, Series};

use crate::sql::{Sql, now_ms, select};
use crate::{AgentId, Batch, MatchId};
