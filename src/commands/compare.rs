//! `tiltyard compare`, and what `tune` shares with it.

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::{Map, Value, json};
use tiltyard_game::text::counted;
use tiltyard_tournament::history::Report;
use tiltyard_tournament::{Comparison, Conclusion, Criteria, Run, Score, Verdict};

use super::tournament::entrants::Entrants;
use super::tournament::setting::Game;
use super::tournament::show::{self, PageFlags};
use crate::context::Context;
use crate::failure::fail_if;
use crate::output;
use crate::watch::{self, WatchFlag};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    game: Game<Own>,
}

#[derive(clap::Args)]
struct Own {
    /// The player that may be better
    new: String,
    /// The player to beat
    old: String,
    /// Play both against these players, folders or rosters, and not against each other
    #[arg(long, value_name = "ENTRANT", num_args = 1..)]
    field: Vec<String>,
    /// Only ask whether the new player is worse, which takes fewer games
    #[arg(long)]
    no_worse: bool,
    /// Exit with 1 if the new player is worse, if there is no verdict, or if it lost a turn to a fault
    #[arg(long, value_name = "WHAT[,WHAT..]", value_enum, value_delimiter = ',')]
    fail_if: Vec<Failure>,
    #[command(flatten)]
    criteria: CriteriaFlags,
    /// Give up after this many games [default: 2000, and 8000 by wins or payout]
    #[arg(long, value_name = "N")]
    max_games: Option<u32>,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    page: PageFlags,
    #[command(flatten)]
    watch: WatchFlag,
}

#[derive(clap::Args)]
pub struct CriteriaFlags {
    /// What counts in Diplomacy: the finishing order, first places, or the share of a paid table's pot
    #[arg(long, default_value = "rank", value_parser = score_name())]
    score: Score,
    /// The smallest difference that matters. Half the margin takes about four times the games
    #[arg(long, value_name = "ELO", default_value_t = 50.0)]
    margin: f64,
    /// The chance of calling one of two equals better or worse
    #[arg(long, value_name = "P", default_value_t = 0.05)]
    alpha: f64,
    /// The chance of missing a difference as large as the margin
    #[arg(long, value_name = "P", default_value_t = 0.05)]
    beta: f64,
}

impl CriteriaFlags {
    pub fn criteria(&self) -> Criteria {
        Criteria { score: self.score, no_worse: false, margin: self.margin, alpha: self.alpha, beta: self.beta }
    }
}

fn score_name() -> impl TypedValueParser<Value = Score> {
    PossibleValuesParser::new(["rank", "win", "payout"]).map(|name| match name.as_str() {
        "win" => Score::Win,
        "payout" => Score::Payout,
        _ => Score::Rank,
    })
}

#[derive(Clone, Copy, PartialEq, ValueEnum, serde::Serialize)]
#[serde(rename_all = "snake_case")]
enum Failure {
    Worse,
    Undecided,
    Faults,
}

impl Failure {
    /// What went wrong, if this did.
    fn found(self, conclusion: &Conclusion, report: &Report) -> Option<String> {
        let Conclusion { verdict, new, old, .. } = conclusion;
        match self {
            Self::Worse => (*verdict == Verdict::Worse).then(|| format!("--fail-if worse: {new} is worse than {old}")),
            Self::Undecided => {
                (*verdict == Verdict::Undecided).then(|| "--fail-if undecided: there is no verdict".into())
            }
            Self::Faults => {
                let row = report.standings.iter().find(|row| row.name == *new && row.faults > 0)?;
                Some(format!("--fail-if faults: {new} lost {}", counted(row.faults, "turn")))
            }
        }
    }
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let (own, setting) = args.game.settle(context)?;
    if own.watch.is_on() {
        let players = [&own.new, &own.old].into_iter().chain(&own.field).map(String::as_str);
        return watch::run(&Vec::from_iter(players), None, context);
    }
    let (terms, page) = (setting.terms.clone(), own.page.prepare()?);
    let (new, old) = (context.entrant(terms.game, &own.new)?, context.entrant(terms.game, &own.old)?);
    let Entrants { players: field, invalid } = Entrants::gather(terms.game, &own.field, context)?;
    let criteria = Criteria { no_worse: own.no_worse, ..own.criteria.criteria() };
    let max_games = own.max_games.unwrap_or(criteria.score.usual_games());
    let comparison = Comparison { terms, new, old, field, invalid, criteria, max_games };

    let (conclusion, report, run) = setting.play(context, |run| comparison.run(run))?;
    let asked = Failure::value_variants().iter().filter(|failure| own.fail_if.contains(failure));
    let (failed, reasons): (Vec<Failure>, Vec<String>) =
        asked.filter_map(|&failure| Some((failure, failure.found(&conclusion, &report)?))).unzip();
    if own.json {
        say!("{}", to_json(&conclusion, &report, &run, json!({"failed": failed})));
    } else {
        print(&conclusion, &report);
    }
    page.write(&report)?;
    reasons.iter().for_each(|reason| output::tell(&format!("error: {reason}")));
    setting.conclude(&report, &run)?;
    fail_if(!failed.is_empty())
}

/// One object, with the fields of `more` last.
pub fn to_json(conclusion: &Conclusion, report: &Report, run: &Run, more: Value) -> Value {
    let parts = [json!(conclusion), show::to_json(report, run), more];
    Value::Object(parts.iter().filter_map(Value::as_object).flat_map(Map::clone).collect())
}

pub fn print(conclusion: &Conclusion, report: &Report) {
    say!("{}", conclusion.sentence);
    report.model_lines().chain(report.fault_lines()).for_each(|line| say!("{line}"));
    show::invalid_lines(report).for_each(|line| output::tell(&line));
}
