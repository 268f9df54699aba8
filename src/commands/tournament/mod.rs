//! `tiltyard tournament`, and what `compare`, `history` and `worker` share with it.

pub mod entrants;
pub mod nats_flags;
pub mod setting;
pub mod show;

use tiltyard_tournament::Tournament;

use self::entrants::Entrants;
use self::setting::Game;
use self::show::ShowFlags;
use crate::context::Context;
use crate::failure::wrong_call;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    game: Game<Own>,
}

#[derive(clap::Args)]
struct Own {
    /// Players, folders of bots, and rosters such as bots.json
    #[arg(required = true, value_name = "ENTRANT")]
    entrants: Vec<String>,
    /// A round is a side-swapped pair of games for every pairing, or in Diplomacy a game as each power for everyone
    #[arg(long, value_name = "R", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Play only this player's pairings: an entrant's name, or one more entrant (Capture the Flag)
    #[arg(long, value_name = "PLAYER")]
    gauntlet: Vec<String>,
    #[command(flatten)]
    show: ShowFlags,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let (own, setting) = args.game.settle(context)?;
    let show = own.show.prepare()?;
    let game = setting.terms.game;
    if !own.gauntlet.is_empty() && game.about().sides != 2 {
        return Err(wrong_call(format!("{} has no gauntlet; try `tiltyard compare` with --field", game.about().title)));
    }
    let mut entrants = Entrants::gather(game, &own.entrants, context)?;
    let challengers =
        own.gauntlet.iter().map(|player| entrants.include(game, player, context)).collect::<Result<_, _>>()?;
    let Entrants { players, invalid } = entrants;
    let tournament =
        Tournament { terms: setting.terms.clone(), entrants: players, invalid, challengers, rounds: own.rounds };

    let (report, run) = setting.play(context, |run| tournament.run(run))?;
    show.print(&report, &run)?;
    setting.conclude(&report, &run)
}
