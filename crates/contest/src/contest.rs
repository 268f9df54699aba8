//! One contest, as the store had it when it was read.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Map;
use tiltyard_catalog::GameKind;
use tiltyard_game::{Json, json, text};
use tiltyard_players::{Bot, Entrant, Language};
use tiltyard_store::arena::folded_name;
use tiltyard_store::contests::{StoredContest, StoredEntrant, StoredEntry};
use tiltyard_store::{AgentId, Store};
use tiltyard_tournament::history;

use crate::settings::Settings;
use crate::{Admission, Error, Result, Time, damaged};

pub struct Contest {
    pub(crate) stored: StoredContest,
    pub(crate) settings: Settings,
    pub game: &'static dyn GameKind,
    /// In the order of their agents.
    pub(crate) entrants: Vec<StoredEntrant>,
    /// In the order of their ids.
    pub(crate) entries: Vec<StoredEntry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Status {
    Upcoming,
    Open,
    /// The entries are closed, and the final is being played.
    Final,
    Over,
}

/// What anyone may know of a contest, its standings apart.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "AboutContest")]
pub struct About {
    pub id: String,
    pub title: String,
    pub game: String,
    pub status: Status,
    /// A map goes by its name.
    #[schemars(with = "Json")]
    pub options: Map<String, Json>,
    pub house: Vec<String>,
    /// The house players that a version can be tried against.
    pub sparring_partners: Vec<String>,
    pub entry: Admission,
    pub opens_at: Time,
    pub closes_at: Option<Time>,
    pub final_rounds: Option<u32>,
    pub publish_sources: bool,
    pub entrants: usize,
}

/// A ladder or a final, with the entry that each side of its fixtures stands for.
pub(crate) struct Stage<'a> {
    pub tournament: i64,
    pub is_final: bool,
    /// A house player that only filled the final's tables is not among them.
    pub entries: HashMap<usize, &'a StoredEntry>,
}

impl Contest {
    pub fn load(store: &Store, id: &str) -> Result<Self> {
        let unknown = || Error::NotFound(format!("there is no contest `{}`", text::printable(id)));
        Self::of(store, store.contest(id)?.ok_or_else(unknown)?)
    }

    /// Newest first.
    pub fn all(store: &Store) -> Result<Vec<About>> {
        store.contests()?.into_iter().map(|stored| Ok(Self::of(store, stored)?.about())).collect()
    }

    fn of(store: &Store, stored: StoredContest) -> Result<Self> {
        let settings: Settings = json::parse(&stored.settings).map_err(damaged)?;
        let game = tiltyard_catalog::game(&settings.game).map_err(damaged)?;
        // Nothing is deleted, so in this order every entry that an entrant names is there.
        let entrants = store.entrants(&stored.id)?;
        let mut entries = store.entries(&stored.id)?;
        let is_known = |agent| entrants.binary_search_by_key(&agent, |entrant| entrant.agent).is_ok();
        entries.retain(|entry| entry.agent.is_none_or(is_known));
        Ok(Self { stored, settings, game, entrants, entries })
    }

    pub fn id(&self) -> &str {
        &self.stored.id
    }

    /// The game's own, complete.
    pub fn options(&self) -> &Json {
        &self.settings.options
    }

    /// Rises with every change but a game.
    pub fn revision(&self) -> i64 {
        self.stored.revision
    }

    pub fn status(&self) -> Status {
        self.status_at(Time::now())
    }

    pub(crate) fn status_at(&self, Time(now): Time) -> Status {
        match self.stored {
            StoredContest { ended_at: Some(_), .. } => Status::Over,
            StoredContest { final_seed: Some(_), .. } => Status::Final,
            StoredContest { closes_at: Some(time), .. } if time <= now => Status::Final,
            StoredContest { opens_at, .. } if now < opens_at => Status::Upcoming,
            _ => Status::Open,
        }
    }

    pub fn about(&self) -> About {
        let Settings { game, title, house, entry, final_rounds, publish_sources, .. } = self.settings.clone();
        About {
            id: self.stored.id.clone(),
            title,
            game,
            status: self.status(),
            options: self.settings.terms(self.game, 0).shown_options(),
            house,
            sparring_partners: self.sparring_partners().map(String::from).collect(),
            entry,
            opens_at: Time(self.stored.opens_at),
            closes_at: self.stored.closes_at.map(Time),
            final_rounds,
            publish_sources,
            entrants: self.entrants.iter().filter(|entrant| !entrant.removed).count(),
        }
    }

