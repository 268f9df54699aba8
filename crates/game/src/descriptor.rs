//! All that Tiltyard knows of a game besides its rules. Flags, table options, forms and schemas are made from it.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::briefing::Briefer;
use crate::prompt::Prompter;
use crate::script::Scripted;
use crate::{Figures, Json, Outcome, Placing, Player, Replay, SetupError};

/// A game that can be listed in the catalog.
pub trait Described: Scripted {
    const DESCRIPTOR: &'static Descriptor;
    /// `None` if language models cannot play it themselves.
    const PROMPTER: Option<&'static dyn Prompter<Self>> = None;
    /// `None` if a model at an arena is to read its turns as JSON.
    const BRIEFER: Option<&'static dyn Briefer> = None;

    /// The house player with this id, whose code is [`HouseCode::BuiltIn`].
    fn built_in_player(_id: &str) -> Option<Box<dyn Player<Self>>> {
        None
    }
}

#[derive(Debug)]
pub struct Descriptor {
    /// The name on the command line and on the wire.
    pub name: &'static str,
    pub title: &'static str,
    /// Every version of the rules, oldest first. Options and configs that name none mean the oldest, for good.
    pub rules_versions: &'static [&'static str],
    pub options: &'static [GameOption],
    /// Refuses options that are each within their range, but together too costly for a server.
    pub check_for_server: fn(options: &Json) -> Result<(), String>,

    /// How many teams or powers compete.
    pub sides: usize,
    /// `None` if each side has one seat.
    pub teams: Option<Teams>,
    /// Whether everyone moves at once on a quick beat, with actions that have no parameters.
    pub real_time: bool,
    /// The time for a turn of a program on this machine, unless it is set.
    pub default_deadline: Duration,
    /// Whether the seed must be kept from the players until the game is over.
    pub has_secret_seed: bool,
    /// `None` if it has no paid tables.
    pub split_pot: Option<SplitPot>,

    pub house_players: &'static [HousePlayer],
    /// The house player that fills an empty seat.
    pub default_house: &'static str,
    /// The house player that does nothing.
    pub baseline: Option<&'static str>,

    /// The rules, in Markdown.
    pub rules: &'static str,
    /// What a bot's file must hold, in Markdown.
    pub bot_file: &'static str,
    /// The file that `bot new` writes.
    pub starter_bot: &'static str,
    pub python_starter_bot: Option<&'static str>,
    /// The task, rules and interface, ready to hand to a model that is to write a bot.
    pub bot_prompt: fn(options: &Json) -> Result<String, SetupError>,
    pub figures: Figures,
    /// What `match --json` prints for a finished game.
    pub json_line: fn(&Replay, &Outcome) -> Json,
}

/// Two teams. A lineup lists the first one's seats first.
#[derive(Debug)]
pub struct Teams {
    pub names: [&'static str; 2],
    pub max_size: u8,
    /// The size on the command line, unless it is set.
    pub default_size: u8,
    /// The field of the game's options that holds the size of the first team.
    pub first_size_field: &'static str,
}

/// Something that a user may choose.
#[derive(Debug)]
pub struct GameOption {
    /// In snake case. Its flag is the same in kebab case.
    pub name: &'static str,
    /// What the game's own texts call it.
    pub aliases: &'static [&'static str],
    pub help: &'static str,
    pub value: OptionValue,
}

#[derive(Debug)]
pub enum OptionValue {
    Number {
        default: u64,
        range: RangeInclusive<u64>,
        /// For one that decides how large a match can grow.
        most_on_a_server: Option<u64>,
    },
    /// Off by default. Options leave it out when it is off, since stored games are known by hashes of them.
    Switch,
    /// One that is built in, by its name, or a file on the user's own machine, which no client of a server can choose.
    Document {
        /// The default comes first. A name never changes its meaning, since stored matches hold it.
        built_in: &'static [&'static str],
        /// What a match was played with if it was stored without this option.
        when_unrecorded: &'static str,
        read: fn(text: &str) -> Result<Json, SetupError>,
    },
}

#[derive(Debug)]
pub struct HousePlayer {
    pub id: &'static str,
    /// What it does, in a sentence.
    pub note: &'static str,
    pub code: HouseCode,
}

#[derive(Debug)]
pub enum HouseCode {
    /// An ordinary bot's source.
    Script(&'static str),
    /// The version changes whenever it would play differently.
    BuiltIn { version: u32 },
}

pub type SplitPot = fn(stakes: u64, rake_bps: u32, placings: &[Placing]) -> PotSplit;

/// Where a table's stakes go. The rake and the payouts add up to them exactly.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PotSplit {
    pub rake: u64,
    /// In seat order.
    pub payouts: Vec<u64>,
}

impl Descriptor {
    /// The option that every game has.
    pub const RULES_OPTION: &str = "rules";

    pub fn max_team_size(&self) -> u8 {
        self.teams.as_ref().map_or(1, |teams| teams.max_size)
    }

    /// Fails, with the limit in words, if complete `options` are more than a server takes.
    pub fn fit_a_server(&self, options: &Json) -> Result<(), String> {
        for GameOption { name, value, .. } in self.options {
            if let OptionValue::Number { most_on_a_server: Some(most), .. } = value
                && options[*name].as_u64() > Some(*most)
            {
                return Err(format!("`{name}` is at most {most}"));
            }
        }
        (self.check_for_server)(options)
    }

    /// What users call a team or a power. Sides are counted from 0.
    pub fn side_name(&self, side: usize) -> String {
        let teams = self.teams.as_ref().map(|teams| &teams.names[..]);
        let names = teams.or(self.figures.unequal_seats.as_ref().map(|seats| seats.names)).unwrap_or_default();
        names.get(side).map_or_else(|| format!("seat {side}"), |&name| name.to_owned())
    }

    /// The version of the rules that valid `options` choose.
    pub fn rules_version<'a>(&self, options: &'a Json) -> &'a str {
        options[Self::RULES_OPTION].as_str().unwrap_or(self.rules_versions[0])
    }

    pub fn house_player(&self, id: &str) -> Option<&'static HousePlayer> {
        self.house_players.iter().find(|player| player.id == id)
    }
}
