use std::hint::black_box;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde_json::json;
use tiltyard_diplomacy::{Map, adjudicate};

use crate::vectors::{armies, board, cases};

#[test]
fn every_conformance_board_resolves_as_expected() {
    let (map, cases) = (Map::named("old-ring").unwrap(), cases());
    assert_eq!(cases.len(), 1_067);
    for case in cases {
        let (units, orders) = board(&map, &case);
        let year = adjudicate(&units, &orders);
        assert_eq!(year.units_after(), armies(&map, &case["expect"]["units"]), "{}", case["name"]);
        for (unit, _) in units.iter() {
            let id = map.id(unit);
            assert_eq!(json!(year.reason(unit).label()), case["expect"]["results"][id], "{} at {id}", case["name"]);
        }
    }
}

#[test]
fn the_order_of_the_orders_changes_nothing() {
    let (map, mut rng) = (Map::named("old-ring").unwrap(), ChaCha8Rng::seed_from_u64(1));
    for mut case in cases() {
        let (units, orders) = board(&map, &case);
        case["orders"].as_array_mut().unwrap().shuffle(&mut rng);
        assert_eq!(adjudicate(&units, &board(&map, &case).1), adjudicate(&units, &orders), "{}", case["name"]);
    }
}

#[test]
fn adjudicating_allocates_nothing() {
    let map = Map::named("old-ring").unwrap();
    let boards: Vec<_> = cases().iter().map(|case| board(&map, case)).collect();
    let counted = allocation_counter::measure(|| {
        for (units, orders) in &boards {
            let year = adjudicate(units, orders);
            black_box(year.units_after());
            for (unit, _) in units.iter() {
                black_box(year.reason(unit));
            }
        }
    });
    assert_eq!(counted.count_total, 0);
    assert_eq!(allocation_counter::measure(|| drop(black_box(vec![1]))).count_total, 1, "the counter works");
}

/// Each row: armies as `SEAT UNIT [- TO | s TARGET [- TO]]`, and what the first of them is told.
#[test]
fn every_kind_of_outcome_gives_its_reason() {
    let table = [
        ("0 RHO", "ok: nobody attacked it"),
        ("0 RHO, 1 NAP - RHO", "ok: it held against NAP"),
        ("0 RHO - NAP", "ok: it entered NAP"),
        ("0 RHO - NAP, 0 RAV s RHO - NAP, 1 NAP", "ok: it dislodged NAP with strength 2"),
        ("0 RAV s RHO - NAP, 0 RHO - NAP", "ok: it helped RHO to strength 2"),
        ("0 RHO - NAP, 1 MAR - NAP, 1 MIR s MAR - NAP", "bounced: MAR also moved there with strength 2"),
        ("0 RHO - NAP, 1 NAP, 1 MAR s NAP", "bounced: NAP held with strength 2"),
        ("0 RHO - NAP, 1 NAP - RHO", "bounced: NAP came head-on with strength 1"),
        ("0 RHO - NAP, 1 NAP - MAR, 2 MAR", "bounced: NAP failed to leave and held with strength 1"),
        ("0 RHO - RAV, 0 RAV", "bounced: its own power's unit stayed in RAV"),
        ("0 RAV s RHO - NAP, 0 RHO - NAP, 1 BRE - RAV", "cut: BRE attacked it"),
        ("0 RAV s RHO", "void: there is no unit in RHO"),
        ("0 RAV s RHO, 0 RHO - VAL", "void: RHO was ordered to VAL"),
        ("0 RAV s RHO - NAP, 0 RHO", "void: RHO was not ordered to move"),
        ("0 RAV s RAV - NAP", "void: RAV was not ordered to move"),
        ("0 RAV s NAP - NAP, 1 NAP", "void: NAP was not ordered to move"),
        ("1 NAP, 0 RHO - NAP, 0 RAV s RHO - NAP", "dislodged: RHO moved in with strength 2"),
    ];
    let map = Map::named("old-ring").unwrap();
    for (notation, expected) in table {
        let mut case = json!({"units": {}, "orders": []});
        for army in notation.split(", ") {
            let words: Vec<_> = army.split(' ').collect();
            case["units"][words[1]] = json!(words[0].parse::<u8>().unwrap());
            case["orders"].as_array_mut().unwrap().push(match words[1..] {
                [unit, "-", to] => json!({"unit": unit, "type": "move", "to": to}),
                [unit, "s", target, ..] => {
                    json!({"unit": unit, "type": "support", "target": target, "to": words.get(5)})
                }
                _ => json!({"unit": words[1], "type": "hold"}),
            });
        }
        let (units, orders) = board(&map, &case);
        let reason = adjudicate(&units, &orders).reason(map.find(&notation[2..5]).unwrap());
        assert_eq!(format!("{}: {}", reason.label(), reason.describe(&map)), expected, "{notation}");
    }
}
