//! A setting is obeyed or refused, and a file that cannot be used has its cause named.

use serde_json::{Value, json};

use crate::common::{Yard, assert_says};

const GAME: &str = "match diplomacy greedy greedy greedy greedy";

#[test]
fn a_setting_that_would_have_no_effect_is_refused() {
    let yard = Yard::new();
    yard.write("mine.json", r#"{"version": 1, "bots": []}"#);
    let long_name = "n".repeat(201);
    for (arguments, words) in [
        (format!("{GAME} greedy --roster mien.json"), "did you mean mine.json?"),
        ("bot list --roster none/bots.json".into(), "there is no roster"),
        (format!("{GAME} llm:openai/gpt-4o --llm-price openai/gpt4o=1,2"), "did you mean openai/gpt-4o?"),
        (format!("{GAME} greedy --llm-price 1,2"), "no model is playing"),
        ("tournament diplomacy llm:openai/a greedy --llm-concurrency gemini=2".into(), "gemini, which is not playing"),
        ("tournament ctf guard rusher --nats-ca ca.pem".into(), "--nats-ca needs --nats"),
        ("compare ctf guard rusher --nats-auth a:b".into(), "--nats-auth needs --nats"),
        ("tournament ctf guard rusher --nats nats://127.0.0.1:1 --jobs 2".into(), "tiltyard worker"),
        ("history --json show 1 --csv".into(), "--json cannot be used with --csv"),
        ("match ctf --west guard --east guard --max-ticks 200001".into(), "from 1 to 200000"),
        (format!("{GAME} {long_name}=greedy"), "the limit is 200"),
        (format!("tournament diplomacy greedy {long_name}=greedy"), "the limit is 200"),
    ] {
        yard.run(&arguments).fails(2, &[words]);
    }
}

#[test]
fn json_is_obeyed_before_the_subcommand_and_a_variable_may_go_unused() {
    let yard = Yard::new();
    let mut command = yard.command("tournament diplomacy greedy random --years 1 --rounds 1");
    command.env("TILTYARD_NATS_AUTH", "for:others").env("TILTYARD_ROSTER", "later.json");
    assert!(command.output().unwrap().status.success());
    assert_eq!(yard.run("history --json show 1").json()["games"], 5);
}

#[test]
fn an_option_beside_the_options_of_a_simulation_is_refused() {
    let seats = json!([{"id": "w", "team": "west"}, {"id": "e", "team": "east"}]);
    for (field, words) in [("seed", "inside `options`"), ("max_ticks", "as `maxTicks`"), ("option", "mean `options`?")]
    {
        Yard::new().feed("ctf simulate", json!({"seats": seats, field: 7}).to_string()).fails(1, &[words]);
    }
    Yard::new().feed("ctf simulate", json!({"seats": seats, "name": "a label"}).to_string()).ok();
}

#[test]
fn an_empty_or_fenced_roster_or_map_is_called_that() {
    let yard = Yard::new();
    for (text, cause) in [("\n", "the file is empty"), ("Here:\n```json\n{}\n```\n", "code fence")] {
        yard.write("file.json", text);
        yard.run("bot list --roster file.json").fails(1, &["file.json", cause]);
        yard.run("diplomacy map --map file.json").fails(1, &["file.json", cause]);
    }
    yard.write("bots.json", r#"{"version": "1", "bots": []}"#);
    yard.run("bot list").fails(1, &["without quotes"]);
}

#[test]
fn a_new_map_has_one_form_of_each_name_and_no_region_out_of_reach() {
    let yard = Yard::new();
    let ring = yard.run("diplomacy map").json();
    let write_with = |regions: &[(&str, bool)]| {
        let mut map = ring.clone();
        for &(id, is_joined) in regions {
            let adj: Vec<&Value> = is_joined.then_some(&ring["regions"][0]["id"]).into_iter().collect();
            map["regions"][0]["adj"].as_array_mut().unwrap().extend(is_joined.then(|| json!(id)));
            map["regions"].as_array_mut().unwrap().push(json!({"id": id, "name": id, "centre": false, "adj": adj}));
        }
        yard.write("map.json", map.to_string());
    };
    write_with(&[("Isle", false)]);
    yard.run(&format!("{GAME} greedy --map map.json")).fails(1, &["no army can reach, Isle"]);
    write_with(&[("Zo\u{eb}", true), ("Zoe\u{308}", true)]);
    yard.run("diplomacy map --map map.json").fails(1, &["two regions called"]);
    write_with(&[("Zoe\u{308}", true)]);
    let board = json!({"units": {"ZOE\u{308}": 0}, "orders": [{"unit": "Zo\u{eb}", "type": "hold"}]});
    assert_says(&yard.feed("diplomacy adjudicate --map map.json", board.to_string()).ok(), &["\"Zo\u{eb}\":0"]);
}
