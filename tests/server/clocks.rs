//! Deadlines and heartbeats at their real lengths, on a server inside the test whose clock is moved by hand.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tempfile::TempDir;
use tiltyard_server::Settings;
use tokio_tungstenite::tungstenite::Message;

use crate::support::{Socket, Value, json};

/// Returns an agent's socket, after its `welcome`.
async fn connect() -> (Socket, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let settings = Settings { listen: "127.0.0.1:0".parse().unwrap(), ..Settings::new(folder.path()) };
    let server = tiltyard_server::Server::start(settings, tiltyard_players::Host::default()).await.unwrap();
    let address = server.address();
    tokio::spawn(server.run(Box::pin(std::future::pending())));
    #[allow(deprecated, reason = "ring is the provider that the binary uses")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let registering = client.post(format!("http://{address}/api/agents")).json(&json!({"name": "ada"}));
    let registered: Value = registering.send().await.unwrap().json().await.unwrap();
    let (mut socket, _) = tokio_tungstenite::connect_async(format!("ws://{address}/ws")).await.unwrap();
    send(&mut socket, json!({"type": "hello", "api_key": registered["api_key"]})).await;
    until(&mut socket, &["welcome"]).await;
    (socket, folder)
}

/// The clock stays paused only for the jump, since it would otherwise run ahead of the sockets and the disk.
async fn skip(seconds: u64) {
    tokio::time::pause();
    tokio::time::advance(Duration::from_secs(seconds)).await;
    tokio::time::resume();
    tokio::time::sleep(Duration::from_millis(20)).await;
}

async fn send(socket: &mut Socket, message: Value) {
    socket.send(Message::text(message.to_string())).await.unwrap();
}

async fn until(socket: &mut Socket, kinds: &[&str]) -> Value {
    loop {
        let Message::Text(text) = socket.next().await.unwrap().unwrap() else { continue };
        let message: Value = serde_json::from_str(&text).unwrap();
        if kinds.iter().any(|kind| message["type"] == *kind) {
            return message;
        }
    }
}

#[tokio::test]
async fn a_public_turn_of_diplomacy_lasts_a_minute() {
    let (mut socket, _folder) = connect().await;
    send(&mut socket, json!({"type": "join", "game": "diplomacy", "fill": "house"})).await;
    for (seconds, code) in [(45, Value::Null), (61, json!("stale_turn"))] {
        let turn = until(&mut socket, &["your_turn"]).await;
        skip(seconds).await;
        send(&mut socket, json!({"type": "move", "match_id": "m1", "turn_id": turn["turn_id"], "action": "pass"}))
            .await;
        assert_eq!(until(&mut socket, &["ack", "error"]).await["code"], code, "after {seconds} s");
    }
}

#[tokio::test]
async fn a_socket_lives_while_it_answers_pings_and_is_closed_after_three_that_it_does_not() {
    let (mut socket, _folder) = connect().await;
    for _ in 0..6 {
        skip(15).await;
        assert!(socket.next().await.unwrap().unwrap().is_ping());
        send(&mut socket, json!({"type": "leave"})).await;
        until(&mut socket, &["left"]).await;
    }
    for _ in 0..4 {
        skip(15).await;
    }
    // Read past the library, which would answer the pings.
    let mut bytes = Vec::new();
    tokio::io::AsyncReadExt::read_to_end(socket.get_mut(), &mut bytes).await.unwrap();
    let (ping, close) = ([0x89, 0], [0x88, 25, 0x03, 0xf0]);
    assert_eq!(bytes, [&ping.repeat(3), &close[..], b"no answer to heartbeats"].concat());
}
