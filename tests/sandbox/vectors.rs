//! The `ctf-matches` and `ctf-troubled` vectors.

use serde_json::Value;

use crate::IDLE;
use crate::common::{Yard, vectors};

fn assert_match(case: &Value, runtime: &str) {
    let [west, east] = ["west", "east"].map(|side| format!("@/bots/workload/{}.js", case[side].as_str().unwrap()));
    let options = format!("--size {} --seed {} --max-ticks {}", case["size"], case["seed"], case["maxTicks"]);
    let game = Yard::new().run(&format!("match ctf --west {west} --east {east} {options} --runtime {runtime} --json"));
    let game = game.json();
    assert_eq!(game["faults"], Value::Array(Vec::new()), "{}", case["name"]);
    for (key, expected) in case["expect"].as_object().unwrap() {
        assert_eq!(&game[key], expected, "{}: {key}", case["name"]);
    }
}

fn assert_troubled(case: &Value, runtime: &str) {
    let (name, expect) = (case["name"].as_str().unwrap(), &case["expect"]);
    // These two spin by the wall clock, so on a busy machine they would use too little CPU time to be late.
    let clock = if ["slow-once", "spins-for-700-ms"].contains(&name) { "wall" } else { "cpu" };
    let options = format!("--size {} --seed 1 --max-ticks 5 --runtime {runtime} --clock {clock} --json", case["size"]);
    let game = Yard::new().run(&format!("match ctf --west @/bots/troubled/{name}.js --east {IDLE} {options}")).json();

    let steps: Vec<&str> = game["moves"].as_array().unwrap().iter().map(|step| step.as_str().unwrap()).collect();
    for (seat, expected) in expect["moves"].as_array().unwrap().iter().enumerate() {
        assert_eq!(expected, &steps.iter().map(|step| &step[seat..=seat]).collect::<String>(), "{name}: {game}");
    }
    let (faults, kinds) = (game["faults"].as_array().unwrap(), expect["fault"].as_array().unwrap());
    assert_eq!(faults.is_empty(), kinds.is_empty(), "{name}: {faults:?}");
    assert!(faults.iter().all(|fault| fault["seat"] == "w1"), "{name}: {faults:?}");
    let Some(fault) = faults.first() else { return };
    assert!(kinds.contains(&fault["kind"]), "{name}: {fault}");
    for key in ["tick", "count"].into_iter().filter(|key| !expect[key].is_null()) {
        assert_eq!(fault[key], expect[key], "{name}: {key}");
    }
    for words in expect["says"].as_array().into_iter().flatten().map(|words| words.as_str().unwrap()) {
        let file = format!("{name}.js");
        let message = fault["message"].as_str().unwrap();
        let message = if words.starts_with(&file) { message.into() } else { message.replace(&file, "") };
        assert!(message.contains(words) || message.to_lowercase().contains(words), "{name}: {words}: {fault}");
    }
}

#[test]
fn matches_on_node() {
    vectors("ctf-matches").iter().for_each(|case| assert_match(case, "node"));
}

/// The bots that search on every move would take QuickJS minutes.
#[test]
fn the_lighter_matches_on_quickjs() {
    let is_light =
        |case: &Value| ["west", "east"].iter().all(|side| case[side] != "stringy" && case[side] != "lookahead");
    let cases: Vec<Value> = vectors("ctf-matches").into_iter().filter(is_light).collect();
    assert_eq!(cases.len(), 6);
    cases.iter().for_each(|case| assert_match(case, "quickjs"));
}

#[test]
fn troubled_bots_on_node() {
    vectors("ctf-troubled").iter().for_each(|case| assert_troubled(case, "node"));
}

/// One case is Node's alone. Another would spin for QuickJS's 50 s, so the sandbox crate tries it with a short deadline.
#[test]
fn troubled_bots_on_quickjs() {
    let cases = vectors("ctf-troubled");
    let cases = cases.iter().filter(|case| case["flags"].is_null() && case["name"] != "loops-at-import");
    cases.for_each(|case| assert_troubled(case, "quickjs"));
}
