//! What only the operator may do.

use reqwest::Method;

use crate::support::*;

#[tokio::test]
async fn operator_actions_need_the_key_on_an_exposed_server() {
    // A public name exposes the server as a wider address would, and keeps the test on loopback.
    let server = Server::start(&["--public-host", "arena.test", "--turn-deadline-ms", "600000"]);
    let operator = server.operator();
    let agents = server.agents(5, 0).await;
    for agent in &agents {
        server.succeed(&["credits", "grant", &agent.name, "10"]);
    }
    let (mut agents, _) = seat(agents, json!({"game": "diplomacy", "stake": 10})).await;

    for (method, path, body) in [
        (Method::POST, "/api/operator/grants", json!({"agent": "a0", "amount": 5, "id": "gift"})),
        (Method::POST, "/api/exhibitions", json!({"game": "ctf", "seats": [{"person": "Ada"}, {"person": "Bo"}]})),
        (Method::GET, "/metrics", json!({})),
        (Method::DELETE, "/api/operator/matches/m1", json!({})),
        (Method::POST, "/api/operator/agents/a2/key", json!({})),
        (Method::DELETE, "/api/operator/agents/a1/key", json!({})),
        (Method::DELETE, "/api/operator/agents/a1/rating", json!({})),
        (Method::PUT, "/api/operator/agents/a1/rating", json!({})),
        (Method::GET, "/api/operator/audit", json!({})),
        (Method::GET, "/api/operator/actions", json!({})),
    ] {
        for stranger in [&server.api, &agents[0].api] {
            assert_refused(&stranger.call(method.clone(), path, body.to_string()).await.1, "unauthorized");
        }
        let (status, reply) = operator.call(method, path, body.to_string()).await;
        assert!(status < 300, "{path}: {reply}");
    }
    agents.sort_by(|a, b| a.name.cmp(&b.name));
    assert_eq!(agents[0].until("match_end").await["void"], "stopped by the operator");
    assert_eq!((agents[0].balance().await, agents[1].api.get("/api/me").await.0), (15, 401));
    assert_eq!(server.audit()["available"], 55);
    assert_eq!(server.api.get("/api/lobby").await.1["exhibitions"], "operator");
}

#[tokio::test]
async fn on_loopback_only_starting_a_game_needs_no_key_and_not_through_a_proxy() {
    let server = Server::start(&[]);
    server.agent("taker", Transport::Poll).await;
    let grant = json!({"agent": "taker", "amount": 5, "id": "gift"});
    assert_refused(&server.api.post("/api/operator/grants", grant.clone()).await.1, "unauthorized");
    assert_refused(&server.api.delete("/api/operator/agents/taker/key").await.1, "unauthorized");
    assert_refused(&server.api.get("/metrics").await.1, "unauthorized");
    assert_eq!(server.operator().post("/api/operator/grants", grant).await.0, 200);

    let exhibition = json!({"game": "ctf", "seats": [{"person": "Ada"}, {"source": "module.exports = () => 'up'"}]});
    assert_eq!(server.api.post("/api/exhibitions", exhibition.clone()).await.0, 201);
    let proxied = server.api.request(Method::POST, "/api/exhibitions").await.header("x-forwarded-for", "192.0.2.1");
    assert_refused(&Api::answer(proxied.json(&exhibition)).await.1, "unauthorized");
}

#[tokio::test]
async fn a_new_key_shuts_out_the_old_one_and_carries_on_its_match() {
    let mut server = Server::start(&["--turn-deadline-ms", "600000"]);
    let operator = server.operator();
    let (agents, _) = seat(server.agents(5, 0).await, json!({"game": "diplomacy"})).await;
    let (old, name) = (agents[0].api.clone(), agents[0].name.clone());
    let path = format!("/api/operator/agents/{name}/key");
    let replace = async || old.with_key(text(&operator.post(&path, json!({})).await.1["api_key"]));

    let mut thief = Agent::new(old.clone(), &name, Transport::Socket);
    let seq = thief.until("your_turn").await["seq"].clone();
    // The first poll is reminded of the open turn, and the second has to wait.
    let next = format!("/api/next?after={seq}");
    old.get(&next).await;
    let (poll, new) = tokio::join!(old.get(&next), async {
        tokio::time::sleep(std::time::Duration::from_millis(100)).await;
        replace().await
    });
    assert_refused(&poll.1, "unauthorized");
    assert_eq!(crate::limits::close_code(thief.socket.as_mut().unwrap()).await, 4001);
    assert_eq!(old.get("/api/me").await.0, 401);
    let mut owner = Agent::new(new.clone(), &name, Transport::Socket);
    let turn = owner.until("your_turn").await;
    assert_eq!(owner.answer(&turn, passive(&turn)).await["type"], "ack");

    assert_eq!(operator.delete(&path).await.0, 200);
    let newest = replace().await;
    for _ in 0..2 {
        for (api, status) in [(&old, 401), (&new, 401), (&newest, 200)] {
            assert_eq!(api.get("/api/me").await.0, status);
        }
        server.restart();
    }
    let log = operator.get("/api/operator/actions").await.1;
    let id = newest.get("/api/me").await.1["agent_id"].clone();
    let said: Vec<_> = items(&log["actions"]).iter().map(|action| text(&action["what"])).collect();
    assert_eq!(
        said,
        ["Replaced", "Revoked", "Replaced"].map(|verb| format!("{verb} the key of {name} ({}).", text(&id)))
    );
    assert_refused(&operator.post("/api/operator/agents/nobody/key", json!({})).await.1, "not_found");
}

#[tokio::test]
async fn a_clean_stop_leaves_the_store_as_one_file() {
    let mut server = Server::start(&[]);
    for run in 0..5 {
        server.agent(&format!("agent-{run}"), Transport::Poll).await;
        server
            .api
            .post("/api/exhibitions", json!({"game": "ctf", "seats": [{"player": "guard"}, {"player": "rusher"}]}))
            .await;
        assert_eq!(server.terminate().await, Some(0));
        assert!(!server.data().join("tiltyard.db-wal").exists());
        server.launch();
    }
}

#[tokio::test]
async fn exhibitions_can_be_opened_to_everyone() {
    let server = Server::start(&["--operator-key", "a key that is long enough", "--open-exhibitions"]);
    let exhibition = json!({"game": "ctf", "seats": [{"person": "Ada"}, {"person": "Bo"}]});
    assert_eq!(server.api.post("/api/exhibitions", exhibition).await.0, 201);
    assert_eq!(server.api.get("/metrics").await.0, 401);
    let metrics = server.api.with_key("a key that is long enough").get("/metrics").await.1;
    assert!(text(&metrics).contains("\ntiltyard_open_matches 1\n"), "{metrics}");
}

#[tokio::test]
async fn behind_a_proxy_limits_count_the_address_that_it_reports() {
    let server = Server::start(&["--public-host", "arena.test", "--registrations-per-hour", "1"]);
    for (name, forwarded, status) in
        [("a", "192.0.2.1", 201), ("b", "192.0.2.2", 201), ("c", "192.0.2.3, 192.0.2.1", 429)]
    {
        let request = server.api.request(Method::POST, "/api/agents").await.header("x-forwarded-for", forwarded);
        assert_eq!(Api::answer(request.json(&json!({"name": name}))).await.0, status);
    }
}
