//! The game, its options and where it is played: the same for a tournament and a comparison.

use std::process;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use clap::{ArgMatches, Args as _, Command, FromArgMatches, value_parser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tiltyard_game::Descriptor;
use tiltyard_game::text::counted;
use tiltyard_players::Host;
use tiltyard_store::{Sitting, Store, Writer};
use tiltyard_tournament::history::Report;
use tiltyard_tournament::{Error, Played, Progress, Run, RunContext, Terms, nats};

use super::nats_flags::{self, NatsFlags};
use crate::context::Context;
use crate::failure::{INTERRUPTED_CODE, fail_if, wrong_call};
use crate::game_flags::{ForGame, PerGame};
use crate::output;

pub const MOST_JOBS: i64 = 1024;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// `Own` is the command's own arguments.
pub type Game<Own> = PerGame<(Own, RunFlags)>;

impl<Own: clap::Args> ForGame for (Own, RunFlags) {
    fn describe(command: Command, game: &Descriptor) -> Command {
        let how = if game.sides == 2 { "in side-swapped pairs of games" } else { "with the seats rotated" };
        RunFlags::augment_args(Own::augment_args(command)).about(format!("{}, {how}", game.title))
    }

    fn read(matches: &ArgMatches, _: &Descriptor) -> Result<Self, clap::Error> {
        Ok((Own::from_arg_matches(matches)?, RunFlags::from_arg_matches(matches)?))
    }
}

#[derive(clap::Args)]
pub struct RunFlags {
    /// Every game's seed is derived from this one, so that the same command resumes
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// How many games to play at once [default: one a core, as far as memory allows, and more when they wait for models]
    #[arg(long, value_name = "J", value_parser = value_parser!(u16).range(1..=MOST_JOBS))]
    jobs: Option<u16>,
    /// Go on with the last unfinished run, although it has exec: players. Without this they play every game afresh
    #[arg(long)]
    resume: bool,
    /// Have `tiltyard worker`s play the games, through this NATS server
    #[arg(long, value_name = "URL", help_heading = nats_flags::HEADING)]
    nats: Option<String>,
    /// Give a game to another worker once its own has been silent this long
    #[arg(long, value_name = "SECONDS", help_heading = nats_flags::HEADING, requires = "nats")]
    #[arg(default_value_t = nats::DEFAULT_LEASE.as_secs(), value_parser = value_parser!(u64).range(2..=3600))]
    lease: u64,
    #[command(flatten)]
    access: NatsFlags,
}

pub struct Setting {
    pub terms: Terms,
    host: Host,
    played: Played,
    with_programs: Sitting,
}

impl<Own: clap::Args> Game<Own> {
    pub fn settle(self, context: &Context) -> anyhow::Result<(Own, Setting)> {
        let (options, host) = (self.options()?.into(), context.host(&self.sandbox, self.models.as_ref()));
        let Self { game, own: (own, run), team_size, deadline_ms, .. } = self;
        let terms = Terms { game, options, team_size, deadline_ms, seed: run.seed, masked: false };
        let played = match &run.nats {
            Some(_) if run.jobs.is_some() => {
                return Err(wrong_call("with --nats the workers play the games, so give --jobs to `tiltyard worker`"));
            }
            Some(url) => {
                Played::ByWorkers { server: run.access.server(url)?.into(), lease: Duration::from_secs(run.lease) }
            }
            None => run.access.refuse_unused().map(|()| Played::Here { jobs: run.jobs.map(usize::from) })?,
        };
        let with_programs = if run.resume { Sitting::Resumed } else { Sitting::Fresh };
        Ok((own, Setting { terms, host, played, with_programs }))
    }
}

impl Setting {
    /// For games on this machine.
    pub fn here(terms: Terms, host: Host, jobs: Option<u16>, with_programs: Sitting) -> Self {
        Self { terms, host, played: Played::Here { jobs: jobs.map(usize::from) }, with_programs }
    }

    /// Calls `run` with the store open, a progress bar on a terminal, and Ctrl-C caught.
    pub fn play<T>(&self, context: &Context, run: impl FnOnce(RunContext) -> Result<T, Error>) -> anyhow::Result<T> {
        let store = Store::open(&context.data_dir())?;
        let writing = store.try_clone()?;
        writing.skip_sync_on_commit()?;
        // A run goes through its games in order, and seldom comes back to a page.
        [&store, &writing].into_iter().try_for_each(|connection| connection.set_cache_kib(256))?;
        let writer = Writer::start(writing, |_| ())?;
        stop_on_signal(&self.host)?;
        let mut bar = None;
        let mut on_progress = |Progress { played, to_play, .. }| {
            // It must be gone before anything is said between two runs.
            if played >= to_play {
                return bar = None;
            }
            let bar = bar.get_or_insert_with(progress_bar);
            bar.set_length(to_play.into());
            bar.set_position(played.into());
        };
        let (host, played) = (self.host.clone(), self.played.clone());
        let outcome = run(RunContext {
            host,
            store: &store,
            writer: &writer,
            played,
            with_programs: self.with_programs,
            on_progress: &mut on_progress,
        });
        // Closed first, since an interruption ends the program at once.
        drop((writer, store, bar));
        outcome.map_err(explain)
    }

    /// Says what is left undone, and ends with the exit code that goes with it.
    pub fn conclude(&self, report: &Report, run: &Run) -> anyhow::Result<()> {
        self.conclude_run(Some(report), run)
    }

    /// As [`conclude`](Self::conclude), for a run that may have stopped before it had a report.
    pub fn conclude_run(&self, report: Option<&Report>, run: &Run) -> anyhow::Result<()> {
        if let Some(reason) = &run.stopped {
            let how = if run.has_programs { ", if you add --resume and have changed no program" } else { "" };
            output::tell(&format!("Stopped: {reason}. The same command resumes{how}."));
        }
        if INTERRUPTED.load(Ordering::Relaxed) && run.stopped.is_some() {
            process::exit(INTERRUPTED_CODE);
        }
        if !run.set_aside.is_empty() {
            let games = counted(run.set_aside.len(), "game");
            output::tell(&format!("error: the standings lack {games}, set aside until the same command is run again:"));
            run.set_aside.iter().for_each(|aside| output::tell(&format!("  {}: {}", aside.game, aside.reason)));
        }
        let is_all_void = report.is_some_and(|report| report.games == 0 && report.voided > 0);
        if is_all_void {
            output::tell("error: every game was void, so nobody is rated");
        }
        let is_over_budget = self.host.models().budget_spent();
        fail_if(!run.set_aside.is_empty() || is_all_void || (run.stopped.is_some() && !is_over_budget))
    }
}

pub fn explain(error: Error) -> anyhow::Error {
    match error {
        Error::Usage(_) => wrong_call(error),
        Error::Interrupted => process::exit(INTERRUPTED_CODE),
        _ => error.into(),
    }
}

/// The first Ctrl-C or SIGTERM stops the games in good order. A second ends the program at once.
pub fn stop_on_signal(host: &Host) -> anyhow::Result<()> {
    let stop = host.stopper();
    Ok(ctrlc::set_handler(move || {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            process::exit(INTERRUPTED_CODE);
        }
        stop();
    })?)
}

/// It draws nothing unless standard error is a terminal.
fn progress_bar() -> ProgressBar {
    let template = "{wide_bar} {human_pos} of at most {human_len} games, at most {eta} left";
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear)
}
