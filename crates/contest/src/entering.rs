//! What an entrant does.

use std::collections::HashMap;
use std::ops::ControlFlow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tiltyard_game::{json, text};
use tiltyard_players::{Check, Language, shuffle_seats};
use tiltyard_store::arena::{KeyHash, UploadLimits};
use tiltyard_store::contests::{Entered, Invitation, NewEntry, Redeemed, StoredEntrant, StoredEntry};
use tiltyard_store::{AgentId, Store, Writer};
use tiltyard_tournament::history::lost_turns;
use tiltyard_tournament::{Record, draw_seed};

use crate::{Admission, Contest, Error, Reader, Result, Status, Time, damaged};

/// As many as a tournament takes, with room for the house.
pub(crate) const MOST_ENTRANTS: usize = 900;
const WAITING_TRIALS: usize = 3;

/// An entrant's own account.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Entry {
    pub name: String,
    pub agent_id: AgentId,
    /// The version that plays.
    pub current: Option<u32>,
    pub removed: bool,
    /// Oldest first.
    pub versions: Vec<Version>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "EntryVersion")]
pub struct Version {
    pub version: u32,
    pub language: String,
    pub uploaded_at: Time,
    pub passed: bool,
    /// The first thing that its check found wrong.
    pub problem: Option<String>,
    /// On the ladder.
    pub games: u64,
    #[serde(flatten)]
    pub record: Record,
    /// The turns that it lost.
    pub faults: u64,
}

/// A house player's name, or the number of one of your own versions.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "`against` is a house player's name, or the number of one of your versions")]
#[schemars(inline)]
pub enum Opponent {
    Version(u32),
    House(String),
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "EntrySource")]
pub struct Source {
    pub version: u32,
    pub language: Language,
    pub source: String,
    /// Only for its owner and the organiser.
    pub check: Option<Check>,
}

/// Whom an invitation is for. Asking does not use it up.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Greeting {
    pub contest: String,
    pub name: String,
    pub used: bool,
}

impl Greeting {
    pub fn of(store: &Store, code: &str) -> Result<Self> {
        let unknown = || Error::NotFound("there is no such invitation; check that you have the whole link".into());
        let Invitation { contest, name, used, .. } = store.invitation(code.trim())?.ok_or_else(unknown)?;
        Ok(Self { contest, name, used })
    }
}

/// Makes an agent of an invitation, which then opens nothing more. Gives its contest too.
pub fn redeem(store: &Store, writer: &Writer, code: &str, key_hash: KeyHash) -> Result<(String, Redeemed)> {
    let (invitation, code) = (Greeting::of(store, code)?, code.trim().to_owned());
    let contest = Contest::load(store, &invitation.contest)?;
    if !invitation.used && contest.status() != Status::Upcoming {
        contest.check_open(Time::now())?;
    }
    if !invitation.used {
        contest.check_room()?;
    }
    let used = || {
        Error::Refused("this invitation has been used; if you have lost your key, the organiser can replace it".into())
    };
    Ok((invitation.contest, writer.write(move |batch| batch.redeem(&code, &key_hash))?.ok_or_else(used)?))
}

impl Contest {
    fn check_open(&self, at: Time) -> Result<()> {
        match self.status_at(at) {
            Status::Open => Ok(()),
            Status::Upcoming => Err(Error::Refused(format!("the contest opens at {}", Time(self.stored.opens_at)))),
            Status::Final | Status::Over => Err(self.closed()),
        }
    }

    fn closed(&self) -> Error {
        let when = self.stored.closes_at.map(|time| format!(" at {}", Time(time))).unwrap_or_default();
        Error::Refused(format!("the contest closed{when}, and its entries are frozen"))
    }

    fn check_room(&self) -> Result<()> {
        let full = || Error::Refused(format!("the contest is full, with {MOST_ENTRANTS} entrants"));
        (self.entrants.len() < MOST_ENTRANTS).then_some(()).ok_or_else(full)
    }

    /// Whether an upload of the agent's that arrived at this time is taken.
    pub fn check_may_enter(&self, agent: AgentId, at: Time) -> Result<()> {
        self.check_open(at)?;
        match (self.entrant(agent), self.settings.entry) {
            (Some(StoredEntrant { removed: true, .. }), _) => {
                Err(Error::Refused("the organiser has removed you from this contest".into()))
            }
            (None, Admission::Invited) => {
                Err(Error::Refused("this contest is by invitation; use the key that yours gave you".into()))
            }
            (None, _) => self.check_room(),
            _ => Ok(()),
        }
    }

    /// Stores an upload that [arrived in time](Self::check_may_enter), and gives its version.
    pub fn enter(
        &self,
        writer: &Writer,
        (agent, name): (AgentId, &str),
        (language, source): (Language, Vec<u8>),
        check: &Check,
        limits: UploadLimits,
    ) -> Result<u32> {
        let entry = NewEntry {
            contest: self.id().into(),
            agent,
            name: name.into(),
            language: language.to_string(),
            source,
            check: json::to_string(check),
            problem: (!check.passed()).then(|| check.problem().unwrap_or_default()),
        };
        match writer.write(move |batch| batch.enter(&entry, limits))? {
            Entered::Version(number) => Ok(number),
            Entered::Frozen => Err(self.closed()),
            Entered::TooManyVersions => Err(Error::OverLimit(format!(
                "an agent may keep {} versions, of {} MiB in all",
                limits.versions,
                limits.bytes >> 20
            ))),
        }
    }

