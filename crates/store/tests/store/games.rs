use rusqlite::Connection;
use tempfile::{TempDir, tempdir};
use tiltyard_store::{Audience, PackedReplay, Place, Sitting, Store};

fn place(position: u32) -> Place {
    Place { position, unit: position / 2, sides: vec![0, 1] }
}

fn store_with_tournament() -> (TempDir, Store, i64) {
    let folder = tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    let (id, _) = store.begin_tournament(&[0; 32], Sitting::Shared, &"first", 4).unwrap();
    (folder, store, id)
}

fn save(store: &mut Store, tournament: i64, position: u32, result: &str) -> tiltyard_store::Result<String> {
    let replay = PackedReplay::pack(result.as_bytes());
    store.save_game(tournament, &[position as u8; 32], &place(position), result.to_owned(), &replay)
}

fn results(store: &Store, tournament: i64) -> Vec<String> {
    let mut results = Vec::new();
    let collect = |game: tiltyard_store::StoredGame<String>| {
        assert_eq!(store.game_replay(game.id).unwrap().unwrap().unpack().unwrap(), game.result.as_bytes());
        results.push(game.result);
        true
    };
    store.visit_games(tournament, 0, collect).unwrap();
    results
}

#[test]
fn a_game_saved_twice_counts_once_and_the_first_stands() {
    let (_folder, mut store, id) = store_with_tournament();
    save(&mut store, id, 1, "b").unwrap();
    save(&mut store, id, 0, "a").unwrap();
    assert_eq!(save(&mut store, id, 1, "again").unwrap(), "b");
    assert_eq!(results(&store, id), ["a", "b"]);
}

#[test]
fn another_tournament_shares_a_game_and_an_early_finish_keeps_it() {
    let (_folder, mut store, first) = store_with_tournament();
    save(&mut store, first, 3, "d").unwrap();
    store.finish_tournament(first, &"ended early", 2).unwrap();
    let (second, _) = store.begin_tournament(&[1; 32], Sitting::Shared, &"second", 2).unwrap();
    let found = store.reuse_games::<String>(second, [(&[3; 32], &place(0)), (&[9; 32], &place(1))]).unwrap();
    assert_eq!(found, [Some("d".to_owned()), None]);

    let listed = store.tournaments::<String>(Audience::Operator, None, 9).unwrap();
    let listed: Vec<_> = listed.iter().map(|t| (t.definition.as_str(), t.filled, t.scheduled, t.finished)).collect();
    assert_eq!(listed, [("second", 1, 2, false), ("ended early", 0, 2, true)]);
}

#[test]
fn a_save_that_fails_halfway_leaves_nothing() {
    let (_folder, mut store, id) = store_with_tournament();
    save(&mut store, id + 1, 0, "no such tournament").unwrap_err();
    let count = "SELECT (SELECT count(*) FROM games) + (SELECT count(*) FROM replays)";
    assert_eq!(Connection::open(store.path()).unwrap().query_row(count, [], |row| row.get(0)), Ok(0));
}

#[test]
fn a_flipped_bit_in_a_replay_is_noticed() {
    let mut bytes = PackedReplay::pack(b"{\"steps\": [1, 2, 3]}").as_bytes().to_vec();
    bytes[14] ^= 1;
    assert!(PackedReplay::from_bytes(bytes).unpack().unwrap_err().to_string().contains("damaged"));
}

#[test]
fn only_an_unfinished_sitting_is_resumed() {
    let (_folder, mut store, shared) = store_with_tournament();
    let begin = |store: &Store, sitting| store.begin_tournament(&[0; 32], sitting, &"again", 4).unwrap().0 - shared;
    let sittings = [Sitting::Resumed, Sitting::Fresh, Sitting::Resumed, Sitting::Shared];
    assert_eq!(sittings.map(|sitting| begin(&store, sitting)), [1, 2, 2, 0]);
    (1..=2).for_each(|later| store.finish_tournament(shared + later, &"over", 4).unwrap());
    assert_eq!(begin(&store, Sitting::Resumed), 3);
}
