//! What a client can learn and choose before a match.

use serde_json::{Value, json};

use crate::support::{Server, Transport, assert_refused, text};

#[tokio::test]
async fn welcome_says_whether_the_agent_is_still_in_its_queue() {
    let server = Server::start(&[]);
    let mut agent = server.agent("waiter", Transport::Poll).await;
    let queued = agent.send(json!({"type": "join", "game": "diplomacy"})).await;
    assert_eq!(agent.api.get("/api/me").await.1["queue"], queued);
    agent.send(json!({"type": "leave"})).await;
    assert_eq!(agent.api.get("/api/me").await.1["queue"], Value::Null);
}

#[tokio::test]
async fn a_misplaced_or_mistyped_option_of_a_table_is_named() {
    let server = Server::start(&[]);
    let agent = server.agent("host", Transport::Poll).await;
    for (request, words) in [
        (json!({"game": "diplomacy", "years": 1}), "`years` belongs inside `options`"),
        (json!({"game": "ctf", "deadline_ms": 500}), "`deadline_ms` belongs inside `options`"),
        (json!({"game": "ctf", "options": {"size": "x"}}), "size: "),
    ] {
        let (_, reply) = agent.api.post("/api/tables", request).await;
        assert_refused(&reply, "bad_message");
        assert!(text(&reply["message"]).to_lowercase().contains(words), "{reply}");
    }
}

#[tokio::test]
async fn an_agents_matches_are_found_by_its_name_in_any_letter_case() {
    let server = Server::start(&[]);
    let mut agent = server.agent("bob", Transport::Poll).await;
    agent.send(json!({"type": "join", "game": "ctf", "fill": "house"})).await;
    let started = agent.until("match_start").await;
    assert_eq!(agent.api.get("/api/matches?player=BOB").await.1["matches"][0]["match_id"], started["match_id"]);
}
