//! The conformance boards, which the benchmark reads too.

use serde_json::Value as Json;
use tiltyard_diplomacy::{Holdings, Map, Orders, Power};

pub const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/data/vectors/diplomacy-adjudication.jsonl");

pub fn cases() -> Vec<Json> {
    std::fs::read_to_string(FILE).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn armies(map: &Map, units: &Json) -> Holdings {
    let army = |(id, seat): (&String, &Json)| (map.find(id).unwrap(), Power::ALL[seat.as_u64().unwrap() as usize]);
    units.as_object().unwrap().iter().map(army).collect()
}

pub fn board(map: &Map, case: &Json) -> (Holdings, Orders) {
    let units = armies(map, &case["units"]);
    (units, Orders::read(map, &units, None, &case["orders"]).unwrap())
}
