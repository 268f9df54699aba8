use std::ops::ControlFlow;

use rusqlite::Connection;
use tempfile::{TempDir, tempdir};
use tiltyard_game::{Lineup, Notes, PlayerInfo, PlayerKind, Replay, Seat};
use tiltyard_store::{Audience, FinishedGame, Fixture, PackedReplay, Sitting, Store};

fn begin(store: &mut Store, key: u8, definition: &str, games: u32) -> i64 {
    let fixture = |position| Fixture { position, unit: position / 2, seed: u64::MAX, sides: vec![0, 1] };
    let (id, _) = store.write(|batch| batch.begin_tournament(&[key; 32], Sitting::Shared, &definition, games)).unwrap();
    store.write(|batch| batch.add_fixtures(id, &(0..games).map(fixture).collect::<Vec<_>>())).unwrap();
    id
}

fn store_with_tournament() -> (TempDir, Store, i64) {
    let folder = tempdir().unwrap();
    let mut store = Store::open(folder.path()).unwrap();
    let id = begin(&mut store, 0, "first", 4);
    (folder, store, id)
}

/// A game of one tick, in which East logs a line.
fn replay(seed: u64) -> Replay {
    let (options, lineup) = (serde_json::json!({"max_ticks": 1}), Lineup::new(vec!["a".into(), "b".into()], seed, 1));
    let players = lineup.names.iter().map(|name| PlayerInfo::new(name, PlayerKind::Bot)).collect();
    let (mut game, mut notes) =
        (tiltyard_catalog::game("ctf").unwrap().open(&options, &lineup, players).unwrap(), Notes::default());
    notes.log(Seat(1), "a private thought");
    notes.time(Seat(1), std::time::Duration::from_micros(250));
    game.file(&mut notes);
    game.advance();
    game.replay().unwrap()
}

/// Returns the seed of the game that stands.
fn save(store: &mut Store, tournament: i64, position: u32, seed: u64) -> u64 {
    let game = FinishedGame::new(replay(seed), |seat| seat.0, None);
    store.write(|batch| batch.save_game(tournament, position, &[position as u8; 32], game)).unwrap().seed
}

fn seeds(store: &Store, tournament: i64) -> Vec<Option<u64>> {
    let mut seeds = Vec::new();
    let collect = |fixture: Fixture, game: Option<tiltyard_store::StoredGame>| {
        assert_eq!(fixture.seed, u64::MAX);
        seeds.push(game.map(|game| game.result.seed));
        ControlFlow::Continue(())
    };
    store.visit_fixtures(tournament, 0, collect).unwrap();
    seeds
}

#[test]
fn each_seats_time_is_stored() {
    let (_folder, mut store, id) = store_with_tournament();
    save(&mut store, id, 0, 1);
    let mut micros = Vec::new();
    let collect = |_, game: Option<tiltyard_store::StoredGame>| {
        micros.extend(game.into_iter().flat_map(|game| game.result.seats).map(|seat| seat.micros));
        ControlFlow::Continue(())
    };
    store.visit_fixtures(id, 0, collect).unwrap();
    assert_eq!(micros, [0, 250]);
}

#[test]
fn a_game_saved_twice_counts_once_and_the_first_stands() {
    let (_folder, mut store, id) = store_with_tournament();
    assert_eq!(
        [(1, u64::MAX), (0, 5), (1, 6)].map(|(position, seed)| save(&mut store, id, position, seed)),
        [u64::MAX, 5, u64::MAX]
    );
    assert_eq!(seeds(&store, id), [Some(5), Some(u64::MAX), None, None]);
}

#[test]
fn another_tournament_shares_a_game_and_an_early_finish_keeps_it() {
    let (_folder, mut store, first) = store_with_tournament();
    save(&mut store, first, 3, 7);
    store.write(|batch| batch.finish_tournament(first, &"ended early", 2)).unwrap();
    let second = begin(&mut store, 1, "second", 2);
    for (position, key) in [(0, 3), (1, 9)] {
        store.write(|batch| batch.reuse_game(second, position, &[key; 32])).unwrap();
    }
    assert_eq!(seeds(&store, second), [Some(7), None]);

    let listed = store.tournaments::<String>(Audience::Operator, None, 9).unwrap();
    let listed: Vec<_> = listed.iter().map(|t| (t.definition.as_str(), t.played, t.scheduled, t.finished)).collect();
    assert_eq!(listed, [("second", 1, 2, false), ("ended early", 0, 2, true)]);
}

#[test]
fn logs_are_kept_apart_and_a_game_opens_without_them() {
    let (_folder, mut store, id) = store_with_tournament();
    save(&mut store, id, 0, 5);
    let stored = || store.packed_tournament_game(1).unwrap().unwrap().unpack().unwrap();
    assert_eq!(stored(), replay(5));
    Connection::open(store.path()).unwrap().execute("DELETE FROM logs", []).unwrap();
    assert!(!stored().to_json().contains("private thought"));
    tiltyard_catalog::verify(&stored()).unwrap();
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
    let begin = |store: &mut Store, sitting| {
        store.write(|batch| batch.begin_tournament(&[0; 32], sitting, &"again", 4)).unwrap().0 - shared
    };
    let sittings = [Sitting::Resumed, Sitting::Fresh, Sitting::Resumed, Sitting::Shared];
    assert_eq!(sittings.map(|sitting| begin(&mut store, sitting)), [1, 2, 2, 0]);
    (1..=2).for_each(|later| store.write(|batch| batch.finish_tournament(shared + later, &"over", 4)).unwrap());
    assert_eq!(begin(&mut store, Sitting::Resumed), 3);
}
