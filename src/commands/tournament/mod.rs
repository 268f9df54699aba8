//! `tiltyard tournament`, and what `compare`, `history` and `worker` share with it.

pub mod entrants;
pub mod nats_flags;
pub mod setting;
pub mod show;

use tiltyard_tournament::{Pairing, Tournament};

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
    /// Who plays whom [default: round-robin, and adaptive with --top]
    #[arg(long, value_enum)]
    schedule: Option<Schedule>,
    /// Spend games only on who the best K are
    #[arg(long, value_name = "K", conflicts_with = "gauntlet", value_parser = clap::value_parser!(u16).range(1..))]
    top: Option<u16>,
    /// The most games that an adaptive schedule plays [default: those of a round robin of --rounds]
    #[arg(long, value_name = "N", conflicts_with = "gauntlet")]
    max_games: Option<u32>,
    /// Add an unranked row for the house player `still`, which does nothing
    #[arg(long)]
    baseline: bool,
    #[command(flatten)]
    show: ShowFlags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Schedule {
    /// Everyone plays everyone, for --rounds rounds
    RoundRobin,
    /// Games go where the order is in doubt, until it is settled
    Adaptive,
}

impl Own {
    fn pairing(&self, challengers: Vec<String>) -> anyhow::Result<Pairing> {
        let (top, max_games) = (self.top.map(usize::from), self.max_games);
        match self.schedule.or(top.map(|_| Schedule::Adaptive)) {
            Some(Schedule::Adaptive) if challengers.is_empty() => Ok(Pairing::Adaptive { top, max_games }),
            Some(Schedule::Adaptive) => {
                Err(wrong_call("an adaptive schedule chooses its own pairings; leave out --gauntlet"))
            }
            _ if top.is_some() || max_games.is_some() => Err(wrong_call(
                "--top and --max-games need --schedule adaptive; a round robin's length is set by --rounds",
            )),
            _ if challengers.is_empty() => Ok(Pairing::Everyone),
            _ => Ok(Pairing::Gauntlet(challengers)),
        }
    }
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
    let (pairing, Own { rounds, baseline, .. }) = (own.pairing(challengers)?, own);
    let tournament = Tournament {
        terms: setting.terms.clone(),
        entrants: players,
        invalid,
        checked: false,
        pairing,
        rounds,
        baseline,
    };

    let (report, run) = setting.play(context, |run| tournament.run(run))?;
    show.print(&report, &run)?;
    setting.conclude(&report, &run)
}
