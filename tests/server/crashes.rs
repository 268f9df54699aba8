//! Nothing is lost when the server is killed, stopped, or cannot write.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::future::join_all;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tokio_tungstenite::tungstenite::Message;

use crate::support::*;

const KILLS: usize = 20;

/// A move that can be told from any other, and from a missed turn.
fn telling(turn: &Value) -> Value {
    let (state, id) = (&turn["visible_state"], turn["turn_id"].as_u64().unwrap() as usize);
    if state["phase"] == "negotiation" {
        return json!({"action": "broadcast", "message": format!("{} {id}", turn["match_id"])});
    }
    let order = |army: &Value| {
        let neighbours = items(&army["adjacent"]);
        json!({"unit": army["region"], "type": "move", "to": neighbours[id % neighbours.len()]})
    };
    json!({"action": "orders", "orders": [order(&state["your_units"][0])]})
}

#[tokio::test]
async fn twenty_kills_during_paid_games_lose_no_move_and_no_credit() {
    let mut server = Server::start(&["--rake-bps", "250"]);
    let mut agents = server.agents(10, 1000).await;
    let terms = json!({"game": "diplomacy", "stake": 37, "options": {"years": 2, "negotiation_rounds": 1, "deadline_ms": 600_000}});
    let mut tables = Vec::new();
    for _ in 0..2 {
        tables.push(agents[0].api.post("/api/tables", terms.clone()).await.1["table"].clone());
    }

    // Four rounds of two games take 160 moves, and the kills fall among the first 140.
    let (moves, kills) = (RefCell::new(Vec::new()), Cell::new(0));
    let (due, mut kill_is_due) = tokio::sync::mpsc::unbounded_channel();
    let playing = join_all(agents.iter_mut().zip(tables.iter().cycle()).map(async |(agent, table)| {
        let mut balance = 1000;
        for _ in 0..4 {
            let joined = agent.send(json!({"type": "join", "table": table, "stake": 37})).await;
            assert!(joined["type"] == "queued" || joined["code"] == "already_joined", "{joined}");
            let end = loop {
                let message = agent.next().await;
                match text(&message["type"]) {
                    "match_end" => break message,
                    "your_turn" => {
                        // On a busy machine the games could otherwise run ahead of the kills.
                        let is_in_step = async || kills.get() >= moves.borrow().len().min(140) / 7;
                        eventually("the last kill", is_in_step).await;
                        moves.borrow_mut().push((message.clone(), telling(&message)));
                        if moves.borrow().len() % 7 == 0 {
                            due.send(()).unwrap();
                        }
                        assert_eq!(agent.answer(&message, telling(&message)).await["type"], "ack");
                    }
                    _ => {}
                }
            };
            assert_eq!(end["void"], Value::Null);
            balance += end["payout"].as_i64().unwrap() - 37;
        }
        balance
    }));
    let killing = async {
        let mut random = ChaCha8Rng::seed_from_u64(5);
        while kills.get() < KILLS {
            kill_is_due.recv().await;
            // Somewhere between the move's arrival and the next turn's.
            for _ in 0..3 {
                tokio::task::yield_now().await;
            }
            std::thread::sleep(Duration::from_micros(random.random_range(0..2_500)));
            server.kill();
            server.audit();
            server.launch();
            kills.set(kills.get() + 1);
        }
    };
    let (balances, ()) = tokio::join!(playing, killing);

    let mut replays = Vec::new();
    for id in 1..=8 {
        replays.push(server.verify_replay(&format!("m{id}")).await);
    }
    for (turn, action) in moves.borrow().iter() {
        let replay = &replays[text(&turn["match_id"])[1..].parse::<usize>().unwrap() - 1];
        assert_eq!(&replay["steps"][turn["turn_id"].as_u64().unwrap() as usize - 1][0], action);
    }
    assert_eq!(replays.iter().map(|replay| items(&replay["steps"]).len()).sum::<usize>(), moves.borrow().len());
    for (agent, &balance) in agents.iter().zip(&balances) {
        assert_eq!(agent.balance().await, balance);
    }
    let (audit, rake) = (server.audit(), 8 * (5 * 37 * 250 / 10_000));
    assert_eq!(
        (&audit["available"], &audit["reserved"], &audit["rake"]),
        (&json!(10_000 - rake), &json!(0), &json!(rake))
    );
}

#[tokio::test]
async fn a_move_survives_though_its_step_was_not_complete() {
    let mut server = Server::start(&[]);
    let table = json!({"game": "ctf", "options": {"max_ticks": 1, "deadline_ms": 600_000}});
    let (mut agents, id) = seat(server.agents(2, 0).await, table).await;
    let turn = agents[0].until("your_turn").await;
    agents[0].answer(&turn, json!({"action": "left"})).await;
    server.restart();

    assert_refused(&agents[0].answer(&turn, json!({"action": "right"})).await, "stale_turn");
    agents[1].play(|_| json!({"action": "down"})).await;
    assert_eq!(server.verify_replay(&id).await["steps"], json!(["ld"]));
}

