//! What `ctf-2` changes. West runs along the middle row, which never has a wall, from x = 3 to East's stand at x = 29.

use serde_json::json;
use tiltyard_game::{Json, json};

/// Each side's letters are followed by `s` up to the tick limit.
fn play(rules: &str, west: &str, east: &str) -> (Vec<String>, Json) {
    let letter = |letters: &str, tick| letters.chars().nth(tick).unwrap_or('s');
    let moves = Vec::from_iter((0..45).map(|tick| String::from_iter([letter(west, tick), letter(east, tick)])));
    let seats = json!([{"id": "w", "team": "west"}, {"id": "e", "team": "east"}]);
    let script = json!({"seats": seats, "options": {"seed": 1, "maxTicks": 45, "rules": rules}, "moves": moves});
    let mut game = tiltyard_ctf::simulate(json::from_value(&script).unwrap()).unwrap();
    assert_eq!(game["state"].get("rules").is_some(), rules != "ctf-1");
    let events = game["events"].as_array().unwrap().iter().map(|event| event["type"].as_str().unwrap().to_owned());
    (events.collect(), game["result"]["winner"].take())
}

#[test]
fn a_defender_tags_only_from_outside_the_square_around_its_stand() {
    let raid = "r".repeat(26) + &"l".repeat(14);
    for (steps_forward, is_caught) in [(0, false), (1, false), (2, false), (3, true)] {
        let east = "l".repeat(steps_forward);
        assert_eq!(play("ctf-2", &raid, &east).0, if is_caught { vec!["tag"] } else { vec!["pickup", "capture"] });
        assert_eq!(play("ctf-1", &raid, &east).0, ["tag"]);
    }
}

#[test]
fn a_pickup_beats_the_tag_that_follows_it() {
    let (events, winner) = play("ctf-2", &("r".repeat(26) + "llll"), &("s".repeat(27) + "lll"));
    assert_eq!((events, winner), (["pickup", "drop", "tag"].map(String::from).into(), json!("west")));
}
