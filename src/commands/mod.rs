//! One module for each command.

mod backup;
mod bot;
mod bot_add;
mod bot_check;
mod bot_generate;
mod compare;
mod completions;
mod connect;
mod contest;
mod credits;
mod ctf;
mod diplomacy;
mod doctor;
mod engine;
mod history;
mod lend;
mod mcp;
mod play;
mod replay;
mod replay_export;
mod restore;
mod serve;
mod study;
mod submit;
mod tournament;
mod tune;
mod worker;

pub use self::tournament::entrants::scripts_in;
pub use self::tournament::setting::explain as explain_run;
use crate::context::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Play a game, and say who won and why
    #[command(name = "match")]
    Play(play::Args),
    /// Rank many players, with error bars
    Tournament(tournament::Args),
    /// Find out whether a new player is better than an old one
    Compare(compare::Args),
    /// Search a player's parameters, and test the best against its starting values
    Tune(tune::Args),
    /// Run a whole experiment from one file, and leave a folder that can be published
    Study(Box<study::Args>),
    /// List past tournaments and their games, publish them, and write out their replays and data
    History(history::Args),
    /// Write, check and list JavaScript and Python bots
    Bot(bot::Args),
    /// Verify, read and export replays
    Replay(replay::Args),
    /// Run the arena: the site, and tables for remote agents
    Serve(serve::Args),
    /// Seat a player of this machine at a remote arena
    Connect(connect::Args),
    /// Let a chat application, such as Claude Desktop, play at an arena
    Mcp(mcp::Args),
    /// Run a contest: create it, invite a class, follow it and export its results
    Contest(contest::Args),
    /// Upload a bot to a contest
    Submit(submit::Args),
    /// Grant, list and audit the arena's credits
    Credits(credits::Args),
    /// Copy the store, even while it is in use
    Backup(backup::Args),
    /// Put a backup in the place of the store
    Restore(restore::Args),
    /// Play games for tournaments that run on other machines
    Worker(worker::Args),
    /// The rules of Capture the Flag as tools: fields, simulation and engine.js
    Ctf(ctf::Args),
    /// The rules of Diplomacy as tools
    Diplomacy(diplomacy::Args),
    /// Check the runtimes for bots, their confinement and the store
    Doctor(doctor::Args),
    /// Print the completion script for a shell
    Completions(completions::Args),
    /// Run players for the Python package's games
    #[command(hide = true)]
    Lend(lend::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        if !matches!(&self, Self::Bot(args) if args.may_start_a_roster()) {
            context.require_named_roster()?;
        }
        match self {
            Self::Play(args) => play::run(args, context),
            Self::Tournament(args) => tournament::run(args, context),
            Self::Compare(args) => compare::run(args, context),
            Self::Tune(args) => tune::run(args, context),
            Self::Study(args) => study::run(*args, context),
            Self::History(args) => history::run(args, context),
            Self::Bot(args) => bot::run(args, context),
            Self::Replay(args) => replay::run(args, context),
            Self::Serve(args) => serve::run(args, context),
            Self::Connect(args) => connect::run(args, context),
            Self::Mcp(args) => mcp::run(args, context),
            Self::Contest(args) => contest::run(args, context),
            Self::Submit(args) => submit::run(args, context),
            Self::Credits(args) => credits::run(args, context),
            Self::Backup(args) => backup::run(args, context),
            Self::Restore(args) => restore::run(args, context),
            Self::Worker(args) => worker::run(args, context),
            Self::Ctf(args) => ctf::run(args),
            Self::Diplomacy(args) => diplomacy::run(args, context),
            Self::Doctor(args) => doctor::run(args, context),
            Self::Completions(args) => completions::run(args),
            Self::Lend(args) => lend::run(args, context),
        }
    }
}
