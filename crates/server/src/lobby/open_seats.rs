//! Agents that wait at the open seats of gatherings. Each seat is a queue that only its host's start empties.

use std::sync::Arc;

use super::{Lobby, Request, Waiter};
use crate::agents::{Activity, Agent};
use crate::error::ApiError;
use crate::lock;
use crate::table::Occupant;

/// Agents that have left their queues for a match. They go back unless it starts.
pub(crate) struct Called<'a> {
    lobby: &'a Lobby,
    agents: Vec<(Arc<Request>, Waiter)>,
}

impl Lobby {
    pub fn at_open_seat(&self, table: &str) -> Option<Arc<Agent>> {
        let queues = lock(&self.queues.0);
        let (_, waiters) = queues.iter().find(|(terms, _)| terms.table.as_deref() == Some(table))?;
        waiters.first().map(|waiter| waiter.agent.clone())
    }

    pub fn call_from_open_seats<'a>(&self, tables: impl Iterator<Item = &'a str>) -> Called<'_> {
        let mut queues = lock(&self.queues.0);
        let call = |table| {
            let (_, waiters) = queues.iter_mut().find(|(terms, _)| terms.table.as_deref() == Some(table))?;
            let Activity::Queued(request) = waiters.first()?.agent.state().activity.clone() else { return None };
            let waiter = waiters.remove(0);
            waiter.agent.state().activity = Activity::Seating(request.clone());
            Some((request, waiter))
        };
        let agents = tables.filter_map(call).collect();
        queues.retain(|_, waiters| !waiters.is_empty());
        Called { lobby: self, agents }
    }

    /// For codes that lead nowhere any more.
    pub async fn clear_open_seats<'a>(&self, tables: impl IntoIterator<Item = &'a str>) {
        for table in tables {
            while let Some(agent) = self.at_open_seat(table) {
                self.dequeue(&agent).await;
                let why = ApiError::not_found("the host has called off the game, or replaced this seat's code");
                agent.update(|state| state.turned_away = Some(why));
            }
        }
    }
}

impl Called<'_> {
    pub fn occupant(&self, table: &str) -> Option<Occupant> {
        let (_, waiter) = self.agents.iter().find(|(request, _)| request.terms.table.as_deref() == Some(table))?;
        Some(Occupant::Agent { agent: waiter.agent.clone(), bot: waiter.bot.clone() })
    }

    pub fn seated(mut self) {
        self.agents.clear();
    }
}

impl Drop for Called<'_> {
    fn drop(&mut self) {
        for (request, waiter) in self.agents.drain(..) {
            self.lobby.queues.add(&request, waiter, usize::MAX);
        }
    }
}
