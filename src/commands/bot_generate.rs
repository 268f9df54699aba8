//! `tiltyard bot generate`.

use std::path::Path;
use std::thread;
use std::time::Duration;

use anyhow::anyhow;
use clap::value_parser;
use serde_json::json;
use tiltyard_catalog::GameKind;
use tiltyard_game::{Json, ModelUsage, files, text};
use tiltyard_llm::{Commission, Draft, Model, Profile, Work};
use tiltyard_players::{Host, Roster, RosterEntry, resolve_author};

use crate::context::Context;
use crate::failure::{fail_if, wrong_call};
use crate::game_flags::{SandboxFlags, game_name};
use crate::model_flags::{ModelFlags, usage};
use crate::option_flags::OptionFlags;
use crate::output;

const TRANSCRIPT_VERSION: u32 = 1;

#[derive(clap::Args)]
pub struct Args {
    /// The authors. One with settings of its own is a .toml file, and NAME= before one names its bots
    #[arg(long, required = true, num_args = 1.., value_delimiter = ',', value_name = "[NAME=]PROVIDER/MODEL")]
    model: Vec<String>,
    /// How many bots each model writes, each without sight of the others
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=Commission::MOST_SAMPLES.into()))]
    samples: u32,
    /// The game that the bots are for
    #[arg(long, default_value = "ctf", value_parser = game_name())]
    game: &'static dyn GameKind,
    /// How often the faults that `bot check` finds go back to a model
    #[arg(long, value_name = "N", default_value_t = Commission::USUAL_REPAIRS)]
    repairs: u32,
    /// Have a model write again although its bot is in the roster
    #[arg(long)]
    replace: bool,
    /// A model's time for each draft
    #[arg(long, value_name = "MS", default_value_t = Commission::USUAL_MILLIS, value_parser = value_parser!(u64).range(1..=86_400_000))]
    deadline_ms: u64,
    /// Print one line of JSON for each bot
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: OptionFlags,
    #[command(flatten)]
    sandbox: SandboxFlags,
    #[command(flatten)]
    models: ModelFlags,
}

/// A model, and the id that one of its bots gets.
struct Author {
    /// What the roster calls the bot.
    name: String,
    profile: Profile,
    /// From 1.
    sample: u32,
    id: String,
}

struct Written {
    work: Work,
    is_added: bool,
    /// The model that the server says wrote it, if that is not the one that was asked for.
    other_author: Option<String>,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let host = context.host(&args.sandbox, Some(&args.models.without_schema()));
    let options = args.options.of(args.game)?;
    let named = args
        .model
        .iter()
        .map(|spelling| resolve_author(spelling))
        .collect::<Result<Vec<_>, _>>()
        .map_err(wrong_call)?;
    host.models().check_settings(&Vec::from_iter(named.iter().map(|(_, profile)| profile))).map_err(wrong_call)?;
    let authors = authors(named, &args, &Roster::load_or_empty(context.roster_path())?)?;
    authors.iter().try_for_each(|author| host.models().preflight(&author.profile))?;

    let mut failed = false;
    thread::scope(|scope| {
        let writing: Vec<_> = authors
            .iter()
            .map(|author| scope.spawn(|| write(author, &args, &options, &host, context.roster_path())))
            .collect();
        for (author, thread) in authors.iter().zip(writing) {
            let written = thread.join().unwrap_or_else(|_| Err(anyhow!("its thread failed")));
            failed |= !written.as_ref().is_ok_and(|written| written.is_added);
            match written {
                Ok(written) => report(author, &written, &args, &host),
                Err(error) => output::tell(&format!("error: no bot for {}: {error:#}", author.id)),
            }
        }
    });
    if host.models().budget_spent() {
        output::tell("The same command resumes.");
    }
    fail_if(failed)
}

/// The models that have yet to write. Their ids are settled first, so that no paid reply finds its id taken.
fn authors(named: Vec<(String, Profile)>, args: &Args, roster: &Roster) -> anyhow::Result<Vec<Author>> {
    let game = args.game.about().name;
    let mut authors: Vec<Author> = Vec::new();
    let labels: Vec<&String> = named.iter().map(|(label, _)| label).collect();
    for ((label, profile), sample) in named.iter().flat_map(|one| (1..=args.samples).map(move |sample| (one, sample))) {
        let model = &profile.model;
        // Two files may set up one model, so a file's bot goes by the file's name.
        let is_named = *label != model.to_string();
        let name = if is_named { label.clone() } else { model.name().to_owned() };
        let is_its_bot = |entry: &&RosterEntry| {
            let is_anothers = entry.name.as_ref().is_some_and(|listed| *listed != name && labels.contains(&listed));
            entry.model == Some(model.to_string())
                && entry.game() == game
                && entry.sample.unwrap_or(1) == sample
                && if is_named { entry.name.as_ref() == Some(label) } else { !is_anothers }
        };
        let author = |id| Author { name: name.clone(), profile: profile.clone(), sample, id };
        match roster.entries().iter().filter(is_its_bot).min_by_key(|entry| entry.name.as_ref() != Some(&name)) {
            _ if authors
                .iter()
                .any(|other| (&other.name, &other.profile, other.sample) == (&name, profile, sample)) => {}
            Some(entry) if args.replace => authors.push(author(entry.id.clone())),
            Some(entry) => tracing::info!("{label} has written {} already; --replace asks it again.", entry.id),
            None => {
                let is_free = |id: &String| {
                    let file = roster.file_of(&RosterEntry { id: id.clone(), ..RosterEntry::default() });
                    let is_taken =
                        roster.get(id).is_some() || args.game.about().house_player(id).is_some() || file.exists();
                    RosterEntry::check_id(id).is_ok() && !is_taken && authors.iter().all(|author| author.id != *id)
                };
                let id = ids(&name, model, game, sample).find(is_free);
                authors.push(author(id.ok_or_else(|| wrong_call(format!("every id for a bot by {model} is taken")))?));
            }
        }
    }
    Ok(authors)
}

