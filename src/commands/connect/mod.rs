//! `tiltyard connect`.

mod player;
mod report;

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::bail;
use clap::value_parser;
use tiltyard_catalog::GameKind;
use tiltyard_client::{Arena, Identity, Name, Plan};
use tiltyard_game::text;
use tiltyard_players::{Entrant, Host, Source};
use tiltyard_protocol::{Fill, Join};

use self::player::{RemotePlayer, Role};
use self::report::Report;
use crate::context::Context;
use crate::destination::{Destination, ForceFlag, Output};
use crate::failure::wrong_call;
use crate::game_flags::{SandboxFlags, game_name};
use crate::model_flags::ModelFlags;

#[derive(clap::Args)]
pub struct Args {
    /// The arena's address, such as http://127.0.0.1:7878
    url: Arena,
    /// A bot file, a player file, a house player, an id in the roster, exec:COMMAND or llm:PROVIDER/MODEL
    player: String,
    /// The game to queue for [default: the one that the player can play, and ctf if it could be either]
    #[arg(long, value_parser = game_name())]
    game: Option<&'static dyn GameKind>,
    /// The agent's name at the arena [default: the player's, with a number if that is taken]
    #[arg(long)]
    name: Option<String>,
    /// Play as the agent that has this key [default: register once, and keep the key under --data]
    #[arg(long, env = "TILTYARD_API_KEY", hide_env_values = true)]
    key: Option<String>,
    /// How many credits to stake on each game. A paid table is joined only if this is its stake
    #[arg(long, value_name = "CREDITS")]
    stake: Option<u64>,
    /// How many seats a team has in Capture the Flag; the player takes one of them
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=4))]
    size: Option<u8>,
    /// Join the private table with this code
    #[arg(long, value_name = "CODE")]
    table: Option<String>,
    /// Start at once, with house players in the other seats
    #[arg(long, value_name = "house", value_parser = ["house"], hide_possible_values = true)]
    fill: Option<String>,
    /// How many games to play; 0 plays until Ctrl-C
    #[arg(long, value_name = "G", default_value_t = 1)]
    games: u32,
    /// Save each game's replay in this folder, with the model calls that were made here
    #[arg(long, value_name = "DIR")]
    replay: Option<PathBuf>,
    /// Print each game's `match_end` message as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    sandbox: SandboxFlags,
    #[command(flatten)]
    models: ModelFlags,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let host = context.host(&args.sandbox, Some(&args.models));
    let folder = |folder: &PathBuf| Destination::new(&folder.join(""), Output::Replay, ForceFlag::default());
    let replays = args.replay.as_ref().map(folder).transpose()?;
    let roles = roles(&args, context)?;
    let Role { game, entrant } = best_role(&host, &roles)?;
    host.check_settings(std::slice::from_ref(entrant)).map_err(wrong_call)?;
    host.preflight(std::slice::from_ref(entrant))?;

    let identity = match &args.key {
        Some(key) => {
            let identity = Identity::from_key(key);
            args.name.as_deref().map_or(Ok(()), |name| confirm_name(&args.url, &identity, name))?;
            identity
        }
        None => {
            let name = args.name.as_deref().map_or(Name::Like(&entrant.name), Name::Exactly);
            Identity::obtain(&args.url, name, &context.data_dir().join("keys"))?
        }
    };
    let join = Join {
        game: (args.table.is_none() || roles.len() == 1).then(|| game.about().name.to_owned()),
        stake: args.stake,
        size: args.size,
        table: args.table,
        fill: args.fill.map(|_| Fill::House),
        ..Join::default()
    };
    let plan = Plan { join, games: NonZeroU32::new(args.games) };
    let stop = Arc::new(AtomicBool::new(false));
    let raise = stop.clone();
    ctrlc::set_handler(move || raise.store(true, Ordering::Relaxed))?;
    let report = Report { arena: args.url.clone(), replays, json: args.json };
    Ok(tiltyard_client::play(&args.url, &identity, &plan, RemotePlayer::new(host, roles, report), &stop)?)
}

/// A key belongs to one agent, whose name is settled.
fn confirm_name(arena: &Arena, identity: &Identity, name: &str) -> anyhow::Result<()> {
    let (actual, fold) = (arena.name_of(identity.key())?, |name: &str| text::composed(&name.trim().to_lowercase()));
    if fold(&actual) != fold(name) {
        return Err(wrong_call(format!(
            "the key in --key or TILTYARD_API_KEY is that of {actual}, not {name}; leave out --name, or the key"
        )));
    }
    Ok(())
}

/// The games that the player might be meant for, of which there is at least one.
fn roles(args: &Args, context: &Context) -> anyhow::Result<Vec<Role>> {
    let mut games = args.game.map_or_else(tiltyard_catalog::games, |game| vec![game]);
    games.sort_by_key(|game| args.stake.is_some_and(|stake| stake > 0) && game.about().split_pot.is_none());
    let role = |game| Ok(Role { game, entrant: context.entrant(game, &args.player)? });
    let (found, mut missing): (Vec<anyhow::Result<Role>>, Vec<_>) =
        games.into_iter().map(role).partition(Result::is_ok);
    missing.truncate(usize::from(found.is_empty()));
    found.into_iter().chain(missing).collect()
}

/// The first role in which a bot passes its check. A bot that cannot load is never seated, least of all for a stake.
fn best_role<'a>(host: &Host, roles: &'a [Role]) -> anyhow::Result<&'a Role> {
    let mut first_check = None;
    for role in roles {
        let Entrant { source: Source::Bot(bot), .. } = &role.entrant else { return Ok(role) };
        let check = host.check(role.game, bot)?;
        if check.passed() {
            return Ok(role);
        }
        first_check.get_or_insert((role, check));
    }
    let Some((role, check)) = first_check else { bail!("there is no game to play") };
    let (name, problem) = (&role.entrant.name, check.problem().unwrap_or_default());
    if !check.loaded() {
        bail!("{name} does not load: {problem}");
    }
    tracing::warn!("{name} fails part of `tiltyard bot check`: {problem}");
    Ok(role)
}