#[tokio::test]
async fn sigterm_closes_sockets_and_the_turn_reopens_with_a_fresh_deadline() {
    let mut server = Server::start(&[]);
    let (mut agents, id) =
        seat(server.agents(2, 0).await, json!({"game": "ctf", "options": {"deadline_ms": 600_000}})).await;
    let turn = agents[0].until("your_turn").await;
    let _spectator = Watcher::open(&server.api, &id, "").await;
    let mut socket = agents[0].socket.take().unwrap();
    let closing = async move { socket.next().await };
    let (code, closed) = tokio::join!(server.terminate(), closing);
    assert_eq!(code, Some(0));
    assert!(matches!(&closed, Some(Ok(Message::Close(Some(close)))) if u16::from(close.code) == 1001), "{closed:?}");

    let relaunched = std::time::Instant::now();
    server.launch();
    let again = agents[0].api.get("/api/next?after=2").await.1["messages"][0].clone();
    assert_eq!((&again["seq"], &again["turn_id"]), (&turn["seq"], &turn["turn_id"]));
    assert!(u128::from(again["deadline_ms"].as_u64().unwrap()) + relaunched.elapsed().as_millis() >= 599_999);
}

#[tokio::test]
async fn a_match_that_cannot_be_restored_is_void_and_refunded() {
    for damage in [
        "UPDATE live_log SET lines = 'nonsense' WHERE match_id = 1 AND part = 1",
        "DELETE FROM live_log WHERE match_id = 1 AND part = 1",
        "UPDATE match_records SET setup = '{}' WHERE match_id = 1",
    ] {
        let mut server = Server::start(&["--turn-deadline-ms", "600000"]);
        let mut agents = server.agents(7, 100).await;
        let others = agents.split_off(5);
        let (mut agents, id) = seat(agents, json!({"game": "diplomacy", "stake": 60})).await;
        let (mut others, _) = seat(others, json!({"game": "ctf", "options": {"max_ticks": 1}})).await;
        for agent in &mut agents[..3] {
            let turn = agent.until("your_turn").await;
            agent.answer(&turn, passive(&turn)).await;
        }
        server.kill();
        server.database().execute(damage, []).unwrap();
        server.launch();

        for agent in &mut agents {
            let end = agent.until("match_end").await;
            assert!(text(&end["void"]).contains("could not be restored"), "{end}");
            assert_eq!((&end["ranking"], agent.balance().await), (&json!([]), 100));
        }
        assert_eq!(server.api.ended(&id).await["status"], "void");
        assert_eq!(finish(&mut others, passive).await[0]["void"], Value::Null, "other matches go on");
        assert_eq!(server.audit()["reserved"], 0);
    }
}

#[tokio::test]
async fn a_match_whose_log_is_damaged_while_it_is_played_is_void_and_refunded() {
    let server = Server::start(&["--turn-deadline-ms", "600000"]);
    let table = json!({"game": "diplomacy", "stake": 60, "options": {"years": 1, "negotiation_rounds": 0}});
    let (mut agents, _) = seat(server.agents(5, 100).await, table).await;
    for agent in &mut agents {
        let turn = agent.until("your_turn").await;
        server.database().execute("UPDATE live_log SET lines = 'nonsense' WHERE part = 0", []).unwrap();
        agent.answer(&turn, passive(&turn)).await;
    }
    for agent in &mut agents {
        let end = agent.until("match_end").await;
        assert!(text(&end["void"]).contains("entry 1 of its log is damaged"), "{end}");
        assert_eq!(agent.balance().await, 100);
    }
    assert_eq!(server.audit()["reserved"], 0);
}

#[tokio::test]
async fn no_agent_can_void_its_match_with_a_move_that_the_log_cannot_hold() {
    let server = Server::start(&["--turn-deadline-ms", "600000"]);
    let table = json!({"game": "diplomacy", "stake": 60, "options": {"years": 1}});
    let (mut agents, _) = seat(server.agents(5, 100).await, table).await;
    let turn = agents[0].until("your_turn").await;
    let deep = json!({"action": "pass", "note": (0..126).fold(json!(0), |inner, _| json!([inner]))});
    // serde_json gives this name a meaning where it comes first.
    let reserved = json!({"type": "move", "$serde_json::private::RawValue": 1, "action": "pass"});
    for mut action in [deep, reserved] {
        (action["match_id"], action["turn_id"]) = (turn["match_id"].clone(), turn["turn_id"].clone());
        assert_eq!(agents[0].api.post("/api/move", action).await.1["code"], "illegal_move");
    }
    agents[0].answer(&turn, passive(&turn)).await;
    assert_eq!(finish(&mut agents, passive).await[0]["void"], Value::Null);
}

