//! A contest's standings: the ladder's while it is open, and the final's once it is over.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::Serialize;
use tiltyard_store::contests::StoredEntry;
use tiltyard_store::{AgentId, Store};
use tiltyard_tournament::{Ranking, Rated, SeatAdvantage, Standing};

use crate::contest::Stage;
use crate::{Contest, Result};

/// Games against a version that has been replaced still tell, if that version is rated too. A fit takes time with
/// the cube of its players, so only the latest are.
const RATED_OLD_VERSIONS: usize = 60;

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Standings {
    pub standings: Vec<Row>,
    /// Whether they are the final's.
    pub is_final: bool,
    pub games: u32,
    /// The entrants whose version has no result yet.
    pub unrated: Vec<String>,
    pub seat_advantages: Vec<SeatAdvantage>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "ContestStanding")]
pub struct Row {
    #[serde(flatten)]
    pub standing: Standing,
    /// These three are null for a house player.
    pub agent_id: Option<AgentId>,
    pub version: Option<u32>,
    /// Its rank among the entrants alone.
    pub place: Option<usize>,
}

impl Contest {
    pub fn standings(&self, store: &Store) -> Result<Standings> {
        let stage = self.final_stage(store)?.unwrap_or_else(|| self.ladder());
        let rated = if stage.is_final { self.rated_in_final(&stage) } else { self.rated_on_ladder() };
        let Ranking { rows, seat_advantages, games } =
            Ranking::of(store, (stage.tournament, &self.settings.game), &rated, |sides| stage.counts(self, sides))?;
        let entrants_above =
            |rank| rows.iter().filter(|(number, row)| row.rank < rank && stage.entries[number].agent.is_some()).count();
        let row = |(number, standing): &(usize, Standing)| {
            let StoredEntry { agent, number, .. } = *stage.entries[number];
            let (version, place) = agent.map(|_| (number, 1 + entrants_above(standing.rank))).unzip();
            Row { standing: standing.clone(), agent_id: agent, version, place }
        };
        let standings: Vec<_> = rows.iter().map(row).collect();
        let is_unrated =
            |entry: &&StoredEntry| entry.agent.is_some() && standings.iter().all(|row| row.agent_id != entry.agent);
        let unrated = self.field().filter(is_unrated).map(|entry| self.name_of(entry).to_owned()).collect();
        Ok(Standings { standings, is_final: stage.is_final, games, unrated, seat_advantages })
    }

    fn rated_on_ladder(&self) -> Vec<Rated> {
        let rated =
            |entry: &StoredEntry, name: Option<&str>| Rated { number: entry.id as usize, name: name.map(String::from) };
        let mut all: Vec<_> = self.field().map(|entry| rated(entry, Some(self.name_of(entry)))).collect();
        let is_unlisted =
            |entry: &&StoredEntry| entry.passed && all.iter().all(|listed| listed.number != entry.id as usize);
        let (house, old): (Vec<_>, Vec<_>) = self
            .entries
            .iter()
            .rev()
            .filter(is_unlisted)
            .filter(|it| !self.is_removed(it))
            .partition(|it| it.house.is_some());
        // Each entrant's latest comes before anyone's second latest.
        let mut seen: HashMap<_, u32> = HashMap::new();
        let mut turn = |entry: &StoredEntry| *seen.entry(entry.agent).and_modify(|count| *count += 1).or_default();
        let mut old: Vec<_> = old.into_iter().map(|entry| (turn(entry), entry)).collect();
        old.sort_by_key(|(turn, _)| *turn);
        all.extend(
            old.into_iter()
                .take(RATED_OLD_VERSIONS)
                .map(|(_, entry)| entry)
                .chain(house)
                .map(|entry| rated(entry, None)),
        );
        all
    }

    /// The number after the last finalist's is that of the house player that filled short tables.
    fn rated_in_final(&self, stage: &Stage) -> Vec<Rated> {
        let name = |number| stage.entries.get(&number).map(|entry| self.name_of(entry).to_owned());
        (0..=stage.entries.len()).map(|number| Rated { number, name: name(number) }).collect()
    }
}
