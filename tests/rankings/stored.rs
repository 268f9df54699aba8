//! A store of each released schema still opens, with all that it held.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use rusqlite::Connection;
use serde_json::json;

use crate::common::{Yard, assert_says, data};
use crate::support::{column, row};

fn schema(yard: &Yard) -> Vec<String> {
    let store = Connection::open(yard.path("data/tiltyard.db")).unwrap();
    let mut select = store.prepare("SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY name").unwrap();
    select.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

#[test]
fn schema_2() {
    let (yard, fresh) = (Yard::new(), Yard::new());
    yard.write("data/tiltyard.db", fs::read(data("stores/schema-2.db")).unwrap());

    let listed = yard.run("history --json").json_lines();
    assert_eq!(listed.iter().map(|each| &each["format"]).collect::<Vec<_>>(), ["comparison", "tables", "round_robin"]);
    assert_says(listed[0]["conclusion"].as_str().unwrap(), &["could not be told apart"]);
    let output = yard.run("history show 1 --json").json();
    assert_eq!(json!([column(&output, "name"), column(&output, "wins")]), json!([["ada", "cy", "bob"], [3, 3, 0]]));
    assert_eq!(output["invalid"][0]["name"], "typo");
    for game in [1, 7] {
        yard.feed("replay verify -", yard.run(&format!("history replay {game}")).ok()).ok();
    }
    assert_says(&yard.run("credits list").ok(), &["ann", "250"]);
    yard.run("credits audit").ok();

    // This fails if a released migration is edited, since stores that have run it would not get the change.
    fresh.run("history").ok();
    assert_eq!(schema(&yard), schema(&fresh));
}

#[test]
fn faults_and_repeats_in_schema_2_are_rated_as_in_schema_3() {
    for sample in ["schema-2-troubled.db", "schema-3.db", "schema-4.db", "schema-5.db", "schema-6.db"] {
        let yard = Yard::new();
        yard.write("data/tiltyard.db", fs::read(data(&format!("stores/{sample}"))).unwrap());
        let output = yard.run("history show 1 --json").json();
        let figures = |name| ["wins", "faults", "forfeits"].map(|figure| row(&output, name)[figure].clone());
        assert_eq!(["chatty", "broken", "stuck"].map(figures), [[4, 0, 0], [0, 40, 4], [0, 32, 4]], "{sample}");
        assert_eq!(yard.run("history show 2 --json").json()["repeats"], 5);

        // Two agents have the two forms of one name, and a third has only the decomposed form of its own.
        for (name, id) in [("Zoe\u{308}", "agt_1"), ("Zo\u{eb}", "agt_2"), ("Ren\u{e9}", "agt_3")] {
            assert_eq!(yard.run(&format!("credits grant {name} 1 --json")).json()["agent_id"], id);
        }
    }
}

#[test]
fn a_new_store_and_its_backup_are_private() {
    let yard = Yard::new();
    yard.run("history").ok();
    yard.run("backup copy.db").ok();
    let mode = |path| fs::metadata(yard.path(path)).unwrap().permissions().mode() & 0o777;
    assert_eq!(["data", "data/tiltyard.db", "copy.db"].map(mode), [0o700, 0o600, 0o600]);
}

#[test]
fn a_released_tournament_resumes_and_plays_only_what_it_lacks() {
    let lose_two = "DELETE FROM tournament_games WHERE position IN (3, 11);
                    DELETE FROM games WHERE id NOT IN (SELECT game_id FROM tournament_games)";
    for (damage, played) in [("", 0), (lose_two, 2)] {
        let yard = Yard::new();
        yard.write("data/tiltyard.db", fs::read(data("stores/schema-2-quickjs.db")).unwrap());
        Connection::open(yard.path("data/tiltyard.db")).unwrap().execute_batch(damage).unwrap();
        yard.write("climber.js", "module.exports = (state) => { console.log('tick', state.tick); return 'up'; };\n");
        let output =
            yard.run("tournament ctf climber.js rusher guard --rounds 2 --max-ticks 5 --runtime quickjs --json").json();
        assert_eq!(json!([output["tournament"], output["games"], output["played"]]), json!([1, 12, played]));
        assert_says(&yard.run("history replay 1").ok(), &["tick 4"]);
    }
}

#[test]
fn a_lost_replay_or_a_damaged_result_does_not_keep_a_released_store_from_opening() {
    let yard = Yard::new();
    yard.write("data/tiltyard.db", fs::read(data("stores/schema-2-quickjs.db")).unwrap());
    let damage = "PRAGMA foreign_keys = OFF;
                  DELETE FROM replays WHERE id IN (1, 3); UPDATE games SET result = '{' WHERE id IN (2, 3)";
    Connection::open(yard.path("data/tiltyard.db")).unwrap().execute_batch(damage).unwrap();
    assert_eq!(yard.run("history show 1 --json").json()["games"], 11);
}

#[test]
fn a_stored_verdict_that_rested_on_forfeits_is_withdrawn() {
    let yard = Yard::new();
    yard.write("data/tiltyard.db", fs::read(data("stores/schema-2-troubled.db")).unwrap());
    let as_verdicts = "UPDATE tournaments SET definition = json_set(definition, '$.conclusion', 'It is better.')";
    Connection::open(yard.path("data/tiltyard.db")).unwrap().execute_batch(as_verdicts).unwrap();
    assert_says(&yard.run("history show 1").ok(), &["verdict is withdrawn"]);
    assert_says(&yard.run("history show 2").ok(), &["It is better."]);
}
