use std::fs;

use serde_json::{Value, json};

use crate::common::{Yard, assert_says, data};

const PLAY: &str = "match ctf --west climber-1.5 --east guard --size 1 --max-ticks 1 --json";

/// A yard with the sample roster of format version 1.
fn sample() -> Yard {
    let yard = Yard::new();
    for file in ["bots.json", "bots/climber-1.5.js", "bots/guard.js"] {
        yard.write(file, fs::read(data(&format!("roster-v1/{file}"))).unwrap());
    }
    yard
}

#[test]
fn an_existing_roster_loads_unchanged_and_its_ids_come_before_house_names() {
    assert_eq!(Yard::new().run(&format!("{PLAY} --roster @/roster-v1/bots.json")).json()["moves"], json!(["uu"]));
}

#[test]
fn adding_a_bot_keeps_all_that_was_there() {
    let yard = sample();
    let before: Value = serde_json::from_str(&yard.read("bots.json")).unwrap();
    yard.run("bot add bots/guard.js --id third").ok();
    let mut after: Value = serde_json::from_str(&yard.read("bots.json")).unwrap();
    assert_eq!(after["bots"].as_array_mut().unwrap().pop().unwrap()["id"], "third");
    assert_eq!(after, before);
}

#[test]
fn a_windows_checkout_reads_like_a_clean_one() {
    let yard = sample();
    let utf16 =
        format!("\u{feff}{}", yard.read("bots.json")).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    yard.write("bots.json", utf16);
    yard.write("bots/climber-1.5.js", yard.read("bots/climber-1.5.js").replace('\n', "\r\n"));
    assert_eq!(yard.run(PLAY).json()["moves"], json!(["uu"]));
}

#[test]
fn a_wrong_roster_is_refused_with_the_file_the_place_and_the_cause() {
    let table = [
        ("/bots/0/id", json!("Climber"), "bots[0].id: the id \"Climber\" must start with a-z or 0-9"),
        ("/bots/1/id", json!("a..b"), "bots[1].id: the id \"a..b\" must not hold `..`"),
        ("/bots/1/id", json!("climber-1.5"), "is already the id of bots[0]"),
        (
            "/bots/0/file",
            json!("../secret.js"),
            "bots[0].file: it is \"../secret.js\", but must be \"bots/climber-1.5.js\"",
        ),
        ("/bots/0/bytes", json!(7), "`bytes` is 7, but bots/climber-1.5.js has 53"),
        ("/bots/0/bytes", json!("big"), "bots[0].bytes: invalid type"),
        ("/bots/1", json!([]), "bots[1]: expected an object"),
        ("/version", json!(2), "roster version 2 is newer"),
        ("", json!([]), "a roster has the form"),
    ];
    for (place, value, words) in table {
        let yard = sample();
        let mut roster: Value = serde_json::from_str(&yard.read("bots.json")).unwrap();
        *roster.pointer_mut(place).unwrap() = value;
        yard.write("bots.json", roster.to_string());
        for command in [PLAY, "bot list"] {
            yard.run(command).fails(1, &["bots.json: ", words]);
        }
    }
}

#[test]
fn a_damaged_roster_is_never_overwritten_and_house_players_still_play() {
    let yard = sample();
    yard.write("bots.json", "{\"version\": 1,\n \"bots\": [");
    yard.run("bot add bots/guard.js --id new").fails(1, &["bots.json: not valid JSON", "line 2"]);
    assert_eq!(yard.read("bots.json"), "{\"version\": 1,\n \"bots\": [");
    assert_says(&yard.run("match ctf --west squad --east rusher --max-ticks 1").ok(), &["draw"]);
}
