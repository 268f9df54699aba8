//! Each response in `tests/data/replies.toml` has the outcome that the file gives it.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use serde_json::{Value, json};

use crate::common::{Yard, assert_says, data};
use crate::provider::run;
use crate::stand_in::{Reply, Request, StandIn};

const FINAL: &str = r#"{"action": "broadcast", "message": "FINAL"}"#;
const SHORT: &str = "--negotiation-rounds 1 --seed 1 --llm-attempts 1 --llm-max-tokens 2000 --json";

fn response(case: &Value) -> Reply {
    let fields = |name: &str| case[name].as_object().cloned().unwrap_or_default().into_iter();
    if let Some(body) = case["body"].as_str() {
        let headers = fields("headers").map(|(name, value)| (name, value.as_str().unwrap().to_owned()));
        return Reply::Whole(case["status"].as_u64().unwrap() as u16, headers.collect(), body.parse().unwrap());
    }
    let message = fields("message").map(|(name, value)| (format!("/choices/0/message/{name}"), value));
    let usage = fields("usage").map(|(name, value)| (format!("/usage/{name}"), value));
    let finish = ("/choices/0/finish_reason".to_owned(), case.get("finish").cloned().unwrap_or(json!("stop")));
    Reply::completion(case["reply"].as_str().unwrap_or_default(), message.chain(usage).chain([finish]).collect())
}

fn serve(case: &Value) -> StandIn {
    let (case, probes, calls) = (case.clone(), AtomicUsize::new(0), AtomicUsize::new(0));
    StandIn::raw(move |request: &Request| {
        let count = if request.is_probe() { &probes } else { &calls }.fetch_add(1, SeqCst) as u64;
        let good = if request.wants_orders() { r#"{"orders": []}"# } else { FINAL };
        let is_troubled = match case["probes"].as_u64() {
            Some(probes) => request.is_probe() && count < probes,
            None => !request.is_probe() && (count == 0 || case["expect"] == "void" || case["expect"] == "stops"),
        };
        match (case["field"].is_string(), is_troubled) {
            (true, _) => Reply::Reasoned(good.to_owned(), String::new()),
            (false, true) => response(&case),
            (false, false) => Reply::text(good),
        }
    })
}

fn check(case: &Value) {
    let (yard, server) = (Yard::new(), serve(case));
    let (expect, model) =
        (case["expect"].as_str().unwrap(), format!("{}/m", case["provider"].as_str().unwrap_or("openai")));
    let short = format!("{SHORT} --years {}", case["years"].as_u64().unwrap_or(1));
    if expect == "code" {
        run(&yard, &server, &format!("bot generate --model {model} --repairs 0")).ok();
        return assert!(yard.read("bots/m.js").contains("FINAL") && !yard.read("bots/m.js").contains("DRAFT"));
    }
    if expect == "stops" {
        let ran = run(&yard, &server, &format!("tournament diplomacy llm:{model} greedy --rounds 1 {short}"));
        let report: Value = ran.stdout.parse().unwrap();
        assert_eq!([&report["games"], &report["voided"]], [0, 0]);
        return assert_says(report["stopped"].as_str().unwrap(), &Vec::from_iter(case["says"].as_str()));
    }
    let players = format!("llm:{model} greedy greedy greedy greedy");
    run(&yard, &server, &format!("match diplomacy {players} {short} --llm-retries 1 --replay game.json"));
    let replay: Value = yard.read("game.json").parse().unwrap();
    let (steps, has_faults) = (replay["steps"].to_string(), replay["faults"].get(0).is_some());
    assert_eq!(replay["ending"].get("voided").is_some(), expect == "void");
    assert!(!steps.contains("DRAFT") && (!has_faults || expect == "no-draft"));
    assert_eq!(steps.contains("FINAL"), !["void", "no-draft"].contains(&expect));
    let asked = server.requests()[0].body.to_string();
    assert!(case["never"].as_array().into_iter().flatten().all(|words| !asked.contains(words.as_str().unwrap())));
}

#[test]
fn every_sample_has_its_outcome() {
    let cases: serde_json::Map<_, _> = toml::from_str(&std::fs::read_to_string(data("replies.toml")).unwrap()).unwrap();
    assert!(cases.len() > 30);
    for cases in Vec::from_iter(&cases).chunks(4) {
        std::thread::scope(|scope| {
            for (name, case) in cases {
                std::thread::Builder::new().name(name.to_string()).spawn_scoped(scope, || check(case)).unwrap();
            }
        });
    }
}
