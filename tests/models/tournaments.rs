//! Tournaments between models, and between the bots that they wrote.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use serde_json::{Value, json};

use crate::common::{Yard, assert_says};
use crate::generate::{GOOD, fenced};
use crate::provider::{interrupt_first_call, run};
use crate::stand_in::{Reply, Request, StandIn};

/// Five games, in each of which both models give orders once.
const TOURNAMENT: &str =
    "tournament diplomacy llm:openai/a llm:anthropic/b --rounds 1 --years 1 --negotiation-rounds 0";

fn row<'a>(report: &'a Value, name: &str) -> &'a Value {
    report["standings"].as_array().unwrap().iter().find(|row| row["name"] == name).unwrap()
}

#[test]
fn standings_show_illegal_replies_tokens_and_cost() {
    let yard = Yard::new();
    let provider = StandIn::start(|request| match request.format {
        "anthropic" if !request.prompt.contains("attempt 2") => Reply::text("Let me think."),
        _ => request.idle().after(Duration::from_millis(100)),
    });
    let priced = format!("{TOURNAMENT} --llm-price anthropic/b=1000,5000 --llm-concurrency 4");
    let report = run(&yard, &provider, &format!("{priced} --json")).json();
    let figures =
        |name| ["illegal_share", "tokens_per_game", "cost", "faults"].map(|key| row(&report, name)[key].clone());
    assert_eq!(figures("openai/a"), [json!(0.0), json!(120), json!(null), json!(0)]);
    assert_eq!(figures("anthropic/b"), [json!(0.5), json!(240), json!(2.0), json!(0)]);
    assert!(provider.most_at_once() > 1);
    assert_says(&run(&yard, &provider, &priced).ok(), &["50", "240", "2.00"]);
    assert_eq!(provider.requests().len(), 15);
}

#[test]
fn a_game_lost_to_an_outage_is_not_rated_and_is_played_again() {
    let (yard, is_down) = (Yard::new(), Arc::new(AtomicBool::new(true)));
    let down = is_down.clone();
    let provider = StandIn::start(move |request| match (request.format, request.power()) {
        ("openai", "Red") if down.load(SeqCst) => Reply::Error(503, "Down"),
        _ => request.idle(),
    });
    let command = format!("{TOURNAMENT} --llm-retries 0 --json");
    let report = run(&yard, &provider, &command).json();
    assert_eq!([&report["games"], &report["voided"], &row(&report, "openai/a")["games"]], [4, 1, 4]);
    let listed = yard.run("history --json").json();
    assert_eq!([&listed["stored"], &listed["voided"], &listed["scheduled"]], [4, 1, 5]);
    assert_says(&yard.run("history").ok(), &["4 of 5, 1 void"]);
    assert_eq!(row(&report, "openai/a")["faults"], 0);

    is_down.store(false, SeqCst);
    let report = run(&yard, &provider, &command).json();
    assert_eq!([&report["games"], &report["voided"], &report["played"]], [5, 0, 1]);
}

#[test]
fn ctrl_c_keeps_the_reply_that_is_under_way() {
    let yard = Yard::new();
    let provider = interrupt_first_call(&yard, TOURNAMENT, Request::idle);
    let report = run(&yard, &provider, &format!("{TOURNAMENT} --json")).json();
    assert_eq!((&report["games"], provider.requests().len()), (&json!(5), 10));
}

#[test]
fn small_budgets_add_up_to_the_same_standings_for_the_same_calls() {
    let (yard, provider) = (Yard::new(), StandIn::start(Request::idle));
    let limited = || run(&yard, &provider, &format!("{TOURNAMENT} --max-tokens-total 600 --jobs 5 --json")).json();
    let mut report = limited();
    assert!(report["stopped"].as_str().unwrap().contains("--max-tokens-total 600"));
    for _ in 0..10 {
        if !report["stopped"].is_null() {
            report = limited();
        }
    }
    assert_eq!((&report["games"], provider.requests().len()), (&json!(5), 10));
    assert_eq!(report["standings"], run(&Yard::new(), &provider, &format!("{TOURNAMENT} --json")).json()["standings"]);
}

#[test]
fn generate_and_then_tournament_is_a_whole_contest() {
    let yard = Yard::new();
    let starter = tiltyard_catalog::game("ctf").unwrap().about().starter_bot;
    let provider = StandIn::start(move |request| fenced(if request.model == "strong" { starter } else { GOOD }));
    run(&yard, &provider, "bot generate --model openai/weak gemini/strong").ok();
    let report = yard.run("tournament ctf bots.json --rounds 1 --json").json();
    assert_eq!([&report["standings"][0]["name"], &report["standings"][1]["name"]], ["strong", "weak"]);
}
