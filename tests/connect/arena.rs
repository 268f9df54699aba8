//! A server and its clients as child processes, none of which can outlive a test or hang it.

use std::fs::File;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::common::{Ran, Yard};

const PATIENCE: Duration = Duration::from_secs(90);
/// With deadlines that a busy machine cannot miss.
const SERVE: &str = "serve --turn-deadline-ms 80000 --listen";

#[track_caller]
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub struct Process {
    child: Child,
    output: [NamedTempFile; 2],
}

impl Process {
    pub fn start(mut command: Command) -> Self {
        let output = [(); 2].map(|()| NamedTempFile::new().unwrap());
        let [stdout, stderr]: [File; 2] = output.each_ref().map(|file| file.reopen().unwrap());
        Self { child: command.stdin(Stdio::null()).stdout(stdout).stderr(stderr).spawn().unwrap(), output }
    }

    fn printed(&self) -> [String; 2] {
        self.output.each_ref().map(|file| std::fs::read_to_string(file).unwrap())
    }

    /// Waits for a whole line that holds `words`, and returns what follows them.
    #[track_caller]
    pub fn says(&self, words: &str) -> String {
        eventually(words, || Some(self.printed().concat().split_once(words)?.1.split_once('\n')?.0.to_owned()))
    }

    pub fn interrupt(&self) {
        kill_process(Pid::from_child(&self.child), Signal::INT).unwrap();
    }

    pub fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    #[track_caller]
    pub fn finish(mut self) -> Ran {
        let code = eventually("a process to end", || self.child.try_wait().unwrap()).code();
        let [stdout, stderr] = self.printed();
        Ran { code, stdout, stderr }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.printed().concat());
        }
        self.kill();
    }
}

pub struct Arena {
    pub server: Process,
    pub url: String,
    /// The server's folder, which its clients share.
    pub yard: Yard,
}

impl Arena {
    pub fn start() -> Self {
        let yard = Yard::new();
        let server = Process::start(yard.command(&format!("{SERVE} 127.0.0.1:0")));
        Self { url: server.says("Listening on "), server, yard }
    }

    /// Kills the server, and starts another on the same store and port.
    pub fn restart(&mut self) {
        self.server.kill();
        self.server = Process::start(self.yard.command(&format!("{SERVE} {}", &self.url["http://".len()..])));
        self.server.says("Listening on ");
    }

    pub fn connect(&self, arguments: &str) -> Process {
        Process::start(self.yard.command(&format!("connect {} {arguments}", self.url)))
    }

    pub fn call(&self, path: &str, key: &str, body: Option<Value>) -> Value {
        #[allow(deprecated, reason = "the client needs a provider even for plain HTTP")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).timeout(PATIENCE).build().unwrap();
        let url = format!("{}{path}", self.url);
        let request = body.map_or_else(|| client.get(&url), |body| client.post(&url).json(&body)).bearer_auth(key);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(async { request.send().await?.json().await }).unwrap()
    }

    pub fn register(&self, name: &str) -> String {
        self.call("/api/agents", "", Some(json!({"name": name})))["api_key"].as_str().unwrap().to_owned()
    }

    /// The code of a new private table.
    pub fn table(&self, game: &str, options: Value) -> String {
        let key = self.register(&format!("host of {game}"));
        let table = self.call("/api/tables", &key, Some(json!({"game": game, "options": options})));
        table["table"].as_str().unwrap_or_else(|| panic!("{table}")).to_owned()
    }

    /// The replay that a `match_end` names, after checking that no seat missed a turn.
    #[track_caller]
    pub fn faultless_replay(&self, end: &Value) -> Value {
        let replay = self.call(end["replay"].as_str().unwrap(), "", None);
        assert_eq!((&end["void"], &replay["faults"]), (&Value::Null, &json!([])));
        replay
    }
}
