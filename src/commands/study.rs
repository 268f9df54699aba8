//! `tiltyard study`.

use std::path::{self, Path, PathBuf};

use anyhow::{Context as _, bail};
use clap::value_parser;
use serde_json::json;
use tiltyard_game::text::{counted, printable};
use tiltyard_game::{GameOption, Json, OptionValue, files};
use tiltyard_store::{Sitting, Store};
use tiltyard_study::{Estimate, ModelEstimate, Outcome, Publisher, Study, Surroundings, author_table};

use super::tournament::setting::{MOST_JOBS, Setting};
use super::tournament::show;
use crate::context::Context;
use crate::data_flags::{DataFlags, explain};
use crate::failure::wrong_call;
use crate::game_flags::SandboxFlags;
use crate::model_flags::ModelFlags;
use crate::option_flags::read_document;
use crate::output;

#[derive(clap::Args)]
#[command(
    subcommand_negates_reqs = true,
    override_usage = "tiltyard study [OPTIONS] <FILE>\n       tiltyard study new [FILE]"
)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// The study, in TOML
    #[arg(required = true)]
    file: Option<PathBuf>,
    /// The folder for the results [default: the file's stem]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Count the games and estimate the tokens, without asking any model
    #[arg(long)]
    dry_run: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// How many games to play at once [default: one a core, and more when they wait for models]
    #[arg(long, value_name = "J", value_parser = value_parser!(u16).range(1..=MOST_JOBS))]
    jobs: Option<u16>,
    /// Use the games of the last run, although it has exec: players. Without this they play every game afresh
    #[arg(long)]
    resume: bool,
    #[command(flatten)]
    data: DataFlags,
    #[command(flatten)]
    sandbox: SandboxFlags,
    #[command(flatten)]
    models: ModelFlags,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Write a commented study to start from
    New {
        /// The file to make; `.toml` is added unless it ends in that
        #[arg(default_value = "study.toml")]
        file: PathBuf,
        #[arg(long, value_enum, default_value_t)]
        kind: Kind,
    },
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Kind {
    /// Models play Diplomacy
    #[default]
    Play,
    /// Models write bots for Capture the Flag
    Author,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let file = match (&args.action, &args.file) {
        (Some(_), Some(_)) => return Err(wrong_call("the file goes after `new`, as in `tiltyard study new FILE`")),
        (Some(Action::New { file, kind }), None) => return new(file, *kind),
        (None, file) => file.as_deref().context("name a study's file")?,
    };
    let shown = args.out.clone().unwrap_or_else(|| default_folder(file));
    let (out, context) = (path::absolute(&shown)?, context.anchored()?);
    let study = enter_and_read(file, &context)?;
    let mut models = args.models.or_budget(study.max_tokens_total);
    if study.has_authors() {
        models = models.without_schema();
    }
    let host = context.host(&args.sandbox, Some(&models));
    host.models().check_settings(&study.profiles()).map_err(wrong_call)?;
    if args.dry_run {
        study.require_loading(&host).map_err(explain)?;
        print_estimate(&study.estimate(&host)?, models.settings().max_tokens_total, args.json);
        return Ok(());
    }

    let store = Store::open(&context.data_dir())?;
    if out.canonicalize().is_ok_and(|out| context.data_dir().canonicalize().is_ok_and(|data| data.starts_with(out))) {
        let problem = "holds the data folder, which must not be published; choose another with --out";
        return Err(wrong_call(format!("{} {problem}", shown.display())));
    }
    let publisher = Publisher::new(&study, &out, args.data.format(), args.data.force()).map_err(explain)?;
    warn_of_commands(&study, args.resume);
    // A study has several stages, so one that is finished may still be what is resumed.
    let with_programs = if args.resume { Sitting::Last } else { Sitting::Fresh };
    let setting = Setting::here(study.terms.clone(), host.clone(), args.jobs, with_programs);
    let outcome = setting.play(&context, |run| Ok(study.run(run)))?.map_err(explain)?;
    let is_written = !host.is_stopped() && publisher.publish(&outcome, &host, &store).map_err(explain)?;
    drop(store);
    if args.json {
        say!("{}", to_json(&outcome, is_written.then_some(&shown)));
    } else {
        print(&outcome);
    }
    if is_written {
        output::tell(&format!("The study's site is {}", shown.join("index.html").display()));
    }
    setting.conclude_run(outcome.report.as_ref(), &outcome.run)
}

