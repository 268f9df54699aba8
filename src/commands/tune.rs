//! `tiltyard tune`.

use serde_json::json;
use tiltyard_game::text::{counted, printable};
use tiltyard_players::{Params, Spelling};
use tiltyard_tournament::{Choice, ParamRange, Tuned, Tuning, Verdict};

use super::compare::{self, CriteriaFlags};
use super::tournament::entrants::Entrants;
use super::tournament::setting::Game;
use super::tournament::show::{self, PageFlags};
use crate::context::Context;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    game: Game<Own>,
}

#[derive(clap::Args)]
struct Own {
    /// A bot or program, with any starting values, as in my-bot.js@stab=0.2
    player: String,
    /// A parameter to search: stab=0..1 for any number between, depth=1..9:2 for steps, or mode=bold,shy
    #[arg(long = "param", value_name = "NAME=RANGE", required = true)]
    ranges: Vec<ParamRange>,
    /// Play against these players, folders or rosters, and not against the starting values
    #[arg(long, value_name = "ENTRANT", num_args = 1..)]
    field: Vec<String>,
    #[command(flatten)]
    criteria: CriteriaFlags,
    /// The most games in all, of which a third are kept for the closing test [default: 3000, and 12000 by wins or payout]
    #[arg(long, value_name = "N")]
    max_games: Option<u32>,
    /// Print the closing test as JSON, with the values that were chosen
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    page: PageFlags,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let (own, setting) = args.game.settle(context)?;
    let (terms, page, criteria) = (setting.terms.clone(), own.page.prepare()?, own.criteria.criteria());
    let player = context.entrant(terms.game, &own.player)?;
    let Entrants { players: field, invalid } = Entrants::gather(terms.game, &own.field, context)?;
    let max_games = own.max_games.unwrap_or(criteria.score.usual_games() * 3 / 2);
    let start = player.params();
    let tuning = Tuning { terms, player, ranges: own.ranges, field, invalid, criteria, max_games };

    let Tuned { candidates, search: (searched, search_run), choice } = setting.play(context, |run| tuning.run(run))?;
    let search = json!({
        "tournament": searched.tournament.id,
        "candidates": candidates,
        "games": searched.games,
        "played": search_run.played,
        "invalid": searched.invalid,
    });
    let Some(Choice { best, comparison: (conclusion, report, run) }) = choice else {
        if own.json {
            say!(
                "{}",
                json!({"verdict": Verdict::Undecided, "stopped": search_run.stopped, "best": null, "search": search})
            );
        } else {
            say!(
                "Nothing is chosen yet, after {} of the search's {} games.",
                searched.games,
                searched.tournament.scheduled
            );
        }
        return setting.conclude(&searched, &search_run);
    };
    if own.json {
        say!("{}", compare::to_json(&conclusion, &report, &run, json!({"best": best, "search": search})));
    } else {
        let told_anyway: Vec<String> = show::invalid_lines(&report).collect();
        show::invalid_lines(&searched).filter(|line| !told_anyway.contains(line)).for_each(|line| output::tell(&line));
        let (among, games) = (counted(candidates, "candidate"), counted(searched.games, "game"));
        say!("Among {among}, {games} chose {}. On fresh seeds:", printable(&spelled(&own.player, &best)));
        compare::print(&conclusion, &report);
        if start.with(&best) == start {
            say!("Those are the starting values: the search found none that did better.");
        } else if conclusion.verdict != Verdict::Better && run.stopped.is_none() {
            say!("That shows no gain over the starting values.");
        }
    }
    page.write(&report)?;
    setting.conclude(&report, &run)
}

/// How other commands are to name the player with its `best` values.
fn spelled(player: &str, best: &Params) -> String {
    let (player, typed) = Spelling::split_params(player);
    format!("{player}{}", typed.parse::<Params>().unwrap_or_default().with(best))
}
