//! Reconnecting, moves at the wrong time, and deadlines.

use futures_util::{SinkExt, StreamExt};
use tokio_tungstenite::tungstenite::Message;

use crate::support::*;

#[tokio::test]
async fn a_new_socket_replaces_the_old_and_keeps_the_open_turn() {
    let server = Server::start(&[]);
    let (mut agents, _) =
        seat(server.agents(2, 0).await, json!({"game": "ctf", "options": {"deadline_ms": 600_000}})).await;
    let turn = agents[0].until("your_turn").await;

    let mut old = agents[0].socket.take().unwrap();
    let socket = agents[0].connect().await.unwrap();
    let again: Value = serde_json::from_str(socket.next().await.unwrap().unwrap().to_text().unwrap()).unwrap();
    for field in ["type", "seq", "match_id", "turn_id", "visible_state"] {
        assert_eq!(again[field], turn[field]);
    }
    assert!(again["deadline_ms"].as_u64() <= turn["deadline_ms"].as_u64(), "reconnecting buys no time");
    let Some(Ok(Message::Close(Some(close)))) = old.next().await else { panic!("the old socket is still open") };
    assert_eq!(u16::from(close.code), 4000);

    let polled = agents[0].api.get("/api/next?after=2&wait_ms=0").await.1;
    assert_eq!(polled["messages"][0]["turn_id"], turn["turn_id"], "so does changing transport");
    assert_eq!(agents[0].api.get("/api/next?after=2&wait_ms=0").await.1["messages"], json!([]));
    assert_eq!(agents[0].answer(&turn, json!({"action": "up"})).await["type"], "ack");
}

#[tokio::test]
async fn each_wrong_move_gets_its_answer_while_the_turn_is_open() {
    let server = Server::start(&[]);
    let table = json!({"game": "diplomacy", "options": {"years": 1, "negotiation_rounds": 1, "deadline_ms": 600_000}});
    let (mut agents, id) = seat(server.agents(5, 0).await, table).await;
    let mut outsider = server.agent("outsider", Transport::Poll).await;
    let say = |message: &str| json!({"action": "broadcast", "message": message});

    // Whatever the draw, the first four seats use all three transports.
    let mut turn = Value::Null;
    for seat in 0..4 {
        turn = agents[seat].until("your_turn").await;
        assert_refused(&outsider.answer(&turn, say("hi")).await, "not_found");
        assert_refused(&agents[4].answer(&turn, say("hi")).await, "not_your_turn");
        let agent = &mut agents[seat];
        assert_refused(&agent.answer(&json!({"match_id": id, "turn_id": 999}), say("hi")).await, "not_your_turn");
        assert_refused(&agent.answer(&json!({"match_id": "m99", "turn_id": 1}), say("hi")).await, "not_found");
        assert_refused(&agent.answer(&json!({"match_id": id, "turn_id": "one"}), say("hi")).await, "bad_message");
        assert_refused(&agent.answer(&turn, say(&"x".repeat(281))).await, "illegal_move");
        assert_refused(&agent.answer(&turn, json!({"action": "orders", "orders": []})).await, "illegal_move");
        assert_refused(&agent.send(json!({"type": "join", "game": "ctf"})).await, "already_joined");
        assert_refused(&agent.send(json!({"type": "leave"})).await, "already_joined");

        let ack = agent.answer(&turn, say("hi")).await;
        assert_eq!(ack, json!({"type": "ack", "match_id": id, "turn_id": turn["turn_id"]}));
        assert_eq!(agent.answer(&turn, json!({"message": "hi", "action": "broadcast"})).await, ack);
        assert_refused(&agent.answer(&turn, say("bye")).await, "stale_turn");
    }

    finish(&mut agents, passive).await;
    assert_eq!(agents[3].answer(&turn, say("hi")).await["type"], "ack", "even after the match");
    assert_refused(&agents[3].answer(&turn, say("bye")).await, "stale_turn");
    assert_refused(&outsider.answer(&turn, say("hi")).await, "not_found");
    let said = agents[4].received.iter().filter(|message| message["event"] == "message");
    assert_eq!(said.count(), 4, "a repeat is not played twice");
}

#[tokio::test]
async fn silent_powers_pass_hold_and_fall_into_civil_disorder() {
    let server = Server::start(&[]);
    let table = json!({"game": "diplomacy", "options": {"years": 5, "negotiation_rounds": 1, "deadline_ms": 10}});
    let (mut agents, id) = seat(server.agents(5, 0).await, table).await;
    assert_eq!(server.api.ended(&id).await["status"], "finished");

    let agent = &mut agents[0];
    agent.until("match_end").await;
    let count = |event: &str| agent.received.iter().filter(|message| message["event"] == event).count();
    assert_eq!((count("timeout"), count("timeout_private"), count("civil_disorder")), (15, 3, 5));
    let late = json!({"match_id": id, "turn_id": 1});
    assert_refused(&agent.answer(&late, json!({"action": "pass"})).await, "stale_turn");
    assert_eq!(server.verify_replay(&id).await["faults"][0]["kind"], "timeout");
}

#[tokio::test]
async fn a_socket_that_is_never_read_holds_nobody_up() {
    let server = Server::start(&[]);
    let options = json!({"width": 201, "height": 201, "max_ticks": 150, "deadline_ms": 10});
    let (mut agents, id) = seat(server.agents(2, 0).await, json!({"game": "ctf", "options": options})).await;
    // Its 150 turns of 40 KB would overflow any socket's buffers, and so would the spectator's frames in time.
    let _spectator = Watcher::open(&server.api, &id, "").await;
    assert_eq!(server.api.ended(&id).await["outcome"]["result"]["tick"], 150);

    // It has lost nothing: the agent checks that no `seq` is missing.
    assert_eq!(agents[0].until("match_end").await["seq"], 153);
}

#[tokio::test]
async fn hello_without_after_gives_the_match_in_progress_and_none_before() {
    let server = Server::start(&["--turn-deadline-ms", "600000"]);
    let (mut agents, _) = seat(server.agents(2, 0).await, json!({"game": "ctf", "options": {"max_ticks": 1}})).await;
    finish(&mut agents, passive).await;
    let (agents, id) = seat(agents, json!({"game": "ctf"})).await;

    let mut socket = server.api.socket().await.unwrap();
    socket.send(Message::text(json!({"type": "hello", "api_key": agents[0].api.key}).to_string())).await.unwrap();
    for kind in ["welcome", "match_start", "your_turn"] {
        let message: Value = serde_json::from_str(socket.next().await.unwrap().unwrap().to_text().unwrap()).unwrap();
        assert_eq!((text(&message["type"]), text(&message["match_id"])), (kind, &*id));
    }
}
