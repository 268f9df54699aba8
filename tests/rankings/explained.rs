//! What standings say besides the ratings.

use serde_json::{Value, json};

use crate::common::{Yard, assert_says};
use crate::support::{LOSER, SMALL, row, runner};

#[test]
fn measures_the_roster_and_the_baseline_are_shown() {
    let yard = Yard::new();
    yard.feed("bot add --id ada --name 'Ada One' --lab =Lab --color '#ff8800'", runner(0.0)).ok();
    yard.feed("bot add --id bob --color 'red;background:url(x)'", LOSER).ok();
    for entrants in ["bots.json", "bots"] {
        let command = format!("tournament ctf {entrants} {SMALL} --rounds 1 --baseline");
        let output = yard.run(&format!("{command} --json --report report.html")).json();
        let figures = |name, keys: &[&str]| keys.iter().map(|key| row(&output, name)[key].clone()).collect::<Value>();
        let measures = ["captures_for", "captures_against", "tags_against", "clock_share"];
        assert_eq!(
            [figures("ada", &measures), figures("bob", &measures)],
            [json!([2, 0, 2, 0.5]), json!([0, 2, 0, 0.5])]
        );
        assert_eq!(figures("ada", &["display_name", "lab", "color"]), json!(["Ada One", "=Lab", "#ff8800"]));
        assert_eq!(json!([output["fillers"][0]["name"], output["fillers"][0]["tags_for"]]), json!(["still", 2]));
        assert_says(
            &yard.run(&command).ok(),
            &["2-0", "Ada One", "The baseline, still,", "without a capture", "--rules ctf-2"],
        );
        assert_says(&yard.run(&format!("{command} --csv")).ok(), &["captures_for", "Ada One,'=Lab,#ff8800"]);
        assert!(yard.read("report.html").contains("fill:#ff8800") && !yard.read("report.html").contains("url(x)"));
    }
}

#[test]
fn a_circle_is_named() {
    let yard = Yard::new();
    for (name, prey) in [("rock", "scissors"), ("paper", "rock"), ("scissors", "paper")] {
        let (hunt, flee) =
            (runner(0.1).replace("module.exports", "const hunt"), LOSER.replace("module.exports", "const flee"));
        let choice = format!("module.exports = (state) => (state.enemies[0].name === '{prey}' ? hunt : flee)(state);");
        yard.write(&format!("bots/{name}.js"), [hunt, flee, choice].join("\n"));
    }
    assert_says(&yard.run(&format!("tournament ctf bots {SMALL}")).ok(), &["round in a circle", "rock beats scissors"]);
}

#[test]
fn seats_are_allowed_for_only_where_they_were_not_rotated() {
    let yard = Yard::new();
    let whole = yard.run("tournament diplomacy a=greedy b=greedy c=random d=random e=random --rounds 4 --json").json();
    assert_eq!(whole["seat_advantages"], json!([]));
    assert!(row(&whole, "a")["mean_centres"].as_f64() > row(&whole, "c")["mean_centres"].as_f64());

    let store = rusqlite::Connection::open(yard.path("data/tiltyard.db")).unwrap();
    store.execute("UPDATE fixtures SET game_id = NULL WHERE position > 16", []).unwrap();
    assert_says(&yard.run("history show 1").ok(), &["not fully rotated", "Red ", "Violet "]);
}
