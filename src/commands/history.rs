//! `tiltyard history`.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::Context as _;
use indicatif::HumanDuration;
use serde_json::json;
use tiltyard_game::text::{counted, shorten};
use tiltyard_store::{Audience, Store};
use tiltyard_tournament::Run;
use tiltyard_tournament::history::{self, GameRow, Summary};

use super::tournament::show::ShowFlags;
use crate::context::Context;
use crate::data_flags::{DataFlags, explain};
use crate::destination::{Destination, ForceFlag, Output};
use crate::failure::wrong_call;
use crate::output;

/// Games are read this many at a time, so that a list of millions starts at once.
const PAGE: usize = 10_000;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    what: Option<What>,
    #[command(flatten)]
    list: ListFlags,
}

#[derive(clap::Subcommand)]
enum What {
    /// List the tournaments, comparisons and tuning runs, newest first (the default)
    List(ListFlags),
    /// Print a tournament's standings
    Show {
        tournament: i64,
        #[command(flatten)]
        show: ShowFlags,
    },
    /// List a tournament's games
    Games {
        tournament: i64,
        /// Only the games in which all of these played
        #[arg(value_name = "NAME")]
        names: Vec<String>,
        #[command(flatten)]
        list: ListFlags,
    },
    /// Write out a game's replay, for `tiltyard replay`
    Replay {
        /// A number from `tiltyard history games`
        game: i64,
        /// Where to save it [default: standard output]
        #[arg(value_name = "OUT.json")]
        out: Option<PathBuf>,
        #[command(flatten)]
        force: ForceFlag,
    },
    /// Write a tournament's games, seats, calls and all that happened as tables, for pandas or R
    Export {
        tournament: i64,
        /// The folder for the tables
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        #[command(flatten)]
        data: DataFlags,
    },
    /// Show a tournament on the site to visitors who lack the operator's key, without its logs
    Publish { tournament: i64 },
    /// Hide a tournament from them again
    Unpublish { tournament: i64 },
}

#[derive(clap::Args)]
struct ListFlags {
    /// Print one line of JSON for each
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let store = Store::open(&context.data_dir())?;
    match args.what.unwrap_or(What::List(ListFlags { json: false })) {
        What::List(list) => list_tournaments(&store, list.json || args.list.json),
        What::Show { tournament, show } => {
            let show = show.or_json(args.list.json)?.prepare()?;
            show.print(&history::report(&store, tournament)?.with_context(|| no_such(tournament))?, &Run::default())
        }
        What::Games { tournament, names, list } => list_games(&store, tournament, &names, list.json || args.list.json),
        What::Replay { game, out, force } => write_replay(&store, game, out, force, args.list.json),
        What::Export { tournament, folder, data } => export(&store, tournament, &folder, &data, args.list.json),
        What::Publish { tournament } => publish(&store, tournament, true, args.list.json),
        What::Unpublish { tournament } => publish(&store, tournament, false, args.list.json),
    }
}

fn write_replay(store: &Store, game: i64, out: Option<PathBuf>, force: ForceFlag, json: bool) -> anyhow::Result<()> {
    let missing = || format!("there is no game {game}; `tiltyard history games TOURNAMENT` lists them");
    let replay = history::replay(store, game)?.with_context(missing)?.to_json();
    match out.filter(|path| path.as_os_str() != "-") {
        Some(_) if json => return Err(wrong_call("--json has nothing to print when the replay goes to a file")),
        Some(path) => {
            let path = Destination::new(&path, Output::Replay, force)?.write(&format!("game-{game}.json"), replay)?;
            output::tell(&format!("Replay saved to {}", path.display()));
        }
        None => output::write(format_args!("{replay}")),
    }
    Ok(())
}

fn export(store: &Store, tournament: i64, folder: &Path, data: &DataFlags, json: bool) -> anyhow::Result<()> {
    let summary = history::tournament(store, tournament)?.with_context(|| no_such(tournament))?;
    let files = tiltyard_study::data::export(store, &summary, folder, data.format(), data.force()).map_err(explain)?;
    let games = summary.stored + summary.voided;
    if json {
        say!("{}", json!({"tournament": tournament, "games": games, "files": files}));
    } else {
        output::tell(&format!("Wrote {} to {}: {}.", counted(games, "game"), folder.display(), files.join(", ")));
    }
    Ok(())
}

