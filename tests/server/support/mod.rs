mod agent;
mod server;
mod watcher;

use std::time::Duration;

pub use agent::{Agent, Transport, passive};
pub use serde_json::{Value, json};
pub use server::{Api, Server, Socket};
pub use watcher::Watcher;

/// Only a hang takes this long, even on a busy machine.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub async fn soon<T>(what: &str, future: impl Future<Output = T>) -> T {
    tokio::time::timeout(PATIENCE, future).await.unwrap_or_else(|_| panic!("gave up waiting for {what}"))
}

pub async fn eventually(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let wait = async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    soon(what, wait).await;
}

#[track_caller]
pub fn assert_refused(reply: &Value, code: &str) {
    assert_eq!((&reply["type"], &reply["code"]), (&json!("error"), &json!(code)), "{reply}");
    assert!(reply["message"].as_str().is_some_and(|message| !message.is_empty()), "{reply}");
}

pub fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap_or_else(|| panic!("not an array: {array}"))
}

pub fn text(string: &Value) -> &str {
    string.as_str().unwrap_or_else(|| panic!("not a string: {string}"))
}

/// Seats `agents` at a new private table, and returns them in seat order with the match's id.
pub async fn seat(mut agents: Vec<Agent>, table: Value) -> (Vec<Agent>, String) {
    let (status, table) = agents[0].api.post("/api/tables", table).await;
    assert_eq!(status, 201, "{table}");
    for agent in &mut agents {
        assert_eq!(
            agent.send(json!({"type": "join", "table": table["table"], "stake": table["stake"]})).await["type"],
            "queued"
        );
    }
    let mut seated = Vec::new();
    for mut agent in agents {
        seated.push((agent.until("match_start").await, agent));
    }
    seated.sort_by_key(|(start, _)| start["seat"].as_u64());
    let id = text(&seated[0].0["match_id"]).to_owned();
    (seated.into_iter().map(|(_, agent)| agent).collect(), id)
}

/// Plays every agent to the end of its match, and returns each one's `match_end`.
pub async fn finish(agents: &mut [Agent], choose: impl Fn(&Value) -> Value) -> Vec<Value> {
    futures_util::future::join_all(agents.iter_mut().map(|agent| agent.play(&choose))).await
}
