//! `tiltyard compare`.

use serde_json::{Map, Value, json};
use tiltyard_tournament::Comparison;

use super::tournament::entrants::Entrants;
use super::tournament::setting::Game;
use super::tournament::show;
use crate::context::Context;
use crate::output;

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
    /// The smallest difference that matters. Half the margin takes about four times the games
    #[arg(long, value_name = "ELO", default_value_t = 50.0)]
    margin: f64,
    /// The chance of calling one of two equals better or worse
    #[arg(long, value_name = "P", default_value_t = 0.05)]
    alpha: f64,
    /// The chance of missing a difference as large as the margin
    #[arg(long, value_name = "P", default_value_t = 0.05)]
    beta: f64,
    /// Give up after this many games
    #[arg(long, value_name = "N", default_value_t = 2000)]
    max_games: u32,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let (Own { new, old, field, margin, alpha, beta, max_games, json }, setting) = args.game.settle(context)?;
    let terms = setting.terms.clone();
    let (new, old) = (context.entrant(terms.game, &new)?, context.entrant(terms.game, &old)?);
    let Entrants { players: field, invalid } = Entrants::gather(terms.game, &field, context)?;
    let comparison = Comparison { terms, new, old, field, invalid, margin, alpha, beta, max_games };

    let (conclusion, report, run) = setting.play(context, |run| comparison.run(run))?;
    if json {
        let parts = [json!(conclusion), show::to_json(&report, &run)];
        let fields: Map<_, _> = parts.iter().filter_map(Value::as_object).flat_map(Map::clone).collect();
        say!("{}", Value::Object(fields));
    } else {
        say!("{}", conclusion.sentence);
        report.model_lines().chain(report.fault_lines()).for_each(|line| say!("{line}"));
        show::invalid_lines(&report).for_each(|line| output::tell(&line));
    }
    setting.conclude(&report, &run)
}
