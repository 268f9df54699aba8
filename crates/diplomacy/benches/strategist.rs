//! How strong, how varied and how fast `strategist` is, and how a traitor fares against it.
//!
//!     cargo bench -p tiltyard-diplomacy --bench strategist [-- [GAMES] [PLAYER/FIELD/MAP]...]
//!
//! Nothing was tuned on these seeds, which count from 0. Tune on those from 1,000,000, with `FIRST_SEED`.

#[path = "common/clock.rs"]
mod clock;
#[path = "common/share.rs"]
mod share;
#[allow(dead_code, reason = "the tests and the other benchmarks use the rest")]
#[path = "../tests/rules/tables.rs"]
mod tables;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};

use clock::cpu_seconds;
use tiltyard_diplomacy::{Action, Diplomacy, Map, Options, Order, Power, Region, house};
use tiltyard_game::{Abort, Notes, Place, Player, Turn};

const PAIRINGS: [&str; 4] = ["strategist/diplomat", "strategist/tactician", "traitor/strategist", "traitor/diplomat"];

/// A power's moves in the first year. Holds and supports are left out, since many of those come to the same.
type Opening = Vec<(Region, Region)>;

/// A player that reports the seconds of each turn, and its opening.
struct Watched {
    player: Box<dyn Player<Diplomacy>>,
    reports: Sender<(f64, Option<Opening>)>,
}

impl Player<Diplomacy> for Watched {
    fn join(&mut self, places: &[Place<Diplomacy>], notes: &mut Notes) -> Result<(), Abort> {
        self.player.join(places, notes)
    }

    fn answer(&mut self, turns: &[&Turn<Diplomacy>], notes: &mut Notes) -> Result<Vec<Option<Action>>, Abort> {
        let started = cpu_seconds();
        let actions = self.player.answer(turns, notes)?;
        let seconds = cpu_seconds() - started;
        let as_move = |(unit, order)| if let Order::Move { to } = order { Some((unit, to)) } else { None };
        let opening = match &actions[0] {
            Some(Action::Orders(orders)) if turns[0].view.year() == 1 => {
                Some(orders.iter().filter_map(as_move).collect())
            }
            _ => None,
        };
        self.reports.send((seconds, opening)).expect("the table outlasts its games");
        Ok(actions)
    }
}

fn main() {
    let games: u64 = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1_000);
    let first_seed: u64 = std::env::var("FIRST_SEED").map_or(0, |seed| seed.parse().expect("a seed is a number"));
    let mut rows: Vec<_> = std::env::args().skip(1).filter(|argument| argument.contains('/')).collect();
    if rows.is_empty() {
        rows = PAIRINGS.iter().flat_map(|pairing| ["ring", "wheel"].map(|map| format!("{pairing}/{map}"))).collect();
    }
    println!("One player among four of another, {games} games with seats rotated (even is 20%)");
    for row in rows {
        let [player, field, map] = row.splitn(3, '/').collect::<Vec<_>>()[..] else {
            panic!("{row} is not PLAYER/FIELD/MAP")
        };
        let from_file = |_| Map::read(&std::fs::read_to_string(map).expect("a built-in map or a file")).map(Arc::new);
        let options = Options { map: Map::named(map).or_else(from_file).unwrap(), ..Options::default() };
        println!("{player} among {field} on {map}");
        measure(player, field, &options, first_seed..first_seed + games);
    }
}

fn measure(player: &str, field: &str, options: &Options, seeds: std::ops::Range<u64>) {
    let (mut shares, mut turns) = (Vec::new(), Vec::new());
    let mut openings = Power::ALL.map(|_| HashMap::<Opening, u32>::new());
    let named = |name| if name == "traitor" { house::traitor() } else { house::player(name).expect("a house player") };
    for seed in seeds {
        let (seat, (reports, reported)) = (seed as usize % Power::COUNT, mpsc::channel());
        let (mut names, mut players) = ([field; Power::COUNT], Power::ALL.map(|_| named(field)));
        (names[seat], players[seat]) = (player, Box::new(Watched { player: named(player), reports }));
        shares.push(tables::wins(&tables::play_with(names, players, options, seed))[seat]);
        for (seconds, opening) in reported.try_iter() {
            turns.push(1_000.0 * seconds);
            opening.into_iter().for_each(|opening| *openings[seat].entry(opening).or_default() += 1);
        }
    }

    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    println!("  wins {}, at 95% confidence", share::with_margin(&shares));
    println!(
        "  CPU time a turn: mean {:.1} ms, slowest {:.1} ms",
        mean(&turns),
        turns.iter().copied().fold(0.0, f64::max)
    );
    let commonest = Power::ALL.map(|power| {
        let counts = || openings[power.seat()].values();
        let share = f64::from(counts().max().copied().unwrap_or(0)) / f64::from(counts().sum::<u32>());
        format!("{power} {:.0}% (of {})", 100.0 * share, counts().len())
    });
    println!("  commonest opening: {}", commonest.join(", "));
}
