//! Language models in tournaments, against a loopback stand-in for their providers.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use crate::common::{Ran, Yard, assert_says};
use crate::stand_in::{Reply, StandIn};
use crate::support::row;

/// Five games, in each of which a model is asked for one year's orders.
fn run(yard: &Yard, provider: &StandIn, models: &str, flags: &str) -> Ran {
    let terms = "greedy random --rounds 1 --years 1 --negotiation-rounds 0 --llm-retries 0";
    let mut command =
        yard.command(&format!("tournament diplomacy {models} {terms} --llm-base-url {} {flags}", provider.url));
    command.env("OPENAI_API_KEY", "test-key").env("NO_PROXY", "127.0.0.1").output().unwrap().into()
}

#[test]
fn standings_show_illegal_replies_tokens_and_cost() {
    let yard = Yard::new();
    let provider = StandIn::start(|request| if request.model == "mute" { Reply::text("Hm.") } else { request.idle() });
    let (models, flags) = ("llm:openai/able llm:openai/mute", "--llm-attempts 2 --llm-price openai/able=1000,5000");
    let output = run(&yard, &provider, models, &format!("{flags} --json")).json();
    let figures = |name| ["illegal_share", "tokens_per_game", "cost"].map(|figure| row(&output, name)[figure].clone());
    assert_eq!(figures("openai/able"), [json!(0.0), json!(120), json!(1.0)]);
    assert_eq!(figures("openai/mute"), [json!(1.0), json!(240), Value::Null]);
    assert_eq!(row(&output, "greedy").get("tokens_per_game"), None);

    assert_says(&yard.run("history show 1").ok(), &["Illegal", "Tokens/game", "Cost", "100.0%"]);
    assert_says(&yard.run("history show 1 --csv").ok(), &["illegal_share,tokens_per_game,cost", ",120,1.000000"]);
}

#[test]
fn an_outage_is_nobodys_loss_and_the_next_run_plays_those_games() {
    let (yard, is_down) = (Yard::new(), Arc::new(AtomicBool::new(true)));
    let outage = is_down.clone();
    let provider = StandIn::start(move |request| match request.power() {
        "Red" if outage.load(Ordering::SeqCst) => Reply::Error(503, "Down"),
        _ => request.idle(),
    });
    let summary = |output: Value| json!([output["games"], output["voided"], output["played"], output["finished"]]);
    let first = run(&yard, &provider, "llm:openai/a", "--json").json();
    assert_eq!(row(&first, "openai/a")["games"], 4);
    assert_eq!(summary(first), json!([4, 1, 5, false]));
    assert_says(&yard.run("history games 1").ok(), &["void: "]);

    is_down.store(false, Ordering::SeqCst);
    assert_eq!(summary(run(&yard, &provider, "llm:openai/a", "--json").json()), json!([5, 0, 1, true]));
}

#[test]
fn a_spent_budget_stops_the_run_and_nothing_is_paid_for_twice() {
    let (yard, provider) = (Yard::new(), StandIn::start(|request| request.idle()));
    let stopped = run(&yard, &provider, "llm:openai/a", "--json --jobs 1 --max-tokens-total 300");
    assert_says(&stopped.stderr, &["--max-tokens-total", "The same command resumes"]);
    let games = stopped.json()["games"].as_u64().unwrap();
    assert!((1..5).contains(&games), "{games}");

    let resumed = run(&yard, &provider, "llm:openai/a", "--json").json();
    assert_eq!((&resumed["games"], &resumed["played"], provider.requests().len()), (&json!(5), &json!(5 - games), 5));
}

#[test]
fn a_game_that_ended_but_was_not_stored_is_not_paid_for_twice() {
    let (yard, provider) = (Yard::new(), StandIn::start(|request| request.idle()));
    yard.run("tournament diplomacy greedy random --rounds 1 --years 1").ok();
    let store = rusqlite::Connection::open(yard.path("data/tiltyard.db")).unwrap();
    store.execute_batch("CREATE TRIGGER full BEFORE INSERT ON games BEGIN SELECT raise(FAIL, 'no room'); END").unwrap();
    run(&yard, &provider, "llm:openai/a", "--jobs 1").fails(1, &["no room"]);
    store.execute_batch("DROP TRIGGER full").unwrap();

    assert_eq!(run(&yard, &provider, "llm:openai/a", "--json").json()["played"], 5);
    let calls = provider.requests();
    assert_eq!(calls.iter().filter(|call| call.prompt == calls[0].prompt).count(), 1);
    assert_eq!(yard.path("data/unfinished").read_dir().unwrap().count(), 0);
}

#[test]
fn a_wrong_key_stops_before_the_first_game() {
    let (yard, provider) = (Yard::new(), StandIn::raw(|_| Reply::WrongKey));
    run(&yard, &provider, "llm:openai/a", "").fails(1, &["openai/a", "key"]);
    assert!(provider.requests().is_empty());
}

#[test]
fn games_that_wait_for_models_run_many_at_once() {
    let provider = StandIn::start(|request| request.idle().after(Duration::from_secs(2)));
    run(&Yard::new(), &provider, "llm:openai/a", "--llm-concurrency 4").ok();
    assert_eq!(provider.most_at_once(), 4);
}
