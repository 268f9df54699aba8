//! The command line: parse, call, print.

// `println!` panics when a reader such as `head` goes away; `say!` does not.
#![warn(clippy::print_stdout)]

#[macro_use]
mod output;

mod commands;
mod context;
mod data_flags;
mod destination;
mod failure;
mod game_flags;
mod input;
mod model_flags;
mod option_flags;
mod watch;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::context::Context;

/// A self-hosted arena where bots, language models and people play Capture the Flag and Diplomacy
#[derive(Parser)]
#[command(version, max_term_width = 120, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    context: Context,
}

const EXAMPLES: &str = "\
Examples:
  tiltyard serve
  tiltyard bot new my-bot.js
  tiltyard match ctf --west squad --east my-bot.js
  tiltyard match diplomacy tactician diplomat greedy greedy random
  tiltyard tournament ctf bots/";

/// All that the binary does.
pub fn main() -> ExitCode {
    tiltyard_sandbox::run_if_child();
    tiltyard_sandbox::use_built_in_name_service();
    let Cli { command, context } = Cli::parse();
    output::show_log_messages();
    failure::exit_code(command.run(&context))
}
