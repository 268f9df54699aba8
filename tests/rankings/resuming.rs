//! What is stored, what is played again, and that neither crashes nor threads change the standings.

use std::thread;
use std::time::Duration;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::common::{Yard, assert_says};
use crate::support::{Running, SMALL, column, row, runner, stored, wait_for_games, wait_until, yard_with_bots};

fn counts(output: &Value) -> Value {
    json!([output["games"], output["played"]])
}

#[test]
fn kills_at_any_moment_and_any_number_of_jobs_give_the_same_standings() {
    let (yard, command) = (yard_with_bots(), format!("tournament ctf bots {SMALL} --rounds 15 --json"));
    let expected = yard.run(&format!("{command} --jobs 1 --data calm")).json();
    assert_eq!(column(&expected, "games"), [60; 3]);
    assert!(column(&expected, "wins").iter().all(|wins| wins != 0), "the results vary: {expected}");

    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for kill in 0..8 {
        let doomed = Running::start(yard.command(&format!("{command} --jobs 2")));
        // The first kills come while the store is being made, and the others among the games.
        if kill >= 3 {
            wait_for_games(&yard, (stored(&yard, "games") + 1).min(90));
        }
        thread::sleep(Duration::from_micros(rng.random_range(0..30_000)));
        drop(doomed);
    }
    let kept = stored(&yard, "games");
    let resumed = yard.run(&format!("{command} --jobs 8")).json();
    assert_eq!(resumed["standings"], expected["standings"]);
    assert_eq!(counts(&resumed), json!([90, 90 - kept]));
    assert_eq!(["games", "replays", "fixtures"].map(|table| stored(&yard, table)), [90; 3]);
}

#[test]
fn only_games_whose_key_has_changed_are_played() {
    let yard = yard_with_bots();
    let run = |arguments: &str| counts(&yard.run(&format!("tournament ctf {arguments} {SMALL} --json")).json());
    assert_eq!(run("bots --rounds 1"), json!([6, 6]));
    assert_eq!(run("bots/cy.js bots/bob.js bots/ada.js --rounds 1"), json!([6, 0]));
    assert_eq!(stored(&yard, "tournaments"), 1);
    assert_eq!(run("bots --rounds 2"), json!([12, 6]));

    yard.write("bots/abe.js", runner(0.4));
    assert_eq!(run("bots --rounds 1"), json!([12, 6]));
    assert_eq!(run("bots --rounds 1 --gauntlet abe"), json!([6, 0]));
    yard.write("bots/abe.js", runner(0.3));
    assert_eq!(run("bots --rounds 1"), json!([12, 6]));

    for change in ["--seed 2", "--runtime quickjs", "--clock wall"] {
        assert_eq!(run(&format!("bots/ada.js bots/bob.js --rounds 1 {change}")), json!([2, 2]), "{change}");
    }
    assert_eq!(run("bots/ada.js rob=bots/bob.js --rounds 1"), json!([2, 2]));
    let shorter = format!("tournament ctf bots/ada.js bots/bob.js --rounds 1 {} --json", SMALL.replace("40", "30"));
    assert_eq!(yard.run(&shorter).json()["played"], 2);
}

#[test]
fn a_programs_games_are_played_afresh_unless_its_unfinished_run_is_resumed() {
    let yard = Yard::new();
    yard.write("agent.py", include_str!("../../examples/exec/agent.py"));
    // After its check and two games, it waits to be interrupted.
    let program = "'exec:echo >>starts; [ $(wc -l <starts) = 4 ] && touch waiting && sleep 60; python3 agent.py'";
    let command = format!("tournament ctf {program} guard squad {SMALL} --rounds 1 --jobs 1 --json");
    let running = Running::start(yard.command(&command));
    wait_until(|| "the third game".into(), || yard.path("waiting").exists() && stored(&yard, "games") == 2);
    running.interrupt().fails(130, &["add --resume"]);

    assert_eq!(counts(&yard.run(&format!("{command} --resume")).json()), json!([6, 4]));
    assert_eq!(stored(&yard, "tournaments"), 1);
    // The two games between house bots are still taken from the store.
    assert_eq!(counts(&yard.run(&command).json()), json!([6, 4]));
    let nothing_to_resume = yard.run(&format!("{command} --resume"));
    assert_says(&nothing_to_resume.stderr, &["starts afresh"]);
    assert_eq!((counts(&nothing_to_resume.json()), stored(&yard, "tournaments")), (json!([6, 4]), 3));
}

#[test]
fn ctrl_c_prints_the_standings_so_far() {
    let yard = yard_with_bots();
    let running = Running::start(yard.command(&format!("tournament ctf bots {SMALL} --rounds 1000 --json")));
    wait_for_games(&yard, 6);
    let ran = running.interrupt().fails(130, &["interrupted", "The same command resumes"]);
    let output: Value = ran.stdout.parse().unwrap();
    assert_eq!((&output["games"], &output["finished"]), (&json!(stored(&yard, "games")), &json!(false)));
    assert_eq!(column(&output, "faults"), [0; 3]);
    assert_says(&yard.run("history").ok(), &[" of 6000"]);
}

#[test]
fn diplomacy_rotates_the_powers_and_fills_short_tables() {
    let yard = Yard::new();
    let command = "tournament diplomacy greedy random other=random --years 3 --rounds 2 --json";
    let output = yard.run(&format!("{command} --jobs 8")).json();
    assert_eq!(output["standings"], yard.run(&format!("{command} --jobs 1 --data again")).json()["standings"]);
    assert_eq!((column(&output, "games"), &output["fillers"][0]["name"]), (vec![json!(10); 3], &json!("diplomat")));
    assert!(row(&output, "greedy")["rating"].as_f64() > row(&output, "random")["rating"].as_f64());

    let games = yard.run("history games 1 --json").json_lines();
    for (name, seat) in ["greedy", "random", "other"].into_iter().flat_map(|name| (0..5).map(move |seat| (name, seat)))
    {
        assert_eq!(games.iter().filter(|game| game["sides"][seat]["name"] == name).count(), 2);
    }
}

#[test]
fn two_runs_at_once_share_a_store() {
    let (yard, command) = (yard_with_bots(), format!("tournament ctf bots {SMALL} --rounds 3 --json"));
    let [first, second] = [(); 2].map(|()| Running::start(yard.command(&command))).map(|run| run.finish().json());
    assert_eq!(first["standings"], second["standings"]);
    assert_eq!((&first["games"], stored(&yard, "replays")), (&json!(18), 18));
}
