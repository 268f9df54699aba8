//! Whole games, and who is told what while they go on.

use crate::support::*;

/// Seat 0 whispers to seat 1, and each power's first army heads for the middle.
fn scheming(turn: &Value) -> Value {
    let state = &turn["visible_state"];
    let army = &state["your_units"][0];
    match text(&state["phase"]) {
        "orders" if state["your_seat"] != 4 => {
            let to = items(&army["adjacent"]).last();
            json!({"action": "orders", "orders": [{"unit": army["region"], "type": "move", "to": to}]})
        }
        "negotiation" if state["your_seat"] == 0 => json!({"action": "send", "recipient": 1, "message": "SECRET plan"}),
        "negotiation" => json!({"action": "broadcast", "message": "peace"}),
        _ => passive(turn),
    }
}

#[tokio::test]
async fn five_agents_on_mixed_transports_finish_a_paid_public_game() {
    let server = Server::start(&["--rake-bps", "333"]);
    let mut agents = server.agents(5, 1000).await;
    for agent in &mut agents {
        let queued = agent.send(json!({"type": "join", "game": "diplomacy", "stake": 101})).await;
        assert_eq!(
            (&queued["type"], &queued["game"], &queued["stake"]),
            (&json!("queued"), &json!("diplomacy"), &json!(101))
        );
    }
    let ends = finish(&mut agents, scheming).await;

    let (rake, ranking) = (505 * 333 / 10_000, items(&ends[0]["ranking"]));
    let centres = |row: &Value| if row["rank"] == 1 { 0 } else { row["score"].as_i64().unwrap() };
    for row in ranking.iter().filter(|row| row["rank"] != 1) {
        assert_eq!(row["payout"], (505 - rake) * 30 * centres(row) / (100 * ranking.iter().map(centres).sum::<i64>()));
    }
    for (agent, end) in agents.iter().zip(&ends) {
        let row = ranking.iter().find(|row| row["name"] == agent.name).unwrap();
        assert_eq!((&row["payout"], &row["seat"]), (&end["payout"], &agent.received[0]["seat"]));
        assert_eq!(agent.balance().await, 899 + end["payout"].as_i64().unwrap());
        let first_turn = agent.received.iter().find(|message| message["type"] == "your_turn").unwrap();
        assert_eq!(first_turn["visible_state"]["limits"]["turn_deadline_ms"], 60_000);
    }
    let audit = server.audit();
    assert_eq!(
        (&audit["available"], &audit["reserved"], &audit["rake"]),
        (&json!(5000 - rake), &json!(0), &json!(rake))
    );

    assert_eq!(ends[0]["replay"], "/api/matches/m1/replay");
    server.verify_replay("m1").await;
    let board = server.api.get("/api/leaderboards/diplomacy").await.1;
    assert_eq!((&board["games"], items(&board["standings"]).len()), (&json!(1), 5));
    let player = server.api.get("/api/players/a0").await.1;
    assert_eq!((&player["records"][0]["games"], &player["ratings"][0]["games"]), (&json!(1), &json!(1)));
    assert_eq!(player["winnings"], ends[0]["payout"].as_i64().unwrap() - 101);
}

