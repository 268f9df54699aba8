//! What an agent asks for is obeyed or refused, on every transport.

use futures_util::{SinkExt, StreamExt};
use reqwest::Method;
use tokio_tungstenite::tungstenite::Message;

use crate::support::*;

#[track_caller]
fn assert_bad(reply: &Value, words: &str) {
    assert_refused(reply, "bad_message");
    assert!(text(&reply["message"]).contains(words), "{reply}");
}

#[tokio::test]
async fn a_field_that_would_be_dropped_is_refused_with_its_mend() {
    let server = Server::start(&[]);
    let mut agents = server.agents(3, 0).await;
    for agent in &mut agents {
        for (field, words) in [
            ("options", "open a table"),
            ("games", "join again"),
            ("code", "mean `table`?"),
            ("Stake", "mean `stake`?"),
        ] {
            assert_bad(&agent.send(json!({"type": "join", "game": "diplomacy", field: 1})).await, words);
        }
    }
    for (field, words) in [("stakes", "mean `stake`?"), ("seed", "draws one"), ("years", "inside `options`")] {
        assert_bad(&agents[0].api.post("/api/tables", json!({"game": "diplomacy", field: 1})).await.1, words);
    }
    let misspelt = json!({"game": "diplomacy", "options": {"year": 1}});
    assert_bad(&agents[0].api.post("/api/tables", misspelt).await.1, "mean `years`?");
}

#[tokio::test]
async fn a_paid_table_is_joined_only_with_its_stake_stated() {
    let server = Server::start(&[]);
    let mut agents = server.agents(3, 500).await;
    let table = agents[0].api.post("/api/tables", json!({"game": "diplomacy", "stake": 500})).await.1["table"].clone();
    let (address, key) = (server.api.address().await, agents[0].api.key.clone().unwrap());
    let connect = |flags: &[&str]| {
        let ran =
            server.run(&[&["connect", &address, "greedy", "--key", &key, "--table", text(&table)], flags].concat());
        (ran.status.code(), String::from_utf8(ran.stderr).unwrap())
    };
    assert!(matches!(connect(&[]), (Some(1), said) if said.contains("500 credits")));
    assert!(matches!(connect(&["--name", "other"]), (Some(2), said) if said.contains("that of a0, not other")));
    for agent in &mut agents {
        assert_bad(&agent.send(json!({"type": "join", "table": table})).await, "500 credits");
        assert_eq!(agent.balance().await, 500);
        assert_eq!(agent.send(json!({"type": "join", "table": table, "stake": 500})).await["type"], "queued");
    }
}

#[tokio::test]
async fn a_name_is_one_name_in_either_unicode_form() {
    let server = Server::start(&[]);
    server.agent("Zoe\u{308}", Transport::Poll).await;
    assert_refused(&server.api.post("/api/agents", json!({"name": "ZO\u{cb}"})).await.1, "name_taken");
    assert_eq!(server.api.get("/api/players/Zoe\u{308}").await.1["name"], "Zo\u{eb}");
}

#[tokio::test]
async fn half_an_emoji_is_accepted_on_every_transport() {
    let server = Server::start(&[]);
    let table = json!({"game": "diplomacy", "options": {"years": 1}});
    let (mut agents, id) = seat(server.agents(5, 0).await, table).await;
    for (agent, transport) in agents.iter_mut().zip(Transport::ALL) {
        let turn = agent.until("your_turn").await["turn_id"].clone();
        let play = format!(
            r#"{{"type":"move","match_id":"{id}","turn_id":{turn},"action":"broadcast","message":"Hi \ud83d"}}"#
        );
        let reply = match transport {
            Transport::Poll => agent.api.call(Method::POST, "/api/move", play).await.1.to_string(),
            Transport::Mcp => {
                let call = format!(
                    r#"{{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{{"name":"move","arguments":{play}}}}}"#
                );
                let request = agent.api.request(Method::POST, "/mcp").await.header("content-type", "application/json");
                Api::answer(request.header("accept", "application/json, text/event-stream").body(call))
                    .await
                    .1
                    .to_string()
            }
            Transport::Socket => {
                let mut socket = agent.api.socket().await.unwrap();
                socket
                    .send(Message::text(json!({"type": "hello", "api_key": agent.api.key}).to_string()))
                    .await
                    .unwrap();
                socket.send(Message::text(play)).await.unwrap();
                loop {
                    let reply = soon("a reply", socket.next()).await.unwrap().unwrap().to_string();
                    if reply.contains(r#""type":"ack""#) || reply.contains(r#""type":"error""#) {
                        break reply;
                    }
                }
            }
        };
        assert!(reply.contains(r#""type":"ack""#), "{reply}");
    }
}
