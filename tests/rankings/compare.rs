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

#[test]
fn a_gate_fails_only_on_what_it_is_told_to() {
    let yard = yard_with_bots();
    yard.write("loser.js", LOSER);
    yard.write(
        "shaky.js",
        format!("{}; const run = module.exports; module.exports = (s) => s.tick === 1 ? 'jump' : run(s);", runner(0.0)),
    );
    let gate = |rest: &str| yard.run(&format!("compare ctf {rest} {SMALL} --margin 200"));
    gate("loser.js bots/ada.js --fail-if undecided,faults").ok();
    let ran = gate("loser.js bots/ada.js --fail-if worse,undecided --json --report out.html");
    let answer: Value =
        serde_json::from_str(&ran.fails(1, &["--fail-if worse: loser is worse than ada"]).stdout).unwrap();
    assert_eq!(answer["failed"], json!(["worse"]));
    assert_says(&yard.read("out.html"), &["loser is worse than ada"]);

    gate("bots/ada.js bots/bob.js --max-games 2 --fail-if worse").ok();
    gate("bots/ada.js bots/bob.js --max-games 2 --fail-if undecided").fails(1, &["there is no verdict"]);
    gate("shaky.js loser.js --fail-if worse --fail-if faults").fails(1, &["--fail-if faults: shaky lost"]);
    gate("loser.js shaky.js --fail-if faults").ok();

    gate("loser.js bots/ada.js --fail-if worst").fails(2, &["worse"]);
    gate("loser.js bots/ada.js --report loser.js").fails(2, &["loser.js exists, and is not a report"]);
    gate("loser.js bots/ada.js --score payout").fails(2, &["no paid tables"]);
}

#[test]
fn no_worse_passes_an_equal_or_better_bot_and_fails_a_worse_one() {
    let yard = yard_with_bots();
    let gate =
        |bots: &str| yard.run(&format!("compare ctf {bots} {SMALL} --no-worse --fail-if worse,undecided --json"));
    for bots in ["bots/bob.js bots/bob.js", "bots/cy.js bots/ada.js"] {
        let answer = gate(bots).json();
        assert_eq!(answer["verdict"], "no_worse");
        assert_says(answer["sentence"].as_str().unwrap(), &["is no worse than", "to within 50 Elo points"]);
    }
    gate("bots/ada.js bots/cy.js").fails(1, &["ada is worse than cy"]);
}

#[test]
fn diplomacy_is_scored_by_wins_or_payout_from_the_same_games() {
    let yard = Yard::new();
    let run = |score: &str| {
        let players = "greedy random --field a=random --years 3";
        yard.run(&format!("compare diplomacy {players} --margin 200 --score {score} --json")).json()
    };
    let (wins, payout) = (run("win"), run("payout"));
    assert_eq!([&wins["verdict"], &payout["verdict"], &payout["score"]], ["better", "better", "payout"]);
    assert_says(wins["sentence"].as_str().unwrap(), &["% of the wins to ", "95% interval of the difference +"]);
    assert_says(payout["sentence"].as_str().unwrap(), &["% of the pot to "]);
    assert!(payout["shares"][0].as_f64() > payout["shares"][1].as_f64());
    assert!(payout["played"].as_u64() < payout["games"].as_u64());
}
