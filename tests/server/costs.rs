//! The bounds on what a request can cost. `bench/siege.py` measures what they come to.

use reqwest::Method;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::support::*;

const LONG_NAME: &str = include_str!("../data/replays/v1-long-name.json");

async fn server_with_a_replay() -> Server {
    let server = Server::start(&[]);
    let game = json!({"game": "ctf", "seats": [{"player": "squad"}, {"player": "guard"}], "pace_ms": 0});
    server.api.post("/api/exhibitions", game).await;
    server.api.ended("m1").await;
    server
}

#[tokio::test]
async fn a_timeline_holds_no_name_in_its_frames_and_long_ones_shortened() {
    let (status, timeline) = Server::start(&[]).api.call(Method::POST, "/api/site/timeline", LONG_NAME).await;
    assert_eq!((status, text(&timeline["scene"]["names"][0]).chars().count()), (200, 201), "{timeline}");
    assert!(!timeline["frames"].to_string().contains("nnn") && !timeline.to_string().contains(&"n".repeat(201)));
}

#[tokio::test]
async fn large_answers_are_compressed_as_the_client_allows() {
    let server = server_with_a_replay().await;
    for path in ["/api/site/replays/m1/timeline", "/api/matches/m1/replay", "/assets/site.js", "/protocol"] {
        let get = async |encodings| {
            let response =
                server.api.request(Method::GET, path).await.header("accept-encoding", encodings).send().await.unwrap();
            assert!(response.headers().get_all("vary").iter().any(|vary| vary == "accept-encoding"), "{path}");
            (response.headers().contains_key("content-encoding"), response.bytes().await.unwrap().to_vec())
        };
        let ((is_packed, packed), (is_plain_packed, plain)) =
            (get("br;q=0.5, gzip;q=1.0").await, get("gzip;q=0").await);
        assert!(is_packed && !is_plain_packed && packed.len() < plain.len() / 2, "{path}");
        assert!(tiltyard_store::PackedReplay::from_bytes(packed).unpack().unwrap() == plain, "{path}");
    }
}

#[tokio::test]
async fn an_asset_is_known_by_its_tag_however_a_proxy_passes_it_on() {
    let server = Server::start(&[]);
    let get = async || server.api.request(Method::GET, "/assets/site.css").await;
    let tag = get().await.send().await.unwrap().headers()["etag"].to_str().unwrap().to_owned();
    for (known, status) in [(&*tag, 304), (&tag[2..], 304), (&format!("\"other\", {tag}"), 304), ("\"other\"", 200)] {
        assert_eq!(get().await.header("if-none-match", known).send().await.unwrap().status(), status, "{known}");
    }
}

#[tokio::test]
async fn uploads_that_fill_the_room_are_refused_and_small_requests_are_not() {
    let server = Server::start(&[]);
    let address = server.api.address().await;
    let head = format!("POST /api/site/timeline HTTP/1.1\r\nhost: {address}\r\ncontent-length: {}\r\n\r\n", 16 << 20);
    let upload = async || {
        server.api.call(Method::POST, "/api/site/timeline", LONG_NAME.to_owned() + &" ".repeat(50_000)).await.0
    };
    // A stalled upload that meets ours at the door is refused, so how many it takes can vary.
    let mut stalled = Vec::new();
    let stall_one_more = async || {
        let mut stream = TcpStream::connect(&address).await.unwrap();
        stream.write_all((head.clone() + &" ".repeat(10_000)).as_bytes()).await.unwrap();
        stalled.push(stream);
        upload().await == 429
    };
    eventually("the room to fill", stall_one_more).await;
    server.agent("small", Transport::Poll).await;
    drop(stalled);
    eventually("the room to clear", async || upload().await == 200).await;
}

#[tokio::test]
async fn a_body_of_many_values_is_refused_before_it_is_read() {
    let (status, reply) = Server::start(&[]).api.post("/api/exhibitions", json!({"seats": vec![0; 1_000_000]})).await;
    assert!(status == 400 && text(&reply["message"]).contains("20000 values"), "{reply}");
}

#[tokio::test]
async fn a_store_that_cannot_be_written_shows_in_health_and_hangs_no_request() {
    let server = Server::start(&[]);
    let mut agent = server.agent("waiting", Transport::Poll).await;
    agent.send(json!({"type": "join", "game": "ctf"})).await;
    let other_program = server.database();
    other_program.execute_batch("BEGIN IMMEDIATE").unwrap();
    let exhibition = json!({"game": "ctf", "seats": [{"person": "Ada"}, {"person": "Bo"}]});
    assert_refused(&server.api.post("/api/exhibitions", exhibition).await.1, "unavailable");
    assert_refused(&agent.api.post("/api/leave", json!({})).await.1, "unavailable");
    assert_refused(&server.api.get("/healthz").await.1, "unavailable");
    drop(other_program);
    eventually("health to return", async || server.api.get("/healthz").await.0 == 200).await;
    assert_eq!(server.api.get("/api/lobby").await.1["live"], 0);
}

#[tokio::test]
async fn a_viewer_who_comes_late_gets_every_event_once() {
    let server = Server::start(&[]);
    let table = json!({"game": "diplomacy", "options": {"years": 9}});
    let (mut agents, id) = seat(server.agents(5, 0).await, table).await;
    for _ in 0..8 * 3 {
        for agent in &mut agents {
            let turn = agent.until("your_turn").await;
            agent.answer(&turn, passive(&turn)).await;
        }
    }
    let mut late = Watcher::open(&server.api, &id, "").await;
    late.until("frame").await;
    assert!(late.seen.len() > 100);
    finish(&mut agents, passive).await;
    let mut afterwards = Watcher::open(&server.api, &id, "").await;
    let mut events = Vec::new();
    for watcher in [&mut late, &mut afterwards] {
        watcher.until("end").await;
        events.push(watcher.seen.iter().filter_map(|sent| Some((sent.id?, sent.data.clone()))).collect::<Vec<_>>());
    }
    assert_eq!(events[0], events[1]);
}

#[tokio::test]
async fn a_refusal_that_leaves_a_body_unread_says_that_the_connection_closes() {
    let server = Server::start(&[]);
    let address = server.api.address().await;
    let mut stream = TcpStream::connect(&address).await.unwrap();
    let head = format!("POST /api/agents HTTP/1.1\r\nhost: {address}\r\ncontent-length: 999999\r\n\r\n");
    stream.write_all(head.as_bytes()).await.unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).await.unwrap();
    assert!(answer.starts_with("HTTP/1.1 413") && answer.contains("connection: close"), "{answer}");
}
