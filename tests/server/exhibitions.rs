//! Games that are started from the site.

use crate::support::*;

const UP: &str = "module.exports = () => 'up';";

async fn start(server: &Server, exhibition: Value) -> (Api, Value) {
    let (status, started) = server.api.post("/api/exhibitions", exhibition).await;
    assert_eq!(status, 201, "{started}");
    (server.api.with_key(text(&started["key"])), started)
}

fn names(summary: &Value) -> Vec<&str> {
    items(&summary["seats"]).iter().map(|seat| text(&seat["name"])).collect()
}

#[tokio::test]
async fn an_instant_series_swaps_sides_and_agrees_with_the_command_line() {
    let server = Server::start(&[]);
    let seats = json!([{"player": "rusher"}, {"player": "guard"}, {"player": "guard"}]);
    let options = json!({"max_ticks": 80});
    let exhibition =
        json!({"game": "ctf", "seats": seats, "west": 1, "seed": 7, "series": 3, "pace_ms": 0, "options": options});
    assert_eq!(start(&server, exhibition).await.1["matches"], json!(["m1", "m2", "m3"]));
    let last = Watcher::open(&server.api, "m3", "").await.until("end").await;
    assert_eq!((&last["rated"], &last["series"]["index"]), (&json!(false), &json!(2)));

    for (id, west, east, seed) in [
        ("m1", "rusher", "guard,guard", "7"),
        ("m2", "guard,guard", "rusher", "7"),
        ("m3", "rusher", "guard,guard", "8"),
    ] {
        let played = server.api.ended(id).await;
        assert_eq!(names(&played).join(","), format!("{west},{east}"));
        assert_eq!((&played["size"], text(&played["seed"])), (&json!(west.split(',').count()), seed));
        let arguments = [
            "match",
            "ctf",
            "--west",
            west,
            "--east",
            east,
            "--size",
            "1",
            "--seed",
            seed,
            "--max-ticks",
            "80",
            "--json",
        ];
        let local: Value = serde_json::from_str(&server.succeed(&arguments)).unwrap();
        assert_eq!(played["outcome"]["result"], local["result"]);
        assert_eq!(server.verify_replay(id).await["steps"], local["moves"]);
    }
    assert_eq!(server.api.get("/api/players/guard").await.1["records"][0]["games"], 3);
}

#[tokio::test]
async fn two_people_steer_by_holding_keys_and_a_missed_tick_is_no_fault() {
    let server = Server::start(&[]);
    let seats = json!([{"person": "Ada"}, {"person": "Bo"}, {"person": "Idle"}, {"name": "mine", "source": UP}]);
    let (owner, _) =
        start(&server, json!({"game": "ctf", "seats": seats, "pace_ms": 5000, "options": {"max_ticks": 4}})).await;
    let hold = async |api: &Api, seat: u8, action: &str| {
        api.post("/api/matches/m1/hold", json!({"seat": seat, "action": action})).await.1
    };
    for (seat, action) in [(0, "right"), (1, "down"), (1, "stay")] {
        assert_eq!(hold(&owner, seat, action).await, json!({}));
    }
    assert_refused(&hold(&server.api.with_key("guess"), 0, "left").await, "unauthorized");
    assert_refused(&hold(&owner, 3, "left").await, "not_your_turn");
    assert_refused(&hold(&owner, 200, "left").await, "not_your_turn");
    assert_refused(&hold(&owner, 0, "jump").await, "illegal_move");

    owner.post("/api/matches/m1/pace", json!({"pace_ms": 0})).await;
    server.api.ended("m1").await;
    let replay = server.verify_replay("m1").await;
    assert_eq!((&replay["steps"], &replay["faults"]), (&json!(["rdsu", "rssu", "rssu", "rssu"]), &json!([])));
}

#[tokio::test]
async fn a_person_plays_diplomacy_to_its_end_through_a_reload_and_a_restart() {
    let mut server = Server::start(&[]);
    let seats = json!([{"player": "greedy"}, {"person": "Ada"}, {"player": "random"}, {"player": "greedy"}, {"player": "random"}]);
    let (owner, started) =
        start(&server, json!({"game": "diplomacy", "seats": seats, "pace_ms": 0, "options": {"years": 2}})).await;
    let as_ada = format!("seat=1&key={}", text(&started["key"]));
    assert_eq!(server.api.get(&format!("/api/matches/m1/events?{}", as_ada.replace("seat=1", "seat=0"))).await.0, 403);

    for turns in 0..6 {
        let mut watcher = Watcher::open(&server.api, "m1", &as_ada).await;
        let turn = watcher.until("turn").await;
        assert!(turn["deadline_ms"].as_u64() > Some(0));
        assert_eq!(watcher.events().iter().any(|event| event["event"] == "action_private"), turns > 2);
        if turns == 3 {
            server.restart();
        }
        let mut action = passive(&turn);
        action["turn_id"] = turn["turn_id"].clone();
        let illegal = json!({"turn_id": turn["turn_id"], "action": "fly"});
        assert_refused(&owner.post("/api/matches/m1/move", illegal).await.1, "illegal_move");
        assert_refused(&server.api.post("/api/matches/m1/move", action.clone()).await.1, "unauthorized");
        assert_eq!(owner.post("/api/matches/m1/move", action).await.1["type"], "ack");
    }
    assert_eq!(server.api.ended("m1").await["status"], "finished");
    server.verify_replay("m1").await;
}

