//! Bad input: each kind gets its refusal, and the server carries on.

use futures_util::{SinkExt, StreamExt};
use reqwest::Method;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;

use crate::support::*;

async fn reply(socket: &mut Socket, message: Message) -> Value {
    socket.send(message).await.unwrap();
    serde_json::from_str(soon("a reply", socket.next()).await.unwrap().unwrap().to_text().unwrap()).unwrap()
}

pub async fn close_code(socket: &mut Socket) -> u16 {
    loop {
        if let Message::Close(close) = soon("the close", socket.next()).await.unwrap().unwrap() {
            return close.unwrap().code.into();
        }
    }
}

/// Sends `request` as it is, and returns the start of the answer.
async fn raw(server: &Server, request: &str) -> String {
    let mut stream = TcpStream::connect(server.api.address().await).await.unwrap();
    stream.write_all(request.as_bytes()).await.unwrap();
    let mut status_line = [0; 12];
    soon("an answer", stream.read_exact(&mut status_line)).await.unwrap();
    String::from_utf8_lossy(&status_line).into()
}

#[tokio::test]
async fn malformed_messages_are_refused_and_touch_no_game() {
    let server = Server::start(&[]);
    let table = json!({"game": "ctf", "options": {"max_ticks": 2, "deadline_ms": 600_000}});
    let (mut players, id) = seat(server.agents(2, 0).await, table).await;
    let mut sender = server.agent("sender", Transport::Socket).await;
    let nested = format!(r#"{{"type":"join","game":{}{}}}"#, "[".repeat(20_000), "]".repeat(20_000));
    for message in [
        "",
        "{",
        "null",
        "[]",
        "7",
        "\0",
        r#"{"type":7}"#,
        r#"{"type":"join"}"#,
        r#"{"type":"join","game":"chess"}"#,
        r#"{"type":"join","game":"ctf","size":0}"#,
        r#"{"type":"join","game":"ctf","size":1e99}"#,
        r#"{"type":"join","game":"\ud800"}"#,
        r#"{"type":"move","match_id":"m1","turn_id":-1}"#,
        r#"{"type":"move","match_id":["m1"],"turn_id":1}"#,
        &nested,
    ] {
        assert_refused(&reply(sender.connect().await.unwrap(), Message::text(message)).await, "bad_message");
        for path in ["/api/join", "/api/move"] {
            let (status, refusal) = sender.api.call(Method::POST, path, message.to_owned()).await;
            assert_eq!(status, 400, "{path} {refusal}");
        }
        let request =
            server.api.request(Method::POST, "/mcp").await.header("accept", "application/json, text/event-stream");
        let (status, _) =
            Api::answer(request.header("content-type", "application/json").body(message.to_owned())).await;
        assert!((400..500).contains(&status), "{status}");
    }
    assert_refused(&reply(sender.connect().await.unwrap(), Message::binary(vec![0xff, 0])).await, "bad_message");
    for path in
        ["/api/next?after=-1", "/api/next?wait_ms=soon", "/api/matches?before=x", "/api/matches?limit=-1", "/ws"]
    {
        assert_refused(&sender.api.get(path).await.1, "bad_message");
    }
    for path in [
        "/api/matches/m99",
        "/api/matches/%00",
        "/api/matches/m99/events",
        "/api/players/'%20OR%201",
        "/api/x",
        "/rules/go",
    ] {
        assert_refused(&sender.api.get(path).await.1, "not_found");
    }
    let far = format!("/api/next?after={}&wait_ms=0", u64::MAX);
    assert_eq!(sender.api.get(&far).await.1, json!({"messages": []}));
    assert_eq!(raw(&server, "not HTTP at all\r\n\r\n").await, "HTTP/1.1 400");

    finish(&mut players, passive).await;
    assert_eq!(server.verify_replay(&id).await["faults"], json!([]));
}

#[tokio::test]
async fn what_is_too_large_is_refused_before_it_is_read() {
    let server = Server::start(&[]);
    let mut agent = server.agent("agent", Transport::Socket).await;
    let padded = |bytes: usize| format!(r#"{{"type":"leave"{}}}"#, " ".repeat(bytes - 16));
    assert_eq!(reply(agent.connect().await.unwrap(), Message::text(padded(64 << 10))).await["type"], "left");
    assert_eq!(agent.api.call(Method::POST, "/api/leave", padded(64 << 10)).await.0, 200);
    for bytes in [(64 << 10) + 1, 1 << 20] {
        assert_refused(&agent.api.call(Method::POST, "/api/leave", padded(bytes)).await.1, "too_large");
        let socket = agent.connect().await.unwrap();
        assert_refused(&reply(socket, Message::text(padded(bytes))).await, "too_large");
        assert_eq!(close_code(socket).await, 1009);
        agent.socket = None;
    }
    let long = json!({"action": "pass", "comment": "x".repeat(5_000)});
    assert_refused(&agent.answer(&json!({"match_id": "m1", "turn_id": 1}), long).await, "too_large");

    let promised = "POST /api/agents HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999999999\r\n\r\n";
    assert_eq!(raw(&server, promised).await, "HTTP/1.1 413");
    assert_eq!(raw(&server, &format!("GET / HTTP/1.1\r\nX: {}\r\n\r\n", "x".repeat(100_000))).await, "HTTP/1.1 431");
}

#[tokio::test]
async fn a_flood_is_refused_then_cut_off_and_costs_others_nothing() {
    let server = Server::start(&[]);
    let mut agents = server.agents(2, 0).await;
    agents[0].connect().await;
    let (mut sink, stream) = agents[0].socket.take().unwrap().split();
    let flood = async {
        for _ in 0..10_000 {
            let _ = sink.send(Message::text("{}")).await;
        }
    };
    let ((), replies) = tokio::join!(
        flood,
        soon("the close", stream.filter_map(|frame| std::future::ready(frame.ok())).collect::<Vec<_>>())
    );
    let refused = replies.iter().filter(|reply| reply.to_text().unwrap().contains("rate_limited")).count();
    assert!(refused >= 2_000 && replies.len() < 10_000, "{refused} of {}", replies.len());
    assert!(replies[..199].iter().all(|reply| reply.to_text().unwrap().contains("bad_message")));
    assert_eq!(agents[1].send(json!({"type": "leave"})).await["type"], "left");
}

#[tokio::test]
async fn names_and_registrations_have_limits() {
    let server = Server::start(&["--registrations-per-hour", "3"]);
    let register = async |name: Value| server.api.post("/api/agents", json!({"name": name})).await.1;
    for name in [
        json!(""),
        json!("  "),
        json!("x".repeat(65)),
        json!("a\nb"),
        json!("\u{1b}[2J"),
        json!("a\u{202e}"),
        json!("agt_9"),
        json!(7),
    ] {
        assert_refused(&register(name).await, "bad_message");
    }
    assert_eq!(register(json!(" <b>Zoë'; --</b> ")).await["name"], "<b>Zoë'; --</b>");
    assert_refused(&register(json!("<B>ZOË'; --</B>")).await, "name_taken");
    assert_eq!(register(json!("third")).await["agent_id"], "agt_2");
    assert_refused(&register(json!("fourth")).await, "rate_limited");
}

#[tokio::test]
async fn a_connection_over_the_limit_is_refused_until_one_closes() {
    let server = Server::start(&["--max-connections", "3"]);
    let mut sockets = Vec::new();
    for _ in 0..3 {
        sockets.push(server.api.socket().await.unwrap());
    }
    assert_refused(&server.api.get("/healthz").await.1, "rate_limited");
    sockets.pop();
    eventually("room for a connection", async || server.api.get("/healthz").await.0 == 200).await;
}

#[tokio::test]
async fn a_key_is_stored_hashed_and_a_wrong_or_revoked_one_is_refused() {
    let mut server = Server::start(&[]);
    let mut agent = server.agent("agent", Transport::Socket).await;
    let key = agent.api.key.clone().unwrap();
    for file in std::fs::read_dir(server.data()).unwrap() {
        assert!(!String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap()).contains(&key[4..]));
    }
    agent.connect().await;
    assert_eq!(agent.api.delete("/api/me/key").await.0, 200);
    assert_eq!(close_code(agent.socket.as_mut().unwrap()).await, 4001);

    for restart in [false, true] {
        if restart {
            server.restart();
        }
        for api in [server.api.clone(), server.api.with_key("tya_wrong"), agent.api.clone()] {
            assert_eq!(api.get("/api/next?wait_ms=0").await.0, 401);
            let mut socket = api.socket().await.unwrap();
            let hello = json!({"type": "hello", "api_key": api.key});
            assert_refused(&reply(&mut socket, Message::text(hello.to_string())).await, "unauthorized");
            assert_eq!(close_code(&mut socket).await, 4001);
            assert_refused(&Agent::new(api, "", Transport::Mcp).send(json!({"type": "me"})).await, "unauthorized");
        }
    }
    let mut socket = server.api.socket().await.unwrap();
    assert_refused(&reply(&mut socket, Message::text(r#"{"type":"leave"}"#)).await, "unauthorized");
}

#[tokio::test]
async fn another_sites_page_cannot_drive_the_server() {
    let server = Server::start(&[]);
    let own = server.api.address().await;
    let upgrade = "Connection: upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";
    for route in [
        "POST /api/agents",
        "POST /api/exhibitions",
        "POST /api/operator/grants",
        "POST /mcp",
        "GET /ws",
        "GET /api/matches",
        "GET /",
    ] {
        for (host, origin, is_refused) in [
            (&*own, &*format!("http://{own}"), false),
            (&own, "http://other.test", true),
            (&own, "null", true),
            ("other.test", "http://other.test", true),
        ] {
            let request =
                format!("{route} HTTP/1.1\r\nHost: {host}\r\nOrigin: {origin}\r\n{upgrade}Content-Length: 0\r\n\r\n");
            assert_eq!(raw(&server, &request).await == "HTTP/1.1 403", is_refused, "{request}");
        }
    }
}
