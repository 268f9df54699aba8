//! How strong and how fast the house players are, and how even The Ring is.
//!
//!     cargo bench -p tiltyard-diplomacy --bench house [-- GAMES]

#[path = "../tests/rules/tables.rs"]
mod tables;

use rustix::time::{ClockId, clock_gettime};
use tiltyard_diplomacy::{Power, house};

fn main() {
    let games: u64 = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1_000);

    println!("One player among four of another, {games} games with seats rotated (even is 20%)");
    let pairings = [("greedy", "random"), ("tactician", "greedy"), ("diplomat", "tactician")];
    for (player, field) in pairings {
        println!("  {player:9} among {field:9} {:5.1}%", 100.0 * tables::share_among(player, field, games));
    }

    println!("Five equal players, {games} games: each power's share of the wins, and whole games a second of CPU time");
    for name in house::names() {
        let started = cpu_seconds();
        let wins: Vec<_> = (0..games).map(|seed| tables::wins([name; 5], seed)).collect();
        let rate = games as f64 / (cpu_seconds() - started);
        let shares = Power::ALL.map(|power| {
            let won: f64 = wins.iter().map(|game| game[power.seat()]).sum();
            format!("{power} {:4.1}%", 100.0 * won / games as f64)
        });
        println!("  {name:9} {}  {rate:.0} games/s", shares.join("  "));
    }
}

fn cpu_seconds() -> f64 {
    let time = clock_gettime(ClockId::ProcessCPUTime);
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}
