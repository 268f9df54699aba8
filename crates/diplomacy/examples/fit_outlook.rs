//! Fits the weights by which `strategist` judges a board. It takes about half a minute, and always gives the same.
//!
//!     cargo run --release -p tiltyard-diplomacy --example fit_outlook > outlook.json
//!
//! With other weights in `assets/outlook.json` it plays differently, and so needs a new version.

use tiltyard_diplomacy::{Map, house};

const GENERATIONS: usize = 8;
const GAMES_EACH: usize = 400;

fn main() {
    let maps = ["ring", "wheel"].map(|name| Map::named(name).expect("it is built in"));
    let weights = house::fit_outlook(&maps, GENERATIONS, GAMES_EACH);
    let lines: Vec<_> = weights
        .iter()
        .map(|(name, [near, far])| format!("  \"{name}\": [{}, {}]", rounded(*near), rounded(*far)))
        .collect();
    println!("{{\n{}\n}}", lines.join(",\n"));
}

fn rounded(weight: f32) -> f32 {
    (weight * 1_000.0).round() / 1_000.0
}
