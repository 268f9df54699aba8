//! `backup` and `restore`, and what comes before a migration.

use std::fs::{self, File};

use crate::common::{Yard, assert_says, data};
use crate::support::Running;

fn yard_with_schema_2() -> Yard {
    let yard = Yard::new();
    yard.write("data/tiltyard.db", fs::read(data("stores/schema-2.db")).unwrap());
    yard
}

fn schema_of(yard: &Yard, file: &str) -> i64 {
    rusqlite::Connection::open(yard.path(file)).unwrap().query_one("PRAGMA user_version", [], |row| row.get(0)).unwrap()
}

#[test]
fn a_backup_migrates_nothing_and_a_migration_keeps_a_copy() {
    let yard = yard_with_schema_2();
    yard.run("backup copy.db").ok();
    assert_eq!(["copy.db", "data/tiltyard.db"].map(|file| schema_of(&yard, file)), [2, 2]);
    assert_says(&yard.run("history").stderr, &["tiltyard-schema-2.db"]);
    assert_eq!(["data/tiltyard-schema-2.db", "data/tiltyard.db"].map(|file| schema_of(&yard, file)), [2, 6]);
}

#[test]
fn nothing_migrates_or_restores_the_store_of_a_running_server() {
    let yard = yard_with_schema_2();
    let older_server = File::create(yard.path("data/serve.lock")).unwrap();
    older_server.lock().unwrap();
    yard.run("serve --listen 127.0.0.1:0").fails(1, &["another server is using"]);
    yard.run("history").fails(1, &["a server is using"]);
    yard.run("backup copy.db").ok();
    yard.run("restore copy.db").fails(1, &["nothing was restored", "a server is using"]);
    assert_eq!(schema_of(&yard, "data/tiltyard.db"), 2);
}

#[test]
fn a_restore_sets_aside_the_store_with_the_log_that_a_crash_left() {
    let yard = Yard::new();
    yard.run("tournament diplomacy greedy random --years 1 --rounds 1").ok();
    yard.run("backup copy.db").ok();
    let running = Running::start(yard.command("tournament diplomacy greedy random --rounds 100000"));
    crate::support::wait_for_games(&yard, 10);
    yard.run("restore copy.db").fails(1, &["locked by another program"]);
    drop(running);
    assert!(yard.path("data/tiltyard.db-wal").exists());

    assert_says(&yard.run("restore copy.db").ok(), &["tiltyard-replaced.db"]);
    assert_eq!(yard.run("history --json").json_lines().len(), 1);
    assert_says(&yard.run("restore data/tiltyard-replaced.db").ok(), &["tiltyard-replaced-2.db"]);
    assert_eq!(yard.run("history --json").json_lines().len(), 2);
}

#[test]
fn only_a_sound_store_is_restored_but_over_any() {
    let yard = yard_with_schema_2();
    yard.run("backup copy.db").ok();
    yard.write("notes.txt", "no database, but long enough to have a header".repeat(9));
    yard.write("empty.db", "");
    for (file, cause) in [("notes.txt", "not a backup"), ("empty.db", "not a backup"), ("missing.db", "No such file")] {
        yard.run(&format!("restore {file}")).fails(1, &["nothing was restored", file, cause]);
    }
    yard.write("data/tiltyard.db", "damaged".repeat(99));
    yard.run("restore copy.db").ok();
    assert_says(&yard.run("credits list").ok(), &["ann", "250"]);
}
