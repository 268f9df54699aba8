//! Player files, and results that belong to settings.

use serde_json::{Value, json};

use crate::common::{Ran, Yard, assert_says};
use crate::generate::{GOOD, fenced};
use crate::stand_in::{Reply, Request, StandIn};

const TOURNAMENT: &str = "tournament diplomacy cool.toml warm.toml --years 1 --negotiation-rounds 0";
const REST: &str = "greedy greedy greedy greedy";

fn serving(name: &'static str) -> StandIn {
    StandIn::raw(move |_| Reply::completion(r#"{"orders": []}"#, json!({"/model": name})))
}

fn write(yard: &Yard, name: &str, server: &StandIn, rest: &str) {
    yard.write(name, format!("\u{feff}model = 'openai/gpt-4o'\r\nbase_url = '{}'\r\n{rest}", server.url));
}

fn run(yard: &Yard, arguments: &str) -> Ran {
    yard.command(arguments)
        .envs([("OPENAI_API_KEY", "the-hosted-key"), ("LAB_KEY", "the-labs-key")])
        .output()
        .unwrap()
        .into()
}

#[test]
fn two_servers_meet_and_only_new_or_changed_games_are_played() {
    let (yard, cool, warm) = (Yard::new(), serving("small"), serving("large"));
    write(&yard, "cool.toml", &cool, "temperature = 0.2\napi_key_env = 'LAB_KEY'");
    write(&yard, "warm.toml", &warm, "");
    let played = |flags: &str| run(&yard, &format!("{TOURNAMENT} {flags} --json")).json()["played"].clone();
    assert_eq!(played("--rounds 1 --llm-temperature 1"), 5);
    let seen =
        |server: &StandIn| server.requests().first().map(|r| (r.key.clone(), r.body["temperature"].clone())).unwrap();
    assert_eq!([seen(&cool), seen(&warm)], [("the-labs-key".into(), json!(0.2)), ("none".into(), json!(1.0))]);

    assert_eq!(played("--rounds 2 --llm-temperature 1"), 5);
    assert_eq!((played("--rounds 2 --llm-temperature 1.0"), cool.requests().len()), (json!(0), 10));
    assert_eq!(played("--rounds 1 --llm-temperature 0.9"), 5);
    write(&yard, "warm.toml", &warm, "temperature = 1");
    assert_eq!(played("--rounds 2"), 0);

    let said =
        format!("cool was asked as openai/gpt-4o at {} with temperature 0.2, and the server says that small", cool.url);
    assert_says(&run(&yard, &format!("{TOURNAMENT} --rounds 1")).ok(), &[&said]);
    run(&yard, "history replay 1 game.json").ok();
    assert_says(&yard.run("replay show game.json").ok(), &[&said]);
    let replay: Value = yard.read("game.json").parse().unwrap();
    let seat = replay["seats"].as_array().unwrap().iter().find(|seat| seat["name"] == "cool").unwrap();
    assert_eq!(seat["settings"]["temperature"], 0.2);
}

#[test]
fn another_model_at_the_same_address_does_not_get_the_old_games() {
    let (yard, name) = (Yard::new(), std::sync::Arc::new(std::sync::Mutex::new("small")));
    let loaded = name.clone();
    let server =
        StandIn::raw(move |_| Reply::completion(r#"{"orders": []}"#, json!({"/model": *loaded.lock().unwrap()})));
    ["cool.toml", "warm.toml"].iter().for_each(|file| write(&yard, file, &server, ""));
    for (model, games) in [("small", 5), ("large", 5), ("small", 0)] {
        *name.lock().unwrap() = model;
        assert_eq!(run(&yard, &format!("{TOURNAMENT} --rounds 1 --json")).json()["played"], games);
    }
}

#[test]
fn settings_that_cannot_be_obeyed_are_refused_before_any_call() {
    let (yard, server) = (Yard::new(), StandIn::start(Request::idle));
    write(&yard, "cool.toml", &server, "temprature = 1");
    run(&yard, &format!("match diplomacy cool.toml {REST}")).fails(2, &["cool.toml", "did you mean `temperature`?"]);
    run(&yard, &format!("match diplomacy cool {REST}")).fails(2, &["write ./cool.toml"]);
    let twice = format!("--llm-base-url vllm={0}/a --llm-base-url vllm={0}/b", server.url);
    run(&yard, &format!("match diplomacy llm:vllm/a {REST} {twice}")).fails(2, &["given twice for vllm", ".toml"]);
    run(&yard, &format!("match diplomacy greedy {REST} --llm-temperature 1")).fails(2, &["no model is playing"]);
    assert_eq!(server.probes(), 0);
}

#[test]
fn two_files_of_one_model_each_write_a_bot() {
    let (yard, server) = (Yard::new(), StandIn::start(|_| fenced(GOOD)));
    write(&yard, "cool.toml", &server, "instructions = 'Be brief.'");
    write(&yard, "warm.toml", &server, "");
    assert_says(&run(&yard, "bot generate --model cool.toml warm.toml").ok(), &["Added cool,", "Added warm,"]);
    run(&yard, "bot generate --model cool.toml warm.toml").ok();
    let mut systems: Vec<String> = server.requests().into_iter().map(|request| request.system).collect();
    systems.sort();
    assert_eq!(systems, ["", "Be brief."]);
}

#[test]
fn a_bot_is_not_credited_to_a_model_that_did_not_write_it() {
    let server = StandIn::raw(|_| Reply::completion(GOOD, json!({"/model": "tiny.gguf"})));
    let (yard, command) = (Yard::new(), format!("bot generate --model openai/gpt-4o --llm-base-url {}", server.url));
    assert_says(&run(&yard, &command).ok(), &["tiny.gguf answered"]);
    let entry = yard.read("bots.json").parse::<Value>().unwrap()["bots"][0].take();
    assert_eq!((&entry["lab"], &entry["note"]), (&json!(""), &json!("Its server says that tiny.gguf wrote it.")));
}

#[test]
fn a_replay_that_records_extra_fields_can_be_read() {
    let (yard, provider) = (Yard::new(), StandIn::start(Request::idle));
    yard.write("a.toml", "model = 'openai/a'\nextra = { top_k = 20 }");
    let command = "match diplomacy a.toml still still still still --years 1 --negotiation-rounds 0 --replay game.json";
    crate::provider::run(&yard, &provider, command).ok();
    assert_says(&yard.run("replay show game.json").ok(), &[r#"the fields {"top_k":20}"#]);
}
