//! The sequential test's error rates are simulated in the rating crate. These are its ends.

use serde_json::{Value, json};

use crate::common::{Yard, assert_says};
use crate::support::{LOSER, SMALL, runner, yard_with_bots};

fn outcome(answer: &Value) -> Value {
    json!([answer["verdict"], answer["games"]])
}

#[test]
fn it_ends_on_two_identical_bots() {
    let sentence = yard_with_bots().run(&format!("compare ctf bots/bob.js bots/bob.js {SMALL}")).ok();
    assert_says(&sentence, &["bob (new) and bob (old) are evenly matched", "+0 Elo", "after 40 "]);
    assert_eq!(sentence.lines().count(), 1);
}

#[test]
fn it_ends_on_a_bot_that_always_loses() {
    let yard = Yard::new();
    yard.write("loser.js", LOSER);
    yard.write("quick.js", runner(0.0));
    let answer = yard.run(&format!("compare ctf loser.js quick.js {SMALL} --json")).json();
    assert_eq!(outcome(&answer), json!(["worse", 70]));
    assert_says(
        answer["sentence"].as_str().unwrap(),
        &["loser is worse than quick: -", "Elo or less", "56 different games"],
    );

    let reversed = yard.run(&format!("compare ctf quick.js loser.js {SMALL} --json")).json();
    assert_eq!((outcome(&reversed), &reversed["played"]), (json!(["better", 70]), &json!(0)));
    assert_says(&yard.run("history show 2").ok(), &["quick is better than loser: +", "Elo or more"]);
}

#[test]
fn it_stops_at_the_cap() {
    let answer =
        yard_with_bots().run(&format!("compare ctf bots/ada.js bots/bob.js {SMALL} --max-games 7 --json")).json();
    assert_eq!((outcome(&answer), &answer["played"]), (json!(["undecided", 6]), &json!(6)));
}

#[test]
fn a_common_field_gives_one_answer_for_any_number_of_jobs() {
    let yard = yard_with_bots();
    yard.write("loser.js", LOSER);
    let command = format!("compare ctf bots/ada.js loser.js --field bots {SMALL} --margin 200 --json");
    let [one, many] = [1, 8].map(|jobs| yard.run(&format!("{command} --jobs {jobs} --data {jobs}")).json());
    assert_eq!((&one["sentence"], &one["standings"]), (&many["sentence"], &many["standings"]));
    assert_says(one["sentence"].as_str().unwrap(), &["ada is better than loser against this field"]);
    assert!(yard.run("history games 1 ada loser --json --data 1").json_lines().is_empty());
}

#[test]
fn diplomacy_players_are_compared_too() {
    let yard = Yard::new();
    let run = |players: &str| yard.run(&format!("compare diplomacy {players} --years 3 --margin 200 --json")).json();
    assert_eq!(run("random greedy --field a=random")["verdict"], "worse");
    assert_eq!(run("greedy greedy")["verdict"], "even");
}
