//! `tune` with real bots. How often it is right is simulated in the tournament crate.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::common::{Yard, assert_says};
use crate::support::{LOSER, Running, SMALL, wait_for_games};

/// It wastes no move with a `pace` of 0.7 and a `gear` of 2.
const RACER: &str = "const { pace = 0.1, gear = 2, unused } = params;
    if (gear === 0) throw new Error('no gear');
    const waste = Math.abs(pace - 0.7) + 0.3 * Math.abs(gear - 2);
    module.exports = ({ you, team }) =>
      Math.random() < waste ? 'stay' : (team === 'west') !== you.carrying ? 'right' : 'left';";
/// A capture takes all seven ticks, so one wasted move turns a win into a draw.
const RACE: &str = "--field loser.js --size 1 --width 9 --height 9 --max-ticks 7 --captures-to-win 1";

fn yard() -> Yard {
    let yard = Yard::new();
    yard.write("racer.js", RACER);
    yard.write("loser.js", LOSER);
    yard
}

fn seeds(yard: &Yard, tournament: &Value) -> HashSet<u64> {
    let games = yard.run(&format!("history games {tournament} --json")).json_lines();
    games.iter().map(|game| game["seed"].as_u64().unwrap()).collect()
}

#[test]
fn it_finds_a_planted_value_and_reports_a_test_on_fresh_seeds() {
    let yard = yard();
    let command = format!("tune ctf racer.js --param pace=0..1 {RACE} --max-games 300 --margin 200");
    let answer = yard.run(&format!("{command} --json")).json();
    let (pace, search) = (answer["best"]["pace"].as_f64().unwrap(), &answer["search"]);
    assert!(pace == 0.7 && answer["verdict"] == "better", "{answer}");
    assert!(answer["games"].as_u64().unwrap() + search["games"].as_u64().unwrap() <= 300);
    assert!(seeds(&yard, &search["tournament"]).is_disjoint(&seeds(&yard, &answer["tournament"])));

    let told = yard.run(&command).ok();
    assert_says(
        &told,
        &[&format!("chose racer.js@pace={pace}. On fresh seeds:\nracer@pace={pace} is better than racer against")],
    );
    assert_says(&yard.run("history").ok(), &["tuning", "comparison"]);
    assert_says(
        &yard.run("history show 1").ok(),
        &["It chose racer@pace=", "fresh seeds of tournament 2", "they flatter"],
    );
}

#[test]
fn a_stopped_run_resumes_and_ends_as_any_other_does() {
    let yard = yard();
    let command = format!("tune ctf racer.js@pace=0.7@gear=1 --param gear=0..4:1 {RACE} --max-games 150 --json");
    let running = Running::start(yard.command(&format!("{command} --jobs 1")));
    wait_for_games(&yard, 2);
    let stopped: Value = running.interrupt().fails(130, &["The same command resumes"]).stdout.parse().unwrap();
    assert_eq!(stopped["best"], Value::Null);

    let [resumed, whole] = ["", "--data other --jobs 5"].map(|flags| yard.run(&format!("{command} {flags}")).json());
    assert_eq!((&resumed["best"], &resumed["sentence"]), (&json!({"gear": 2}), &whole["sentence"]));
    let played = |answer: &Value| answer["search"]["played"].as_u64().unwrap();
    assert_eq!(played(&stopped) + played(&resumed), played(&whole));
    assert_says(&resumed["search"]["invalid"].to_string(), &["gear=0", "no gear"]);
}

#[test]
fn a_parameter_that_does_nothing_keeps_its_value_and_is_no_gain() {
    let told = yard()
        .run(&format!(
            "tune ctf racer.js@unused=2 --param unused=1,2,3 {SMALL} --max-games 45 --margin 400 --field loser.js"
        ))
        .ok();
    assert_says(&told, &["chose racer.js@unused=2.", "+0 Elo", "Those are the starting values"]);
}

#[test]
fn a_diplomacy_bot_is_tuned_too() {
    let yard = Yard::new();
    yard.write(
        "mine.js",
        "module.exports = ({ visible_state: { phase } }) => params.plays ? { action: 'orders', orders: [] } : 0;",
    );
    let command =
        "tune diplomacy mine.js --param plays=false,true --years 1 --negotiation-rounds 0 --max-games 30 --json";
    for field in ["", "--field still --score payout"] {
        assert_eq!(yard.run(&format!("{command} {field}")).json()["best"], json!({"plays": true}));
    }
}

#[test]
fn a_wrong_call_is_named_before_any_game() {
    let yard = yard();
    for (arguments, code, words) in [
        ("racer.js", 2, "--param <NAME=RANGE>"),
        ("racer.js --param pase=0..1", 2, "did you mean pace?"),
        ("racer.js --param pace=1..0", 2, "from the lower number"),
        ("racer.js --param pace=0..1 --param pace=1,2", 2, "pace has two ranges"),
        ("racer.js --param pace=0..1 --max-games 5", 2, "from 12 to"),
        ("racer.js --param pace=0..1 --max-games 12 --field still guard", 2, "the least is 16"),
        ("racer.js --param pace=0..1 --field racer.js", 2, "nobody but the player"),
        ("racer.js@gear=0 --param gear=1,2", 1, "with its starting values"),
        ("racer.js --param gear=0,2", 1, "two candidates that can play"),
    ] {
        assert_eq!(yard.run(&format!("tune ctf {arguments}")).fails(code, &[words]).stdout, "");
    }
    assert_eq!(yard.run("history --json").ok(), "");
}
