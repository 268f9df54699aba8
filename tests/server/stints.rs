//! Hosted bots that play several matches for one `join`.

use std::time::Duration;

use reqwest::Method;

use crate::support::*;

const HOLDER: &str = "module.exports = ({ visible_state: { phase } }) =>
    phase === 'orders' ? { action: 'orders', orders: [] } : { action: 'pass' };";

async fn upload(agent: &Agent, game: &str, source: &str) {
    let (status, reply) = agent.api.call(Method::PUT, &format!("/api/bots/mine?game={game}"), source.to_owned()).await;
    assert_eq!(status, 200, "{reply}");
}

async fn open_table(agent: &Agent, table: Value) -> Value {
    agent.api.post("/api/tables", table).await.1["table"].clone()
}

/// An owner whose bot has joined a table of one-tick games, and a rival who has not yet. Also gives the rival's `join`.
async fn duel(server: &Server, games: u32) -> (Agent, Agent, Value) {
    let (mut owner, rival) =
        (server.agent("owner", Transport::Poll).await, server.agent("rival", Transport::Poll).await);
    upload(&owner, "ctf", "module.exports = () => 'up';").await;
    let table = open_table(&owner, json!({"game": "ctf", "options": {"max_ticks": 1, "deadline_ms": 600_000}})).await;
    let queued = owner.send(json!({"type": "join", "table": table, "bot": "mine", "games": games})).await;
    assert_eq!((&queued["type"], &queued["games"]), (&json!("queued"), &json!(games)));
    (owner, rival, json!({"type": "join", "table": table}))
}

async fn me(agent: &Agent) -> Value {
    agent.api.get("/api/me").await.1
}

async fn is_idle(agent: &Agent) -> bool {
    let me = me(agent).await;
    me["queue"].is_null() && me["match_id"].is_null()
}

async fn matches(server: &Server) -> usize {
    items(&server.api.get("/api/matches?limit=200").await.1["matches"]).len()
}

#[tokio::test]
async fn a_bot_plays_as_many_matches_as_it_was_asked_to_on_every_transport() {
    let server = Server::start(&[]);
    for mut agent in server.agents(3, 0).await {
        upload(&agent, "diplomacy", HOLDER).await;
        let table = open_table(&agent, json!({"game": "diplomacy", "options": {"years": 1}})).await;
        agent.send(json!({"type": "join", "table": table, "bot": "mine", "fill": "house", "games": 3})).await;
        for _ in 0..3 {
            assert_eq!(agent.until("match_end").await["void"], Value::Null);
        }
        assert!(is_idle(&agent).await);
    }
    assert_eq!(matches(&server).await, 9);
}

#[tokio::test]
async fn it_waits_without_its_owner_and_keeps_its_count_across_crashes() {
    let mut server = Server::start(&["--queue-timeout-ms", "100"]);
    let (mut owner, mut rival, join) = duel(&server, 3).await;
    tokio::time::sleep(Duration::from_millis(400)).await;
    rival.send(join.clone()).await;
    let turn = rival.until("your_turn").await;
    server.restart();
    rival.answer(&turn, passive(&turn)).await;
    rival.until("match_end").await;
    server.restart();

    let mut again = join.clone();
    (again["bot"], again["games"]) = (json!("mine"), json!(3));
    assert_eq!((&owner.send(again).await["games"], &me(&owner).await["queue"]["games"]), (&json!(2), &json!(2)));
    for _ in 0..2 {
        rival.send(join.clone()).await;
        rival.play(passive).await;
    }
    for _ in 0..3 {
        owner.until("match_end").await;
    }
    assert!(is_idle(&owner).await);
}

#[tokio::test]
async fn leaving_during_a_match_makes_it_the_last_even_after_a_crash() {
    let mut server = Server::start(&[]);
    let (mut owner, mut rival, join) = duel(&server, 0).await;
    rival.send(join.clone()).await;
    rival.play(passive).await;
    assert_eq!(me(&owner).await["queue"]["games"], 0);
    rival.send(join).await;
    let turn = rival.until("your_turn").await;
    for _ in 0..2 {
        assert_eq!(owner.send(json!({"type": "leave"})).await["type"], "left");
    }
    assert_refused(&rival.send(json!({"type": "leave"})).await, "already_joined");
    server.restart();
    rival.answer(&turn, passive(&turn)).await;
    assert_eq!(rival.until("match_end").await["void"], Value::Null);
    eventually("the bot to stop", async || is_idle(&owner).await).await;
}

#[tokio::test]
async fn a_new_version_plays_from_the_next_match_and_a_deleted_bot_stops() {
    let server = Server::start(&[]);
    let (owner, mut rival, join) = duel(&server, 0).await;
    upload(&owner, "ctf", "module.exports = () => 'down';").await;
    rival.send(join.clone()).await;
    rival.play(passive).await;
    rival.send(join).await;
    let turn = rival.until("your_turn").await;
    owner.api.delete("/api/bots/mine?game=ctf").await;
    rival.answer(&turn, passive(&turn)).await;
    eventually("the bot to stop", async || is_idle(&owner).await).await;
    for (id, letter) in [("m1", 'u'), ("m2", 'd')] {
        assert!(text(&server.verify_replay(id).await["steps"][0]).contains(letter));
    }
}

#[tokio::test]
async fn at_a_paid_table_it_plays_until_it_cannot_pay() {
    let server = Server::start(&["--rake-bps", "1000"]);
    let mut agents = server.agents(5, 125).await;
    let table = open_table(&agents[0], json!({"game": "diplomacy", "stake": 100, "options": {"years": 1}})).await;
    let grant = json!({"agent": "a0", "amount": 500, "id": "more"});
    server.operator().post("/api/operator/grants", grant).await;
    for agent in &mut agents {
        upload(agent, "diplomacy", HOLDER).await;
        agent.send(json!({"type": "join", "table": table, "stake": 100, "bot": "mine", "games": 0})).await;
    }
    // Nobody moves, so each match costs each of them the rake on its stake.
    for _ in 0..3 {
        assert_eq!(agents[1].until("match_end").await["payout"], 90);
    }
    assert!(is_idle(&agents[1]).await);
    assert_eq!((agents[1].balance().await, &server.audit()["reserved"]), (95, &json!(100)));
    assert_eq!(agents[0].send(json!({"type": "leave"})).await, json!({"type": "left", "balance": 595}));
    assert_eq!((matches(&server).await, &server.audit()["reserved"]), (3, &json!(0)));
}

#[tokio::test]
async fn whenever_it_leaves_no_further_match_starts() {
    let server = Server::start(&[]);
    let mut agent = server.agent("owner", Transport::Poll).await;
    upload(&agent, "ctf", "module.exports = () => 'up';").await;
    let table = open_table(&agent, json!({"game": "ctf", "options": {"max_ticks": 1}})).await;
    for pause in (0..60).step_by(5) {
        let join = json!({"type": "join", "table": table, "bot": "mine", "fill": "house", "games": 0});
        assert_eq!(agent.send(join).await["type"], "queued");
        tokio::time::sleep(Duration::from_millis(pause)).await;
        assert_eq!(agent.send(json!({"type": "leave"})).await["type"], "left");
        let started = matches(&server).await;
        eventually("the bot to stop", async || is_idle(&agent).await).await;
        // One may have been about to start.
        assert!(matches(&server).await <= started + 1);
        let tickets: u32 = server.database().query_row("SELECT count(*) FROM tickets", [], |row| row.get(0)).unwrap();
        assert_eq!(tickets, 0);
    }
}
