//! The terms on which the server offers each game. Every game in the catalog is offered, as its descriptor has it.

use std::sync::LazyLock;
use std::time::Duration;

use serde_json::{Map, json};
use tiltyard_catalog::GameKind;
use tiltyard_game::{Descriptor, GameOption, Json, Lineup, OptionValue, PlayerInfo, PlayerKind, text};

use crate::error::{ApiError, ApiResult, Code};
use crate::limits;

const TURN_DEADLINE_MS: u64 = 60_000;

pub(crate) type Options = Map<String, Json>;

pub(crate) struct Offer {
    pub name: &'static str,
    pub kind: &'static dyn GameKind,
    pub about: &'static Descriptor,
    /// The time for a turn, unless the operator or the table sets it.
    pub deadline_ms: u64,
    /// Of the options that a client may set, apart from switches.
    defaults: Options,
}

pub(crate) fn all() -> &'static [Offer] {
    static OFFERS: LazyLock<Vec<Offer>> =
        LazyLock::new(|| tiltyard_catalog::games().into_iter().map(Offer::new).collect());
    &OFFERS
}

pub(crate) fn named(name: &str) -> ApiResult<&'static Offer> {
    all().iter().find(|offer| offer.name == name).ok_or_else(|| {
        let names: Vec<_> = all().iter().map(|offer| offer.name).collect();
        ApiError::bad(format!("there is no game called `{name}`; the games are {}", names.join(" and ")))
    })
}

/// For a game that is named by a path.
pub(crate) fn as_not_found(error: ApiError) -> ApiError {
    ApiError { code: Code::NotFound, ..error }
}

impl Offer {
    fn new(kind: &'static dyn GameKind) -> Self {
        let about = kind.about();
        let default = |option: &GameOption| match option.value {
            OptionValue::Number { default, .. } => Some((option.name.to_owned(), default.into())),
            OptionValue::Document { built_in, .. } => Some((option.name.to_owned(), built_in[0].into())),
            OptionValue::Switch => None,
        };
        let rules = (Descriptor::RULES_OPTION.to_owned(), about.rules_versions[0].into());
        Self {
            name: about.name,
            kind,
            about,
            deadline_ms: if about.real_time { about.default_deadline.as_millis() as u64 } else { TURN_DEADLINE_MS },
            defaults: about.options.iter().filter_map(default).chain([rules]).collect(),
        }
    }

    /// Whether its players know things that the others do not. Then its seed is one of them.
    pub fn has_secrets(&self) -> bool {
        self.about.has_secret_seed
    }

    /// The time for a turn of a bot that the server runs. A table's deadline can be a day, which no bot gets to spend of
    /// this machine's time, and a table that is quick for its agents must not time out its bots.
    pub fn bot_deadline(&self, table_ms: u64) -> Duration {
        Duration::from_millis(table_ms).min(self.about.default_deadline).max(Duration::from_secs(1))
    }

    /// `None` for a game without teams.
    pub fn team_size(&self, asked: Option<u8>) -> ApiResult<Option<u8>> {
        match (asked.unwrap_or(1), self.about.max_team_size()) {
            (1, 1) => Ok(None),
            (_, 1) => Err(ApiError::bad(format!("{} has no teams; leave `size` out", self.name))),
            (size, most) if (1..=most).contains(&size) => Ok(Some(size)),
            (_, most) => Err(ApiError::bad(format!("`size` is from 1 to {most}"))),
        }
    }

    pub fn seats(&self, size: Option<u8>) -> usize {
        self.about.sides * usize::from(size.unwrap_or(1))
    }

    /// With the defaults written out, so that a stored match does not depend on them.
    pub fn complete(&self, options: &Options) -> Options {
        let is_off = |name: &str, value: &Json| {
            let is_switch = |option: &GameOption| option.name == name && matches!(option.value, OptionValue::Switch);
            *value == false && self.about.options.iter().any(is_switch)
        };
        let chosen = options.clone().into_iter().filter(|(name, value)| !is_off(name, value));
        self.defaults.clone().into_iter().chain(chosen).collect()
    }

