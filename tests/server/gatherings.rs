//! Exhibitions that people and agents are invited to.

use futures_util::{SinkExt, StreamExt};

use crate::support::*;

struct Gathering {
    path: String,
    host: Api,
    invitations: Value,
}

async fn gather(server: &Server, exhibition: Value) -> Gathering {
    let (status, invited) = server.api.post("/api/gatherings", exhibition).await;
    assert_eq!(status, 201, "{invited}");
    let path = format!("/api/gatherings/{}", text(&invited["gathering"]));
    Gathering { path, host: server.api.with_key(text(&invited["key"])), invitations: invited["invitations"].clone() }
}

impl Gathering {
    async fn post(&self, api: &Api, route: &str, body: Value) -> Value {
        api.post(&format!("{}/{route}", self.path), body).await.1
    }

    async fn arrive(&self, api: &Api, seat: usize, name: &str) -> Value {
        self.post(api, "guests", json!({"invitation": self.invitations[seat], "name": name})).await
    }
}

fn diplomacy(first_seats: [Value; 2]) -> Value {
    let seats: Vec<_> = first_seats.into_iter().chain(vec![json!({"player": "still"}); 3]).collect();
    json!({"game": "diplomacy", "seats": seats, "pace_ms": 0, "options": {"years": 1, "negotiation_rounds": 1}})
}

#[tokio::test]
async fn each_key_reaches_its_own_seat_and_no_other() {
    let mut server = Server::start(&[]);
    let gathering = gather(&server, diplomacy([json!({"open": "guest"}), json!({"person": "Host"})])).await;
    assert_refused(&gathering.post(&gathering.host, "start", json!({})).await, "bad_message");
    assert_refused(&gathering.arrive(&gathering.host, 0, "Twin").await, "bad_message");
    assert_refused(&gathering.arrive(&server.api, 0, "\u{202e}").await, "bad_message");
    let guest = server.api.with_key(text(&gathering.arrive(&server.api, 0, "Ada").await["key"]));
    for route in ["start", "invitations/1"] {
        assert_refused(&gathering.post(&guest, route, json!({})).await, "unauthorized");
    }
    assert_refused(&guest.delete(&gathering.path).await.1, "unauthorized");
    assert_refused(&server.api.get(&gathering.path).await.1, "unauthorized");
    server.restart();
    for _ in 0..2 {
        assert_eq!(gathering.post(&gathering.host, "start", json!({})).await, json!({"match_id": "m1"}));
    }

    let invited = server.api.with_key(text(&gathering.invitations[0]));
    assert_eq!(gathering.host.get("/api/matches/m1/events?seat=0").await.0, 403);
    assert_eq!(guest.get("/api/matches/m1/events?seat=1").await.0, 403);
    assert_eq!(invited.get("/api/matches/m1/events?seat=0").await.0, 401);
    assert_refused(&guest.delete("/api/matches/m1").await.1, "unauthorized");
    let mut watcher = Watcher::open(&guest, "m1", "seat=0").await;
    let pass = json!({"turn_id": watcher.until("turn").await["turn_id"], "action": "pass"});
    assert_refused(&gathering.host.post("/api/matches/m1/move", pass.clone()).await.1, "not_your_turn");

    let heir = server.api.with_key(text(&gathering.arrive(&server.api, 0, "Ignored").await["key"]));
    watcher.until("unseated").await;
    assert_refused(&guest.post("/api/matches/m1/move", pass.clone()).await.1, "unauthorized");
    assert_eq!(heir.post("/api/matches/m1/move", pass).await.1["type"], "ack");
    assert_eq!(heir.get(&gathering.path).await.1["seats"][0]["name"], "Ada");
}

