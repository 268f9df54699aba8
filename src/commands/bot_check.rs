//! `tiltyard bot check`.

use std::sync::Arc;

use tiltyard_catalog::GameKind;
use tiltyard_game::json;
use tiltyard_players::{Bot, Language};

use crate::context::Context;
use crate::failure::{fail_if, wrong_call};
use crate::game_flags::{SandboxFlags, game_name};
use crate::input::Input;
use crate::option_flags::OptionFlags;

#[derive(clap::Args)]
pub struct Args {
    /// Bot files, or ids from the roster [default: standard input]
    #[arg(value_name = "BOT")]
    bots: Vec<String>,
    #[arg(long, default_value = "ctf", value_parser = game_name())]
    game: &'static dyn GameKind,
    /// The language of a bot on standard input
    #[arg(long, value_name = "javascript|python", default_value_t)]
    language: Language,
    /// Print one line of JSON for each bot
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: OptionFlags,
    #[command(flatten)]
    sandbox: SandboxFlags,
}

pub fn run(mut args: Args, context: &Context) -> anyhow::Result<()> {
    if args.bots.is_empty() {
        args.bots.push("-".into());
    }
    let options = args.options.of(args.game)?;
    // All are read first, so that a slip in the last name does not wait for the others' checks.
    let bots = args.bots.iter().map(|spelling| read(spelling, &args, context)).collect::<Result<Vec<_>, _>>()?;
    let host = context.host(&args.sandbox, None);
    let mut failed = false;
    for (index, bot) in bots.iter().enumerate() {
        let check = host.check_with(args.game, bot, &options)?;
        failed |= !check.passed();
        match (args.json, index) {
            (true, _) => say!("{}", json::to_string(&check)),
            (false, 0) => say!("{check}"),
            (false, _) => say!("\n{check}"),
        }
    }
    fail_if(failed)
}

fn read(spelling: &str, args: &Args, context: &Context) -> anyhow::Result<Arc<Bot>> {
    if spelling == "-" {
        let file_name = format!("stdin.{}", args.language.extension());
        return Ok(Arc::new(Bot::new(file_name, Input::open(None)?.text(Bot::MAX_BYTES)?)));
    }
    let bot = context.entrant(args.game, spelling)?.bot().cloned();
    bot.ok_or_else(|| {
        wrong_call(format!("{spelling} is not a JavaScript bot or a Python one; to try it, play a `match`"))
    })
}