#[tokio::test]
async fn stopping_voids_what_is_left_of_a_series() {
    let mut server = Server::start(&[]);
    let seats = json!([{"person": "Ada"}, {"person": "Bo"}]);
    let (owner, _) = start(&server, json!({"game": "ctf", "seats": seats, "series": 3})).await;
    server.restart();
    assert_eq!(server.api.get("/api/matches/m2").await.1["status"], "waiting");
    assert_eq!(items(&server.api.get("/api/matches?status=live").await.1["matches"]).len(), 1);
    assert_refused(&server.api.delete("/api/matches/m1").await.1, "unauthorized");
    assert_eq!(owner.delete("/api/matches/m1").await.0, 200);
    for id in ["m1", "m2", "m3"] {
        assert_eq!(Watcher::open(&server.api, id, "").await.until("end").await["status"], "void");
    }
}

#[tokio::test]
async fn a_series_is_paced_and_stopped_by_the_id_of_a_game_that_is_over() {
    let server = Server::start(&[]);
    let seats = json!([{"player": "still"}, {"player": "still"}]);
    let (owner, _) =
        start(&server, json!({"game": "ctf", "seats": seats, "series": 5, "options": {"max_ticks": 1}})).await;
    server.api.ended("m1").await;
    assert_eq!(owner.post("/api/matches/m1/pace", json!({"pace_ms": 5000})).await.0, 200);
    assert_refused(&server.api.delete("/api/matches/m1").await.1, "unauthorized");
    assert_eq!(owner.delete("/api/matches/m1").await.0, 200);
    assert_eq!(server.api.ended("m5").await["status"], "void");
    assert_refused(&owner.delete("/api/matches/m1").await.1, "stale_turn");
}

#[tokio::test]
async fn a_client_can_name_a_roster_bot_but_no_file_program_or_model() {
    let server = Server::start(&[]);
    let file = server.data().join("local.js");
    std::fs::write(&file, UP).unwrap();
    let against = |player: &str| json!({"game": "ctf", "seats": [{"player": player}, {"player": "guard"}], "pace_ms": 0, "options": {"max_ticks": 1}});
    let mut agent = server.agent("agent", Transport::Poll).await;
    for player in [
        "exec:touch started",
        "llm:openai/model",
        "local.js",
        "./local.js",
        file.to_str().unwrap(),
        "x=local.js",
        "local",
    ] {
        assert_refused(&server.api.post("/api/exhibitions", against(player)).await.1, "not_found");
        assert_refused(&agent.send(json!({"type": "join", "game": "ctf", "fill": player})).await, "bad_message");
        assert_refused(&agent.send(json!({"type": "join", "game": "ctf", "bot": player})).await, "not_found");
        let table = json!({"game": "diplomacy", "options": {"map": player}});
        assert_refused(&agent.api.post("/api/tables", table).await.1, "bad_message");
    }
    assert!(!server.data().join("started").exists());

    server.succeed(&["bot", "add", "local.js"]);
    start(&server, against("local")).await;
    assert_eq!(server.api.ended("m1").await["seats"][0]["kind"], "roster");
}

#[tokio::test]
async fn a_wrong_set_up_is_refused_with_its_cause() {
    let server = Server::start(&[]);
    let people = |count| json!(vec![json!({"person": "Ada"}); count]);
    for (change, cause) in [
        (json!({"series": 2}), "series"),
        (json!({"pace_ms": 5001}), "pace_ms"),
        (json!({"seed": -1}), "seed"),
        (json!({"speed": 1}), "speed"),
        (json!({"options": {"width": 10}}), "width"),
        (json!({"options": {"max_ticks": 10_001}}), "max_ticks"),
        (json!({"options": {"years": 1}}), "years"),
        (json!({"seats": [{}, {}]}), "player"),
        (json!({"seats": people(0)}), ""),
        (json!({"seats": people(9)}), ""),
        (json!({"seats": people(300)}), "300"),
        (json!({"west": 200}), ""),
        (json!({"game": "diplomacy"}), ""),
    ] {
        let mut exhibition = json!({"game": "ctf", "seats": people(2)});
        exhibition.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
        let refusal = server.api.post("/api/exhibitions", exhibition).await.1;
        assert_refused(&refusal, "bad_message");
        assert!(text(&refusal["message"]).contains(cause), "{change}: {refusal}");
    }

    let series = json!({"game": "ctf", "seats": people(2), "series": 5});
    for _ in 0..12 {
        start(&server, series.clone()).await;
    }
    assert_refused(&server.api.post("/api/exhibitions", series).await.1, "rate_limited");
}

#[tokio::test]
async fn rules_and_maps_are_chosen_by_name() {
    let server = Server::start(&[]);
    let exhibition = |game: &str, seats: usize, options: Value| json!({"game": game, "seats": vec![json!({"player": "still"}); seats], "pace_ms": 0, "options": options});
    start(&server, exhibition("ctf", 2, json!({"rules": "ctf-2", "max_ticks": 5}))).await;
    start(&server, exhibition("diplomacy", 5, json!({"map": "wheel", "years": 1}))).await;
    for id in ["m1", "m2"] {
        server.api.ended(id).await;
    }
    assert_eq!(server.verify_replay("m1").await["rules_version"], "ctf-2");
    assert_eq!(server.verify_replay("m2").await["config"]["map"]["name"], "The Wheel");
    for (wrong, known) in [
        (exhibition("ctf", 2, json!({"rules": "ctf-3"})), "ctf-2"),
        (exhibition("diplomacy", 5, json!({"map": "/etc/hostname"})), "ring, wheel"),
        (exhibition("diplomacy", 5, json!({"map": {"regions": []}})), "ring, wheel"),
    ] {
        let (status, reply) = server.api.post("/api/exhibitions", wrong).await;
        assert!(status == 400 && reply.to_string().contains(known), "{reply}");
    }
}
