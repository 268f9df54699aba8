//! A reader of a match's server-sent events.

use reqwest::{Method, Response};

use super::{Api, Value, soon};

#[derive(Clone, Debug)]
pub struct Sent {
    pub name: String,
    pub id: Option<usize>,
    pub data: Value,
}

pub struct Watcher {
    response: Response,
    unread: Vec<u8>,
    pub seen: Vec<Sent>,
}

impl Watcher {
    pub async fn open(api: &Api, id: &str, query: &str) -> Self {
        Self::resume(api, id, query, None).await
    }

    pub async fn resume(api: &Api, id: &str, query: &str, last_id: Option<usize>) -> Self {
        let request = api.request(Method::GET, &format!("/api/matches/{id}/events?{query}")).await;
        let request = last_id.iter().fold(request, |request, &id| request.header("last-event-id", id));
        let response = request.send().await.unwrap();
        assert_eq!(response.headers()["content-type"], "text/event-stream");
        Self { response, unread: Vec::new(), seen: Vec::new() }
    }

    pub async fn next(&mut self) -> Sent {
        loop {
            let Some(end) = self.unread.windows(2).position(|pair| pair == b"\n\n") else {
                self.unread.extend(soon("an event", self.response.chunk()).await.unwrap().expect("the stream ended"));
                continue;
            };
            let block = String::from_utf8(self.unread.drain(..end + 2).collect()).unwrap();
            let field = |name: &str| block.lines().find_map(|line| line.strip_prefix(name));
            if let (Some(name), Some(data)) = (field("event: "), field("data: ")) {
                let id = field("id: ").map(|id| id.parse().unwrap());
                self.seen.push(Sent { name: name.into(), id, data: serde_json::from_str(data).unwrap() });
                return self.seen[self.seen.len() - 1].clone();
            }
        }
    }

    pub async fn until(&mut self, name: &str) -> Value {
        loop {
            let sent = self.next().await;
            if sent.name == name {
                return sent.data;
            }
        }
    }

    pub fn events(&self) -> Vec<&Value> {
        self.seen.iter().filter(|sent| sent.name == "event").map(|sent| &sent.data).collect()
    }
}
