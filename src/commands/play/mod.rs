//! `tiltyard match`.

mod earlier;
mod lineup;
mod replays;
mod report;

use std::num::NonZeroU16;
use std::path::PathBuf;

use anyhow::anyhow;
use clap::{ArgMatches, Args as _, Command, FromArgMatches};
use tiltyard_game::Descriptor;
use tiltyard_players::{GameSpec, Host};
use tiltyard_tournament::play_series;

use self::earlier::EarlierFlags;
use self::lineup::{Lineup, PlayerFlags};
use self::report::Report;
use crate::context::Context;
use crate::destination::ForceFlag;
use crate::failure::wrong_call;
use crate::game_flags::{ForGame, PerGame};
use crate::watch::{self, WatchFlag};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    game: PerGame<Own>,
}

struct Own {
    players: PlayerFlags,
    series: SeriesFlags,
}

impl ForGame for Own {
    fn describe(command: Command, game: &Descriptor) -> Command {
        SeriesFlags::augment_args(PlayerFlags::describe(command, game))
    }

    fn read(matches: &ArgMatches, game: &Descriptor) -> Result<Self, clap::Error> {
        Ok(Self { players: PlayerFlags::read(matches, game)?, series: SeriesFlags::from_arg_matches(matches)? })
    }
}

#[derive(clap::Args)]
struct SeriesFlags {
    /// The first game's seed [default: drawn, and printed]. With --from it sets only the players' dice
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
    #[command(flatten)]
    earlier: EarlierFlags,
    #[command(flatten)]
    watch: WatchFlag,
}

pub fn run(Args { game: flags }: Args, context: &Context) -> anyhow::Result<()> {
    let Own { players, series } = &flags.own;
    let drawn_seed = u64::from(getrandom::u32()?);
    if series.watch.is_on() {
        // One seed for every run, so that what differs between them is the edit.
        let seed = (series.seed.is_none() && !series.earlier.are_given()).then(|| format!("--seed={drawn_seed}"));
        return watch::run(&players.words(flags.game.about()), seed, context);
    }
    let earlier = series.earlier.read(&flags)?;
    let earlier = earlier.as_ref();
    let lineup = Lineup::new(players, &flags, earlier, context)?;
    let options = earlier.map_or_else(|| flags.options(), |earlier| Ok(earlier.options.clone()))?;
    let first_seed = series.seed.or(earlier.map(|earlier| earlier.replay.seed)).unwrap_or(drawn_seed);
    let count = u64::from(series.games) * lineup.games_a_seed();
    let seed_of = |index: u64| first_seed.wrapping_add(index / lineup.games_a_seed());
    let spec = |index: u64| {
        let (seed, mut options) = (seed_of(index), options.clone());
        let entrants = lineup.seat(index, seed, &mut options);
        GameSpec {
            game: flags.game.about().name.into(),
            seed: earlier.map_or(seed, |earlier| earlier.replay.seed),
            options: options.into(),
            deadline_ms: flags.deadline_ms,
            entrants,
            past: earlier.map(|earlier| earlier.past(seed)),
            masked: false,
        }
    };
    let mut report = Report::new(series, &lineup, earlier, count, flags.game.about())?;
    let host = context.host(&flags.sandbox, flags.models.as_ref());
    let usual_jobs = prepare(&host, &spec(0))?;
    earlier.into_iter().for_each(|earlier| earlier.tell_changes(&spec(0).entrants));
    let jobs = series.jobs.map_or(usual_jobs, |jobs| jobs.get().into()).min(count as usize);
    let (has_models, mut paid_for) = (spec(0).has_models(), Vec::new());
    let played = play_series(&host, jobs, (0..count).map(spec), |replay| {
        if has_models && replay.outcome().is_some() {
            paid_for.push(report.reported);
        }
        report.game(&replay, seed_of(report.reported), &host)
    });
    played.map_err(|error: anyhow::Error| match host.models().budget_spent() {
        true => anyhow!("{error:#}. The same command resumes, with --seed {first_seed}"),
        false => error,
    })?;
    // Nothing is stored, so a series that is run again needs the replies of its finished games too.
    paid_for.into_iter().for_each(|index| host.forget_replies(&spec(index)));
    report.finish()
}

/// Checks what can be checked before any game, and gives the usual number of jobs.
fn prepare(host: &Host, first: &GameSpec) -> anyhow::Result<usize> {
    first.validate().map_err(wrong_call)?;
    host.check_settings(&first.entrants).map_err(wrong_call)?;
    host.preflight(&first.entrants)?;
    let most = host.usual_jobs(tiltyard_catalog::game(&first.game)?, &first.entrants);
    Ok(if first.has_models() { host.models().games_at_once().min(most) } else { 1 })
}
