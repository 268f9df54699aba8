//! An agent on any transport. It reconnects by itself, and checks the `seq` of all that it receives.

use futures_util::{SinkExt, StreamExt};
use reqwest::Method;
use tokio_tungstenite::tungstenite::Message;

use super::{Api, Socket, Value, items, json, soon, text};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transport {
    Socket,
    Poll,
    Mcp,
}

impl Transport {
    pub const ALL: [Self; 3] = [Self::Socket, Self::Poll, Self::Mcp];
}

pub struct Agent {
    pub api: Api,
    pub name: String,
    /// Message `seq` is at index `seq - 1`.
    pub received: Vec<Value>,
    pub socket: Option<Socket>,
    transport: Transport,
    read: usize,
}

impl Agent {
    pub fn new(api: Api, name: &str, transport: Transport) -> Self {
        Self { api, name: name.into(), received: Vec::new(), socket: None, transport, read: 0 }
    }

    /// Sends `message` until there is a reply.
    pub async fn send(&mut self, message: Value) -> Value {
        let replied = async {
            loop {
                match self.try_send(&message).await {
                    Some(reply) if reply["code"] != "unavailable" => return reply,
                    _ => self.socket = None,
                }
            }
        };
        // Boxed, or a test that sends many messages overflows its stack in a debug build.
        soon("a reply", Box::pin(replied)).await
    }

    pub async fn answer(&mut self, turn: &Value, mut action: Value) -> Value {
        action["type"] = json!("move");
        action["match_id"] = turn["match_id"].clone();
        action["turn_id"] = turn["turn_id"].clone();
        self.send(action).await
    }

    pub async fn next(&mut self) -> Value {
        while self.read == self.received.len() {
            if soon("a message", Box::pin(self.try_fetch())).await.is_none() {
                self.socket = None;
            }
        }
        self.read += 1;
        self.received[self.read - 1].clone()
    }

    pub async fn until(&mut self, kind: &str) -> Value {
        loop {
            let message = self.next().await;
            if message["type"] == kind {
                return message;
            }
        }
    }

    /// Answers each turn until the match ends. Every move must be acknowledged.
    pub async fn play(&mut self, mut choose: impl FnMut(&Value) -> Value) -> Value {
        loop {
            let message = self.next().await;
            match text(&message["type"]) {
                "match_end" => return message,
                "your_turn" => {
                    let ack = json!({"type": "ack", "match_id": message["match_id"], "turn_id": message["turn_id"]});
                    assert_eq!(self.answer(&message, choose(&message)).await, ack);
                }
                _ => {}
            }
        }
    }

    pub async fn balance(&self) -> i64 {
        self.api.get("/api/me").await.1["balance"].as_i64().unwrap()
    }

    async fn try_send(&mut self, message: &Value) -> Option<Value> {
        let kind = text(&message["type"]);
        match self.transport {
            Transport::Poll => {
                let request = self.api.request(Method::POST, &format!("/api/{kind}")).await.json(message);
                let response = request.send().await.ok()?;
                let (status, reply): (_, Value) = (response.status(), response.json().await.ok()?);
                assert_eq!(status.is_success(), reply["type"] != "error", "{status} {reply}");
                Some(reply)
            }
            Transport::Mcp => self.call_tool(kind, message).await,
            Transport::Socket => {
                self.connect().await?.send(Message::text(message.to_string())).await.ok()?;
                loop {
                    if let Some(reply) = self.read_socket().await? {
                        return Some(reply);
                    }
                }
            }
        }
    }

    async fn try_fetch(&mut self) -> Option<()> {
        let after = self.received.len();
        let page: Value = match self.transport {
            Transport::Socket => {
                self.connect().await?;
                assert_eq!(self.read_socket().await?, None, "a reply to nothing");
                return Some(());
            }
            Transport::Poll => {
                let request = self.api.request(Method::GET, &format!("/api/next?after={after}")).await;
                request.send().await.ok()?.json().await.ok()?
            }
            Transport::Mcp => self.call_tool("next", &json!({"after": after})).await?,
        };
        items(&page["messages"]).iter().for_each(|message| self.take(message.clone()));
        Some(())
    }

    async fn call_tool(&self, name: &str, arguments: &Value) -> Option<Value> {
        let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}});
        let request =
            self.api.request(Method::POST, "/mcp").await.header("accept", "application/json, text/event-stream");
        let answer: Value = request.json(&call).send().await.ok()?.json().await.ok()?;
        let reply = answer["result"]["structuredContent"].clone();
        assert_eq!(answer["result"]["isError"], reply["type"] == "error", "{answer}");
        Some(reply)
    }

    pub async fn connect(&mut self) -> Option<&mut Socket> {
        if self.socket.is_none() {
            let hello = json!({"type": "hello", "api_key": self.api.key, "after": self.received.len()});
            self.socket.insert(self.api.socket().await?).send(Message::text(hello.to_string())).await.ok()?;
            let welcome = self.read_socket().await?.expect("`welcome` comes first");
            assert_eq!((&welcome["type"], &welcome["name"]), (&json!("welcome"), &json!(self.name)));
        }
        self.socket.as_mut()
    }

    /// Reads one message, and returns it if it is a reply.
    async fn read_socket(&mut self) -> Option<Option<Value>> {
        loop {
            let Message::Text(text) = self.socket.as_mut()?.next().await?.ok()? else { continue };
            let message: Value = serde_json::from_str(&text).unwrap();
            if message.get("seq").is_none() || message["type"] == "welcome" {
                return Some(Some(message));
            }
            self.take(message);
            return Some(None);
        }
    }

    fn take(&mut self, message: Value) {
        let seq = message["seq"].as_u64().unwrap() as usize;
        if seq == self.received.len() + 1 {
            return self.received.push(message);
        }
        assert_eq!(
            (seq, &message["type"]),
            (self.received.len(), &json!("your_turn")),
            "only the open turn comes twice"
        );
        assert_eq!(message["visible_state"], self.received[seq - 1]["visible_state"]);
    }
}

/// A move that does nothing, in either game.
pub fn passive(turn: &Value) -> Value {
    match turn["visible_state"]["phase"].as_str() {
        Some("orders") => json!({"action": "orders", "orders": []}),
        Some(_) => json!({"action": "pass"}),
        None => json!({"action": "stay"}),
    }
}