/// The ids that suit a model's bot, the shortest first.
fn ids(name: &str, model: &Model, game: &str, sample: u32) -> impl Iterator<Item = String> {
    let short = name.rsplit('/').next().unwrap_or_default();
    let suffix = if game == RosterEntry::default().game() { "" } else { game };
    let suffix = if sample == 1 { suffix.to_owned() } else { format!("{suffix} {sample}") };
    let names = [format!("{short} {suffix}"), format!("{model} {suffix}")];
    let numbered = (2..100).map(move |number| format!("{short} {suffix} {number}"));
    names.into_iter().chain(numbered).map(|name| RosterEntry::id_from(&name))
}

fn write(author: &Author, args: &Args, options: &Json, host: &Host, roster: &Path) -> anyhow::Result<Written> {
    let Author { name, profile: profile @ Profile { model, .. }, sample, id } = author;
    tracing::info!("Asking {model} for a bot.");
    let (brief, time) = ((args.game.about().bot_prompt)(options)?, Duration::from_millis(args.deadline_ms));
    let host = host.keeping_replies(&format!("bot generate {model} {id}"));
    let commission = Commission { brief: &brief, repairs: args.repairs, time };
    let tiltyard_players::Written { work, loads } =
        host.commission(args.game, options, &format!("{id}.js"), profile, commission)?;
    let models = host.models();
    let settings = models.describe(name, profile)?.settings;
    let answered_by = settings.as_ref().and_then(|settings| settings.answered_by.clone());
    let other_author = answered_by.filter(|said| !model.may_be_called(said));
    let transcript =
        format!("{:#}\n", json!({"version": TRANSCRIPT_VERSION, "settings": settings, "calls": work.calls}));
    let (folder, code) = (roster.with_file_name("bots"), work.draft.code.as_ref().filter(|_| loads));
    let usual = folder.join(format!("{id}.calls.json"));
    // A failure must not cost the transcript of the bot that stays.
    if usual.exists() && code.is_none() {
        let path = files::add(&folder, &format!("{id}.calls.json"), transcript)?;
        tracing::info!("The transcript is in {}", path.display());
    } else {
        files::write(&usual, transcript)?;
    }
    if let Some(code) = code {
        let entry = RosterEntry {
            id: id.clone(),
            name: Some(name.clone()),
            lab: other_author.is_none().then(|| model.lab().to_owned()),
            note: other_author.as_ref().map(|said| format!("Its server says that {said} wrote it.")),
            game: Some(args.game.about().name.to_owned()),
            model: Some(model.to_string()),
            repairs: Some(work.repairs),
            sample: Some(*sample).filter(|&sample| sample > 1),
            ..RosterEntry::default()
        };
        Roster::add(roster, entry, code, args.replace)?;
    }
    models.game_over();
    Ok(Written { work, is_added: loads, other_author })
}

fn report(
    Author { name, profile: Profile { model, .. }, sample, id }: &Author,
    Written { work, is_added, other_author }: &Written,
    args: &Args,
    host: &Host,
) {
    let Work { draft: Draft { problem, .. }, repairs, calls } = work;
    if args.json {
        let ModelUsage { input_tokens, output_tokens, .. } = ModelUsage::of(calls);
        let line = json!({
            "id": id, "name": name, "sample": sample, "model": model, "lab": model.lab(), "added": is_added, "repairs": repairs, "problem": problem,
            "answered_by": calls.last().and_then(|call| call.answered_by.as_ref()), "input_tokens": input_tokens, "output_tokens": output_tokens,
            "cost": host.models().cost(&model.to_string(), input_tokens, output_tokens),
        });
        return say!("{line}");
    }
    let verdict = match (is_added, problem) {
        (true, None) => "Added",
        (true, Some(_)) => "Added with faults:",
        (false, _) => "Not added:",
    };
    let usage = usage(calls, host.models()).unwrap_or_default();
    say!("{verdict} {id}, by {model} after {} ({usage}).", text::counted(*repairs, "repair"));
    other_author.iter().for_each(|said| say!("  Its server says that {said} answered."));
    problem.iter().flat_map(|problem| problem.lines()).for_each(|line| say!("  {}", text::printable(line)));
}