    pub(crate) fn entrant(&self, agent: AgentId) -> Option<&StoredEntrant> {
        self.entrants.binary_search_by_key(&agent, |entrant| entrant.agent).ok().map(|index| &self.entrants[index])
    }

    /// By its agent's id, or by its name here in any letter case.
    pub(crate) fn find_entrant(&self, id_or_name: &str) -> Result<&StoredEntrant> {
        let (id, name) = (AgentId::parse(id_or_name), folded_name(id_or_name.trim()));
        let found = self.entrants.iter().find(|entrant| Some(entrant.agent) == id || entrant.folded_name == name);
        found.ok_or_else(|| Error::NotFound(format!("{} has no entrant `{}`", self.id(), text::printable(id_or_name))))
    }

    pub(crate) fn entry(&self, id: i64) -> Option<&StoredEntry> {
        self.entries.binary_search_by_key(&id, |entry| entry.id).ok().map(|index| &self.entries[index])
    }

    pub(crate) fn entries_of(&self, agent: AgentId) -> impl DoubleEndedIterator<Item = &StoredEntry> {
        self.entries.iter().filter(move |entry| entry.agent == Some(agent))
    }

    pub(crate) fn sparring_partners(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().filter_map(|entry| entry.house.as_deref())
    }

    pub(crate) fn house_entry(&self, player: &str) -> Option<&StoredEntry> {
        self.entries.iter().find(|entry| entry.house.as_deref() == Some(player))
    }

    /// Who plays now: each entrant's current version, and the house players that are measured against.
    pub(crate) fn field(&self) -> impl Iterator<Item = &StoredEntry> {
        let current = self.entrants.iter().filter(|entrant| !entrant.removed).filter_map(|it| self.entry(it.current?));
        current.chain(self.settings.house.iter().filter_map(|player| self.house_entry(player)))
    }

    pub(crate) fn name_of<'a>(&'a self, entry: &'a StoredEntry) -> &'a str {
        let entrant = entry.agent.and_then(|agent| self.entrant(agent));
        entrant.map(|entrant| &entrant.name).or(entry.house.as_ref()).map_or("", String::as_str)
    }

    pub(crate) fn removed(&self) -> impl Iterator<Item = AgentId> {
        self.entrants.iter().filter(|entrant| entrant.removed).map(|entrant| entrant.agent)
    }

    pub(crate) fn is_removed(&self, entry: &StoredEntry) -> bool {
        entry.agent.and_then(|agent| self.entrant(agent)).is_some_and(|entrant| entrant.removed)
    }

    /// The entry, ready to be seated under `name`.
    pub(crate) fn player(&self, store: &Store, entry: &StoredEntry, name: &str) -> tiltyard_store::Result<Entrant> {
        let player = match &entry.house {
            Some(id) => {
                Entrant::house(self.game.about(), id).ok_or_else(|| damaged(format!("{id} is no house player")))?
            }
            None => {
                Entrant::from_bot(Self::bot(entry.language.parse().map_err(damaged)?, &store.entry_source(entry.id)?))
            }
        };
        Ok(player.named(name))
    }

    /// Every entry has the same file name, so that an error tells nobody whose it is.
    pub fn bot(language: Language, source: &[u8]) -> Bot {
        Bot::new(format!("bot.{}", language.extension()), text::decode(source))
    }

    /// A game stops counting when anyone in it is removed.
    pub(crate) fn counts<'a>(&self, mut seated: impl Iterator<Item = &'a StoredEntry>) -> bool {
        seated.all(|entry| !self.is_removed(entry))
    }

    pub(crate) fn ladder(&self) -> Stage<'_> {
        let entries = self.entries.iter().map(|entry| (entry.id as usize, entry)).collect();
        Stage { tournament: self.stored.ladder, is_final: false, entries }
    }

    /// `None` until the contest is over, and after that if it had too few players for one.
    pub(crate) fn final_stage(&self, store: &Store) -> Result<Option<Stage<'_>>> {
        let Some(tournament) = self.stored.final_id else { return Ok(None) };
        let finalists: HashMap<_, _> =
            self.entries.iter().filter_map(|it| Some((it.final_name.as_ref()?, it))).collect();
        let names = history::ranked_names(store, tournament)?;
        let entries = names.iter().enumerate().filter_map(|(number, name)| Some((number, *finalists.get(name)?)));
        Ok(Some(Stage { tournament, is_final: true, entries: entries.collect() }))
    }
}

impl Stage<'_> {
    pub fn counts(&self, contest: &Contest, sides: &[usize]) -> bool {
        contest.counts(sides.iter().filter_map(|side| self.entries.get(side).copied()))
    }
}