    /// The JSON schema of each option that a client may set.
    pub fn options_schema(&self) -> Options {
        let choice = |help: &str, names: &[&str]| json!({"type": "string", "description": help, "enum": names, "default": names[0]});
        let schema = |option: &GameOption| match &option.value {
            OptionValue::Number { default, range, most_on_a_server } => {
                let (least, most) = (range.start(), most_on_a_server.unwrap_or(*range.end()));
                json!({"type": "integer", "description": option.help, "minimum": least, "maximum": most, "default": default})
            }
            OptionValue::Switch => json!({"type": "boolean", "description": option.help, "default": false}),
            OptionValue::Document { built_in, .. } => choice(option.help, built_in),
        };
        let rules =
            (Descriptor::RULES_OPTION.to_owned(), choice("The version of the rules", self.about.rules_versions));
        self.about.options.iter().map(|option| (option.name.to_owned(), schema(option))).chain([rules]).collect()
    }

    /// The options of a stored match, with those that it was stored without.
    pub fn as_played(&self, stored: &Options) -> Options {
        let unrecorded = |option: &GameOption| match option.value {
            OptionValue::Document { when_unrecorded, .. } => Some((option.name.to_owned(), when_unrecorded.into())),
            OptionValue::Number { .. } | OptionValue::Switch => None,
        };
        self.about.options.iter().filter_map(unrecorded).chain(stored.clone()).collect()
    }

    /// Checks options that a client chose.
    pub fn check_options(&self, options: &Options) -> ApiResult<()> {
        let names = || self.about.options.iter().map(|option| option.name).chain([Descriptor::RULES_OPTION]);
        if let Some(unknown) = options.keys().find(|name| names().all(|known| known != *name)) {
            let known = names().collect::<Vec<_>>().join(", ");
            let nearest = text::nearest(unknown, names().chain(["deadline_ms"]));
            let hint = nearest.map(|nearest| format!("; did you mean `{nearest}`?")).unwrap_or_default();
            return Err(ApiError::bad(format!("{} has no option `{unknown}`; its own are {known}{hint}", self.name)));
        }
        let options = self.complete(options);
        for GameOption { name, value, .. } in self.about.options {
            if let OptionValue::Document { built_in, .. } = value
                && !built_in.iter().any(|known| options[*name] == *known)
            {
                return Err(ApiError::bad(format!("`{name}` is one of {}", built_in.join(", "))));
            }
        }
        self.about
            .fit_a_server(&options.clone().into())
            .map_err(|limit| ApiError::bad(format!("on this server {limit}")))?;
        self.check_lineup(&options, self.seats(None))
    }

    /// Has the rules themselves judge the options and the number of seats.
    pub fn check_lineup(&self, options: &Options, seats: usize) -> ApiResult<()> {
        let lineup = Lineup::new(vec!["player".into(); seats], 0, self.deadline_ms);
        let players = vec![PlayerInfo::new("player", PlayerKind::Remote); seats];
        self.kind.open(&options.clone().into(), &lineup, players).map(drop).map_err(ApiError::bad)
    }
}

/// The usual name of an option of any game, or of a table.
fn usual_name(name: &str) -> Option<&'static str> {
    let mut options = all().iter().flat_map(|game| game.about.options);
    match name {
        "deadline_ms" | "turn_deadline_ms" => Some("deadline_ms"),
        Descriptor::RULES_OPTION => Some(Descriptor::RULES_OPTION),
        _ => options.find(|option| option.name == name || option.aliases.contains(&name)).map(|option| option.name),
    }
}

pub(crate) fn is_option(name: &str) -> bool {
    usual_name(name).is_some()
}

/// Options with the other names that the games' own texts use for them put right, and nulls left out.
pub(crate) fn respell(options: Options) -> Options {
    let usual = |name: String| usual_name(&name).map_or(name, String::from);
    options.into_iter().filter(|(_, value)| !value.is_null()).map(|(name, value)| (usual(name), value)).collect()
}

pub(crate) fn deadline(milliseconds: Option<u64>) -> ApiResult<u64> {
    let range = limits::DEADLINE_MS;
    let wrong = || ApiError::bad(format!("`deadline_ms` is a whole number from {} to {}", range.start(), range.end()));
    milliseconds.filter(|time| range.contains(time)).ok_or_else(wrong)
}
