//! Pairs of entrants that the organiser may want to look at.

use std::ops::ControlFlow;

use schemars::JsonSchema;
use serde::Serialize;
use tiltyard_game::text;
use tiltyard_store::{AgentId, Store};
use tiltyard_tournament::audit::{Dealings, Kind, Suspicion, given_sources, similar_sources};

use crate::{Contest, Result};

/// Of each entrant's latest versions that passed, besides its current one.
const COMPARED_VERSIONS: usize = 4;

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "ContestSuspicion")]
pub struct SuspiciousPair {
    pub names: [String; 2],
    pub agent_ids: [AgentId; 2],
    pub kind: Kind,
    /// It calls them "the first" and "the second".
    pub evidence: String,
    /// A few of the games that tell most.
    pub games: Vec<i64>,
}

impl Contest {
    /// It only flags: what follows is the organiser's to decide. Those who are removed are left out.
    pub fn audit(&self, store: &Store) -> Result<Vec<SuspiciousPair>> {
        let pair = |Suspicion { players, kind, evidence, games }| {
            let [first, second] = players.map(|number| self.entrants.get(number));
            let entrants = [first?, second?];
            let (names, agent_ids) = (entrants.map(|it| it.name.clone()), entrants.map(|it| it.agent));
            Some(SuspiciousPair { names, agent_ids, kind, evidence, games })
        };
        Ok(self.copies(store)?.into_iter().chain(self.dealings(store)?.suspicions()).filter_map(pair).collect())
    }

    fn copies(&self, store: &Store) -> Result<Vec<Suspicion>> {
        let mut sources = Vec::new();
        for (number, entrant) in self.entrants.iter().enumerate().filter(|(_, entrant)| !entrant.removed) {
            let others = self.entries_of(entrant.agent).rev().filter(|it| it.passed && Some(it.id) != entrant.current);
            for entry in entrant.current.into_iter().chain(others.take(COMPARED_VERSIONS).map(|entry| entry.id)) {
                sources.push((number, text::decode(&store.entry_source(entry)?).into_owned()));
            }
        }
        let common = given_sources(self.game.about());
        Ok(similar_sources(&sources.iter().map(|(number, text)| (*number, text.as_str())).collect::<Vec<_>>(), &common))
    }

    /// An entrant is one player over all of its versions. House players are numbered after the entrants.
    fn dealings(&self, store: &Store) -> Result<Dealings> {
        let mut dealings = Dealings::default();
        for stage in [self.ladder()].into_iter().chain(self.final_stage(store)?) {
            let player = |side: usize| {
                let entry = stage.entries.get(&side)?;
                match entry.agent {
                    Some(agent) => self.entrants.binary_search_by_key(&agent, |entrant| entrant.agent).ok(),
                    None => {
                        self.entries.iter().position(|it| it.id == entry.id).map(|index| self.entrants.len() + index)
                    }
                }
            };
            store.visit_contest_games(stage.tournament, None, u32::MAX, |game| {
                let sides = &game.fixture.sides;
                if let Some(id) = game.id.filter(|_| game.trial_of.is_none() && stage.counts(self, sides)) {
                    let game = store.game(id)?;
                    let players = game.result.seats.iter().map(|seat| player(*sides.get(usize::from(seat.side))?));
                    dealings.add(&players.collect::<Vec<_>>(), &game);
                }
                Ok(ControlFlow::Continue(()))
            })?;
        }
        Ok(dealings)
    }
}
