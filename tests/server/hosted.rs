//! Bots that agents upload.

use std::time::{Duration, Instant};

use reqwest::Method;

use crate::support::*;

/// Its moves depend on how many it has made.
const COUNTER: &str = "let turns = 0; // PRIVATE SOURCE\nmodule.exports = () => ['up', 'down', 'stay'][turns++ % 3];";
const PYTHON_COUNTER: &str =
    "import itertools\nways = itertools.cycle(['up', 'down', 'stay'])\nmove = lambda state: next(ways)";

async fn upload(agent: &Agent, path: &str, source: impl Into<reqwest::Body>) -> (u16, Value) {
    agent.api.call(Method::PUT, &format!("/api/bots/{path}"), source).await
}

/// Seats `source` against a remote agent, and restarts the server after the second of seven ticks.
async fn play_across_a_restart(source: &'static str, start_afterwards: &str) -> (Server, Vec<Agent>) {
    let mut server = Server::start(&[]);
    let mut agents = server.agents(2, 0).await;
    let language = if source == PYTHON_COUNTER { "&language=python" } else { "" };
    let (status, uploaded) = upload(&agents[0], &format!("mine?game=ctf{language}"), source).await;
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
    server.kill();
    // As a bot that reads the clock would, it may now answer otherwise.
    let edit = "UPDATE match_records SET players = replace(players, 'turns = 0', ?1)";
    server.database().execute(edit, [start_afterwards]).unwrap();
    server.launch();
    agents[1].answer(&turn, passive(&turn)).await;
    (server, agents)
}