fn new(file: &Path, kind: Kind) -> anyhow::Result<()> {
    let is_toml = file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
    let file = if is_toml { file.into() } else { file.with_added_extension("toml") };
    if file.symlink_metadata().is_ok() {
        bail!("{} already exists: choose another name", file.display());
    }
    let start = match kind {
        Kind::Play => tiltyard_study::PLAY_START,
        Kind::Author => tiltyard_study::AUTHOR_START,
    };
    let name = printable(&shell_words::quote(&file.to_string_lossy())).into_owned();
    files::write(&file, start)?;
    say!("Wrote {name}. Name your models in it, and then see what it would take:\n  tiltyard study {name} --dry-run");
    Ok(())
}

fn default_folder(file: &Path) -> PathBuf {
    let stem = PathBuf::from(file.file_stem().unwrap_or_default());
    if file.extension().is_some() { stem } else { stem.with_added_extension("out") }
}

/// Makes the file's folder the current one, since its paths start from there, and so do those in its commands.
fn enter_and_read(file: &Path, context: &Context) -> anyhow::Result<Study> {
    let text = files::read_text(file, Study::MAX_FILE_BYTES).map_err(wrong_call)?;
    std::env::set_current_dir(files::folder_of(file))?;
    let document = |GameOption { name, value, .. }: &GameOption, word: &str| match value {
        OptionValue::Document { built_in, read, .. } => {
            read_document(name, Path::new(word), built_in, read).map_err(|error| format!("{error:#}"))
        }
        _ => Ok(word.into()),
    };
    let surroundings = Surroundings { roster: context.roster_path(), document: &document };
    let study = Study::read(&text, &file.file_stem().unwrap_or_default().to_string_lossy(), &surroundings);
    study.map_err(|problem| wrong_call(format!("{}: {problem}", file.display())))
}

fn warn_of_commands(study: &Study, resume: bool) {
    let names = study.bare_commands().join(" and ");
    if !names.is_empty() && !resume && !study.profiles().is_empty() {
        tracing::warn!(
            "nothing shows when {names} has changed, so each run plays its games afresh and pays for any model in them, \
             unless it has --resume and the same rounds. A program with a player file needs no such flag"
        );
    }
}

fn to_json(Outcome { report, practices, authors, run, .. }: &Outcome, folder: Option<&PathBuf>) -> Json {
    let unbegun =
        || json!({"games": 0, "played": run.played, "standings": [], "finished": false, "stopped": run.stopped});
    let mut fields = report.as_ref().map_or_else(unbegun, |report| show::to_json(report, run));
    fields["authors"] = json!(authors);
    fields["practices"] = practices.iter().map(|practice| practice.tournament.id).collect();
    fields["out"] = json!(folder.map(|folder| folder.to_string_lossy()));
    fields
}

fn print(Outcome { report, authors, .. }: &Outcome) {
    report.iter().for_each(show::print_table);
    if !authors.is_empty() {
        let (grid, notes) = author_table(authors);
        say!("\n{}\n\n{}", output::table(&grid.headings, grid.rows), notes.join("\n"));
    }
}

fn print_estimate(estimate: &Estimate, budget: Option<u64>, as_json: bool) {
    if as_json {
        let mut fields = json!(estimate);
        fields["max_tokens_total"] = json!(budget);
        return say!("{fields}");
    }
    let Estimate { tournaments, games, calls, tokens, models, basis, .. } = estimate;
    let (games, tournaments) = (counted(*games, "game"), counted(*tournaments, "tournament"));
    say!("{games} in {tournaments}, with about {} and {}.", counted(*calls, "call"), counted(*tokens, "token"));
    if !models.is_empty() {
        let row = |ModelEstimate { name, model, calls, input_tokens, output_tokens, cost, .. }: &ModelEstimate| {
            let counts = [calls, input_tokens, output_tokens].map(u64::to_string);
            [name.clone(), model.clone()]
                .into_iter()
                .chain(counts)
                .chain(cost.map(|cost| format!("{cost:.2}")))
                .collect()
        };
        let headings = ["Name", "Model", "Calls", "Tokens in", "Tokens out", "Cost"];
        let columns = headings.len() - usize::from(models.iter().all(|model| model.cost.is_none()));
        say!("\n{}\n", output::table(&headings[..columns], models.iter().map(row)));
    }
    say!("{basis}");
    if let Some(budget) = budget.filter(|budget| budget < tokens) {
        say!("A run stops at {}, so this study would need more than one.", counted(budget, "token"));
    }
}
