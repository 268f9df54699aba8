//! A running server, and plain requests to it.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use reqwest::{Method, RequestBuilder};
use tempfile::TempDir;
use tokio::net::TcpStream;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};

use super::{Agent, PATIENCE, Transport, Value, eventually, json, soon};

pub type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

pub struct Server {
    pub api: Api,
    process: Option<Child>,
    arguments: Vec<String>,
    folder: TempDir,
}

impl Server {
    pub fn start(arguments: &[&str]) -> Self {
        Self::start_in(tempfile::tempdir().unwrap(), arguments)
    }

    pub fn start_in(folder: TempDir, arguments: &[&str]) -> Self {
        #[allow(deprecated, reason = "ring is the provider that the binary uses")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client =
            reqwest::Client::builder().no_proxy().no_gzip().tls_certs_only([]).timeout(PATIENCE).build().unwrap();
        let api = Api { client, address: Arc::default(), key: None };
        let arguments = arguments.iter().map(|&argument| argument.into()).collect();
        let mut server = Self { api, process: None, arguments, folder };
        server.launch();
        server
    }

    /// Each run takes a free port, and its clients learn of it here.
    pub fn launch(&mut self) {
        let mut command = self.command(&["serve", "--listen", "127.0.0.1:0"]);
        let log = File::options().create(true).append(true).open(self.data().join("server.log")).unwrap();
        let process =
            self.process.insert(command.args(&self.arguments).stdout(Stdio::piped()).stderr(log).spawn().unwrap());
        let mut line = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let address = line.trim().strip_prefix("Listening on http://").unwrap_or_else(|| panic!("it said {line:?}"));
        *self.api.address.lock().unwrap() = Some(address.into());
    }

    /// SIGKILL.
    pub fn kill(&mut self) {
        *self.api.address.lock().unwrap() = None;
        if let Some(mut process) = self.process.take() {
            process.kill().unwrap();
            process.wait().unwrap();
        }
    }

    pub fn restart(&mut self) {
        self.kill();
        self.launch();
    }

    /// Sends SIGTERM, and returns the exit code.
    pub async fn terminate(&mut self) -> Option<i32> {
        *self.api.address.lock().unwrap() = None;
        let process = self.process.as_mut().unwrap();
        rustix::process::kill_process(rustix::process::Pid::from_child(process), rustix::process::Signal::TERM)
            .unwrap();
        eventually("the server to exit", async || process.try_wait().unwrap().is_some()).await;
        self.process.take().unwrap().wait().unwrap().code()
    }

    pub fn data(&self) -> &Path {
        self.folder.path()
    }

    pub fn operator(&self) -> Api {
        self.api.with_key(std::fs::read_to_string(self.data().join("operator.key")).unwrap().trim())
    }

    pub fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.data().join("tiltyard.db")).unwrap()
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tiltyard"));
        command.args(arguments).env("TILTYARD_DATA", self.data()).env_remove("TILTYARD_OPERATOR_KEY");
        command.current_dir(self.data());
        command
    }

    /// Runs another command on the same data.
    pub fn run(&self, arguments: &[&str]) -> Output {
        self.command(arguments).output().unwrap()
    }

    #[track_caller]
    pub fn succeed(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments);
        assert!(output.status.success(), "{arguments:?}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// `credits audit`, which must find the ledger balanced.
    #[track_caller]
    pub fn audit(&self) -> Value {
        serde_json::from_str(&self.succeed(&["credits", "audit", "--json"])).unwrap()
    }

    pub async fn agent(&self, name: &str, transport: Transport) -> Agent {
        let (status, registered) = self.api.post("/api/agents", json!({"name": name})).await;
        assert_eq!(status, 201, "{registered}");
        Agent::new(self.api.with_key(super::text(&registered["api_key"])), name, transport)
    }

    /// Agents that take the three transports in turn.
    pub async fn agents(&self, count: usize, credits: u64) -> Vec<Agent> {
        let mut agents = Vec::new();
        for (index, &transport) in Transport::ALL.iter().cycle().take(count).enumerate() {
            let name = format!("a{index}");
            agents.push(self.agent(&name, transport).await);
            if credits > 0 {
                let grant = json!({"agent": name, "amount": credits, "id": name});
                assert_eq!(self.operator().post("/api/operator/grants", grant).await.0, 200);
            }
        }
        agents
    }

    pub async fn verify_replay(&self, id: &str) -> Value {
        let (status, replay) = self.api.get(&format!("/api/matches/{id}/replay")).await;
        assert_eq!(status, 200, "{replay}");
        std::fs::write(self.data().join("replay.json"), replay.to_string()).unwrap();
        self.succeed(&["replay", "verify", "replay.json"]);
        replay
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
        let log = std::fs::read_to_string(self.data().join("server.log")).unwrap_or_default();
        eprint!("{log}");
        assert!(std::thread::panicking() || !log.contains("panicked"), "the server panicked");
    }
}

#[derive(Clone)]
pub struct Api {
    client: reqwest::Client,
    /// `None` while the server is down.
    address: Arc<Mutex<Option<String>>>,
    pub key: Option<String>,
}

impl Api {
    pub fn with_key(&self, key: &str) -> Self {
        Self { key: Some(key.into()), ..self.clone() }
    }

    /// Waits for the server to be up.
    pub async fn address(&self) -> String {
        loop {
            if let Some(address) = self.address.lock().unwrap().clone() {
                return address;
            }
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }

    pub async fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.client.request(method, format!("http://{}{path}", self.address().await));
        self.key.iter().fold(request, RequestBuilder::bearer_auth)
    }

    pub async fn call(&self, method: Method, path: &str, body: impl Into<reqwest::Body>) -> (u16, Value) {
        Self::answer(self.request(method, path).await.body(body)).await
    }

    pub async fn answer(request: RequestBuilder) -> (u16, Value) {
        let response = request.send().await.unwrap();
        let (status, body) = (response.status().as_u16(), response.text().await.unwrap());
        (status, serde_json::from_str(&body).unwrap_or(Value::String(body)))
    }

    pub async fn get(&self, path: &str) -> (u16, Value) {
        Self::answer(self.request(Method::GET, path).await).await
    }

    pub async fn post(&self, path: &str, body: Value) -> (u16, Value) {
        self.call(Method::POST, path, body.to_string()).await
    }

    pub async fn delete(&self, path: &str) -> (u16, Value) {
        self.call(Method::DELETE, path, "").await
    }

    pub async fn socket(&self) -> Option<Socket> {
        let connecting =
            tokio_tungstenite::connect_async_with_config(format!("ws://{}/ws", self.address().await), None, true);
        soon("a socket", connecting).await.ok().map(|(socket, _)| socket)
    }

    /// The match, once it has ended.
    pub async fn ended(&self, id: &str) -> Value {
        let path = format!("/api/matches/{id}");
        eventually("the match to end", async || !self.get(&path).await.1["ended_at"].is_null()).await;
        self.get(&path).await.1
    }
}
