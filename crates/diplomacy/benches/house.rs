//! How strong and how fast the house players are, and how even the maps are.
//!
//!     cargo bench -p tiltyard-diplomacy --bench house [-- [GAMES] [PLAYER]]

#[path = "common/clock.rs"]
mod clock;
#[allow(dead_code, reason = "the tests and the other benchmarks use the rest")]
#[path = "../tests/rules/tables.rs"]
mod tables;

use clock::cpu_seconds;
use tiltyard_diplomacy::{Map, Options, Power, house};

fn main() {
    let games: u64 = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(2_000);
    let only = std::env::args().find(|argument| house::names().any(|name| name == argument));
    let is_wanted = |name: &str| only.as_ref().is_none_or(|only| only == name);

    println!("One player among four of another, {games} games with seats rotated (even is 20%)");
    let pairings = [("greedy", "random"), ("tactician", "greedy"), ("diplomat", "tactician")];
    for (player, field) in pairings.into_iter().filter(|(player, _)| is_wanted(player)) {
        println!(
            "  {player:9} among {field:9} {:5.1}%",
            100.0 * tables::share_among(player, field, &Options::default(), games)
        );
    }

    println!(
        "Five equal players, {games} games: each power's share of the wins, wins outright, and whole games a second of CPU time"
    );
    // It takes much longer, and has a benchmark of its own.
    let names = || house::names().filter(|&name| name != "strategist" && is_wanted(name));
    for (map, name) in ["ring", "wheel"].into_iter().flat_map(|map| names().map(move |name| (map, name))) {
        let (options, started) = (Options { map: Map::named(map).unwrap(), ..Options::default() }, cpu_seconds());
        let play = |seed| {
            let replay = tables::play([name; 5], &options, seed);
            (tables::wins(&replay), replay.outcome().unwrap().reason != "years")
        };
        let results: Vec<_> = (0..games).map(play).collect();
        let rate = games as f64 / (cpu_seconds() - started);
        let shares = Power::ALL.map(|power| {
            let won: f64 = results.iter().map(|(wins, _)| wins[power.seat()]).sum();
            format!("{power} {:4.1}%", 100.0 * won / games as f64)
        });
        let outright = 100.0 * results.iter().filter(|(_, is_outright)| *is_outright).count() as f64 / games as f64;
        println!("  {map:5} {name:9} {}  {outright:4.1}% outright  {rate:.0} games/s", shares.join("  "));
    }
}
