//! What an organiser chooses.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Map;
use tiltyard_catalog::GameKind;
use tiltyard_game::{Descriptor, Json, json, text};
use tiltyard_store::Writer;
use tiltyard_tournament::Terms;

use crate::{Error, Result, Time};

const ID_CHARS: usize = 64;
const TITLE_CHARS: usize = 200;
const MOST_FINAL_ROUNDS: u32 = 1_000;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewContest {
    /// Lower-case letters, digits and hyphens.
    pub id: String,
    pub game: String,
    pub title: Option<String>,
    /// The game's own, and `size`. The rules are the latest unless they are named.
    pub options: Option<Map<String, Json>>,
    /// House players to measure against. By default, the game's usual one.
    pub house: Option<Vec<String>>,
    pub entry: Option<Admission>,
    /// By default, now.
    pub opens_at: Option<Time>,
    /// By default, when the organiser closes it.
    pub closes_at: Option<Time>,
    /// By default, as many as give each entrant 200 games.
    pub final_rounds: Option<u32>,
    /// Whether everyone may read the sources that played in the final, once it is over.
    pub publish_sources: Option<bool>,
}

/// Who may enter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Admission {
    #[default]
    Open,
    Invited,
}

/// As they are stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub version: u32,
    pub game: String,
    pub title: String,
    /// With the defaults written out.
    pub options: Json,
    pub size: u8,
    pub house: Vec<String>,
    pub entry: Admission,
    pub final_rounds: Option<u32>,
    pub publish_sources: bool,
}

impl Settings {
    const VERSION: u32 = 1;

    pub fn terms(&self, game: &'static dyn GameKind, seed: u64) -> Terms {
        Terms { game, options: self.options.clone(), team_size: self.size, deadline_ms: None, seed, masked: true }
    }
}

impl NewContest {
    pub fn create(self, writer: &Writer) -> Result<()> {
        let (id, opens_at, closes_at) = (self.id.clone(), self.opens_at.unwrap_or_else(Time::now), self.closes_at);
        let is_plain = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit() || letter == '-';
        if !(1..=ID_CHARS).contains(&id.len()) || !id.chars().all(is_plain) || id.starts_with('-') {
            return Err(Error::Invalid(format!(
                "a contest's id has 1 to {ID_CHARS} lower-case letters, digits and hyphens, such as spring-cup"
            )));
        }
        check_times(opens_at, closes_at)?;
        let (game, settings) = self.settle()?;
        // The usual house player is there for empty seats and for trials, even if it is not measured against.
        let mut house = settings.house.clone();
        house.extend(Some(game.default_house.to_owned()).filter(|usual| !settings.house.contains(usual)));
        let taken = Error::Taken(format!("there is a contest called `{id}` already; choose another id"));
        let created = writer.write(move |batch| {
            let times = (opens_at.0, closes_at.map(|time| time.0));
            let is_new = batch.create_contest(&id, &json::to_string(&settings), times, &house)?;
            if is_new {
                batch.log_action(Some(&id), "Created the contest.")?;
            }
            Ok(is_new)
        })?;
        created.then_some(()).ok_or(taken)
    }

    fn settle(self) -> Result<(&'static Descriptor, Settings)> {
        let game = tiltyard_catalog::game(&self.game).map_err(|error| Error::Invalid(error.to_string()))?;
        let about = game.about();
        let title = self.title.as_deref().map(str::trim).filter(|title| !title.is_empty()).unwrap_or(&self.id);
        if title.chars().count() > TITLE_CHARS || text::printable(title) != title {
            return Err(Error::Invalid(format!("a title is one line of up to {TITLE_CHARS} characters")));
        }
        if self.final_rounds.is_some_and(|rounds| !(1..=MOST_FINAL_ROUNDS).contains(&rounds)) {
            return Err(Error::Invalid(format!("`final_rounds` is from 1 to {MOST_FINAL_ROUNDS}")));
        }
        let mut options = self.options.unwrap_or_default();
        options.retain(|_, value| !value.is_null());
        let size = team_size(about, options.shift_remove("size"))?;
        check_names(about, &options)?;
        options.entry(Descriptor::RULES_OPTION).or_insert(about.rules_versions[about.rules_versions.len() - 1].into());
        let mut settings = Settings {
            version: Settings::VERSION,
            game: about.name.into(),
            title: title.into(),
            options: options.into(),
            size,
            house: house_players(about, self.house)?,
            entry: self.entry.unwrap_or_default(),
            final_rounds: self.final_rounds,
            publish_sources: self.publish_sources.unwrap_or(false),
        };
        settings.options =
            settings.terms(game, 0).completed().map_err(|error| Error::Invalid(error.to_string()))?.options;
        about.fit_a_server(&settings.options).map_err(|limit| Error::Invalid(format!("on a server {limit}")))?;
        Ok((about, settings))
    }
}

pub(crate) fn check_times(opens_at: Time, closes_at: Option<Time>) -> Result<()> {
    match closes_at {
        Some(time) if time <= Time::now() => Err(Error::Invalid(format!("the closing time, {time}, has passed"))),
        Some(time) if time <= opens_at => Err(Error::Invalid(format!("it would close at {time}, before it opens"))),
        _ => Ok(()),
    }
}

fn team_size(about: &Descriptor, size: Option<Json>) -> Result<u8> {
    let most = about.max_team_size();
    match size.map(|size| size.as_u64().and_then(|size| u8::try_from(size).ok())) {
        None => Ok(about.teams.as_ref().map_or(1, |teams| teams.default_size)),
        Some(Some(size)) if (1..=most).contains(&size) => Ok(size),
        Some(_) if most == 1 => Err(Error::Invalid(format!("{} has no teams; leave `size` out", about.title))),
        Some(_) => Err(Error::Invalid(format!("`size` is from 1 to {most}"))),
    }
}

fn check_names(about: &Descriptor, options: &Map<String, Json>) -> Result<()> {
    let known: Vec<_> = about.options.iter().map(|option| option.name).chain([Descriptor::RULES_OPTION]).collect();
    match options.keys().find(|name| !known.contains(&name.as_str())) {
        Some(name) => {
            Err(Error::Invalid(format!("{} has no option `{name}`; it has {}", about.title, known.join(", "))))
        }
        None => Ok(()),
    }
}

fn house_players(about: &Descriptor, chosen: Option<Vec<String>>) -> Result<Vec<String>> {
    let chosen = chosen.unwrap_or_else(|| vec![about.default_house.into()]);
    let known = || about.house_players.iter().map(|player| player.id);
    match chosen.iter().find(|id| about.house_player(id).is_none()) {
        Some(id) => {
            let known = known().collect::<Vec<_>>().join(", ");
            Err(Error::Invalid(format!("{} has no house player `{id}`; it has {known}", about.title)))
        }
        None => Ok(known().filter(|id| chosen.iter().any(|chosen| chosen == id)).map(String::from).collect()),
    }
}
