//! How much memory there is for bots, and what the system does when it runs out.

use std::fs;
use std::process::Child;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::{ENGINE_ROOM, MEMORY_CAP};

/// What a child holds before its bot has taken any.
pub const ENGINE_BYTES: u64 = 48 << 20;
/// The most that one child can hold.
pub const CHILD_BYTES: u64 = ENGINE_BYTES + ENGINE_ROOM + MEMORY_CAP;
/// For Tiltyard itself.
const OWN_BYTES: u64 = 256 << 20;

/// The machine's memory, or the limit of this process's control group if that is lower.
pub fn total() -> u64 {
    // A system that does not say is not held back.
    static TOTAL: LazyLock<u64> = LazyLock::new(|| ask_the_system().filter(|&bytes| bytes > 0).unwrap_or(u64::MAX));
    *TOTAL
}

fn ask_the_system() -> Option<u64> {
    let (mut system, us) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[us]), false, ProcessRefreshKind::nothing());
    let limits = system.process(us).and_then(Process::cgroup_limits);
    Some(limits.map_or(system.total_memory(), |limits| limits.total_memory))
}

/// What the children that are playing may hold together. There is always room for one beside two house bots.
pub fn for_children() -> u64 {
    total().saturating_sub(OWN_BYTES).max(CHILD_BYTES + 2 * ENGINE_BYTES)
}

/// How many games fit in memory at once, if each has this many bots and all of them fill their caps.
pub fn games_that_fit(bots: usize) -> usize {
    for_children().checked_div(CHILD_BYTES * bots as u64).map_or(usize::MAX, |games| games.max(1) as usize)
}

/// Tells whether the system has killed a process for want of memory since this value was made.
#[derive(Clone, Copy, Debug)]
pub struct KillWatch(Option<u64>);

impl KillWatch {
    pub fn start() -> Self {
        let statistics = fs::read_to_string("/proc/vmstat").unwrap_or_default();
        Self(statistics.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok()))
    }

    pub fn has_seen_a_kill(self) -> bool {
        Self::start().0 > self.0
    }
}

/// Says so at most once a minute, since one kill tends to bring many.
pub(crate) fn report_kill() {
    static LAST: Mutex<Option<Instant>> = Mutex::new(None);
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    if last.is_none_or(|last| last.elapsed() >= Duration::from_secs(60)) {
        *last = Some(Instant::now());
        tracing::warn!("the system ran out of its {} MB of memory, and killed a bot's process", total() >> 20);
    }
}

/// Has Linux kill this child before Tiltyard or any other program, when memory runs out.
pub(crate) fn offer_first(child: &Child) {
    let _ = fs::write(format!("/proc/{}/oom_score_adj", child.id()), "1000");
}
