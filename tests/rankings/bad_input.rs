//! Wrong calls, entrants that cannot play, and stores or machines that fail.

use std::fs;
use std::process::Command;

use rusqlite::Connection;
use serde_json::json;

use crate::common::{Ran, Yard, assert_says};
use crate::support::{Running, SMALL, column, row, runner, stored, wait_for_games, yard_with_bots};

const HOUSE: &str = "tournament diplomacy greedy random a=random b=random c=random --years 1 --json";

#[test]
fn wrong_calls_name_their_cause() {
    let yard = yard_with_bots();
    yard.write("empty/notes.txt", "");
    yard.write("old/ada.js", runner(0.9));
    yard.write("none.json", r#"{"version": 1, "bots": []}"#);
    let cases = [
        ("tournament ctf empty", "no bots (.js or .py files) in empty"),
        ("tournament ctf none.json", "none.json lists no bots"),
        ("tournament ctf missing.json squad", "missing.json"),
        ("tournament ctf missing/ squad", "cannot read missing/"),
        ("tournament ctf old", "at least two entrants"),
        ("tournament diplomacy greedy", "at least two entrants"),
        ("tournament ctf bots old", "two entrants have the name ada"),
        ("tournament ctf bots --width 10", "odd"),
        ("tournament ctf bots --rounds 0", "--rounds"),
        ("tournament ctf bots --jobs 0", "--jobs"),
        ("tournament diplomacy greedy random --rounds 4000000000", "20000000000 games"),
        ("tournament diplomacy greedy random --gauntlet greedy", "no gauntlet"),
        ("tournament ctf squad exec:true --nats 127.0.0.1:1", "workers run only bots and house players"),
        ("compare ctf squad guard --alpha NaN", "alpha must be from"),
        ("compare ctf squad guard --margin 0", "margin must be from"),
        ("compare ctf squad guard --field squad", "nobody but the two versions"),
        ("compare ctf squad guard --field bots --max-games 10", "takes 12 games"),
    ];
    for (command, cause) in cases {
        yard.run(command).fails(2, &[cause]);
    }
    assert_eq!(stored(&yard, "tournaments"), 0);
    yard.run("history show 7").fails(1, &["no tournament 7"]);
    yard.run("history replay 7").fails(1, &["no game 7"]);
}

#[test]
fn entrants_that_do_not_load_are_listed_and_faults_are_counted() {
    let yard = Yard::new();
    yard.write("bots/fine.js", runner(0.0));
    yard.write("bots/._fine.js", "\0\x05\x16\x07");
    yard.write("bots/huge.js", " ".repeat(2 << 20));
    yard.write("bots/typo.js", "module.exports = () => {");
    yard.write(
        "bots/throws.js",
        "module.exports = ({ tick }) => { if (tick < 3) throw new Error('no'); return 'up'; };",
    );
    let output = yard.run(&format!("tournament ctf bots exec:./gone {SMALL} --rounds 1 --json")).json();
    assert_eq!((&row(&output, "fine")["faults"], &row(&output, "throws")["faults"]), (&json!(0), &json!(6)));
    assert_eq!(column(&output, "games"), [2, 2]);

    assert_says(&yard.run("history show 1").ok(), &["First fault of throws, in game ", "throws.js:1"]);

    let invalid = output["invalid"].as_array().unwrap();
    assert_eq!(invalid.iter().map(|entrant| &entrant["name"]).collect::<Vec<_>>(), ["gone", "huge", "typo"]);
    for (entrant, reason) in invalid.iter().zip(["before it read anything", "larger than the limit", "SyntaxError"]) {
        assert_says(entrant["reason"].as_str().unwrap(), &[reason]);
    }
    yard.run("tournament ctf bots/fine.js bots/typo.js").fails(1, &["two entrants that can play", "typo: typo.js"]);
    yard.run("compare ctf bots/typo.js squad").fails(1, &["both versions", "SyntaxError"]);
}

#[test]
fn a_roster_enters_its_bots_for_this_game() {
    let yard = yard_with_bots();
    let entry = |id: &str, bytes: u32| json!({"id": id, "file": format!("bots/{id}.js"), "bytes": bytes});
    let bots = [entry("ada", 0), entry("bob", 0), entry("cy", 1), json!({"id": "envoy", "game": "diplomacy"})];
    yard.write("bots.json", format!("\u{feff}{}\r\n", json!({"version": 1, "bots": bots})));
    yard.write("bots/envoy.js", runner(0.0));
    let folder = yard.run(&format!("tournament ctf bots {SMALL} --rounds 1 --json"));
    assert_says(&folder.stderr, &["Leaving out bots/envoy.js, which the roster lists for diplomacy"]);
    assert_eq!(column(&folder.json(), "games"), [4; 3]);
    for entrant in ["bots.json", "."] {
        let output = yard.run(&format!("tournament ctf {entrant} {SMALL} --rounds 1 --json")).json();
        assert_eq!((column(&output, "games"), &output["invalid"][0]["name"]), (vec![json!(2); 2], &json!("cy")));
    }
}

#[test]
fn a_locked_damaged_or_newer_store_is_refused_and_unharmed() {
    let yard = Yard::new();
    let expected = yard.run(HOUSE).json();
    let path = yard.path("data/tiltyard.db");
    let sound = fs::read(&path).unwrap();
    let refused = |cause: &str| {
        let before = fs::read(&path).unwrap();
        yard.run(HOUSE).fails(1, &[cause]);
        assert!(fs::read(&path).unwrap() == before);
    };

    fs::write(&path, &sound[..sound.len() / 2]).unwrap();
    refused("the store is damaged");
    fs::write(&path, &sound).unwrap();
    Connection::open(&path).unwrap().pragma_update(None, "user_version", 99).unwrap();
    refused("newer Tiltyard");
    fs::write(&path, &sound).unwrap();

    // Reading the file here would release this process's locks on it.
    let lock = Connection::open(&path).unwrap();
    lock.execute_batch("BEGIN EXCLUSIVE").unwrap();
    yard.run(HOUSE).fails(1, &["the store is locked"]);
    drop(lock);
    let after = yard.run(HOUSE).json();
    assert_eq!((&after["standings"], &after["played"]), (&expected["standings"], &json!(0)));
}

/// A limit on the size of files stands in for a full disk.
#[test]
fn a_store_that_cannot_grow_stops_the_run_and_loses_nothing() {
    let yard = Yard::new();
    let limited = format!("trap '' XFSZ; ulimit -f 900; exec \"$0\" {HOUSE} --rounds 20 --data data");
    let mut shell = Command::new("sh");
    shell.args(["-c", &limited, crate::common::BINARY]).current_dir(yard.path(""));
    Ran::from(shell.output().unwrap()).fails(1, &["cannot write to the store", "disk"]);

    let kept = stored(&yard, "games");
    assert!((1..100).contains(&kept), "{kept}");
    let resumed = yard.run(&format!("{HOUSE} --rounds 20")).json();
    assert_eq!((&resumed["played"], column(&resumed, "faults")), (&json!(100 - kept), vec![json!(0); 5]));
}

#[test]
fn a_child_that_will_not_start_stops_the_run_and_costs_no_bot_anything() {
    // Node is reached through a shim and a link, as with a version manager, so that it can be taken away.
    let yard = Yard::new();
    let (shim, link) = (yard.path("bin/node"), yard.path("bin/link"));
    let version = Ran::from(Command::new("node").arg("--version").output().unwrap()).ok();
    yard.write("shim", format!("#!/bin/sh\n[ $1 = --version ] && echo {} || echo {}", version.trim(), link.display()));
    Ran::from(Command::new("install").arg("-D").arg(yard.path("shim")).arg(&shim).output().unwrap()).ok();
    std::os::unix::fs::symlink(which::which("node").unwrap(), &link).unwrap();

    // Each of this bot's games ends its process, so the next needs a new one.
    yard.write("stuck.js", "module.exports = () => { for (;;); };");
    let mut command = yard.command(&format!("tournament ctf stuck.js guard {SMALL} --rounds 1000 --runtime node"));
    command.env("PATH", yard.path("bin"));
    let running = Running::start(command);
    wait_for_games(&yard, 1);
    fs::remove_file(link).unwrap();
    running.finish().fails(1, &["trying again", "cannot play", "did not start"]);

    let output = yard.run("history show 1 --json").json();
    assert_eq!((&row(&output, "guard")["faults"], &row(&output, "stuck")["forfeits"]), (&json!(0), &output["games"]));
}