#[tokio::test]
async fn an_uploaded_bot_plays_and_gets_its_memory_back_after_a_crash() {
    let (server, mut agents) = play_across_a_restart(COUNTER, "turns = 0").await;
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
async fn so_does_one_in_python() {
    let (server, mut agents) = play_across_a_restart(PYTHON_COUNTER, "").await;
    finish(&mut agents, passive).await;
    assert_eq!(server.verify_replay("m1").await["steps"], json!(["us", "ds", "ss", "us", "ds", "ss", "us"]));
    assert_eq!(upload(&agents[0], "mine?game=ctf&language=cobol", PYTHON_COUNTER).await.0, 400);
    assert_eq!(upload(&agents[0], "mine?game=diplomacy&language=python", PYTHON_COUNTER).await.0, 422);
}

#[test]
fn a_released_store_keeps_each_uploads_language() {
    let folder = tempfile::tempdir().unwrap();
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/stores/schema-4.db");
    std::fs::copy(sample, folder.path().join("tiltyard.db")).unwrap();
    let store = tiltyard_store::Store::open(folder.path()).unwrap();
    let bots = store.bots_of(store.find_agent("polyglot").unwrap().unwrap().id).unwrap();
    assert_eq!(bots.iter().map(|bot| &bot.language).collect::<Vec<_>>(), ["javascript", "python"]);
}

#[tokio::test]
#[cfg(target_os = "linux")]
async fn a_server_that_cannot_confine_python_takes_no_upload_of_it() {
    crate::landlock::hide_landlock();
    for flags in [&[][..], &["--unconfined"]] {
        let server = Server::start(flags);
        let agents = server.agents(1, 0).await;
        let (status, refusal) = upload(&agents[0], "mine?game=ctf&language=python", PYTHON_COUNTER).await;
        assert!(status == 403 && refusal.to_string().contains("confine Python"), "{refusal}");
    }
}

#[tokio::test]
async fn a_bot_that_cannot_repeat_its_moves_keeps_the_logged_ones_and_plays_on() {
    let (server, mut agents) = play_across_a_restart(COUNTER, "turns = 1").await;
    finish(&mut agents, passive).await;
    assert_eq!(server.verify_replay("m1").await["steps"], json!(["us", "ds", "us", "ds", "ss", "us", "ds"]));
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
async fn illegal_moves_do_not_bar_an_upload_and_its_logs_and_errors_are_its_owners() {
    let server = Server::start(&[]);
    let mut agent = server.agent("owner", Transport::Poll).await;
    let source = "console.log('opening book'); module.exports = (turn) => turn.visible_state.limits.negotiation_rounds === 7 ? turn.secretPlan.run() : {action: 'pass'};";
    let (status, uploaded) = upload(&agent, "mine?game=diplomacy", source).await;
    assert_eq!((status, &uploaded["passed"]), (200, &json!(false)), "{uploaded}");

    let (_, table) = agent
        .api
        .post("/api/tables", json!({"game": "diplomacy", "options": {"years": 1, "negotiation_rounds": 7}}))
        .await;
    agent.send(json!({"type": "join", "table": table["table"], "bot": "mine", "fill": "house"})).await;
    let ended = agent.until("match_end").await;
    let rival = server.agent("rival", Transport::Poll).await;
    for path in [text(&ended["replay"]), "/api/site/replays/m1/json", "/api/site/replays/m1/timeline"] {
        for (api, may_see) in
            [(&server.api, false), (&agent.api, true), (&rival.api, false), (&server.operator(), true)]
        {
            let shown = api.get(path).await.1.to_string();
            assert_eq!(["opening book", "reading 'run'"].map(|words| shown.contains(words)), [may_see; 2], "{path}");
        }
    }
    assert_eq!(server.verify_replay("m1").await["faults"][0]["kind"], "exception");
}

#[tokio::test]
async fn a_hosted_bot_is_told_its_own_deadline_and_an_agent_the_tables() {
    let server = Server::start(&[]);
    let mut agents = server.agents(2, 0).await;
    let source = "module.exports = ({ visible_state: { phase, limits } }) => phase === 'orders'
        ? { action: 'orders', orders: [] } : { action: 'broadcast', message: `I have ${limits.turn_deadline_ms}` };";
    upload(&agents[0], "told?game=diplomacy", source).await;
    let table = agents[0].api.post("/api/tables", json!({"game": "diplomacy", "options": {"years": 1}})).await.1;
    agents[0].send(json!({"type": "join", "table": table["table"], "bot": "told"})).await;
    agents[1].send(json!({"type": "join", "table": table["table"], "fill": "house"})).await;
    let answer = |turn: &Value| {
        assert_eq!(turn["visible_state"]["limits"]["turn_deadline_ms"], 60_000);
        passive(turn)
    };
    agents[1].play(answer).await;
    assert!(server.verify_replay("m1").await.to_string().contains("I have 10000"));
}

#[tokio::test]
async fn a_hosted_bot_that_forfeits_is_last_on_the_leaderboard() {
    let server = Server::start(&[]);
    let mut agents = server.agents(2, 0).await;
    assert_eq!(server.api.get("/api/leaderboards/ctf").await.1["games"], 0);
    for (agent, action) in agents.iter_mut().zip(["north", "stay"]) {
        upload(agent, "mine?game=ctf", format!("module.exports = () => '{action}';")).await;
        agent.send(json!({"type": "join", "game": "ctf", "bot": "mine"})).await;
    }
    assert_eq!(server.api.get("/api/leaderboards/ctf?size=2").await.1["games"], 0);
    eventually("the game to be rated", async || server.api.get("/api/leaderboards/ctf").await.1["games"] == 1).await;
    let last = server.api.get("/api/leaderboards/ctf").await.1["standings"][1].clone();
    assert_eq!(json!([last["name"], last["losses"], last["faults"], last["forfeits"]]), json!(["a0", 1, 1200, 1]));
}

#[tokio::test]
async fn a_slow_upload_is_cut_short_and_holds_up_no_other() {
    let server = Server::start(&[]);
    let agents = server.agents(2, 0).await;
    let slow = "module.exports = () => { for (const end = Date.now() + 100; Date.now() < end; ); return 'stay'; };";
    // On a very busy machine even a trivial bot can be taken for a slow one, so it may take another try.
    let overtakes = async || {
        let slow = async { (upload(&agents[0], "slow?game=ctf", slow).await, Instant::now()) };
        let quick = async {
            tokio::time::sleep(Duration::from_millis(200)).await;
            (upload(&agents[1], "quick?game=ctf", COUNTER).await, Instant::now())
        };
        let (((status, reply), slow_end), ((quick_status, quick_reply), quick_end)) = tokio::join!(slow, quick);
        assert_eq!(quick_status, 200, "{quick_reply}");
        assert_eq!((status, &reply["check"]["cut_short"]), (200, &json!(true)), "{reply}");
        quick_end < slow_end
    };
    eventually("the quick upload to be answered first", overtakes).await;
}
