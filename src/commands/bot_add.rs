//! `tiltyard bot add`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::bail;
use tiltyard_catalog::GameKind;
use tiltyard_players::{Bot, Check, Host, Language, Roster, RosterEntry, paste};

use crate::context::Context;
use crate::failure::wrong_call;
use crate::game_flags::{SandboxFlags, game_name};
use crate::input::Input;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// The bot, or a model's reply with the bot in one fenced block [default: standard input]
    file: Option<PathBuf>,
    /// Its id: a-z, 0-9, `.` and `-` [default: from the file's name]
    #[arg(long)]
    id: Option<String>,
    #[arg(long, default_value = "ctf", value_parser = game_name())]
    game: &'static dyn GameKind,
    /// Its language [default: from the file's name, or else javascript]
    #[arg(long, value_name = "javascript|python")]
    language: Option<Language>,
    /// The name to show, such as that of the model that wrote it
    #[arg(long)]
    name: Option<String>,
    /// The name that the bot gives itself
    #[arg(long)]
    bot_name: Option<String>,
    /// Who made it
    #[arg(long)]
    lab: Option<String>,
    /// Its colour, such as #4a86e8
    #[arg(long)]
    color: Option<String>,
    /// A line about it
    #[arg(long)]
    note: Option<String>,
    /// Replace the bot that has this id
    #[arg(long)]
    replace: bool,
    /// Add it even if it does not load, or is for another game
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    sandbox: SandboxFlags,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let file = args.file.as_deref().filter(|file| *file != Path::new("-"));
    let id = choose_id(&args, file, context)?;
    if file.is_none() && io::stdin().is_terminal() {
        output::tell("Paste the bot or the model's reply, then press Ctrl-D.");
    }
    let mut input = Input::open(file)?;
    let text = input.text(Bot::MAX_BYTES)?;
    let name = input.name.display().to_string();
    let has_only_python = || paste::bot_within(&text, Language::Python).is_some() && !text.contains("export");
    let language = args.language.or(file.and_then(Language::of_file));
    let language = language.unwrap_or_else(|| if has_only_python() { Language::Python } else { Language::JavaScript });
    let whole = Bot::new(format!("{id}.{}", language.extension()), text);
    let (bot, check) = find_bot(&context.host(&args.sandbox, None), args.game, &name, whole)?;
    if let Some(other) = check.written_for.as_ref().filter(|_| !args.force) {
        bail!("{name} was not added, as it is a bot for {other}: add --game {other}");
    }
    match check.problem() {
        Some(problem) if !check.loaded() && !args.force => {
            bail!("{name} was not added, as it does not load: {problem}")
        }
        Some(problem) => output::tell(&format!("warning: it fails part of `tiltyard bot check`: {problem}")),
        None => {}
    }
    let Args { name, bot_name, lab, color, note, .. } = args;
    let game = Some(args.game.about().name.into());
    let entry = RosterEntry { id: id.clone(), name, bot_name, lab, color, note, game, ..RosterEntry::default() };
    let saved = Roster::add(context.roster_path(), entry.written_in(language), &bot.text, args.replace)?;
    say!("Added {id} to {}, as {}.", context.roster_path().display(), saved.display());
    Ok(())
}

fn choose_id(args: &Args, file: Option<&Path>, context: &Context) -> anyhow::Result<String> {
    let from_file = file.and_then(Path::file_stem).map(|stem| RosterEntry::id_from(&stem.to_string_lossy()));
    let id = args.id.clone().or(from_file.filter(|id| !id.is_empty()));
    let id = id.ok_or_else(|| wrong_call("the bot needs an id: pass --id"))?;
    RosterEntry::check_id(&id).map_err(wrong_call)?;
    let is_listed = Roster::load_or_empty(context.roster_path())?.get(&id).is_some();
    if !is_listed && args.game.about().house_player(&id).is_some() {
        return Err(wrong_call(format!("{id} is a house player's name: choose another with --id")));
    }
    Ok(id)
}

/// `whole` itself if it loads, since a bot may have a fence in a comment; or else the bot in it.
fn find_bot(host: &Host, game: &dyn GameKind, name: &str, whole: Bot) -> anyhow::Result<(Arc<Bot>, Check)> {
    let checked = |bot: Arc<Bot>| host.check(game, &bot).map(|check| (bot, check));
    let (bot, check) = checked(whole.into())?;
    let Some(code) = paste::bot_within(&bot.text, bot.language()).filter(|_| !check.loaded()) else {
        return Ok((bot, check));
    };
    say!("{} is a pasted reply, so the bot was taken from its code.", tiltyard_game::text::printable(name));
    Ok(checked(Bot::new(&bot.file_name, code).into())?)
}
