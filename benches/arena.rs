//! Loads a real `tiltyard serve` with paid Diplomacy tables, one WebSocket for each agent.
//!
//!     cargo bench --bench arena -- [--tables 1000] [--think-ms 1000] [--years 10] [--binary PATH]
//!
//! Every negotiation turn is a broadcast of the longest message, which makes turns as large as they can be.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use futures_util::{SinkExt, StreamExt, TryStreamExt, stream};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::task::LocalSet;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

const STAKE: u64 = 10;
const OPERATOR_KEY: &str = "the-key-of-this-benchmark";

#[derive(Parser)]
struct Load {
    #[arg(long, default_value_t = 1000)]
    tables: usize,
    /// Agents think for between half and one and a half times this
    #[arg(long, default_value_t = 1000)]
    think_ms: u64,
    #[arg(long, default_value_t = 10)]
    years: u32,
    #[arg(long, default_value_t = 3000)]
    deadline_ms: u64,
    /// Another build to measure, such as an earlier release
    #[arg(long, default_value = env!("CARGO_BIN_EXE_tiltyard"))]
    binary: PathBuf,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

#[derive(Deserialize)]
struct Received<'a> {
    r#type: &'a str,
    match_id: Option<&'a str>,
    turn_id: Option<u64>,
    #[serde(default)]
    legal_actions: Value,
}

#[derive(Default)]
struct Timings {
    last_move: HashMap<String, Instant>,
    /// From each move being sent to the table's next `your_turn` arriving.
    waits: Vec<Duration>,
}

struct Server {
    process: Child,
    address: String,
    client: reqwest::Client,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let load = Load::parse();
    let data = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let tiltyard = |arguments: &[&str]| {
        let mut command = Command::new(&load.binary);
        command.args(arguments).arg("--data").arg(data.path()).env("TILTYARD_OPERATOR_KEY", OPERATOR_KEY);
        command
    };
    // The server starts with the usual limit on open files, and must raise its own.
    let mut serve = tiltyard(&["serve", "--listen", "127.0.0.1:0", "--rake-bps", "200"]);
    let room = (load.tables * 5 + 100).to_string();
    serve.args(["--registrations-per-hour", &room, "--max-connections", &room]);
    let server = Server::start(serve)?;
    let maximum = getrlimit(Resource::Nofile).maximum;
    setrlimit(Resource::Nofile, Rlimit { current: maximum.or(Some(10_240)), maximum })?;

    let empty = server.peak_megabytes();
    let agents = stream::iter(0..load.tables * 5).map(|index| server.connect(index));
    let agents: Vec<(String, Socket)> = agents.buffer_unordered(32).try_collect().await?;
    let options = json!({"years": load.years, "deadline_ms": load.deadline_ms});
    let table = json!({"game": "diplomacy", "stake": STAKE, "options": options});
    let table = server.post("/api/tables", &agents[0].0, table).await?["table"].take();

    let (timings, started, cpu_before) = (Rc::<RefCell<Timings>>::default(), Instant::now(), server.cpu_seconds());
    // A task each, since thousands of futures in one task would spend its time on being polled.
    let tasks = LocalSet::new();
    let start =
        |((_, socket), seed)| tasks.spawn_local(play(socket, table.clone(), seed, load.think_ms, timings.clone()));
    let games: Vec<_> = agents.into_iter().zip(0..).map(start).collect();
    tasks.run_until(stream::iter(games).map(anyhow::Ok).try_for_each(async |game| game.await?)).await?;
    let (elapsed, cpu) =
        (started.elapsed().as_secs_f64(), server.cpu_seconds().zip(cpu_before).map(|(now, then)| now - then));

    let metrics = server.client.get(format!("http://{}/metrics", server.address)).bearer_auth(OPERATOR_KEY);
    let metrics = metrics.send().await?.text().await?;
    let metric = |name: &str| {
        let value = metrics.lines().find_map(|line| line.strip_prefix(&format!("tiltyard_{name}_total ")));
        value.and_then(|value| value.parse::<f64>().ok()).unwrap_or(f64::NAN)
    };
    let mut waits = timings.take().waits;
    waits.sort();
    let percentile = |share: f64| waits[((waits.len() - 1) as f64 * share) as usize].as_secs_f64() * 1000.0;
    let moves = metric("moves");
    println!("{} tables, {} finished, {moves} moves in {elapsed:.1} s", load.tables, metric("matches_finished"));
    println!("moves a second    {:.0}", moves / elapsed);
    println!("missed deadlines  {}", metric("missed_deadlines"));
    println!(
        "move to next turn p50 {:.1} ms, p99 {:.1} ms, worst {:.1} ms",
        percentile(0.5),
        percentile(0.99),
        percentile(1.0)
    );
    println!("writes a commit   {:.1}", metric("writes") / metric("commits"));
    if let (Some(cpu), Some(empty), Some(peak)) = (cpu, empty, server.peak_megabytes()) {
        println!("server's CPU      {:.0} µs a move", cpu * 1e6 / moves);
        let each = (peak - empty) * 1000.0 / load.tables as f64;
        println!("server's memory   {peak:.0} MB at most: {empty:.0} MB when empty, and {each:.0} KB a table");
    }
    ensure!(tiltyard(&["credits", "audit"]).status()?.success(), "the ledger does not balance");
    Ok(())
}

