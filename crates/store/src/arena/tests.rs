use std::sync::{Arc, Mutex, mpsc};

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;
use tempfile::TempDir;

use super::*;
use crate::{Error, FILE_NAME, PackedReplay, Store, Writer};

/// A store with two agents that have 100 credits each.
fn arena() -> (TempDir, Store, [AgentId; 2]) {
    let folder = tempfile::tempdir().unwrap();
    let mut store = Store::open(folder.path()).unwrap();
    let agents = [("Ada", 1), ("Bo", 2)].map(|(name, key)| {
        let agent = store.write(|batch| batch.register(name, &[key; 32])).unwrap().unwrap();
        assert_eq!(store.write(|batch| batch.grant(agent, 100, name)).unwrap(), Grant::Made);
        agent
    });
    (folder, store, agents)
}

fn table(agents: &[Option<AgentId>], stake: i64) -> [NewMatch; 1] {
    let seat = |(index, &agent)| NewSeat { name: format!("seat {index}"), kind: SeatKind::Agent, agent };
    let seats = agents.iter().enumerate().map(seat).collect();
    let (setup, players) = ("{}".to_owned(), "[]".to_owned());
    [NewMatch { game: "duel".into(), kind: MatchKind::Public, size: None, stake, seats, setup, players }]
}

fn start(store: &mut Store, agents: [AgentId; 2]) -> MatchId {
    for agent in agents {
        assert!(store.write(|batch| batch.reserve(agent, 40, "{}")).unwrap());
    }
    store.write(|batch| batch.create_series(&table(&agents.map(Some), 40))).unwrap()[0].match_id
}

fn ending(outcome: Result<serde_json::Value, String>, payouts: [i64; 2]) -> Ending {
    let seat = |payout| SeatEnding { payout, told: 7 };
    Ending { outcome, seats: payouts.map(seat).into(), game: None, log: PackedReplay::pack(b"a\nb"), parts: 0 }
}

fn credits(store: &Store) -> Vec<(i64, i64)> {
    assert_eq!(store.audit().unwrap().problems, [""; 0]);
    store.balances().unwrap().iter().map(|row| (row.balance, row.reserved)).collect()
}

#[test]
fn names_are_unique_in_any_case() {
    let (_folder, mut store, [ada, _]) = arena();
    assert_eq!(store.write(|batch| batch.register("ADA", &[3; 32])).unwrap(), None);
    for spelling in ["ada", "agt_1"] {
        assert_eq!(store.find_agent(spelling).unwrap().unwrap().id, ada);
    }
    assert!(store.find_agent("agt_01").unwrap().is_none());
}

#[test]
fn a_grant_happens_once_and_within_range() {
    let (_folder, mut store, [ada, bo]) = arena();
    let mut grant = |agent, amount, id| store.write(|batch| batch.grant(agent, amount, id)).unwrap();
    assert_eq!(grant(ada, 100, "Ada"), Grant::Repeated);
    assert_eq!(grant(ada, 99, "Ada"), Grant::Conflict);
    assert_eq!(grant(bo, 100, "Ada"), Grant::Conflict);
    for amount in [0, -5, i64::MAX, MAX_CREDITS - 199] {
        assert_eq!(grant(ada, amount, "new"), Grant::OutOfRange);
    }
    assert_eq!(credits(&store), [(100, 0), (100, 0)]);
}

#[test]
fn a_stake_is_reserved_once_and_released_once() {
    let (_folder, mut store, [ada, _]) = arena();
    assert!(!store.write(|batch| batch.reserve(ada, 101, "{}")).unwrap());
    assert!(store.write(|batch| batch.reserve(ada, 40, "{}")).unwrap());
    assert!(store.write(|batch| batch.reserve(ada, 40, "{}")).is_err());
    assert_eq!(credits(&store), [(60, 40), (100, 0)]);
    for _ in 0..2 {
        store.write(|batch| batch.release(ada)).unwrap();
        assert_eq!(credits(&store), [(100, 0), (100, 0)]);
    }
}

