//! `serve`: the arena.

use std::net::{SocketAddr, ToSocketAddrs};
use std::num::NonZeroU32;
use std::time::Duration;

use clap::value_parser;
use tiltyard_server::{Server, Settings, Stopped};
use tiltyard_tournament::Played;
use tiltyard_tournament::nats::DEFAULT_LEASE;
use tokio::signal::unix::{SignalKind, signal};

use super::tournament::nats_flags::{self, NatsFlags};
use crate::context::Context;
use crate::game_flags::SandboxFlags;

const SHORTEST_KEY: usize = 16;

#[derive(clap::Args)]
pub struct Args {
    /// The address to listen on; port 0 takes any that is free
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:7878", value_parser = address)]
    listen: SocketAddr,

    /// The time for a turn, where a table sets none [default: 60000 in Diplomacy, 1000 in Capture the Flag]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(10..=86_400_000))]
    turn_deadline_ms: Option<u64>,

    /// The house's share of each pot, in hundredths of a percent
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u16).range(..=10_000))]
    rake_bps: u16,

    /// How long an agent may be gone and keep its place in a queue
    #[arg(long, value_name = "MS", default_value_t = 60_000, value_parser = value_parser!(u64).range(100..))]
    queue_timeout_ms: u64,

    #[command(flatten)]
    access: Access,

    #[command(flatten)]
    sandbox: SandboxFlags,

    /// Have `tiltyard worker`s play contests' games, through this NATS server
    #[arg(long, value_name = "URL", help_heading = nats_flags::HEADING)]
    nats: Option<String>,

    #[command(flatten)]
    nats_access: NatsFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Serving other machines")]
struct Access {
    /// A name that clients reach this server by, as through a proxy; may be repeated
    #[arg(long, value_name = "NAME[:PORT]", value_parser = host_name)]
    public_host: Vec<String>,

    /// The key for operator actions [default: the one in operator.key, in the data folder]
    #[arg(long, value_name = "KEY", env = "TILTYARD_OPERATOR_KEY", hide_env_values = true)]
    operator_key: Option<String>,

    /// Let anyone start games from the site and paste bots into it, without the operator's key
    #[arg(long)]
    open_exhibitions: bool,

    /// The most connections at once
    #[arg(long, value_name = "N", default_value = "16000")]
    max_connections: NonZeroU32,

    /// The most registrations an hour from one address [default: 10000 on loopback, else 120]
    #[arg(long, value_name = "N")]
    registrations_per_hour: Option<NonZeroU32>,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let Args { listen, turn_deadline_ms, rake_bps, queue_timeout_ms, access, sandbox, nats, nats_access } = args;
    // Checked here, because clap would print a key that it refuses.
    if access.operator_key.as_ref().is_some_and(|key| key.trim().len() < SHORTEST_KEY || !key.is_ascii()) {
        return Err(crate::failure::wrong_call(format!(
            "the operator's key needs {SHORTEST_KEY} or more ASCII characters"
        )));
    }
    let contest_workers = match nats {
        Some(url) => Some(Played::ByWorkers { server: nats_access.server(&url)?.into(), lease: DEFAULT_LEASE }),
        None => nats_access.refuse_unused().map(|()| None)?,
    };
    let settings = Settings {
        data: context.data_dir(),
        roster: context.roster_path().into(),
        listen,
        public_hosts: access.public_host,
        turn_deadline_ms,
        rake_bps,
        operator_key: access.operator_key,
        open_exhibitions: access.open_exhibitions,
        max_connections: access.max_connections.get() as usize,
        registrations_per_hour: access.registrations_per_hour,
        queue_timeout: Duration::from_millis(queue_timeout_ms),
        contest_workers,
    };
    let runtime = tokio::runtime::Runtime::new()?;
    let served = runtime.block_on(async {
        let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
        let server = Server::start(settings, context.host(&sandbox, None)).await?;
        say!("Listening on http://{}", server.address());
        say!("As the operator, open {}", server.operator_link());
        let told_to_stop = async {
            tokio::select! {
                _ = terminate.recv() => {}
                _ = interrupt.recv() => {}
            }
        };
        anyhow::Ok(server.run(Box::pin(told_to_stop)).await)
    });
    // A bot that is still thinking is not worth waiting for: it is asked again after the restart.
    runtime.shutdown_timeout(Duration::from_millis(500));
    served.map(Stopped::close)
}

/// `HOST:PORT`, or a port alone for loopback.
fn address(text: &str) -> Result<SocketAddr, String> {
    let addresses =
        text.parse().map_or_else(|_| text.to_socket_addrs(), |port: u16| ("127.0.0.1", port).to_socket_addrs());
    let address = addresses.ok().and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
    address.ok_or_else(|| "expected an address and a port, such as 127.0.0.1:7878".into())
}

/// Takes a pasted URL too.
fn host_name(text: &str) -> Result<String, String> {
    let name = text.split_once("://").map_or(text, |(_, name)| name).trim_end_matches('/');
    let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || ".-:[]".contains(c));
    is_name.then(|| name.to_ascii_lowercase()).ok_or_else(|| "expected a name, such as arena.example.org".into())
}
