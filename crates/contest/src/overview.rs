//! What only the organiser sees: who has entered, and whose bot fails and why.

use std::ops::ControlFlow;

use schemars::JsonSchema;
use serde::Serialize;
use tiltyard_store::arena::Action;
use tiltyard_store::contests::StoredEntrant;
use tiltyard_store::{AgentId, Store};

use crate::{Contest, Invited, Result, Time};

const LOGGED_ACTIONS: u32 = 200;
/// How many of a version's latest games are looked through for a fault.
const WATCHED_GAMES: u32 = 10;

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Overview {
    pub entries: Vec<EntrantRow>,
    pub invitations: Vec<Invited>,
    /// Newest first.
    pub log: Vec<Action>,
    /// What `tiltyard history show` calls the final.
    pub final_tournament: Option<i64>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "ContestEntrant")]
pub struct EntrantRow {
    pub name: String,
    pub agent_id: AgentId,
    pub removed: bool,
    pub versions: u32,
    pub current: Option<u32>,
    pub uploaded_at: Option<Time>,
    /// Why its latest upload did not pass.
    pub problem: Option<String>,
    /// The latest fault of its current version in play.
    pub fault: Option<String>,
    pub fault_game: Option<i64>,
}

impl Contest {
    pub fn overview(&self, store: &Store, origin: &str) -> Result<Overview> {
        Ok(Overview {
            entries: self.entrants.iter().map(|entrant| self.entrant_row(store, entrant)).collect::<Result<_>>()?,
            invitations: self.invitations(store, origin)?,
            log: store.actions(Some(self.id()), LOGGED_ACTIONS)?,
            final_tournament: self.stored.final_id,
        })
    }

    pub fn invitations(&self, store: &Store, origin: &str) -> Result<Vec<Invited>> {
        Ok(store.invitations(self.id())?.into_iter().map(|invitation| Invited::new(invitation, origin)).collect())
    }

    fn entrant_row(&self, store: &Store, entrant: &StoredEntrant) -> Result<EntrantRow> {
        let (latest, current) =
            (self.entries_of(entrant.agent).next_back(), entrant.current.and_then(|id| self.entry(id)));
        let (mut fault, mut left) = (None, WATCHED_GAMES);
        store.visit_contest_games(self.stored.ladder, Some(entrant.current.as_slice()), u32::MAX, |game| {
            if let Some(id) = game.id {
                let result = store.game(id)?.result;
                let own = game
                    .fixture
                    .sides
                    .iter()
                    .zip(result.sides())
                    .filter(|(entry, _)| Some(**entry as i64) == entrant.current);
                fault = own.flat_map(|(_, seats)| seats).find_map(|seat| Some((seat.first_fault.clone()?, id)));
                left -= 1;
            }
            Ok(if fault.is_some() || left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        let (fault, fault_game) = fault.unzip();
        Ok(EntrantRow {
            name: entrant.name.clone(),
            agent_id: entrant.agent,
            removed: entrant.removed,
            versions: latest.map_or(0, |entry| entry.number),
            current: current.map(|entry| entry.number),
            uploaded_at: latest.map(|entry| Time(entry.uploaded_at)),
            problem: latest.and_then(|entry| entry.problem.clone()),
            fault,
            fault_game,
        })
    }
}