    /// For an agent that has yet to enter an open contest, it has no versions.
    pub fn account(&self, store: &Store, agent: AgentId, agents_name: &str) -> Result<Entry> {
        let entrant = self.entrant(agent);
        if entrant.is_none() && self.settings.entry == Admission::Invited {
            return Err(Error::Refused("this contest is by invitation; use the key that yours gave you".into()));
        }
        let (ladder, own) = (self.ladder(), self.entries_of(agent).map(|entry| entry.id).collect::<Vec<_>>());
        let mut records: HashMap<usize, (Record, u64)> = HashMap::new();
        store.visit_contest_games(ladder.tournament, Some(&own), u32::MAX, |game| {
            let id = game.id.filter(|_| game.trial_of.is_none() && ladder.counts(self, &game.fixture.sides));
            if let Some(result) = id.map(|id| store.game(id)).transpose()?.map(|it| it.result).filter(|it| !it.void) {
                for (&entry, seats) in game.fixture.sides.iter().zip(result.sides()) {
                    let (record, faults) = records.entry(entry).or_default();
                    record.add_game(&result, &seats[0]);
                    *faults += lost_turns(seats);
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        let version = |entry: &StoredEntry| {
            let (record, faults) = records.get(&(entry.id as usize)).copied().unwrap_or_default();
            Version {
                version: entry.number,
                language: entry.language.clone(),
                uploaded_at: Time(entry.uploaded_at),
                passed: entry.passed,
                problem: entry.problem.clone(),
                games: record.games(),
                record,
                faults,
            }
        };
        Ok(Entry {
            name: entrant.map_or(agents_name, |entrant| &entrant.name).into(),
            agent_id: agent,
            current: entrant.and_then(|entrant| self.entry(entrant.current?)).map(|entry| entry.number),
            removed: entrant.is_some_and(|entrant| entrant.removed),
            versions: self.entries_of(agent).map(version).collect(),
        })
    }

    fn version(&self, agent: AgentId, number: u32) -> Result<&StoredEntry> {
        let found = self.entries_of(agent).find(|entry| entry.number == number);
        found.ok_or_else(|| Error::NotFound(format!("there is no version {number}")))
    }

    fn playable(&self, agent: AgentId, number: u32) -> Result<&StoredEntry> {
        let broken = || Error::Invalid(format!("version {number} did not pass its check, so it cannot play"));
        Some(self.version(agent, number)?).filter(|entry| entry.passed).ok_or_else(broken)
    }

    pub fn make_current(&self, writer: &Writer, agent: AgentId, number: u32) -> Result<()> {
        self.check_may_enter(agent, Time::now())?;
        let (id, entry) = (self.id().to_owned(), self.playable(agent, number)?.id);
        writer.write(move |batch| batch.make_current(&id, agent, entry))?.then_some(()).ok_or_else(|| self.closed())
    }

    /// Has the ladder play one unrated game, which only the agent and the organiser see.
    pub fn try_out(
        &self,
        store: &Store,
        writer: &Writer,
        agent: AgentId,
        number: u32,
        against: &Opponent,
    ) -> Result<()> {
        self.check_may_enter(agent, Time::now())?;
        let rival = match against {
            Opponent::Version(number) => self.playable(agent, *number)?,
            Opponent::House(player) => self.house_entry(player).ok_or_else(|| {
                let house: Vec<_> = self.sparring_partners().collect();
                Error::NotFound(format!("this contest's house players are {}", house.join(", ")))
            })?,
        };
        let ladder = self.stored.ladder;
        if store.unplayed_games(ladder)?.iter().filter(|game| game.trial_of == Some(agent)).count() >= WAITING_TRIALS {
            return Err(Error::Busy(format!("you have {WAITING_TRIALS} trials waiting; try again once one is played")));
        }
        let table = std::iter::once(self.playable(agent, number)?).chain(std::iter::repeat(rival));
        let seed = draw_seed(self.game.about());
        let sides = shuffle_seats(table.take(self.game.about().sides).map(|entry| entry.id as usize).collect(), seed);
        Ok(writer.write(move |batch| batch.extend_ladder(ladder, seed, sides, Some(agent))).map(drop)?)
    }

    /// Of a version, by default the current one.
    pub fn source(&self, store: &Store, reader: Reader, player: &str, number: Option<u32>) -> Result<Source> {
        let entrant = self.find_entrant(player)?;
        let is_own = [Reader::Organiser, Reader::Agent(entrant.agent)].contains(&reader);
        let current = entrant.current.and_then(|id| self.entry(id)).map_or(0, |entry| entry.number);
        let is_published = self.settings.publish_sources && self.status() == Status::Over && !entrant.removed;
        if !is_own && (!is_published || number.is_some_and(|number| number != current)) {
            return Err(Error::Refused("that source is private".into()));
        }
        let entry = self.version(entrant.agent, number.unwrap_or(current))?;
        let check = is_own.then(|| json::parse(&store.entry_check(entry.id)?).map_err(damaged)).transpose()?;
        let source = text::decode(&store.entry_source(entry.id)?).into_owned();
        Ok(Source { version: entry.number, language: entry.language.parse().map_err(damaged)?, source, check })
    }
}
