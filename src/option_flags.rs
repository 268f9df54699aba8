//! A game's own options as flags, made from its descriptor.

use std::path::{Path, PathBuf};

use anyhow::Context as _;
use clap::builder::PossibleValuesParser;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use serde_json::Map;
use tiltyard_catalog::GameKind;
use tiltyard_game::{Descriptor, GameOption, Json, OptionValue, SetupError, files, text};
use tiltyard_players::GameSpec;

use crate::failure::wrong_call;

const MAX_FILE_BYTES: u64 = 1 << 20;

pub fn flag(name: &'static str) -> Arg {
    Arg::new(name).long(name.replace('_', "-"))
}

pub fn rules_flag(versions: Vec<&'static str>) -> Arg {
    let rules = flag(Descriptor::RULES_OPTION).value_name("VERSION").help("The version of the rules");
    rules.value_parser(PossibleValuesParser::new(versions))
}

/// The rules judge the value, and say what is wrong with it.
pub fn option_flag(GameOption { name, help, value, .. }: &GameOption) -> Arg {
    match value {
        OptionValue::Number { default, range, .. } => {
            let is_worth_saying = *range.end() <= u32::MAX.into();
            let range =
                if is_worth_saying { format!(", from {} to {}", range.start(), range.end()) } else { String::new() };
            flag(name)
                .value_name("N")
                .value_parser(value_parser!(u64))
                .default_value(default.to_string())
                .help(format!("{help}{range}"))
        }
        OptionValue::Switch => flag(name).action(ArgAction::SetTrue).help(help),
        OptionValue::Document { built_in, .. } => flag(name)
            .value_name("NAME|FILE")
            .value_parser(value_parser!(PathBuf))
            .help(format!("{help}: {}, or a JSON file [default: {}]", built_in.join(", "), built_in[0])),
    }
}

/// Reads any file that one of them names.
pub fn chosen_options(game: &dyn GameKind, matches: &ArgMatches) -> anyhow::Result<Map<String, Json>> {
    let rules = matches.get_one::<String>(Descriptor::RULES_OPTION);
    let mut options = Map::from_iter(rules.map(|rules| (Descriptor::RULES_OPTION.into(), rules.as_str().into())));
    for GameOption { name, value, .. } in game.about().options {
        let chosen = match value {
            OptionValue::Number { .. } => matches.get_one::<u64>(name).map(|&number| number.into()),
            OptionValue::Switch => is_given(matches, name).then_some(true.into()),
            OptionValue::Document { built_in, read, .. } => {
                matches.get_one::<PathBuf>(name).map(|path| read_document(name, path, built_in, read)).transpose()?
            }
        };
        options.extend(chosen.map(|chosen| ((*name).into(), chosen)));
    }
    Ok(options)
}

fn is_given(matches: &ArgMatches, name: &str) -> bool {
    matches.value_source(name) == Some(ValueSource::CommandLine)
}

/// What `read` makes of the file at `path`, or else the built-in name that `path` is.
pub fn read_document(
    option: &str,
    path: &Path,
    built_in: &[&str],
    read: impl Fn(&str) -> Result<Json, SetupError>,
) -> anyhow::Result<Json> {
    let is_file = path.exists() && !path.is_dir();
    match built_in.iter().find(|name| path.as_os_str().eq_ignore_ascii_case(name)) {
        Some(&name) if !is_file => Ok(name.into()),
        None if !path.exists() => Err(wrong_call(format!(
            "there is no {option} {}: name a file, or one of {}",
            text::printable(&path.to_string_lossy()),
            built_in.join(", ")
        ))),
        _ => read(&files::read_text(path, MAX_FILE_BYTES)?).with_context(|| path.display().to_string()),
    }
}

/// The options of every game, for a command that takes its game as a flag.
#[derive(Clone)]
pub struct OptionFlags(ArgMatches);

impl OptionFlags {
    /// Refuses another game's option, and a value that the rules do not take.
    pub fn of(&self, game: &dyn GameKind) -> anyhow::Result<Json> {
        let about = game.about();
        let mut all = tiltyard_catalog::games().into_iter().flat_map(|game| game.about().options);
        let is_foreign = |name| is_given(&self.0, name) && about.options.iter().all(|own| own.name != name);
        if let Some(GameOption { name, .. }) = all.find(|option| is_foreign(option.name)) {
            return Err(wrong_call(format!(
                "{} has no --{}; name the game with --game",
                about.title,
                name.replace('_', "-")
            )));
        }
        let trial = GameSpec::of_house_players(game, chosen_options(game, &self.0)?.into());
        trial.validate().map(|()| trial.options).map_err(wrong_call)
    }
}

impl Args for OptionFlags {
    fn augment_args(command: Command) -> Command {
        let games = tiltyard_catalog::games();
        let versions = games.iter().flat_map(|game| game.about().rules_versions);
        let rules = rules_flag(versions.copied().collect()).help_heading("Game options");
        let flags = games.iter().flat_map(|game| game.about().options).map(option_flag);
        command.arg(rules).args(flags.map(|flag| flag.default_value(None).help_heading("Game options")))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for OptionFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|read| *self = read)
    }
}
