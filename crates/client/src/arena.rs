//! An arena's address, and what is asked of it over plain HTTP.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use reqwest::{Client, RequestBuilder, Url};
use serde::Deserialize;
use tiltyard_game::{Json, Replay};
use tiltyard_protocol::{Code, Refusal, Register, Registration, Welcome};

use crate::{Error, runtime};

const REQUEST_TIME: Duration = Duration::from_secs(20);

/// Where an arena is: `http://HOST:PORT`, perhaps with a path, and without a final slash.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arena(String);

impl Arena {
    /// The address of one of the arena's pages.
    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.0)
    }

    /// The replay of a match that is over.
    pub fn replay(&self, match_id: &str) -> Result<Replay, Error> {
        let answer = self.request(|client| client.get(self.url(&format!("/api/matches/{match_id}/replay"))))?;
        Replay::parse(&answer.to_string()).map_err(|error| self.unreachable(error))
    }

    /// The name of the agent that has `key`.
    pub fn name_of(&self, key: &str) -> Result<String, Error> {
        let answer = self.request(|client| client.get(self.url("/api/me")).bearer_auth(key))?;
        Ok(Welcome::deserialize(answer).map_err(|error| self.unreachable(error))?.name)
    }

    pub(crate) fn socket_url(&self) -> String {
        self.url("/ws").replacen("http", "ws", 1)
    }

    /// Registers an agent, and returns its key.
    pub(crate) fn register(&self, name: &str) -> Result<String, Error> {
        let answer =
            self.request(|client| client.post(self.url("/api/agents")).json(&Register { name: name.into() }))?;
        Ok(Registration::deserialize(answer).map_err(|error| self.unreachable(error))?.api_key)
    }

    pub(crate) fn knows(&self, key: &str) -> Result<bool, Error> {
        match self.request(|client| client.get(self.url("/api/me")).bearer_auth(key)) {
            Err(error) if error.has_code(Code::Unauthorized) => Ok(false),
            answer => answer.map(|_| true),
        }
    }

    pub(crate) fn unreachable(&self, cause: impl fmt::Display) -> Error {
        let cause = tiltyard_game::text::printable(&cause.to_string()).into_owned();
        Error::Unreachable { arena: self.0.clone(), cause }
    }

    pub(crate) fn request(&self, build: impl FnOnce(&Client) -> RequestBuilder) -> Result<Json, Error> {
        runtime()?.block_on(self.ask(build))
    }

    pub(crate) async fn ask(&self, build: impl FnOnce(&Client) -> RequestBuilder) -> Result<Json, Error> {
        let (status, body) = self.fetch(build).await.map_err(|error| {
            let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
            self.unreachable(causes.last().unwrap_or(&error))
        })?;
        match serde_json::from_slice::<Json>(&body) {
            Ok(answer) if answer["type"] == "error" => Err(Refusal::deserialize(answer)
                .map_or_else(|error| self.unreachable(error), |refusal| Error::refused(&refusal))),
            Ok(answer) if status.is_success() => Ok(answer),
            _ => Err(self.unreachable(format!("it does not answer as a Tiltyard arena does (HTTP {status})"))),
        }
    }

    async fn fetch(
        &self,
        build: impl FnOnce(&Client) -> RequestBuilder,
    ) -> reqwest::Result<(reqwest::StatusCode, Vec<u8>)> {
        // The socket goes straight to this address, so these requests must too.
        let builder = Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none()).timeout(REQUEST_TIME);
        let builder = if self.0.starts_with("https") { builder } else { builder.tls_certs_only([]) };
        let mut response = build(&builder.build()?).send().await?;
        let mut body = Vec::new();
        while body.len() as u64 <= Replay::MAX_BYTES
            && let Some(chunk) = response.chunk().await?
        {
            body.extend(chunk);
        }
        Ok((response.status(), body))
    }
}

impl FromStr for Arena {
    type Err = String;

    /// Takes the site's address, its socket's, that of its MCP tools, or a bare `HOST:PORT`.
    fn from_str(text: &str) -> Result<Self, String> {
        let wrong = || "expected the arena's address, such as http://127.0.0.1:7878".to_owned();
        let (scheme, rest) = text.trim().split_once("://").unwrap_or(("http", text.trim()));
        let scheme = match scheme.to_ascii_lowercase().as_str() {
            "http" | "ws" => "http",
            "https" | "wss" => "https",
            _ => return Err(wrong()),
        };
        let url = Url::parse(&format!("{scheme}://{rest}")).map_err(|_| wrong())?;
        let path = url.path().trim_end_matches('/').trim_end_matches("/ws").trim_end_matches("/mcp");
        Ok(Self(url.origin().ascii_serialization() + path))
    }
}

impl fmt::Display for Arena {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_an_address_is_one_arena() {
        for text in ["box:7878", "http://BOX:7878/", "ws://box:7878/ws", "box:7878/mcp", " HTTP://box:7878/?x#y "] {
            assert_eq!(text.parse::<Arena>().unwrap().socket_url(), "ws://box:7878/ws");
        }
        assert_eq!("https://box/arena/".parse::<Arena>().unwrap().socket_url(), "wss://box/arena/ws");
        for text in ["", "ftp://box", "http://", "box:port"] {
            assert!(text.parse::<Arena>().is_err(), "{text}");
        }
    }
}
