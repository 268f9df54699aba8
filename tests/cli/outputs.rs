//! What an output may replace, and what becomes of a job whose reader has gone.

use std::fs;

use crate::common::{Ran, Yard};

const GAME: &str = "match diplomacy greedy greedy greedy greedy random --years 1 --seed 1";
const TOURNAMENT: &str = "tournament diplomacy greedy random --years 1 --rounds 1";

#[test]
fn an_output_replaces_only_its_own_kind_unless_it_is_forced() {
    let yard = Yard::new();
    yard.run(TOURNAMENT).ok();
    yard.run(&format!("{GAME} --replay game.json")).ok();
    for (command, file) in [
        (format!("{GAME} --replay"), "a.json"),
        (format!("{TOURNAMENT} --report"), "a.html"),
        ("history show 1 --report".into(), "b.html"),
        ("history replay 1".into(), "b.json"),
        ("replay export game.json".into(), "c.html"),
        ("replay export game.json".into(), "c.gif"),
        ("ctf engine".into(), "engine.js"),
        ("diplomacy engine".into(), "other.js"),
    ] {
        yard.write(file, "mine");
        let refused = yard.run(&format!("{command} {file}")).fails(2, &[file, "--force"]);
        assert_eq!((refused.stdout.as_str(), yard.read(file).as_str()), ("", "mine"));
        yard.run(&format!("{command} {file} --force")).ok();
        yard.run(&format!("{command} {file}")).ok();
    }
    yard.run("diplomacy engine engine.js").fails(2, &["not an engine for this game"]);
    yard.run("history replay 1 data/tiltyard.db").fails(2, &["--force"]);
    yard.run(&format!("{TOURNAMENT} --report game.json")).fails(2, &["not a report"]);
}

#[test]
fn every_numbered_replay_is_checked_before_the_first_game() {
    let yard = Yard::new();
    yard.write("game-3.json", "mine");
    yard.run(&format!("{GAME} --games 3 --replay game.json")).fails(2, &["game-3.json"]);
    assert!(!yard.path("game-1.json").exists());
    yard.run(&format!("{GAME} --games 2 --replay game.json")).ok();
}

#[test]
fn in_a_folder_an_output_takes_a_free_name() {
    let yard = Yard::new();
    for _ in 0..2 {
        yard.run(&format!("{GAME} --replay out/")).ok();
        yard.run(&format!("{TOURNAMENT} --report out")).ok();
        yard.run("history replay 1 out").ok();
    }
    assert_eq!(fs::read_dir(yard.path("out")).unwrap().count(), 6);
}

/// Runs with a standard output that nobody reads any more.
fn unread(yard: &Yard, arguments: &str) -> Ran {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    yard.command(arguments).stdout(writer).output().unwrap().into()
}

#[test]
fn a_reader_that_has_gone_hides_no_failure_and_costs_no_replay() {
    let yard = Yard::new();
    unread(&yard, &format!("{GAME} --games 20 --replay out/")).ok();
    assert_eq!(fs::read_dir(yard.path("out")).unwrap().count(), 20);
    unread(&yard, &format!("{GAME} --games 4000000000")).ok();

    yard.write("good.js", "module.exports = () => 'stay';");
    yard.write("bad.js", "module.exports = (");
    yard.write("boards.jsonl", "{\"units\": {}, \"orders\": []}\nnonsense\n");
    unread(&yard, "bot check good.js bad.js").fails(1, &[]);
    unread(&yard, "replay verify @/replays/v1-ctf-1.json bad.js").fails(1, &["bad.js"]);
    unread(&yard, "diplomacy adjudicate boards.jsonl").fails(1, &["line 2"]);
}

#[test]
fn not_even_force_puts_an_output_among_the_stores_own_files() {
    let yard = Yard::new();
    yard.run("history").ok();
    for file in ["tiltyard.db", "tiltyard.db-wal", "operator.key"] {
        let ran = yard.run(&format!("match ctf --west guard --east guard --max-ticks 1 --replay data/{file} --force"));
        ran.fails(2, &["the data folder's own files"]);
    }
}
