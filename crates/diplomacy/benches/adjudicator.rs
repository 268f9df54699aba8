//! Boards a second of CPU time, in Rust and in `DiplomacyEngine` on Node, beside the `diplomacy` crate's resolver, on the conformance boards.
//!
//!     cargo bench -p tiltyard-diplomacy --bench adjudicator
//!
//! The two in Rust start from orders that are already parsed and checked, and give every order its outcome and reason.
//! `DiplomacyEngine` starts from orders as a bot writes them, checks them, and gives every outcome and the armies' places.

#[path = "common/clock.rs"]
mod clock;
#[path = "../tests/rules/vectors.rs"]
mod vectors;

use std::hint::black_box;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use clock::cpu_seconds;
use diplomacy::geo::builder::ProvinceRegistry;
use diplomacy::geo::{Province, SupplyCenter, Terrain};
use diplomacy::judge::{MappedMainOrder, OrderState, Rulebook, Submission};
use tiltyard_diplomacy::{Holdings, Label, Map, Order, Orders, adjudicate};

const ROUNDS: usize = 7;
const ROUND_SECONDS: f64 = 0.4;

fn main() {
    let map = Map::named("old-ring").expect("the boards are on this map");
    let boards: Vec<_> = vectors::cases().iter().map(|case| vectors::board(&map, case)).collect();
    let their_map = their_map(&map);
    let submit = |(units, orders): &_| Submission::with_inferred_state(&their_map, their_orders(&map, units, orders));
    let submissions: Vec<_> = boards.iter().map(submit).collect();

    let agreeing = boards.iter().zip(&submissions).filter(|(board, theirs)| same_moves(&map, board, theirs)).count();
    println!(
        "{} boards; the same moves succeed on {agreeing} (our rules differ on two kinds of support)",
        boards.len()
    );

    let mut node = Command::new("node")
        .args([concat!(env!("CARGO_MANIFEST_DIR"), "/benches/engine.cjs"), vectors::FILE, &ROUND_SECONDS.to_string()])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("Node on PATH");
    let mut answers = BufReader::new(node.stdout.take().unwrap()).lines();
    let mut rate_in_node = |method: &str| -> f64 {
        writeln!(node.stdin.as_ref().unwrap(), "{method}").unwrap();
        answers.next().expect("Node answers").unwrap().parse().unwrap()
    };

    let rounds = [(); ROUNDS].map(|()| {
        let ours = rate(&boards, |(units, orders)| {
            let year = adjudicate(units, orders);
            black_box(year.units_after());
            for unit in units.all() {
                black_box(year.reason(unit));
            }
        });
        let theirs = rate(&submissions, |submission| drop(black_box(submission.adjudicate(Rulebook::default()))));
        [theirs, ours, rate_in_node("adjudicate"), rate_in_node("play")]
    });
    assert!(node.wait().unwrap().success());

    println!("Medians of {ROUNDS} alternating rounds");
    let rates = [0, 1, 2, 3].map(|column| median(rounds.map(|round| round[column])));
    let names = ["diplomacy 0.2.0", "tiltyard", "DiplomacyEngine", "DiplomacyEngine, whole years"];
    for (name, rate) in names.into_iter().zip(rates) {
        println!("  {name:28} {rate:9.0} boards/s {:5.1}x", rate / rates[0]);
    }
}

fn rate<T>(boards: &[T], resolve: impl Fn(&T)) -> f64 {
    let (started, mut resolved) = (cpu_seconds(), 0);
    while cpu_seconds() - started < ROUND_SECONDS {
        boards.iter().for_each(|board| resolve(black_box(board)));
        resolved += boards.len();
    }
    resolved as f64 / (cpu_seconds() - started)
}

fn median(mut rates: [f64; ROUNDS]) -> f64 {
    rates.sort_by(f64::total_cmp);
    rates[ROUNDS / 2]
}

fn their_map(map: &Map) -> diplomacy::geo::Map {
    let mut provinces = ProvinceRegistry::default();
    for region in map.regions() {
        provinces.register(Province { short_name: map.id(region).into(), supply_center: SupplyCenter::None }).unwrap();
    }
    let mut regions = provinces.finish();
    for region in map.regions() {
        regions.register(map.id(region), None, Terrain::Land).unwrap();
    }
    let mut borders = regions.finish();
    for region in map.regions() {
        for other in map.adjacent(region).iter().filter(|&other| other > region) {
            borders.register(map.id(region), map.id(other), Terrain::Land).unwrap();
        }
    }
    borders.finish()
}

fn their_orders(map: &Map, units: &Holdings, orders: &Orders) -> Vec<MappedMainOrder> {
    let command = |unit| match orders.get(unit) {
        Order::Hold => "hold".to_owned(),
        Order::Move { to } => format!("-> {}", map.id(to)),
        Order::Support { target, to: None } => format!("supports A {}", map.id(target)),
        Order::Support { target, to: Some(to) } => format!("supports A {} -> {}", map.id(target), map.id(to)),
    };
    units
        .iter()
        .map(|(unit, power)| format!("{power}: A {} {}", map.id(unit), command(unit)).parse().unwrap())
        .collect()
}

/// Shows that both resolvers were given the same work.
fn same_moves(map: &Map, (units, orders): &(Holdings, Orders), submission: &Submission) -> bool {
    let (ours, theirs) = (adjudicate(units, orders), submission.adjudicate(Rulebook::default()));
    let pairs = units.all().iter().zip(their_orders(map, units, orders));
    pairs.filter(|&(unit, _)| matches!(orders.get(unit), Order::Move { .. })).all(|(unit, order)| {
        (ours.reason(unit).label() == Label::Ok)
            == (OrderState::from(theirs.get(&order).unwrap()) == OrderState::Succeeds)
    })
}