#[tokio::test]
async fn nothing_is_acknowledged_or_shown_until_it_can_be_written() {
    let server = Server::start(&[]);
    let (mut agents, _) =
        seat(server.agents(5, 0).await, json!({"game": "diplomacy", "options": {"deadline_ms": 600_000}})).await;
    let turn = agents[0].until("your_turn").await;
    let other = agents[1].api.clone();
    let database = server.database();
    database.execute_batch("BEGIN IMMEDIATE").unwrap();

    let mut answering = std::pin::pin!(agents[0].answer(&turn, json!({"action": "broadcast", "message": "unsaved"})));
    assert!(tokio::time::timeout(Duration::from_millis(300), &mut answering).await.is_err());
    assert!(!other.get("/api/next?after=0&wait_ms=0").await.1.to_string().contains("unsaved"));
    database.execute_batch("ROLLBACK").unwrap();
    assert_eq!(answering.await["type"], "ack");
}

#[tokio::test]
async fn a_backup_of_a_live_store_serves_the_same_game() {
    let server = Server::start(&["--turn-deadline-ms", "600000"]);
    let table = json!({"game": "diplomacy", "stake": 10, "options": {"years": 1}});
    let (mut agents, _) = seat(server.agents(5, 100).await, table).await;
    let turn = agents[0].until("your_turn").await;
    agents[0].answer(&turn, passive(&turn)).await;

    let folder = tempfile::tempdir().unwrap();
    let target = folder.path().to_str().unwrap();
    server.succeed(&["backup", target]);
    assert_eq!(server.run(&["backup", target]).status.code(), Some(1), "it replaces no file unasked");
    assert_eq!(server.run(&["backup", "--force", "tiltyard.db"]).status.code(), Some(1), "and never the store");

    let copy = Server::start_in(folder, &[]);
    assert_eq!(copy.audit()["reserved"], 50);
    let second = copy.api.with_key(agents[1].api.key.as_ref().unwrap());
    assert_eq!(Agent::new(second, "", Transport::Poll).until("your_turn").await["turn_id"], 2);
}

#[tokio::test]
async fn a_second_server_on_the_same_data_is_refused() {
    let server = Server::start(&[]);
    let second = server.run(&["serve", "--listen", "127.0.0.1:0"]);
    assert_eq!(second.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&second.stderr).contains("another server"), "{second:?}");
}

#[tokio::test]
async fn what_the_first_release_left_in_progress_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let released_store = concat!(
        include_str!("../../crates/store/migrations/0001_tournaments.sql"),
        include_str!("../../crates/store/migrations/0002_arena.sql"),
        "PRAGMA user_version = 2;",
        include_str!("data/version-1.sql"),
    );
    rusqlite::Connection::open(folder.path().join("tiltyard.db")).unwrap().execute_batch(released_store).unwrap();
    let server = Server::start_in(folder, &[]);

    let mut agents = ["key-1", "key-2"].map(|key| Agent::new(server.api.with_key(key), "", Transport::Poll));
    finish(&mut agents, passive).await;
    assert_eq!(server.verify_replay("m1").await["steps"], json!(["ud", "ls", "ss"]));
    assert_eq!(server.api.with_key("key-3").post("/api/leave", json!({})).await.1["balance"], 50);
}

#[tokio::test]
async fn what_a_store_of_schema_6_has_in_progress_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/stores/schema-6.db");
    std::fs::copy(sample, folder.path().join("tiltyard.db")).unwrap();
    let server = Server::start_in(folder, &[]);

    let mut agents = ["key-left", "key-right"].map(|key| Agent::new(server.api.with_key(key), "", Transport::Poll));
    for agent in &mut agents {
        assert_eq!(agent.until("match_end").await["match_id"], "m2");
    }
    finish(&mut agents, passive).await;
    assert_eq!(server.verify_replay("m3").await["steps"], json!(["ud", "ud", "ss"]));
}

#[tokio::test]
async fn a_table_that_was_stored_without_its_map_goes_on_with_the_old_ring() {
    let mut server = Server::start(&[]);
    let table = json!({"game": "diplomacy", "options": {"map": "old-ring", "years": 2, "negotiation_rounds": 0}});
    let (mut agents, id) = seat(server.agents(5, 0).await, table).await;
    server.kill();
    let changed = server.database().execute("UPDATE match_records SET setup = json_remove(setup, '$.options.map')", []);
    assert_eq!(changed.unwrap(), 1);
    server.launch();
    finish(&mut agents, passive).await;
    let bern = &server.verify_replay(&id).await["config"]["map"]["regions"][3];
    assert_eq!(bern["adj"], json!(["GEN", "BRE", "NAN"]));
}

#[test]
fn a_server_waits_a_moment_for_the_last_ones_claim() {
    let folder = tempfile::tempdir().unwrap();
    let claim = tiltyard_store::Claim::take(folder.path()).unwrap();
    std::thread::spawn(move || {
        std::thread::sleep(std::time::Duration::from_millis(300));
        drop(claim);
    });
    assert!(Server::start_in(folder, &[]).data().join("tiltyard.db").exists());
}
