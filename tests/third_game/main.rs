//! A game that Tiltyard does not have is played, ranked, served and verified. It takes `nim.rs`, and one registration.
//!
//! This program is the command line with that game added when `AS_TILTYARD` is set, and otherwise tests it.

mod nim;

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, ExitCode, Stdio};

use serde_json::{Value, json};

fn main() -> ExitCode {
    tiltyard_sandbox::run_if_child();
    tiltyard_players::register_game::<nim::Nim>();
    if std::env::var_os("AS_TILTYARD").is_some() {
        return tiltyard::main();
    }
    let folder = tempfile::tempdir().unwrap();
    tiltyard_game::playout::check::<nim::Nim>(&Default::default(), 2, 3, |_, _| {
        Some(json!({"action": "take", "count": 1}))
    });
    each_version_of_its_rules_is_played_and_verified(folder.path());
    it_is_taken_up_from_any_step(folder.path());
    it_is_ranked(folder.path());
    it_is_served_and_a_table_keeps_its_rules_across_a_restart(folder.path());
    println!("test a_third_game ... ok");
    ExitCode::SUCCESS
}

fn tiltyard(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(arguments.split(' ')).args(["--data", "data"]).env("AS_TILTYARD", "1").current_dir(folder);
    command
}

fn run(folder: &Path, arguments: &str) -> Result<String, String> {
    let output = tiltyard(folder, arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn run_json(folder: &Path, arguments: &str) -> Value {
    serde_json::from_str(&run(folder, &format!("{arguments} --json")).unwrap()).unwrap()
}

fn each_version_of_its_rules_is_played_and_verified(folder: &Path) {
    for (rules, winner) in [("nim-1", 0), ("nim-2", 1)] {
        let line = run_json(folder, &format!("match nim timid timid --sticks 5 --rules {rules} --replay {rules}.json"));
        assert_eq!(line["winner"], winner);
        assert!(run(folder, &format!("replay show {rules}.json")).unwrap().contains(rules));
    }
    run(folder, "replay verify nim-1.json nim-2.json").unwrap();
    let first = std::fs::read_to_string(folder.join("nim-1.json")).unwrap();
    for (rules, cause) in [("nim-2", "its config is for the rules `nim-1`"), ("nim-3", "upgrade Tiltyard")] {
        std::fs::write(folder.join("other.json"), first.replacen("nim-1", rules, 1)).unwrap();
        assert!(run(folder, "replay verify other.json").unwrap_err().contains(cause));
    }
}

fn it_is_taken_up_from_any_step(folder: &Path) {
    let replay = tiltyard_game::Replay::parse(&std::fs::read_to_string(folder.join("nim-2.json")).unwrap()).unwrap();
    let nim = tiltyard_catalog::game("nim").unwrap();
    let original = nim.resume(&replay, 2).unwrap();
    let mut other = original.fork();
    other.submit(tiltyard_game::Seat(0), 3, &json!({"action": "take", "count": 3})).unwrap();
    other.advance();
    assert_eq!((original.frame().get(), &other.outcome().unwrap().result), ("3", &json!({"winner": 1})));
    assert!(nim.resume(&replay, 6).is_err());
}

fn it_is_ranked(folder: &Path) {
    for (rules, played) in [("nim-1", 4), ("nim-2", 4), ("nim-1", 0)] {
        let ranking = run_json(folder, &format!("tournament nim timid perfect --rounds 2 --rules {rules}"));
        let first = &ranking["standings"][0];
        assert_eq!(json!([first["name"], first["wins"], ranking["played"]]), json!(["perfect", 4, played]));
    }
}

struct Server(Child, String);

impl Server {
    fn start(folder: &Path) -> Self {
        let mut process = tiltyard(folder, "serve --listen 127.0.0.1:0").stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Self(process, line.replace("Listening on ", ""))
    }

    #[tokio::main(flavor = "current_thread")]
    async fn call(&self, path: &str, key: &Value, body: Option<Value>) -> Value {
        #[allow(deprecated, reason = "ring is the provider that the binary uses")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let (client, url) =
            (reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap(), format!("{}{path}", self.1));
        let request = body.map_or_else(|| client.get(&url), |body| client.post(&url).json(&body));
        request.bearer_auth(key.as_str().unwrap_or_default()).send().await.unwrap().json().await.unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

fn it_is_served_and_a_table_keeps_its_rules_across_a_restart(folder: &Path) {
    let server = Server::start(folder);
    let key = &server.call("/api/agents", &Value::Null, Some(json!({"name": "ada"})))["api_key"];
    let open = |sticks| {
        server.call("/api/tables", key, Some(json!({"game": "nim", "options": {"sticks": sticks, "rules": "nim-2"}})))
    };
    assert_eq!(open(51)["message"], "on this server `sticks` is at most 50");
    server.call("/api/join", key, Some(json!({"table": open(9)["table"], "fill": "house"})));
    assert_eq!(server.call("/api/next", key, None)["messages"][0]["game"], "nim");
    assert_eq!(
        server.call("/openapi.json", key, None)["components"]["schemas"]["Join"]["properties"]["game"]["enum"][2],
        "nim"
    );
    drop(server);

    let server = Server::start(folder);
    let connect = format!("connect {} perfect --game nim --key {}", server.1, key.as_str().unwrap());
    assert_eq!(run_json(folder, &format!("{connect} --replay saved"))["ranking"][0]["name"], "ada");
    assert!(run(folder, "replay show saved/m1.json").unwrap().contains("rules nim-2"));
    assert_eq!(
        server.call("/api/players/ada", key, None)["records"],
        json!([{"game": "nim", "games": 1, "wins": 1, "draws": 0, "losses": 0}])
    );
}