fn publish(store: &Store, tournament: i64, published: bool, json: bool) -> anyhow::Result<()> {
    anyhow::ensure!(store.publish_tournament(tournament, published)?, no_such(tournament));
    match (json, published) {
        (true, _) => say!("{}", json!({"tournament": tournament, "published": published})),
        (false, true) => {
            say!("Visitors can see tournament {tournament}, without its logs, at /tournaments/{tournament}.")
        }
        (false, false) => say!("Only the operator can see tournament {tournament}."),
    }
    Ok(())
}

fn no_such(tournament: i64) -> String {
    format!("there is no tournament {tournament}; `tiltyard history` lists them")
}

fn list_tournaments(store: &Store, json: bool) -> anyhow::Result<()> {
    let tournaments = history::tournaments(store, Audience::Operator, None, u32::MAX)?;
    if json {
        tournaments.iter().for_each(|tournament| say!("{}", json!(tournament)));
    } else if tournaments.is_empty() {
        output::tell(&format!("There are no tournaments in {} yet.", store.path().display()));
    } else {
        let headings = ["Tournament", "Started", "Game", "Format", "Games", "Published", "Entrants"];
        say!("{}", output::table(&headings, tournaments.iter().map(tournament_cells)));
    }
    Ok(())
}

fn tournament_cells(tournament: &Summary) -> Vec<String> {
    let Summary { id, game, format, entrants, scheduled, stored, voided, finished, published, started_at, .. } =
        tournament;
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    let age = now.saturating_sub(Duration::from_secs(started_at.unsigned_abs()));
    let games = if *finished { stored.to_string() } else { format!("{stored} of {scheduled}") };
    vec![
        id.to_string(),
        format!("{} ago", HumanDuration(age)),
        game.clone(),
        format.to_string(),
        if *voided > 0 { format!("{games}, {voided} void") } else { games },
        if *published { "yes" } else { "no" }.to_owned(),
        format!("{}: {}", entrants.len(), shorten(&entrants.join(", "), 50)),
    ]
}

fn list_games(store: &Store, tournament: i64, names: &[String], json: bool) -> anyhow::Result<()> {
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let mut from = 0;
    while !output::is_unread() {
        let games = history::games(store, tournament, &names, from, PAGE)?.with_context(|| no_such(tournament))?;
        let Some(last) = games.last() else { break };
        from = last.position + 1;
        if json {
            games.iter().for_each(|game| say!("{}", json!(game)));
        } else {
            let headings = ["Game", "Seed", "Players", "Score", "Result", "Faults"];
            say!("{}", output::table(&headings, games.iter().map(game_cells)));
        }
    }
    if from == 0 {
        let whose = if names.is_empty() { String::new() } else { format!(" with {}", names.join(" and ")) };
        output::tell(&format!("Tournament {tournament} has no games{whose}."));
    }
    Ok(())
}

fn game_cells(game: &GameRow) -> Vec<String> {
    let sides = || game.sides.iter();
    let winners: Vec<&str> = sides().filter(|side| side.rank == 1).map(|side| side.name.as_str()).collect();
    let result = match winners.len() {
        0 => format!("void: {}", shorten(&game.reason, 60)),
        all if all == game.sides.len() => "draw".to_owned(),
        _ => format!("{} ({})", winners.join(", "), game.reason),
    };
    let faults = sides()
        .filter(|side| side.faults > 0)
        .map(|side| format!("{} {}{}", side.name, side.faults, if side.forfeit { " (forfeit)" } else { "" }));
    vec![
        game.id.to_string(),
        game.seed.to_string(),
        sides().map(|side| side.name.as_str()).collect::<Vec<_>>().join(" v "),
        sides().map(|side| side.score.to_string()).collect::<Vec<_>>().join("-"),
        result,
        faults.collect::<Vec<_>>().join(", "),
    ]
}
