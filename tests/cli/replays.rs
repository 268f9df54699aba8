use std::fs;

use serde_json::{Value, json};

use crate::common::{Yard, assert_says, data};

/// A yard with `game.json`, in which West logs each state that it is given, and throws at tick 2.
fn played() -> Yard {
    let yard = Yard::new();
    let bot = "module.exports = (state) => {
        for (const piece of JSON.stringify(state).match(/.{1,500}/g)) console.log(piece);
        if (state.tick === 2) throw new Error('lost');
        return 'right';
    };";
    yard.write("diarist.js", bot);
    yard.run("match ctf --west diarist.js --east rusher --size 1 --seed 9 --width 9 --height 9 --max-ticks 12 --replay game.json").ok();
    yard
}

#[test]
fn every_released_format_still_verifies() {
    let samples: Vec<_> = fs::read_dir(data("replays")).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert!(samples.len() >= 2);
    for sample in samples {
        let yard = Yard::new();
        assert_says(&yard.run(&format!("replay verify @/replays/{}", sample.display())).ok(), &[": ok, "]);
        assert_says(&yard.run(&format!("replay show @/replays/{}", sample.display())).ok(), &["Seat  Player"]);
    }
}

#[test]
fn the_usual_field_and_its_neighbours_reach_a_bot_as_the_rules_have_them() {
    let yard = played();
    for field in ["", "--height 19", "--width 35"] {
        yard.run(&format!(
            "match ctf --west diarist.js --east still --size 4 {field} --max-ticks 2 --replay game.json"
        ))
        .ok();
        let replay: Value = serde_json::from_str(&yard.read("game.json")).unwrap();
        let logs = replay["annex"]["seats"][0]["logs"].as_array().unwrap().iter().filter(|log| log["step"] == 1);
        let logged: String = logs.map(|log| log["text"].as_str().unwrap()).collect();
        assert_eq!(yard.run("replay state game.json --at 1 --seat w1").ok().trim_end(), logged, "{field}");
    }
}

#[test]
fn state_prints_exactly_what_the_seat_was_given() {
    let yard = played();
    let replay: Value = serde_json::from_str(&yard.read("game.json")).unwrap();
    let logs = replay["annex"]["seats"][0]["logs"].as_array().unwrap();
    let logged: String = logs.iter().filter(|log| log["step"] == 3).map(|log| log["text"].as_str().unwrap()).collect();
    assert_eq!(yard.run("replay state game.json --at 3 --seat w1").ok().trim_end(), logged);
    let turn = yard.run("replay state game.json --at 3 --seat w1 --turn").json();
    assert_eq!((turn["visible_state"].to_string(), &turn["legal_actions"][0]), (logged, &json!({"action": "up"})));
    yard.run("replay state game.json --at 99 --seat w1")
        .fails(2, &["not asked for a move at tick 99", "its nearest is"]);
    yard.run("replay state game.json --at 0 --seat w2").fails(2, &["its seats are w1, e1"]);
}

#[test]
fn show_tells_events_logs_and_faults() {
    let yard = played();
    let story = yard.run("replay show game.json").ok();
    assert_says(&story, &["seed 9", "[w1 log] {\"tick\":0", "tick    2  [w1 fault] exception", "diarist.js:3", "lost"]);
    assert!(!yard.feed("replay show --no-logs", yard.read("game.json")).ok().contains("[w1 log]"));
}

#[test]
fn verify_checks_every_file_and_names_what_is_wrong_with_each() {
    let yard = played();
    let text = yard.read("game.json");
    let edited = |name: &str, edit: fn(&mut Value)| {
        let mut replay: Value = serde_json::from_str(&text).unwrap();
        edit(&mut replay);
        yard.write(name, format!("\u{feff}{replay:#}").replace('\n', "\r\n"));
    };
    edited("bare.json", |replay| _ = replay.as_object_mut().unwrap().remove("annex"));
    edited("forged.json", |replay| replay["steps"][1] = json!("uu"));
    edited("newer.json", |replay| replay["version"] = json!(2));
    edited("stray.json", |replay| replay["faults"][0]["seat"] = json!(9));
    yard.write("cut.json", &text[..400]);
    let words = [
        "forged.json: step 2 differs",
        "newer.json: the replay has format version 2",
        "stray.json: the replay is damaged: faults[0]",
        "cut.json: the replay is cut off",
        "diarist.js: not a Tiltyard replay",
    ];
    let ran =
        yard.run("replay verify forged.json newer.json stray.json cut.json diarist.js bare.json").fails(1, &words);
    assert_says(&ran.stdout, &["bare.json: ok"]);
}

#[test]
fn several_games_get_a_file_each_and_an_unwritable_path_loses_no_result() {
    let (yard, arguments) = (Yard::new(), "match ctf --west guard --east guard --seed 4 --max-ticks 1");
    yard.run(&format!("{arguments} --games 2 --replay g.json")).ok();
    yard.run(&format!("{arguments} --replay out/")).ok();
    yard.run("replay verify g-1.json g-2.json out/ctf-1-seed-4.json").ok();
    let ran = yard.run(&format!("{arguments} --replay g-1.json/g.json")).fails(1, &["cannot write g-1.json/g.json"]);
    assert_says(&ran.stdout, &["draw"]);
}

#[test]
fn long_names_in_a_released_replay_are_shortened_for_display() {
    for sample in ["v1-long-name.json", "v1-odd-map.json"] {
        let story = Yard::new().run(&format!("replay show @/replays/{sample}")).ok();
        assert!(story.contains(&("n".repeat(200) + "…")) && !story.contains(&"n".repeat(201)), "{story}");
    }
}

#[test]
fn a_wide_value_anywhere_in_a_replay_is_refused_before_it_is_read() {
    let sample: serde_json::Value = std::fs::read_to_string(data("replays/v1-ctf-1.json")).unwrap().parse().unwrap();
    for place in ["/steps/0", "/config/grid", "/seats/0/id", "/ending/outcome/result", "/faults", "/annex/seats"] {
        let mut replay = sample.clone();
        *replay.pointer_mut(place).unwrap() = vec![serde_json::json!({}); 30_000].into();
        let limit = if place == "/annex/seats" { "at most 16 seats" } else { "limit of 20000 values" };
        Yard::new().feed("replay verify", replay.to_string()).fails(1, &[limit]);
    }
}