async fn play(mut socket: Socket, table: Value, seed: u64, think_ms: u64, timings: Rc<RefCell<Timings>>) -> Result<()> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    socket.send(Message::text(json!({"type": "join", "table": table, "stake": STAKE}).to_string())).await?;
    loop {
        let Message::Text(text) = socket.next().await.context("the server hung up")?? else { continue };
        let arrived = Instant::now();
        let Some(head) = head_of(&text) else { continue };
        let message: Received = serde_json::from_str(&head)?;
        let id = message.match_id.unwrap_or_default();
        match message.r#type {
            "your_turn" => {}
            "match_end" => return Ok(()),
            "error" if !text.contains("stale_turn") => bail!("{text}"),
            _ => continue,
        }
        let moved = timings.borrow_mut().last_move.remove(id);
        timings.borrow_mut().waits.extend(moved.map(|moved| arrived - moved));
        if think_ms > 0 {
            tokio::time::sleep(Duration::from_millis(think_ms).mul_f64(random.random_range(0.5..1.5))).await;
        }
        let mut answer = choose(&message.legal_actions, &mut random);
        (answer["type"], answer["match_id"], answer["turn_id"]) = (json!("move"), json!(id), json!(message.turn_id));
        timings.borrow_mut().last_move.insert(id.into(), Instant::now());
        socket.send(Message::text(answer.to_string())).await?;
    }
}

/// A message without what these agents have no use for, since they share the server's cores. `None` for an event.
fn head_of(text: &str) -> Option<String> {
    let turn = text.split_once(r#","visible_state":"#).map(|(head, _)| format!("{head}}}"));
    (!text.starts_with(r#"{"type":"event""#)).then(|| turn.unwrap_or_else(|| text.to_owned()))
}

fn choose(legal_actions: &Value, random: &mut impl Rng) -> Value {
    let Some(units) = legal_actions[0]["units"].as_array() else {
        let message: String = (0..280).map(|_| random.random_range('a'..='z')).collect();
        return json!({"action": "broadcast", "message": message});
    };
    let order = |unit: &Value| {
        let to = unit["adjacent"].as_array().and_then(|adjacent| adjacent.choose(random));
        json!({"unit": unit["unit"], "type": "move", "to": to})
    };
    json!({"action": "orders", "orders": units.iter().map(order).collect::<Vec<_>>()})
}

impl Server {
    fn start(mut command: Command) -> Result<Self> {
        #[allow(deprecated, reason = "ring is the provider that the binary uses")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client = reqwest::Client::builder().no_proxy().build()?;
        let mut server = Self { process: command.stdout(Stdio::piped()).spawn()?, address: String::new(), client };
        let mut line = String::new();
        BufReader::new(server.process.stdout.as_mut().context("no output")?).read_line(&mut line)?;
        server.address = line.trim().strip_prefix("Listening on http://").context("the server did not start")?.into();
        Ok(server)
    }

    async fn post(&self, path: &str, key: &str, body: Value) -> Result<Value> {
        let request = self.client.post(format!("http://{}{path}", self.address)).bearer_auth(key).json(&body);
        Ok(request.send().await?.error_for_status()?.json().await?)
    }

    /// A new agent with credits: its key, and its socket after `welcome`.
    async fn connect(&self, index: usize) -> Result<(String, Socket)> {
        let name = format!("agent {index}");
        let registered = self.post("/api/agents", "", json!({"name": name})).await?;
        let key = registered["api_key"].as_str().context("no key")?;
        self.post("/api/operator/grants", OPERATOR_KEY, json!({"agent": name, "amount": STAKE, "id": name})).await?;
        let config = WebSocketConfig::default().read_buffer_size(8 << 10);
        let (mut socket, _) =
            connect_async_with_config(format!("ws://{}/ws", self.address), Some(config), true).await?;
        socket.send(Message::text(json!({"type": "hello", "api_key": key}).to_string())).await?;
        socket.next().await.context("no welcome")??;
        Ok((key.into(), socket))
    }

    /// `None` where there is no /proc.
    fn process_file(&self, name: &str) -> Option<String> {
        std::fs::read_to_string(format!("/proc/{}/{name}", self.process.id())).ok()
    }

    fn cpu_seconds(&self) -> Option<f64> {
        let stat = self.process_file("stat")?;
        let ticks: Option<f64> = stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<f64>().ok()).sum();
        Some(ticks? / rustix::param::clock_ticks_per_second() as f64)
    }

    fn peak_megabytes(&self) -> Option<f64> {
        let status = self.process_file("status")?;
        let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim_end_matches("kB");
        Some(kibibytes.trim().parse::<f64>().ok()? * 1024.0 / 1e6)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