#[test]
fn a_match_settles_once_with_its_result() {
    let (_folder, mut store, agents) = arena();
    let id = start(&mut store, agents);
    store.write(|batch| batch.release(agents[0])).unwrap();
    assert_eq!(credits(&store), [(60, 40), (60, 40)], "a seated stake cannot be taken back");

    assert!(store.write(|batch| batch.end_match(id, &ending(Ok(json!({})), [70, 11]))).is_err(), "more than the pot");
    assert_eq!(store.open_matches().unwrap(), [id]);

    for ending in [ending(Ok(json!({})), [70, 8]), ending(Ok(json!({})), [0, 80]), ending(Err("late".into()), [0, 0])] {
        let summary = store.write(|batch| batch.end_match(id, &ending)).unwrap();
        assert_eq!((summary.status, summary.rake), (MatchStatus::Finished, 2));
        assert_eq!(credits(&store), [(130, 0), (68, 0)]);
    }
    assert_eq!(store.winnings(agents[1]).unwrap(), -32);
    assert_eq!(store.match_record(id).unwrap().unwrap().log, "a\nb");
}

#[test]
fn a_void_match_refunds_and_seq_goes_on() {
    let (_folder, mut store, agents) = arena();
    let first = start(&mut store, agents);
    store.write(|batch| batch.end_match(first, &ending(Err("lost".into()), [0, 0]))).unwrap();
    assert_eq!(credits(&store), [(100, 0), (100, 0)]);
    assert!(!store.has_rated_matches("duel", None).unwrap());

    let second = start(&mut store, agents);
    assert_eq!(store.match_summary(second).unwrap().unwrap().seats[0].first_seq, Some(8));
    assert_eq!(store.match_with_seq(agents[0], 7).unwrap(), Some(first));
    assert_eq!(store.match_with_seq(agents[0], 8).unwrap(), Some(second));
}

#[test]
fn live_logs_read_back_whole_and_ended_ones_do_not_pile_up() {
    let (_folder, mut store, _) = arena();
    store.skip_sync_on_commit().unwrap();
    let (reader, mut random) = (store.try_clone().unwrap(), ChaCha8Rng::seed_from_u64(1));
    let open = |store: &mut Store| {
        (store.write(|batch| batch.create_series(&table(&[None, None], 0))).unwrap()[0].match_id, String::new(), 0)
    };
    let mut matches: Vec<(MatchId, String, u32)> = (0..8).map(|_| open(&mut store)).collect();
    for step in 0..6_000 {
        // The first is slow, and never ends.
        let index = if step % 100 == 0 { 0 } else { random.random_range(1..matches.len()) };
        let (id, log, parts) = &mut matches[index];
        let append = |batch: &Batch| batch.append_log(*id, *parts, &format!("{step}\n"), &[*parts]);
        match random.random_range(0..40) {
            0 => assert!(store.write(|batch| append(batch).and(Err::<(), _>(Error::Full))).is_err()),
            1 if index > 0 => {
                let ending = Ending { parts: *parts, ..ending(Err("over".into()), [0, 0]) };
                store.write(|batch| batch.end_match(*id, &ending)).unwrap();
                matches[index] = open(&mut store);
            }
            2..6 => {
                let read = reader.match_record(*id).unwrap().unwrap();
                assert_eq!((&read.log, read.parts, read.told.last()), (&*log, *parts, parts.checked_sub(1).as_ref()));
            }
            roll => {
                (0..if roll == 6 { 2 } else { 1 }).for_each(|_| store.write(append).unwrap());
                (*log, *parts) = (format!("{log}{step}\n"), *parts + 1);
            }
        }
    }
    let rows: u32 = store.connection.query_row("SELECT count(*) FROM live_log", [], |row| row.get(0)).unwrap();
    assert!(rows < 3 * matches.iter().map(|(_, _, parts)| parts).sum::<u32>(), "{rows} rows");
    let reopened = Store::open(store.path().parent().unwrap()).unwrap();
    assert!(matches.iter().all(|(id, log, _)| reopened.match_record(*id).unwrap().unwrap().log == *log));
}

#[test]
fn a_paid_table_takes_no_house_player_and_no_agent_twice() {
    let (_folder, mut store, [ada, bo]) = arena();
    assert!(store.write(|batch| batch.reserve(ada, 40, "{}")).unwrap());
    for other in [None, Some(ada), Some(bo)] {
        assert!(store.write(|batch| batch.create_series(&table(&[Some(ada), other], 40))).is_err());
    }
    assert_eq!(store.queued_tickets().unwrap().len(), 1);
}

#[test]
fn the_audit_finds_each_kind_of_tampering() {
    for tampering in [
        "UPDATE accounts SET balance = balance + 1 WHERE name = 'agent:1'",
        "UPDATE accounts SET balance = balance + iif(name = 'agent:1', 1, -1) WHERE name GLOB 'agent:*'",
        "DELETE FROM transfers WHERE name = 'rake:1'",
        "UPDATE match_seats SET payout = 39 WHERE match_id = 1",
        "UPDATE matches SET rake = 0",
        "DELETE FROM tickets",
        "UPDATE tickets SET match_id = 1",
    ] {
        let (_folder, mut store, agents) = arena();
        let id = start(&mut store, agents);
        store.write(|batch| batch.end_match(id, &ending(Ok(json!({})), [70, 8]))).unwrap();
        start(&mut store, agents);
        store.connection.execute(tampering, []).unwrap();
        assert!(!store.audit().unwrap().problems.is_empty(), "{tampering}");
    }
}

