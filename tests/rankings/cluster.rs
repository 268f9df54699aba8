//! A real `nats-server` on a loopback port of its own.

use std::net::TcpListener;
use std::process::Command;

use async_nats::jetstream::{self, Context};
use tempfile::TempDir;

use crate::common::Yard;
use crate::support::{Running, wait_until};

pub struct Cluster {
    /// The server's data and configuration.
    pub folder: TempDir,
    pub url: String,
    port: u16,
    server: Option<Running>,
}

/// A port that nothing listens on.
pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

impl Cluster {
    pub fn start() -> Self {
        Self::configured("jetstream { store_dir: store }")
    }

    pub fn configured(configuration: &str) -> Self {
        let (folder, port) = (TempDir::new().unwrap(), free_port());
        std::fs::write(folder.path().join("nats.conf"), configuration).unwrap();
        let mut cluster = Self { folder, url: format!("nats://127.0.0.1:{port}"), port, server: None };
        cluster.start_server();
        cluster
    }

    /// With SIGKILL.
    pub fn kill_server(&mut self) {
        self.server = None;
    }

    pub fn start_server(&mut self) {
        // Debian puts it outside an ordinary user's PATH.
        let mut command = Command::new(which::which("nats-server").unwrap_or_else(|_| "/usr/sbin/nats-server".into()));
        command.args(["-c", "nats.conf", "-a", "127.0.0.1", "-p", &self.port.to_string()]).current_dir(&self.folder);
        self.server.insert(Running::start(command)).wait_to_say("Server is ready");
    }

    pub fn worker(&self, flags: &str) -> Running {
        // In a folder that is gone at once, since a worker needs no file.
        let mut command = Yard::new().command(&format!("worker --nats {} {flags}", self.url));
        command.current_dir("/");
        let mut worker = Running::start(command);
        worker.wait_to_say("is ready");
        worker
    }

    pub fn coordinator(&self, yard: &Yard, command: &str) -> Running {
        Running::start(yard.command(&format!("{command} --nats {}", self.url)))
    }

    /// Does something as another client of the server.
    pub fn client<T>(&self, act: impl AsyncFnOnce(Context) -> T) -> T {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(async { act(jetstream::new(async_nats::connect(&self.url).await.unwrap())).await })
    }

    /// Waits until `is_done` accepts how many games have been handed out in all, and how many are in hand now.
    pub fn wait_for_deliveries(&self, mut is_done: impl FnMut(u64, usize) -> bool) {
        let look = async |jetstream: Context| {
            let consumer =
                futures_util::StreamExt::next(&mut jetstream.get_stream("TILTYARD_JOBS").await.ok()?.consumers())
                    .await?
                    .ok()?;
            Some((consumer.delivered.consumer_sequence, consumer.num_ack_pending))
        };
        wait_until(|| "deliveries".into(), || self.client(look).is_some_and(|(all, in_hand)| is_done(all, in_hand)));
    }

    pub fn messages_in(&self, stream: &str) -> u64 {
        self.client(async |jetstream| jetstream.get_stream(stream).await.map_or(0, |s| s.cached_info().state.messages))
    }
}
