//! `tiltyard worker`.

use std::{process, thread};

use tiltyard_game::text::counted;
use tiltyard_players::memory;
use tiltyard_tournament::nats;

use super::tournament::nats_flags::NatsFlags;
use super::tournament::setting::{MOST_JOBS, explain, stop_on_signal};
use crate::context::Context;
use crate::game_flags::SandboxFlags;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// The NATS server, with JetStream on: nats://HOST:PORT or tls://HOST:PORT
    #[arg(long, value_name = "URL")]
    nats: String,
    /// How many games to play at once [default: one a core, as far as memory allows]
    #[arg(long, value_name = "J", value_parser = clap::value_parser!(u16).range(1..=MOST_JOBS))]
    jobs: Option<u16>,
    /// What coordinators call this worker in their messages [default: HOSTNAME-PID]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    access: NatsFlags,
    #[command(flatten)]
    sandbox: SandboxFlags,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let (server, host) = (args.access.server(&args.nats)?, context.host(&args.sandbox, None));
    let cores = || {
        thread::available_parallelism().map_or(1, usize::from).min(memory::games_that_fit(2)).min(MOST_JOBS as usize)
            as u16
    };
    let machine = || sysinfo::System::host_name().unwrap_or_else(|_| "worker".into());
    let name = args.name.unwrap_or_else(|| format!("{}-{}", machine(), process::id()));
    stop_on_signal(&host)?;
    let played = nats::work(&host, &server, &name, args.jobs.unwrap_or_else(cores)).map_err(explain)?;
    output::tell(&format!("Stopped after {}.", counted(played, "game")));
    Ok(())
}