#[test]
fn writes_share_a_commit_and_fail_alone() {
    let (_folder, store, [ada, _]) = arena();
    let groups = Arc::new(Mutex::new(Vec::new()));
    let seen = groups.clone();
    let writer = Writer::start(store.try_clone().unwrap(), move |size| seen.lock().unwrap().push(size)).unwrap();

    let ((started, has_started), (open, gate)) = (mpsc::channel(), mpsc::channel());
    let block = move |_: &Batch| {
        started.send(()).unwrap();
        Ok(gate.recv().is_ok())
    };
    writer.submit(block, drop);
    has_started.recv().unwrap();
    let (report, results) = mpsc::channel();
    for index in 0..10 {
        let report = report.clone();
        let work = move |batch: &Batch| {
            batch.grant(ada, 1, &index.to_string())?;
            if index == 4 { Err(Error::Full) } else { Ok(()) }
        };
        writer.submit(work, move |result| report.send(result.is_ok()).unwrap());
    }
    open.send(()).unwrap();

    assert_eq!(results.iter().take(10).collect::<Vec<_>>(), (0..10).map(|index| index != 4).collect::<Vec<_>>());
    assert_eq!(*groups.lock().unwrap(), [1, 10]);
    assert_eq!(credits(&store)[0], (109, 0));
}

#[test]
fn a_write_that_comes_alone_never_waits_for_others() {
    let (_folder, store, [ada, _]) = arena();
    let writer = Writer::start(store.try_clone().unwrap(), |_| ()).unwrap();
    writer.gather_for(std::time::Duration::MAX);
    for id in ["first", "second", "third"] {
        writer.write(move |batch| batch.grant(ada, 1, id)).unwrap();
    }
    assert_eq!(credits(&store)[0], (103, 0));
}

#[test]
fn a_copy_opens_as_a_store() {
    let (_folder, mut store, agents) = arena();
    start(&mut store, agents);
    let elsewhere = tempfile::tempdir().unwrap();
    crate::back_up(store.path(), &elsewhere.path().join(FILE_NAME)).unwrap();
    assert_eq!(std::fs::read_dir(elsewhere.path()).unwrap().count(), 1);
    assert_eq!(credits(&Store::open(elsewhere.path()).unwrap()), [(60, 40), (60, 40)]);
}

#[test]
fn an_upload_adds_a_version_within_limits_and_deleting_frees_them_all() {
    let (_folder, mut store, [ada, bo]) = arena();
    let limits = UploadLimits { bots: 1, bytes: 10, versions: 9 };
    let mut upload = |agent, id, source: &str| {
        store.write(|batch| batch.upload(agent, "duel", id, ("javascript", source.as_bytes()), limits)).unwrap()
    };
    let uploads = [("a", "first"), ("a", "later"), ("a", "first"), ("a", "third"), ("b", "first")];
    let (stored, bytes, bots) = (Uploaded::Stored, Uploaded::TooManyVersions, Uploaded::TooManyBots);
    assert_eq!(uploads.map(|(id, source)| upload(ada, id, source)), [stored, stored, stored, bytes, bots]);
    assert_eq!(upload(bo, "a", "first"), stored);
    let one_version = UploadLimits { versions: 1, ..limits };
    assert_eq!(store.write(|batch| batch.upload(bo, "duel", "a", ("javascript", b"x"), one_version)).unwrap(), bytes);
    assert_eq!(
        (store.bot_source(ada, "duel", "a").unwrap().unwrap().1, store.bots_of(ada).unwrap().len()),
        (b"first".into(), 1)
    );

    let kept = |store: &Store| -> (u8, u8) {
        let sql = "SELECT (SELECT count(*) FROM versions), (SELECT count(*) FROM sources)";
        store.connection.query_one(sql, [], |row| row.try_into()).unwrap()
    };
    assert_eq!(kept(&store), (3, 3));
    assert!(store.write(|batch| batch.delete_bot(ada, "duel", "a")).unwrap());
    assert_eq!((kept(&store), store.bot_source(ada, "duel", "a").unwrap()), ((3, 1), None));
}