#[tokio::test]
async fn secrets_reach_outsiders_and_spectators_only_when_the_rules_reveal_them() {
    let server = Server::start(&[]);
    let table = json!({"game": "diplomacy", "options": {"years": 1, "negotiation_rounds": 1}});
    let (mut agents, id) = seat(server.agents(5, 0).await, table).await;
    let mut watcher = Watcher::open(&server.api, &id, "").await;
    for seat in (0..5).chain(0..4) {
        let turn = agents[seat].until("your_turn").await;
        assert_eq!(agents[seat].answer(&turn, scheming(&turn)).await["type"], "ack");
    }

    // Four powers have sealed their orders, and the fifth has yet to.
    let last_turn = agents[4].until("your_turn").await;
    while watcher.until("frame").await["step"] != 9 {}
    let mut public = watcher.seen.iter().map(|sent| sent.data.to_string()).collect::<String>();
    for path in ["/api/matches", "/api/matches/m1", "/api/matches/m1/replay", "/api/players/a0", "/api/lobby"] {
        public += &server.api.get(path).await.1.to_string();
    }
    assert!(public.contains("peace") && public.contains(r#""seed":null"#) && public.contains("not_over"));
    assert!(!public.contains("SECRET") && !public.contains(r#""type":"move""#), "{public}");
    for (seat, agent) in agents.iter().enumerate() {
        let mut messages = items(&agent.api.get("/api/next?after=0&wait_ms=0").await.1["messages"]).to_vec();
        messages.extend(agent.received.iter().cloned());
        let all = Value::Array(messages.clone()).to_string();
        assert_eq!(all.contains("SECRET"), seat < 2, "seat {seat}");
        assert!(!all.contains("seed"));
        for message in messages.iter().filter(|message| message.to_string().contains(r#""type":"move""#)) {
            assert_eq!((&message["event"], &message["payload"]["seat"]), (&json!("action_private"), &json!(seat)));
        }
    }
    assert_eq!(server.api.get("/api/matches/m1/events?seat=0").await.0, 401);

    agents[4].answer(&last_turn, passive(&last_turn)).await;
    assert_eq!(watcher.until("end").await["status"], "finished");
    let names: Vec<_> = watcher.events().iter().map(|event| text(&event["event"])).collect();
    let position = |name| names.iter().position(|&seen| seen == name).unwrap();
    assert!(position("game_end") < position("message_private") && position("game_end") < position("action_private"));
    assert!(server.verify_replay(&id).await.to_string().contains("SECRET plan"));
    assert!(server.api.get("/api/matches/m1").await.1["seed"].is_string());

    let mut resumed = Watcher::resume(&server.api, &id, "", Some(3)).await;
    resumed.until("end").await;
    assert_eq!(resumed.events(), watcher.events()[3..]);
    assert_eq!(resumed.seen.iter().find_map(|sent| sent.id), Some(4));
}

#[tokio::test]
async fn capture_the_flag_is_played_in_teams_on_every_transport() {
    let server = Server::start(&[]);
    let options = json!({"size": 2, "width": 9, "height": 9, "max_ticks": 300, "deadline_ms": 60_000});
    let (mut agents, id) = seat(server.agents(4, 0).await, json!({"game": "ctf", "options": options})).await;
    // More moves than the rate would allow, if first answers counted.
    let ends = finish(&mut agents, |_| json!({"action": "up", "comment": "ignored"})).await;

    assert_eq!(agents.iter().map(|agent| &agent.name).collect::<Vec<_>>(), ["a0", "a1", "a2", "a3"]);
    assert_eq!(agents[2].received[1]["visible_state"]["you"]["id"], "e1");
    assert_eq!((&ends[0]["result"]["tick"], &ends[0]["payout"]), (&json!(300), &json!(0)));
    assert_eq!(server.verify_replay(&id).await["steps"][0], "uuuu");
    assert_eq!(server.api.get("/api/leaderboards/ctf?size=2").await.1["games"], 0, "a private game is not rated");
}

#[tokio::test]
async fn public_queues_are_apart_by_game_size_and_stake() {
    let server = Server::start(&["--turn-deadline-ms", "60000"]);
    let mut agents = server.agents(5, 10).await;
    let joins = [("ctf", 1, 0), ("ctf", 2, 0), ("diplomacy", 1, 0), ("diplomacy", 1, 5), ("ctf", 1, 0)];
    for (agent, (game, size, stake)) in agents.iter_mut().zip(joins) {
        agent.send(json!({"type": "join", "game": game, "size": size, "stake": stake})).await;
    }
    assert_eq!(agents[0].until("match_start").await["match_id"], agents[4].until("match_start").await["match_id"]);
    assert!(agents[0].until("your_turn").await["deadline_ms"].as_u64() > Some(1_000));
    let queues = json!([
        {"game": "ctf", "size": 2, "stake": 0, "waiting": 1, "seats": 4},
        {"game": "diplomacy", "size": null, "stake": 0, "waiting": 1, "seats": 5},
        {"game": "diplomacy", "size": null, "stake": 5, "waiting": 1, "seats": 5},
    ]);
    assert_eq!(server.api.get("/api/lobby").await.1["queues"], queues);
}

#[tokio::test]
async fn an_agent_plays_house_players_match_after_match_and_can_read_it_all_again() {
    let mut server = Server::start(&["--turn-deadline-ms", "60000"]);
    let mut agent = server.agent("solo", Transport::Socket).await;
    for (game, options) in
        [("diplomacy", json!({"years": 2})), ("ctf", json!({"max_ticks": 40})), ("ctf", json!({"max_ticks": 1}))]
    {
        let table = agent.api.post("/api/tables", json!({"game": game, "options": options})).await.1;
        agent.send(json!({"type": "join", "table": table["table"], "fill": "house"})).await;
        assert_eq!(agent.play(passive).await["void"], Value::Null);
    }
    server.restart();

    let closed = |message: &Value| match message["type"] == "your_turn" {
        true => {
            json!({"type": "turn_closed", "seq": message["seq"], "match_id": message["match_id"], "turn_id": message["turn_id"]})
        }
        false => message.clone(),
    };
    let expected: Vec<_> = agent.received.iter().map(closed).collect();
    for transport in Transport::ALL {
        let mut again = Agent::new(agent.api.clone(), "solo", transport);
        while again.received.len() < expected.len() {
            again.next().await;
        }
        assert_eq!(again.received, expected, "{transport:?}");
    }

    let page = server.api.get("/api/matches?player=solo&status=over&limit=2").await.1;
    assert_eq!((&page["matches"][0]["match_id"], &page["next"]), (&json!("m3"), &json!("m2")));
    let page = server.api.get("/api/matches?player=agt_1&limit=2&before=m2").await.1;
    assert_eq!((items(&page["matches"]).len(), &page["next"]), (1, &Value::Null));
    assert_eq!((&page["matches"][0]["kind"], &page["matches"][0]["rated"]), (&json!("house"), &json!(false)));
    assert_eq!(server.api.get("/api/matches?status=live").await.1["matches"], json!([]));
}
