//! A player that has been looked up, and is ready to be seated.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tiltyard_game::{Descriptor, HouseCode, PlayerKind, text};
use tiltyard_llm::Profile;

use crate::{Bot, Language, Package, Params, Program};

/// It holds all that is needed to play, so a file that changes during a run changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    pub source: Source,
    /// It has no part in a game.
    #[serde(skip)]
    pub credit: Option<Arc<Credit>>,
}

/// What a roster says of a bot.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Credit {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub display_name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lab: Option<String>,
    /// A colour's name or its `#` digits, and so safe in a style.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub color: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Bot(Arc<Bot>),
    /// A house sample that is an ordinary bot file.
    HouseBot(Arc<Bot>),
    /// A house player that is built in.
    House {
        id: String,
        version: u32,
    },
    /// Only the user's own words name a program, and nothing that is stored or sent.
    #[serde(skip_deserializing)]
    Exec(Arc<Program>),
    Llm(Arc<Profile>),
}

impl Entrant {
    pub fn new(name: String, source: Source) -> Self {
        Self { name, source, credit: None }
    }

    /// A user's bot, named after its file.
    pub fn from_bot(bot: Bot) -> Self {
        Self::new(text::composed(bot.stem()), Source::Bot(Arc::new(bot)))
    }

    pub fn house(game: &Descriptor, id: &str) -> Option<Self> {
        let source = match game.house_player(id)?.code {
            HouseCode::Script(text) => Source::HouseBot(Arc::new(Bot::new(format!("{id}.js"), text))),
            HouseCode::BuiltIn { version } => Source::House { id: id.into(), version },
        };
        Some(Self::new(id.into(), source))
    }

    /// The house player that fills an empty seat.
    pub fn default_house(game: &Descriptor) -> Self {
        Self::house(game, game.default_house).expect("a game's default house player exists")
    }

    #[must_use]
    pub fn named(self, name: impl AsRef<str>) -> Self {
        Self { name: text::composed(name.as_ref()), ..self }
    }

    /// Those that it was given, or has from its player file. A bot's defaults are in its code, and so are not among them.
    pub fn params(&self) -> Params {
        match &self.source {
            Source::Bot(bot) | Source::HouseBot(bot) => bot.params.clone(),
            Source::Exec(program) => program.params.clone(),
            Source::House { .. } | Source::Llm(_) => Params::default(),
        }
    }

    /// The same player with `changes` to its parameters, which its name shows. An error names one that it does not have.
    pub fn with_params(&self, changes: &Params) -> Result<Self, String> {
        if changes.is_empty() {
            return Ok(self.clone());
        }
        let (stem, shown) = self.name.split_at(Params::start_in(&self.name).unwrap_or(self.name.len()));
        let refusal = |why: String| format!("{}: {why}", text::printable(stem));
        let params = self.params().with(changes);
        params.check().map_err(refusal)?;
        let mut source = self.source.clone();
        match &mut source {
            Source::Bot(bot) | Source::HouseBot(bot) => {
                changes.check_read_by(&bot.text).map_err(refusal)?;
                Arc::make_mut(bot).params = params.clone();
            }
            Source::Exec(program) => {
                // Nothing is known of what a bare command reads.
                if program.package.is_some() {
                    changes.check_among(&program.params).map_err(refusal)?;
                }
                Arc::make_mut(program).params = params.clone();
            }
            Source::House { .. } | Source::Llm(_) => {
                return Err(refusal("only bots and programs take parameters".into()));
            }
        }
        let mut name = format!("{stem}{}", shown.parse::<Params>().unwrap_or_default().with(changes));
        if name.chars().count() > text::NAME_CHARS || shown.starts_with("@params=") {
            name = format!("{stem}@params={}", &text::sha256(params.to_json())[..12]);
        }
        Ok(Self { name, source, credit: self.credit.clone() })
    }

    /// Each turn and each event repeats a name.
    pub fn check_name(&self) -> Result<(), String> {
        match self.name.chars().count() {
            ..=text::NAME_CHARS => Ok(()),
            count => Err(format!(
                "the name {} has {count} characters, and the limit is {}; give it another, as in NAME=PLAYER",
                text::shorten(&self.name, 30),
                text::NAME_CHARS
            )),
        }
    }

    pub fn kind(&self) -> PlayerKind {
        match self.source {
            Source::Bot(_) => PlayerKind::Bot,
            Source::HouseBot(_) | Source::House { .. } => PlayerKind::House,
            Source::Exec(_) => PlayerKind::Exec,
            Source::Llm(_) => PlayerKind::Llm,
        }
    }

    /// The script that it runs, if any.
    pub fn bot(&self) -> Option<&Arc<Bot>> {
        match &self.source {
            Source::Bot(bot) | Source::HouseBot(bot) => Some(bot),
            Source::House { .. } | Source::Exec(_) | Source::Llm(_) => None,
        }
    }

    pub fn language(&self) -> Option<Language> {
        self.bot().map(|bot| bot.language())
    }

    pub fn profile(&self) -> Option<&Profile> {
        if let Source::Llm(profile) = &self.source { Some(profile) } else { None }
    }

    /// The files of a program that has a player file.
    pub fn package(&self) -> Option<&Arc<Package>> {
        if let Source::Exec(program) = &self.source { program.package.as_ref() } else { None }
    }

    pub fn is_model(&self) -> bool {
        self.kind() == PlayerKind::Llm
    }

    /// Whether it is a command with no player file, which can change unseen.
    pub fn is_bare_command(&self) -> bool {
        self.kind() == PlayerKind::Exec && self.package().is_none()
    }

    /// Whether it is a bot or a house player. Those compute on one thread, and can be sent to another machine.
    pub fn is_self_contained(&self) -> bool {
        !matches!(self.source, Source::Exec(_) | Source::Llm(_))
    }

    /// Changes when the player does, as far as we can tell. A command is hashed, since it may hold a secret.
    /// A model's settings are left to [`Host::describe`](crate::Host::describe), which knows the run's too.
    pub fn version(&self) -> String {
        match &self.source {
            Source::Bot(bot) | Source::HouseBot(bot) => {
                format!("{}:{}{}", bot.language().extension(), bot.hash, bot.params)
            }
            Source::House { id, version } => format!("house:{id}:{version}"),
            Source::Exec(program) => match &program.package {
                Some(package) => format!("program:{}{}", package.hash, program.params),
                None => format!("exec:{}{}", text::sha256(&program.command), program.params),
            },
            Source::Llm(profile) => format!("llm:{}", profile.model),
        }
    }
}