#[tokio::test]
async fn an_open_seat_takes_one_agent_and_keeps_its_hosted_bots_log_from_the_host() {
    let mut server = Server::start(&[]);
    let seats = json!([{"open": "agent"}, {"player": "still"}]);
    let gathering =
        gather(&server, json!({"game": "ctf", "seats": seats, "pace_ms": 0, "options": {"max_ticks": 2}})).await;
    let (first, second) =
        (server.agent("first", Transport::Poll).await.api, server.agent("second", Transport::Poll).await.api);
    first
        .call(
            reqwest::Method::PUT,
            "/api/bots/mine?game=ctf",
            "module.exports = () => { console.log('my plan'); return 'up'; };",
        )
        .await;
    let old = json!({"table": gathering.invitations[0]});
    assert_eq!(second.post("/api/join", old.clone()).await.1["type"], "queued");
    assert_refused(&first.post("/api/join", old.clone()).await.1, "forbidden");

    let table = gathering.post(&gathering.host, "invitations/0", json!({})).await["invitation"].clone();
    assert_refused(&second.post("/api/join", old).await.1, "not_found");
    assert_refused(&first.post("/api/join", json!({"table": table, "fill": "house"})).await.1, "bad_message");
    assert_refused(&first.post("/api/join", json!({"table": table, "bot": "mine", "games": 2})).await.1, "bad_message");
    assert_eq!(first.post("/api/join", json!({"table": table, "bot": "mine"})).await.1["type"], "queued");
    server.restart();
    assert_eq!(gathering.host.get(&gathering.path).await.1["seats"][0]["name"], "first");
    gathering.post(&gathering.host, "start", json!({})).await;
    assert_eq!(server.api.ended("m1").await["seats"][0]["kind"], "hosted");
    assert_refused(&second.post("/api/join", json!({"table": table})).await.1, "not_found");
    for (reader, may_read) in [(&first, true), (&gathering.host, false)] {
        assert_eq!(reader.get("/api/matches/m1/replay").await.1.to_string().contains("my plan"), may_read);
    }
}

#[tokio::test]
async fn a_wrong_set_up_is_refused_before_anyone_is_invited() {
    let server = Server::start(&[]);
    let guest = || json!({"open": "guest"});
    let mut series = diplomacy([guest(), json!({"open": "agent"})]);
    series["series"] = 3.into();
    for (route, exhibition, cause) in [
        ("gatherings", series, "series"),
        ("gatherings", diplomacy([guest(), json!({"player": "nobody"})]), "nobody"),
        ("gatherings", diplomacy([guest(), json!({"open": "guest", "person": "Ada"})]), "no other field"),
        ("gatherings", diplomacy([json!({"person": "Ada"}), json!({"person": "Bo"})]), "secrets"),
        ("exhibitions", diplomacy([guest(), guest()]), "/api/gatherings"),
    ] {
        let (status, refusal) = server.api.post(&format!("/api/{route}"), exhibition).await;
        assert!(status >= 400 && text(&refusal["message"]).contains(cause), "{refusal}");
    }
}

#[tokio::test]
async fn an_invitation_expires_after_a_week_unless_its_game_is_on() {
    let server = Server::start(&[]);
    let exhibition = diplomacy([json!({"open": "guest"}), json!({"person": "Host"})]);
    let (idle, playing) = (gather(&server, exhibition.clone()).await, gather(&server, exhibition).await);
    playing.arrive(&server.api, 0, "Ada").await;
    playing.post(&playing.host, "start", json!({})).await;
    server.database().execute("UPDATE gatherings SET created_at = created_at - 7 * 86400000 - 1", []).unwrap();
    assert!(text(&idle.arrive(&server.api, 0, "Ada").await["message"]).contains("expired"));
    assert_eq!(playing.arrive(&server.api, 0, "Ada").await["seat"], 0);
}

#[tokio::test]
async fn an_agent_that_waits_on_a_socket_hears_that_the_game_is_off() {
    let server = Server::start(&[]);
    let gathering = gather(&server, diplomacy([json!({"open": "agent"}), json!({"person": "Host"})])).await;
    let (key, mut socket) = (server.agent("waiter", Transport::Poll).await.api.key, server.api.socket().await.unwrap());
    for message in
        [json!({"type": "hello", "api_key": key}), json!({"type": "join", "table": gathering.invitations[0]})]
    {
        socket.send(message.to_string().into()).await.unwrap();
    }
    let mut next =
        async || soon("a message", socket.next()).await.unwrap().unwrap().to_string().parse::<Value>().unwrap();
    assert_eq!([next().await["type"].take(), next().await["type"].take()], ["welcome", "queued"]);
    gathering.host.delete(&gathering.path).await;
    assert_refused(&next().await, "not_found");
}
