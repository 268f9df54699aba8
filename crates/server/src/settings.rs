//! What the operator chooses.

use std::net::{Ipv4Addr, SocketAddr};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use tiltyard_tournament::Played;

use crate::limits;

#[derive(Clone)]
pub struct Settings {
    /// The folder that holds the store.
    pub data: PathBuf,
    /// The `bots.json` whose bots can play in exhibitions. It need not exist.
    pub roster: PathBuf,
    pub listen: SocketAddr,
    /// The names that clients reach this server by, each with its port if that is not the usual one.
    pub public_hosts: Vec<String>,
    /// The time for a turn wherever a table does not choose its own. By default each game has one.
    pub turn_deadline_ms: Option<u64>,
    /// The house's share of each pot, in hundredths of a percent.
    pub rake_bps: u16,
    /// By default, one is kept in the data folder.
    pub operator_key: Option<String>,
    /// Whether anyone may start exhibitions, and not only the operator and the people at this machine.
    pub open_exhibitions: bool,
    pub max_connections: usize,
    /// From one address. The default depends on whether the server is exposed.
    pub registrations_per_hour: Option<NonZeroU32>,
    /// How long an agent may be gone and keep its place in a queue.
    pub queue_timeout: Duration,
    /// Who plays contests' games, if this machine does not.
    pub contest_workers: Option<Played>,
}

impl Settings {
    pub fn new(data: impl Into<PathBuf>) -> Self {
        let data = data.into();
        Self {
            roster: data.join("bots.json"),
            data,
            listen: (Ipv4Addr::LOCALHOST, 7878).into(),
            public_hosts: Vec::new(),
            turn_deadline_ms: None,
            rake_bps: 0,
            operator_key: None,
            open_exhibitions: false,
            max_connections: 16_000,
            registrations_per_hour: None,
            queue_timeout: Duration::from_secs(60),
            contest_workers: None,
        }
    }

    pub(crate) fn listens_on_loopback(&self) -> bool {
        self.listen.ip().to_canonical().is_loopback()
    }

    /// Whether other machines can reach the server, directly or through a proxy.
    pub(crate) fn is_exposed(&self) -> bool {
        !self.listens_on_loopback() || self.may_be_proxied()
    }

    /// Whether a connection from loopback may be a proxy's, and so any visitor's.
    pub(crate) fn may_be_proxied(&self) -> bool {
        !self.public_hosts.is_empty()
    }

    /// An address at which other devices can reach the server, if they can.
    pub(crate) fn public_origin(&self) -> Option<String> {
        match (self.public_hosts.first(), self.listens_on_loopback()) {
            // Behind a proxy, which is there to add TLS.
            (Some(name), true) => Some(format!("https://{name}")),
            (Some(name), false) => Some(format!("http://{name}")),
            (None, true) => None,
            (None, false) if self.listen.ip().is_unspecified() => {
                let mut interfaces = if_addrs::get_if_addrs().ok()?.into_iter();
                let outward = interfaces.find(|it| it.ip().is_ipv4() && it.is_oper_up() && !it.is_loopback())?;
                Some(format!("http://{}", SocketAddr::new(outward.ip(), self.listen.port())))
            }
            (None, false) => Some(format!("http://{}", self.listen)),
        }
    }

    /// How long a connection may wait between requests.
    pub(crate) fn idle_time(&self) -> Duration {
        (2 * Duration::from_millis(self.turn_deadline_ms.unwrap_or(0))).max(limits::IDLE)
    }

    pub(crate) fn registration_limit(&self) -> NonZeroU32 {
        let default = if self.is_exposed() { 120 } else { 10_000 };
        self.registrations_per_hour.or(NonZeroU32::new(default)).unwrap_or(NonZeroU32::MIN)
    }
}
