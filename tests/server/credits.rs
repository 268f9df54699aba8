//! Stakes, and the `credits` command while the server runs.

use futures_util::future::join_all;

use crate::support::*;

#[tokio::test]
async fn joins_that_race_for_one_balance_cannot_both_win() {
    let server = Server::start(&[]);
    for agent in server.agents(10, 100).await {
        let join = |stake| agent.api.post("/api/join", json!({"game": "diplomacy", "stake": stake}));
        let replies = join_all((91..=100).map(join)).await;
        let winners: Vec<_> = replies.iter().filter(|(status, _)| *status == 200).collect();
        assert_eq!(winners.len(), 1, "{replies:?}");
        assert_eq!(agent.balance().await, 100 - winners[0].1["stake"].as_i64().unwrap());

        let leaves = join_all((0..5).map(|_| agent.api.post("/api/leave", json!({})))).await;
        assert!(leaves.iter().all(|reply| *reply == (200, json!({"type": "left", "balance": 100}))), "{leaves:?}");
    }
    assert_eq!(server.audit()["available"], 1000);
}

#[tokio::test]
async fn a_stake_is_reserved_once_and_only_where_it_may_be() {
    let mut server = Server::start(&[]);
    let mut agent = server.agents(1, 100).await.remove(0);
    let join = |stake: Value| json!({"type": "join", "game": "diplomacy", "stake": stake});
    assert_refused(&agent.send(join(json!(101))).await, "insufficient_credits");
    for stake in [json!(-1), json!(1.5), json!("5"), json!(u64::MAX)] {
        assert_refused(&agent.send(join(stake)).await, "bad_message");
    }
    assert_refused(&agent.send(json!({"type": "join", "game": "ctf", "stake": 1})).await, "bad_message");
    assert_refused(
        &agent.send(json!({"type": "join", "game": "diplomacy", "stake": 1, "fill": "house"})).await,
        "bad_message",
    );
    let table = agent.api.post("/api/tables", json!({"game": "diplomacy", "stake": 50})).await.1["table"].clone();
    assert_refused(&agent.send(json!({"type": "join", "table": table, "stake": 0})).await, "bad_message");
    assert_refused(&agent.send(json!({"type": "join", "table": table, "fill": "house"})).await, "bad_message");
    assert_eq!(agent.balance().await, 100);

    for round in 0..6 {
        assert_eq!(agent.send(join(json!(10))).await["type"], "queued");
        if round == 2 {
            server.restart();
        }
    }
    assert_refused(&agent.send(join(json!(20))).await, "already_joined");
    assert_eq!((agent.balance().await, &server.audit()["reserved"]), (90, &json!(10)));
    assert_eq!(server.api.get("/api/lobby").await.1["queues"][0]["waiting"], 1);
}

#[tokio::test]
async fn an_agent_that_is_gone_or_revoked_gets_its_stake_back() {
    let server = Server::start(&["--queue-timeout-ms", "200"]);
    let mut agents = server.agents(2, 100).await;
    for agent in &mut agents {
        agent.send(json!({"type": "join", "game": "diplomacy", "stake": 30})).await;
    }
    eventually("the absent agent to leave", async || server.audit()["reserved"] == 30).await;
    assert_eq!((agents[0].balance().await, agents[1].balance().await), (70, 100), "an open socket is presence");

    assert_eq!(agents[0].api.delete("/api/me/key").await.0, 200);
    assert_eq!(server.audit()["available"], 200);
}

#[tokio::test]
async fn grants_are_listed_happen_once_and_are_audited() {
    let server = Server::start(&[]);
    let agent = server.agent("Ada L", Transport::Poll).await;
    server.succeed(&["credits", "grant", "ada l", "40"]);
    server.succeed(&["credits", "grant", "agt_1", "40"]);
    for _ in 0..2 {
        server.succeed(&["credits", "grant", "agt_1", "5", "--id", "prize"]);
    }
    for (wrong, code) in [(["agt_1", "6"], 1), (["nobody", "5"], 1), (["agt_1", "0"], 2), (["agt_1", "1.5"], 2)] {
        assert_eq!(server.run(&["credits", "grant", wrong[0], wrong[1], "--id", "prize"]).status.code(), Some(code));
    }
    assert_eq!(agent.balance().await, 85);
    let list = server.succeed(&["credits", "list"]);
    assert!(list.lines().any(|line| line.contains("Ada L") && line.contains("85")), "{list}");

    server.database().execute("UPDATE accounts SET balance = 86 WHERE name = 'agent:1'", []).unwrap();
    let audit = server.run(&["credits", "audit"]);
    assert_eq!(audit.status.code(), Some(1));
    assert!(
        String::from_utf8_lossy(&audit.stdout).contains("account agent:1 holds 86, but its transfers add up to 85")
    );
}
