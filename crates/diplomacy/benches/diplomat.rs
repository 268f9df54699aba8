//! What talk is worth: the wins of two of `diplomat` among three of `tactician`.
//!
//!     cargo bench -p tiltyard-diplomacy --bench diplomat [-- [GAMES] [MAP/words|promises|silence]...]
//!
//! In `silence` there is no negotiation, so a diplomat is a tactician and the two should take their even share.
//! Nothing was tuned on these seeds, which count from 0. Tune on those from 1,000,000, with `FIRST_SEED`.

#[path = "common/share.rs"]
mod share;
#[allow(dead_code, reason = "the tests and the other benchmarks use the rest")]
#[path = "../tests/rules/tables.rs"]
mod tables;

use tiltyard_diplomacy::{Map, Options};

const TALKS: [&str; 3] = ["words", "promises", "silence"];

fn main() {
    let games: u64 = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1_000);
    let first_seed: u64 = std::env::var("FIRST_SEED").map_or(0, |seed| seed.parse().expect("a seed is a number"));
    let mut rows: Vec<_> = std::env::args().skip(1).filter(|argument| argument.contains('/')).collect();
    if rows.is_empty() {
        rows = ["ring", "wheel"].iter().flat_map(|map| TALKS.map(|talk| format!("{map}/{talk}"))).collect();
    }
    println!("Two diplomats among three tacticians, {games} games with seats rotated (even is 40%), at 95% confidence");
    for row in rows {
        let (map, talk) = row.split_once('/').filter(|(_, talk)| TALKS.contains(talk)).expect("a row is MAP/TALK");
        let mut options = Options { map: Map::named(map).unwrap(), promises: talk == "promises", ..Options::default() };
        if talk == "silence" {
            options.negotiation_rounds = 0;
        }
        let play = |seed| (seed, tables::share_of_a_pair("diplomat", "tactician", &options, seed));
        let played: Vec<_> = (first_seed..first_seed + games).map(play).collect();
        let share = |is_counted: fn(u64) -> bool| {
            share::with_margin(&played.iter().filter(|it| is_counted(it.0)).map(|it| it.1).collect::<Vec<_>>())
        };
        let (all, neighbours, apart) = (share(|_| true), share(|seed| seed % 10 < 5), share(|seed| seed % 10 >= 5));
        println!("  {row:14} {all}; as neighbours {neighbours}; apart {apart}");
    }
}
