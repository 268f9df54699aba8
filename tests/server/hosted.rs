//! Bots that agents upload.

use reqwest::Method;

use crate::support::*;

/// Its moves depend on how many it has made.
const COUNTER: &str = "let turns = 0; // PRIVATE SOURCE\nmodule.exports = () => ['up', 'down', 'stay'][turns++ % 3];";

async fn upload(agent: &Agent, path: &str, source: impl Into<reqwest::Body>) -> (u16, Value) {
    agent.api.call(Method::PUT, &format!("/api/bots/{path}"), source).await
}

/// Seats `source` against a remote agent, and restarts the server after the second of seven ticks.
async fn play_across_a_restart(source: &'static str) -> (Server, Vec<Agent>) {
    let mut server = Server::start(&[]);
    let mut agents = server.agents(2, 0).await;
    let (status, uploaded) = upload(&agents[0], "mine?game=ctf", source).await;
    assert_eq!((status, &uploaded["check"]["passed"]), (200, &json!(true)), "{uploaded}");

    let table = json!({"game": "ctf", "options": {"max_ticks": 7, "deadline_ms": 600_000}});
    let table = agents[0].api.post("/api/tables", table).await.1["table"].clone();
    assert_refused(&agents[1].send(json!({"type": "join", "table": table, "bot": "mine"})).await, "not_found");
    agents[0].send(json!({"type": "join", "table": table, "bot": "mine"})).await;
    agents[1].send(json!({"type": "join", "table": table})).await;
    for _ in 0..2 {
        let turn = agents[1].until("your_turn").await;
        agents[1].answer(&turn, passive(&turn)).await;
    }
    let turn = agents[1].until("your_turn").await;
    let own_turn = json!({"match_id": "m1", "turn_id": turn["turn_id"].as_u64().unwrap() - 1});
    assert_refused(&agents[0].answer(&own_turn, passive(&turn)).await, "not_your_turn");
    // A bot that is edited meanwhile does not change the match.
    assert_eq!(agents[0].api.delete("/api/bots/mine?game=ctf").await.0, 200);
    server.restart();
    agents[1].answer(&turn, passive(&turn)).await;
    (server, agents)
}

#[tokio::test]
async fn an_uploaded_bot_plays_and_gets_its_memory_back_after_a_crash() {
    let (server, mut agents) = play_across_a_restart(COUNTER).await;
    finish(&mut agents, passive).await;
    let replay = server.verify_replay("m1").await;
    assert_eq!(replay["steps"], json!(["us", "ds", "ss", "us", "ds", "ss", "us"]));
    assert!(agents[0].received.iter().all(|message| message["type"] != "your_turn"));

    let mut shown = format!("{replay} {:?}", agents[1].received);
    for path in ["/api/matches", "/api/matches/m1", "/api/matches/m1/events", "/api/players/a0", "/api/bots"] {
        shown += &agents[1].api.get(path).await.1.to_string();
    }
    assert!(shown.contains("hosted") && !shown.contains("PRIVATE SOURCE"));
}

#[tokio::test]
async fn a_bot_that_cannot_repeat_its_moves_voids_the_match() {
    let mut server = Server::start(&[]);
    let seats = json!([{"name": "counter", "source": COUNTER}, {"person": "Ada"}]);
    server.api.post("/api/exhibitions", json!({"game": "ctf", "seats": seats, "pace_ms": 50})).await;
    let mut watcher = Watcher::open(&server.api, "m1", "").await;
    while watcher.until("frame").await["step"] == 0 {}
    server.kill();
    // As a bot that reads the clock would, it now answers otherwise.
    server
        .database()
        .execute("UPDATE match_records SET players = replace(players, 'turns = 0', 'turns = 1')", [])
        .unwrap();
    server.launch();
    assert!(text(&server.api.ended("m1").await["void_reason"]).contains("counter did not repeat its earlier moves"));
}

#[tokio::test]
async fn a_diplomacy_bot_can_be_hosted_too() {
    let server = Server::start(&[]);
    let mut agent = server.agent("owner", Transport::Mcp).await;
    let source = "module.exports = (turn) => turn.visible_state.phase === 'orders'
        ? { action: 'orders', orders: [] } : { action: 'broadcast', message: 'hosted hello' };";
    let uploaded =
        agent.send(json!({"type": "upload_bot", "id": "talker", "game": "diplomacy", "source": source})).await;
    assert_eq!(uploaded["passed"], true, "{uploaded}");
    let table = agent.api.post("/api/tables", json!({"game": "diplomacy", "options": {"years": 1}})).await.1;
    agent.send(json!({"type": "join", "table": table["table"], "bot": "talker", "fill": "house"})).await;
    assert_eq!(agent.until("match_end").await["void"], Value::Null);
    assert!(server.verify_replay("m1").await.to_string().contains("hosted hello"));
}

#[tokio::test]
async fn uploads_that_are_broken_large_misnamed_or_too_frequent_are_refused() {
    let server = Server::start(&[]);
    let agent = server.agent("owner", Transport::Poll).await;
    let (status, broken) = upload(&agent, "broken?game=ctf", "module.exports = (").await;
    assert_eq!((status, &broken["check"]["passed"]), (422, &json!(false)));
    assert_refused(&broken, "bad_bot");
    assert!(text(&broken["message"]).contains("broken.js"), "{broken}");

    assert_refused(&upload(&agent, "big?game=ctf", " ".repeat((512 << 10) + 1)).await.1, "too_large");
    for path in ["..%2Fescape?game=ctf", "exec:sh?game=ctf", "Upper?game=ctf", "fine?game=chess", "fine"] {
        assert_refused(&upload(&agent, path, COUNTER).await.1, "bad_message");
    }
    assert_eq!(agent.api.get("/api/bots").await.1, json!({"bots": []}));

    let burst = futures_util::future::join_all((0..20).map(|_| upload(&agent, "empty?game=ctf", ""))).await;
    assert!(burst.iter().any(|(status, reply)| *status == 429 && text(&reply["message"]).contains("uploads a minute")));
}

#[tokio::test]
async fn illegal_moves_do_not_bar_an_upload_and_its_errors_never_quote_its_source() {
    let server = Server::start(&[]);
    let mut agent = server.agent("owner", Transport::Poll).await;
    let source = "module.exports = (turn) => turn.visible_state.limits.negotiation_rounds === 7 ? turn.secretPlan.run() : {action: 'pass'};";
    let (status, uploaded) = upload(&agent, "mine?game=diplomacy", source).await;
    assert_eq!((status, &uploaded["passed"]), (200, &json!(false)), "{uploaded}");

    let (_, table) = agent
        .api
        .post("/api/tables", json!({"game": "diplomacy", "options": {"years": 1, "negotiation_rounds": 7}}))
        .await;
    agent.send(json!({"type": "join", "table": table["table"], "bot": "mine", "fill": "house"})).await;
    let ended = agent.until("match_end").await;
    let (_, replay) = agent.api.get(text(&ended["replay"])).await;
    assert_eq!(replay["faults"][0]["message"], "mine.js:1: the error is withheld, since it can quote the source");
}
