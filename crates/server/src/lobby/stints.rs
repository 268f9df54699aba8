//! A stint is the matches that a hosted bot plays for one `join`.
//!
//! The transaction that ends one match writes the ticket for the next, and reserves its stake. So a crash at any moment
//! neither ends a stint nor makes it longer.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tiltyard_game::json;
use tiltyard_store::arena::{Ending, MatchSummary, Ticket};
use tiltyard_store::{AgentId, Batch, MatchId};
use tokio::sync::Notify;

use super::{Lobby, Request};
use crate::agents::{Activity, Agent};
use crate::error::{ApiError, ApiResult, Code};
use crate::lock;

/// Between a bot's tries to go back to its queue, while it is over its rate or the server has no room for it.
const RETRY_PAUSE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Stint {
    /// As the `join` gave it. 0 has no end.
    pub games: u32,
    /// The matches that are still to be played, the ticket's own included. It stays 0 where `games` is.
    pub left: u32,
}

impl Stint {
    /// `None` for a single match.
    pub fn new(games: Option<u32>) -> Option<Self> {
        games.filter(|&games| games != 1).map(|games| Self { games, left: games })
    }

    fn after_a_match(self) -> Option<Self> {
        (self.left != 1).then_some(Self { left: self.left.saturating_sub(1), ..self })
    }
}

/// What each agent that goes on now has a ticket for.
pub(crate) type Renewals = HashMap<AgentId, Request>;

/// As [`Batch::end_match`], with a new ticket for each stint that goes on and can pay for it.
pub(crate) fn end_match(
    batch: &Batch,
    id: MatchId,
    ending: &Ending,
) -> tiltyard_store::Result<(MatchSummary, Renewals)> {
    let tickets = batch.tickets_of(id)?;
    let (summary, mut renewals) = (batch.end_match(id, ending)?, Renewals::new());
    for ticket in tickets {
        let Some((request, stint)) = read_stint(&ticket) else { continue };
        let next = Request { stint: stint.after_a_match(), ..request };
        if next.stint.is_some() && batch.reserve(ticket.agent, next.terms.stake, &json::to_string(&next))? {
            renewals.insert(ticket.agent, next);
        }
    }
    Ok((summary, renewals))
}

fn read_stint(ticket: &Ticket) -> Option<(Request, Stint)> {
    let request: Request = json::parse(&ticket.request).ok()?;
    request.stint.map(|stint| (request, stint))
}

/// The agents that tables have handed back to the lobby.
#[derive(Default)]
pub(crate) struct Returning {
    agents: Mutex<Vec<Arc<Agent>>>,
    added: Notify,
}

impl Returning {
    pub fn add(&self, agent: Arc<Agent>) {
        lock(&self.agents).push(agent);
        self.added.notify_one();
    }
}

impl Lobby {
    /// Runs for as long as it is polled.
    pub async fn keep_requeuing(self: &Arc<Self>) {
        let Returning { agents, added } = &self.tables.returning;
        loop {
            added.notified().await;
            for agent in std::mem::take(&mut *lock(agents)) {
                let lobby = self.clone();
                tokio::spawn(async move {
                    while !lobby.settle_return(&agent).await {
                        tokio::time::sleep(RETRY_PAUSE).await;
                    }
                });
            }
        }
    }

    /// Puts the agent back in its queue, or ends its stint. Returns false if it has to wait.
    async fn settle_return(self: &Arc<Self>, agent: &Arc<Agent>) -> bool {
        let _desk = agent.desk.lock().await;
        if !matches!(agent.state().activity, Activity::Returning(_)) {
            return true;
        }
        if !self.rates.may_return(agent.id) {
            return false;
        }
        match self.requeue(agent).await {
            Ok(()) => true,
            Err(error) if will_pass(&error) => false,
            Err(error) => {
                tracing::info!("{} has left its queue: {}", agent.id, error.message);
                self.release(agent).await;
                true
            }
        }
    }

    async fn requeue(self: &Arc<Self>, agent: &Arc<Agent>) -> ApiResult<()> {
        let id = agent.id;
        let ticket = self.db.read(move |store| store.queued_ticket(id)).await?;
        let ticket = ticket.ok_or_else(|| ApiError::not_found("it asked to"))?;
        let request: Request = json::parse(&ticket.request).map_err(ApiError::bad)?;
        if let Some(code) = &request.terms.table {
            self.private_table(code).await?;
        }
        self.enqueue_with_ticket(agent, request).await
    }

    /// Has a stint wait for what stands in its way, if that will pass. Returns whether it does.
    pub(super) fn return_later(&self, agent: &Arc<Agent>, ticket: &Ticket, error: &ApiError) -> bool {
        let Some((request, _)) = read_stint(ticket).filter(|_| will_pass(error)) else { return false };
        agent.state().activity = Activity::Returning(request.into());
        self.tables.returning.add(agent.clone());
        true
    }

    /// Makes the agent's match the last of its stint. Returns whether it has a stint.
    pub(super) async fn end_stint(&self, agent: &Agent) -> ApiResult<bool> {
        let _desk = agent.desk.lock().await;
        let (id, is_playing) = (agent.id, matches!(agent.state().activity, Activity::Playing(_)));
        let end = move |batch: &Batch| {
            let Some((request, stint)) = batch.ticket(id)?.as_ref().and_then(read_stint) else { return Ok(false) };
            batch
                .amend_ticket(id, &json::to_string(&Request { stint: Some(Stint { left: 1, ..stint }), ..request }))?;
            // The match may have just ended, and then this is already the ticket for the next.
            if is_playing {
                batch.release(id)?;
            }
            Ok(true)
        };
        self.db.write(end).await
    }
}

fn will_pass(error: &ApiError) -> bool {
    matches!(error.code, Code::RateLimited | Code::Unavailable)
}
