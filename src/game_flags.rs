//! The flags that set up a game, shared by every command that plays one. They are made from its descriptor.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches, Subcommand, value_parser};
use serde_json::Map;
use tiltyard_catalog::GameKind;
use tiltyard_game::{Descriptor, Json};
use tiltyard_sandbox::{Clock, RuntimeChoice, Settings};

use crate::model_flags::ModelFlags;
use crate::option_flags::{chosen_options, flag, option_flag, rules_flag};

/// A day.
const MAX_DEADLINE_MS: u64 = 86_400_000;

const PLAYERS_HELP: &str = "\
Players:
  bot.js, bot.py        a sandboxed JavaScript or Python bot
  squad                 a house player, or an id in the roster (see `tiltyard bot list`)
  exec:COMMAND          any program that speaks the protocol on its standard input and output; not sandboxed
  llm:PROVIDER/MODEL    a language model (Diplomacy only)
  player.toml           a program in any language, or a language model with settings of its own
  NAME=PLAYER           any of these under another name
  PLAYER@NAME=VALUE     a bot or program with a parameter";

/// Reads a game's name.
pub fn game_name() -> impl TypedValueParser<Value = &'static dyn GameKind> {
    PossibleValuesParser::new(tiltyard_catalog::games().into_iter().map(|game| game.about().name))
        .try_map(|name| tiltyard_catalog::game(&name))
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Bots")]
pub struct SandboxFlags {
    /// The JavaScript engine: auto takes Node if a suitable one is on PATH and can be confined, and the built-in QuickJS otherwise
    #[arg(long, value_name = "auto|node|quickjs", default_value_t)]
    runtime: RuntimeChoice,

    /// Charge a bot its own CPU time, which a busy machine cannot change, or elapsed time
    #[arg(long, value_name = "cpu|wall", default_value_t)]
    clock: Clock,

    /// Run Node, Python and programs where this system cannot confine them, as on macOS. Only for players that you trust
    #[arg(long)]
    unconfined: bool,
}

impl SandboxFlags {
    pub fn settings(&self) -> Settings {
        Settings { runtime: self.runtime, clock: self.clock, unconfined: self.unconfined }
    }
}

/// A command's own arguments, which may depend on the game.
pub trait ForGame: Sized {
    /// Adds them, and says what the command does with this game.
    fn describe(command: Command, game: &Descriptor) -> Command;

    fn read(matches: &ArgMatches, game: &Descriptor) -> Result<Self, clap::Error>;
}

/// A subcommand for each game.
pub struct PerGame<Own> {
    pub game: &'static dyn GameKind,
    pub own: Own,
    /// How many seats a lone player fills.
    pub team_size: u8,
    pub deadline_ms: Option<u64>,
    pub sandbox: SandboxFlags,
    /// `None` in a game that models cannot play.
    pub models: Option<ModelFlags>,
    matches: ArgMatches,
}

impl<Own> PerGame<Own> {
    /// The game's own options. Reads any file that one of them names.
    pub fn options(&self) -> anyhow::Result<Map<String, Json>> {
        chosen_options(self.game, &self.matches)
    }

    /// Whether the user set this option, or `size`, and did not leave it to its default.
    pub fn is_given(&self, name: &str) -> bool {
        self.matches.value_source(name) == Some(ValueSource::CommandLine)
    }
}

impl<Own: ForGame> Subcommand for PerGame<Own> {
    fn augment_subcommands(command: Command) -> Command {
        let subcommand = |game: &dyn GameKind| {
            let command = Own::describe(Command::new(game.about().name), game.about()).after_help(PLAYERS_HELP);
            let command = SandboxFlags::augment_args(command.next_help_heading(game.about().title).args(flags(game)));
            if game.seats_models() { ModelFlags::augment_args(command) } else { command }
        };
        command.subcommands(tiltyard_catalog::games().into_iter().map(subcommand))
    }

    fn augment_subcommands_for_update(command: Command) -> Command {
        Self::augment_subcommands(command)
    }

    fn has_subcommand(name: &str) -> bool {
        tiltyard_catalog::game(name).is_ok()
    }
}

impl<Own: ForGame> FromArgMatches for PerGame<Own> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let missing = || clap::Error::new(clap::error::ErrorKind::MissingSubcommand);
        let (name, matches) = matches.subcommand().ok_or_else(missing)?;
        let game = tiltyard_catalog::game(name).map_err(|_| missing())?;
        Ok(Self {
            game,
            own: Own::read(matches, game.about())?,
            team_size: game.about().teams.as_ref().and_then(|_| matches.get_one("size").copied()).unwrap_or(1),
            deadline_ms: matches.get_one("deadline_ms").copied(),
            sandbox: SandboxFlags::from_arg_matches(matches)?,
            models: game.seats_models().then(|| ModelFlags::from_arg_matches(matches)).transpose()?,
            matches: matches.clone(),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|read| *self = read)
    }
}

/// The rules judge the values, and say what is wrong with one.
fn flags(game: &dyn GameKind) -> Vec<Arg> {
    let about = game.about();
    let size = about.teams.iter().map(|teams| {
        let help = format!("How many seats a lone player fills, from 1 to {}", teams.max_size);
        let sizes = value_parser!(u8).range(1..=teams.max_size.into());
        flag("size").value_name("N").value_parser(sizes).default_value(teams.default_size.to_string()).help(help)
    });
    let options = about.options.iter().map(option_flag);
    let rules = rules_flag(about.rules_versions.to_vec()).default_value(about.rules_versions[0]);
    let deadline = flag("deadline_ms").value_name("MS").value_parser(value_parser!(u64).range(1..=MAX_DEADLINE_MS));
    size.chain(options).chain([rules, deadline.help(deadline_help(game))]).collect()
}

fn deadline_help(game: &dyn GameKind) -> String {
    let usual = game.about().default_deadline.as_millis();
    match (game.about().real_time, game.seats_models()) {
        (true, _) => {
            format!("The time for a move of a program. Bots keep their own [default: {usual}]")
        }
        (_, true) => format!(
            "The time for a turn [default: {usual}, and {} for a model]",
            tiltyard_llm::DEFAULT_DEADLINE.as_millis()
        ),
        _ => format!("The time for a turn [default: {usual}]"),
    }
}
