//! A store that cannot be used is refused with its cause, and left as it was.

use std::path::Path;
use std::{fs, thread};

use rusqlite::Connection;
use tempfile::{TempDir, tempdir};
use tiltyard_store::{FILE_NAME, Sitting, Store};

fn folder_with_store() -> TempDir {
    let folder = tempdir().unwrap();
    Store::open(folder.path())
        .unwrap()
        .write(|batch| batch.begin_tournament(&[1; 32], Sitting::Shared, &"x".repeat(50_000), 2))
        .unwrap();
    folder
}

fn run_sql(folder: &Path, sql: &str) {
    Connection::open(folder.join(FILE_NAME)).unwrap().execute_batch(sql).unwrap();
}

fn assert_refused_unharmed(folder: &Path, cause: &str) {
    let before = fs::read(folder.join(FILE_NAME)).unwrap();
    let message = Store::open(folder).unwrap_err().to_string();
    assert!(message.contains(cause) && message.contains(FILE_NAME), "{message}");
    assert!(fs::read(folder.join(FILE_NAME)).unwrap() == before);
}

#[test]
fn a_newer_store() {
    let folder = folder_with_store();
    run_sql(folder.path(), "PRAGMA user_version = 999");
    assert_refused_unharmed(folder.path(), "newer Tiltyard (schema version 999");
}

#[test]
fn another_programs_database() {
    let folder = tempdir().unwrap();
    run_sql(folder.path(), "CREATE TABLE recipes (name TEXT)");
    assert_refused_unharmed(folder.path(), "belongs to another program");
}

#[test]
fn damage_anywhere() {
    let harms: [fn(&mut Vec<u8>); 4] = [
        |bytes| *bytes = b"not a database, but long enough to have a header".repeat(9),
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes[200..4096].fill(0xff),
        |bytes| bytes[8192..].fill(0x55),
    ];
    for harm in harms {
        let folder = folder_with_store();
        let path = folder.path().join(FILE_NAME);
        let mut bytes = fs::read(&path).unwrap();
        harm(&mut bytes);
        fs::write(&path, bytes).unwrap();
        assert_refused_unharmed(folder.path(), "the store is damaged");
    }
}

#[test]
fn a_file_in_place_of_the_folder() {
    let folder = folder_with_store();
    let message = Store::open(&folder.path().join(FILE_NAME)).unwrap_err().to_string();
    assert!(message.contains("is a file, not a folder"), "{message}");
}

#[test]
fn first_runs_at_the_same_moment_all_succeed() {
    let folder = tempdir().unwrap();
    thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| Store::open(&folder.path().join("new")).unwrap());
        }
    });
}
