//! `match` with models in its seats.

use std::time::Duration;

use serde_json::{Value, json};

use crate::common::{Yard, assert_says};
use crate::provider::{run, run_traced};
use crate::stand_in::{FORMATS, Reply, Request, StandIn};

const ONE_MODEL: &str = "match diplomacy llm:openai/a greedy greedy greedy greedy --seed 1 --negotiation-rounds 0";

#[test]
fn three_providers_share_a_table_and_their_calls_are_kept_with_the_replay() {
    let yard = Yard::new();
    let provider = StandIn::start(|request| match request.wants_orders() {
        true if request.format == "gemini" => Reply::text("I shall think about it."),
        true => request.idle(),
        false => Reply::text(json!({"action": "broadcast", "message": format!("My key is {}", request.key)})),
    });
    let players = "llm:openai/a llm:anthropic/b llm:gemini/c greedy greedy";
    let flags = "--years 1 --negotiation-rounds 1 --replay game.json --llm-price anthropic/b=1000,5000";
    let printed = run(&yard, &provider, &format!("match diplomacy {players} {flags}")).ok();
    assert_says(&printed, &["no legal move in 3 attempts", "200 tokens in and 40 out, costing 0.4000"]);
    assert_eq!((provider.probes(), provider.requests().len()), (3, 8));

    let replay: Value = yard.read("game.json").parse().unwrap();
    let seats = replay["annex"]["seats"].as_array().unwrap();
    let calls: Vec<_> = seats.iter().flat_map(|seat| seat["calls"].as_array().into_iter().flatten()).collect();
    assert_eq!(calls.len(), 8);
    for request in provider.requests() {
        let call = calls.iter().find(|call| call["prompt"] == request.prompt).unwrap();
        assert!(call["reply"].is_string() && call["millis"].is_u64() && call["input_tokens"] == 100);
    }
    assert_eq!(replay["config"]["turn_deadline_ms"], 180_000);
    yard.run("replay verify game.json").ok();
    assert_eq!(yard.path("data/unfinished").read_dir().unwrap().count(), 0);
}

#[test]
fn a_wrong_key_or_an_unknown_model_stops_before_the_first_game() {
    for format in FORMATS {
        for (reply, words) in [(Reply::WrongKey, "refused the key"), (Reply::UnknownModel, "unknown model")] {
            let provider = StandIn::raw(move |_| reply.clone());
            let ran = run_traced(&Yard::new(), &provider, &ONE_MODEL.replace("openai", format)).fails(1, &[words]);
            assert!(ran.stdout.is_empty() && provider.requests().is_empty());
        }
    }
}

#[test]
fn wrong_calls_are_refused_before_any_request() {
    let provider = StandIn::start(Request::idle);
    for (arguments, words) in [
        (ONE_MODEL.replace("openai/a", "gpt-4o"), "PROVIDER/MODEL"),
        (ONE_MODEL.replace("openai", "opnai"), "unknown provider"),
        (format!("{ONE_MODEL} --llm-price 3"), "a million tokens"),
        (format!("{ONE_MODEL} --llm-concurrency 0"), "--llm-concurrency"),
        (format!("{ONE_MODEL} --llm-base-url nobody=x"), "unknown provider"),
    ] {
        run(&Yard::new(), &provider, &arguments).fails(2, &[words]);
    }
    assert_eq!(provider.probes(), 0);
}

#[test]
fn an_outage_voids_the_game_without_a_fault() {
    let provider = StandIn::saying([Reply::Error(503, "Down")]);
    let ran = run(&Yard::new(), &provider, &format!("{ONE_MODEL} --llm-retries 0 --json"));
    let line: Value = ran.stdout.parse().unwrap();
    assert!(line["voided"].as_str().unwrap().contains("the provider is unavailable"));
    assert_eq!((ran.code, &line["faults"]), (Some(1), &json!([])));
}

#[test]
fn a_series_that_its_budget_stopped_resumes_without_paying_twice() {
    let (yard, provider) = (Yard::new(), StandIn::start(Request::idle));
    let series = format!("{ONE_MODEL} --years 2 --games 3 --jobs 1 --json");
    let limited = format!("{series} --max-tokens-total 480");
    run(&yard, &provider, &limited).fails(1, &["--max-tokens-total 480 is spent"]);
    assert_eq!(provider.requests().len(), 3);
    let resumed = run(&yard, &provider, &limited).ok();
    assert_eq!(provider.requests().len(), 6);
    assert_eq!(resumed, run(&yard, &provider, &series).ok());
}

#[test]
fn games_that_wait_on_models_run_many_at_once_within_the_providers_limit() {
    let provider = StandIn::start(|request| request.idle().after(Duration::from_millis(200)));
    run(&Yard::new(), &provider, &format!("{ONE_MODEL} --years 1 --games 12 --llm-concurrency openai=4")).ok();
    assert!((2..=4).contains(&provider.most_at_once()), "{}", provider.most_at_once());
}

#[test]
fn a_model_that_plays_on_from_a_replay_has_its_notes_and_is_not_asked_its_past_turns() {
    let yard = Yard::new();
    let provider = StandIn::start(|request| {
        let notes = if request.prompt.contains("Spare Narva") { "" } else { "Spare Narva" };
        Reply::text(json!({"action": "orders", "orders": [], "notes": notes}))
    });
    run(&yard, &provider, &format!("{ONE_MODEL} --years 4 --replay 0.json")).ok();
    let prompts = || Vec::from_iter(provider.requests().into_iter().map(|request| request.prompt));
    // The second time is from a replay in which the notes were themselves recalled.
    for (from, at, calls) in [(0, 11, 2), (1, 16, 1)] {
        let (before, next) = (prompts().len(), from + 1);
        let told =
            run(&yard, &provider, &format!("{ONE_MODEL} --from {from}.json --at {at} --replay {next}.json")).ok();
        assert_eq!(prompts()[before..], prompts()[4 - calls..4]);
        assert_says(&told, &[&format!("{} tokens in", 100 * calls)]);
    }
    assert_says(&prompts()[3], &["Spare Narva"]);
}
