//! `tiltyard bot`.

use std::path::{Path, PathBuf};

use anyhow::bail;
use serde_json::json;
use tiltyard_catalog::GameKind;
use tiltyard_game::files;
use tiltyard_players::{Language, Roster, RosterEntry};

use super::{bot_add, bot_check, bot_generate};
use crate::context::Context;
use crate::failure::fail_if;
use crate::game_flags::game_name;
use crate::option_flags::OptionFlags;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Write a small working bot to start from
    New {
        /// The file to make; `.js` is added unless it ends in that, or in `.py` for Python
        #[arg(default_value = "my-bot.js")]
        file: PathBuf,
        #[arg(long, default_value = "ctf", value_parser = game_name())]
        game: &'static dyn GameKind,
    },
    /// Try a bot in the positions that trip bots up, and time it
    Check(bot_check::Args),
    /// Check a bot, or a model's reply that holds one, and put it in the roster
    Add(bot_add::Args),
    /// List the house players and the roster
    List {
        /// Only this game's players
        #[arg(long, value_parser = game_name())]
        game: Option<&'static dyn GameKind>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print the rules and the interface, ready to hand to a model
    Prompt {
        #[arg(long, default_value = "ctf", value_parser = game_name())]
        game: &'static dyn GameKind,
        #[command(flatten)]
        options: OptionFlags,
    },
    /// Have models write bots, and put them in the roster
    Generate(Box<bot_generate::Args>),
}

impl Args {
    pub fn may_start_a_roster(&self) -> bool {
        matches!(self.action, Action::Add(_) | Action::Generate(_))
    }
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    match args.action {
        Action::New { file, game } => new(&file, game),
        Action::Check(args) => bot_check::run(args, context),
        Action::Add(args) => bot_add::run(args, context),
        Action::List { game, json } => list(game, json, context),
        Action::Prompt { game, options } => {
            say!("{}", (game.about().bot_prompt)(&options.of(game)?)?.trim_end());
            Ok(())
        }
        Action::Generate(args) => bot_generate::run(*args, context),
    }
}

fn new(file: &Path, game: &dyn GameKind) -> anyhow::Result<()> {
    let language = Language::of_file(file);
    let is_a_word = |ending: &std::ffi::OsStr| ending.as_encoded_bytes().iter().all(u8::is_ascii_alphabetic);
    if language.is_none() && file.extension().is_some_and(is_a_word) {
        bail!("a bot's file ends in .js or .py; for another language, write a player file as in examples/program");
    }
    let file = if language.is_some() { file.into() } else { file.with_added_extension("js") };
    if file.symlink_metadata().is_ok() {
        bail!("{} already exists: choose another name", file.display());
    }
    let about = game.about();
    let starter = match language.unwrap_or_default() {
        Language::JavaScript => Some(about.starter_bot),
        Language::Python => about.python_starter_bot,
    };
    let Some(starter) = starter else { bail!("{} has no bot in Python to start from", about.title) };
    files::write(&file, starter)?;
    let (file, rival) = (file.display(), about.default_house);
    let players = match about.sides {
        2 => format!("--west {rival} --east {file}"),
        sides => format!("{file}{}", format!(" {rival}").repeat(sides - 1)),
    };
    say!("Wrote {file}. To play it:\n  tiltyard match {} {players}", about.name);
    Ok(())
}

fn list(only: Option<&dyn GameKind>, as_json: bool, context: &Context) -> anyhow::Result<()> {
    let roster = Roster::load_or_empty(context.roster_path())?;
    let house = tiltyard_catalog::games().into_iter().flat_map(|game| {
        game.about().house_players.iter().map(move |house| RosterEntry {
            name: Some(house.id.into()),
            id: house.id.into(),
            lab: Some("house sample".into()),
            note: Some(house.note.into()),
            game: Some(game.about().name.into()),
            ..RosterEntry::default()
        })
    });
    let mut bots: Vec<(RosterEntry, bool)> =
        house.map(|entry| (entry, true)).chain(roster.entries().iter().map(|entry| (entry.clone(), false))).collect();
    bots.retain(|(entry, _)| only.is_none_or(|game| game.about().name == entry.game()));
    if as_json {
        let described = bots.iter().map(|(entry, is_house)| {
            let mut fields = json!(entry);
            (fields["game"], fields["house"]) = (json!(entry.game()), json!(is_house));
            fields
        });
        say!("{}", json!({"bots": described.collect::<Vec<_>>()}));
    } else {
        let row = |(entry, _): &(RosterEntry, bool)| {
            let [name, lab, note] =
                [&entry.name, &entry.lab, &entry.note].map(|field| field.clone().unwrap_or_default());
            vec![entry.id.clone(), entry.game().into(), name, lab, note]
        };
        say!("{}", output::table(&["Id", "Game", "Name", "From", "Note"], bots.iter().map(row)));
    }
    let errors = bots.iter().filter(|(_, is_house)| !is_house).filter_map(|(entry, _)| roster.entrant(entry).err());
    fail_if(errors.inspect(|error| output::tell(&format!("error: {error}"))).count() > 0)
}
