//! `tiltyard match`.

mod replays;
mod report;
mod series;

use std::num::NonZeroU16;
use std::path::PathBuf;

use anyhow::anyhow;
use serde_json::json;
use tiltyard_catalog::{Entrant, GameKind, GameSpec, Source, shuffle_seats};
use tiltyard_players::Spelling;

use self::report::Report;
use crate::context::Context;
use crate::destination::ForceFlag;
use crate::failure::wrong_call;
use crate::game_flags::{CtfFlags, DiplomacyFlags, SandboxFlags};
use crate::model_flags::ModelFlags;
use crate::output;

pub const PLAYERS_HELP: &str = "\
Players:
  path/to/bot.js        a sandboxed JavaScript bot
  squad                 a house player, or an id in the roster (see `tiltyard bot list`)
  exec:COMMAND          any program that speaks the protocol on its standard input and output; not sandboxed
  llm:PROVIDER/MODEL    a language model (Diplomacy only)
  NAME=PLAYER           any of these under another name";

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    game: Game,
}

#[derive(clap::Subcommand)]
enum Game {
    /// Capture the Flag: two teams of 1 to 4
    #[command(after_help = PLAYERS_HELP)]
    Ctf(CtfArgs),
    /// Diplomacy: five powers, seated by the seed
    #[command(after_help = PLAYERS_HELP)]
    Diplomacy(DiplomacyArgs),
}

#[derive(clap::Args)]
struct CtfArgs {
    /// West's team: one player, who fills --size seats, or a player for each seat
    #[arg(long, required = true, value_name = "P[,P..]")]
    west: Vec<String>,
    /// East's team, likewise
    #[arg(long, required = true, value_name = "P[,P..]")]
    east: Vec<String>,
    /// Play each seed twice, with the sides exchanged
    #[arg(long)]
    swap: bool,
    #[command(flatten)]
    series: SeriesFlags,
    #[command(flatten)]
    rules: CtfFlags,
    #[command(flatten)]
    sandbox: SandboxFlags,
}

#[derive(clap::Args)]
struct DiplomacyArgs {
    /// The five players
    #[arg(required = true, value_name = "PLAYER")]
    players: Vec<String>,
    #[command(flatten)]
    series: SeriesFlags,
    #[command(flatten)]
    rules: DiplomacyFlags,
    #[command(flatten)]
    sandbox: SandboxFlags,
    #[command(flatten)]
    models: ModelFlags,
}

#[derive(clap::Args)]
struct SeriesFlags {
    /// The first game's seed [default: drawn, and printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// How many seeds to play: S, S+1 and so on
    #[arg(long, value_name = "G", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// How many games to play at once [default: 1, and up to 16 when a model plays]
    #[arg(long, value_name = "J")]
    jobs: Option<NonZeroU16>,
    /// Save the replay here. Several games are numbered, as in game-1.json; a folder gets a file for each
    #[arg(long, value_name = "PATH")]
    replay: Option<PathBuf>,
    #[command(flatten)]
    force: ForceFlag,
    /// Print one line of JSON for each game
    #[arg(long)]
    json: bool,
}

impl SeriesFlags {
    fn first_seed(&self) -> anyhow::Result<u64> {
        self.seed.map_or_else(|| Ok(getrandom::u32()?.into()), Ok)
    }
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    match args.game {
        Game::Ctf(args) => play_ctf(&args, context),
        Game::Diplomacy(args) => play_diplomacy(&args, context),
    }
}

fn play_ctf(args: &CtfArgs, context: &Context) -> anyhow::Result<()> {
    let game = tiltyard_catalog::game("ctf")?;
    let [west, east] = [&args.west, &args.east].map(|lists| team(game, lists, args.rules.size, context));
    let (mut teams, first_seed) = ([west?, east?], args.series.first_seed()?);
    tell_apart(teams.iter_mut().flatten());
    let games_a_seed = 1 + u64::from(args.swap);
    let spec = |index: u64| {
        let swapped = usize::from(index % games_a_seed == 1);
        let (west, east) = (&teams[swapped], &teams[1 - swapped]);
        GameSpec {
            game: game.about().name.into(),
            seed: first_seed.wrapping_add(index / games_a_seed),
            options: json!(tiltyard_ctf::Options { west_seats: Some(west.len()), ..args.rules.options() }),
            deadline_ms: args.rules.deadline_ms,
            entrants: [&west[..], &east[..]].concat(),
        }
    };
    let count = u64::from(args.series.games) * games_a_seed;
    let report = Report::new(&args.series, count, report::ctf_line)?;
    series::play(&context.host(&args.sandbox, None), count, args.series.jobs, &spec, report)
}

fn team(game: &dyn GameKind, lists: &[String], size: u8, context: &Context) -> anyhow::Result<Vec<Entrant>> {
    let mut players: Vec<Entrant> = Vec::new();
    for spelling in lists.iter().flat_map(|list| Spelling::split_list(list)) {
        let follows_command = players.last().is_some_and(|last| matches!(last.source, Source::Exec(_)));
        players.push(context.entrant(game, spelling).map_err(|error| match follows_command {
            true => wrong_call(format!("{error}. If it is part of the command before it, put its comma in quotes")),
            false => error,
        })?);
    }
    Ok(match &players[..] {
        [alone] => vec![alone.clone(); size.into()],
        _ => players,
    })
}

/// Numbers different players that have one name, such as `v1/bot.js` and `v2/bot.js`.
fn tell_apart<'a>(players: impl IntoIterator<Item = &'a mut Entrant>) {
    let mut distinct: Vec<Entrant> = Vec::new();
    for player in players {
        let is_new = !distinct.contains(player);
        distinct.extend(is_new.then(|| player.clone()));
        let earlier = distinct.iter().take_while(|other| *other != player).filter(|other| other.name == player.name);
        if let namesakes @ 1.. = earlier.count() {
            let name = format!("{}-{}", player.name, namesakes + 1);
            if is_new {
                output::tell(&format!("Two players are called {}, so the later one plays as {name}.", player.name));
            }
            player.name = name;
        }
    }
}

fn play_diplomacy(args: &DiplomacyArgs, context: &Context) -> anyhow::Result<()> {
    let game = tiltyard_catalog::game("diplomacy")?;
    let (given, needed) = (args.players.len(), game.about().sides);
    if given != needed {
        return Err(wrong_call(format!(
            "Diplomacy needs exactly {needed} players, not {given}; one may be named twice"
        )));
    }
    let mut players: Vec<Entrant> =
        args.players.iter().map(|player| context.entrant(game, player)).collect::<Result<_, _>>()?;
    tell_apart(&mut players);
    let (options, first_seed) = (json!(args.rules.options()?), args.series.first_seed()?);
    let spec = |index: u64| {
        let seed = first_seed.wrapping_add(index);
        GameSpec {
            game: game.about().name.into(),
            seed,
            options: options.clone(),
            deadline_ms: args.rules.deadline_ms,
            entrants: shuffle_seats(players.clone(), seed),
        }
    };
    let count = args.series.games.into();
    let report = Report::new(&args.series, count, report::diplomacy_line)?;
    let host = context.host(&args.sandbox, Some(&args.models));
    series::play(&host, count, args.series.jobs, &spec, report).map_err(|error| match host.models().budget_spent() {
        true => anyhow!("{error:#}. The same command resumes, with --seed {first_seed}"),
        false => error,
    })
}
