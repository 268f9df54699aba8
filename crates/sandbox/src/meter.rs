//! Reads a child's CPU time, state and size from `/proc`. Where there is no `/proc`, there is no meter.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::time::Duration;

/// `/proc/PID/stat` counts in hundredths of a second on every architecture that Rust supports.
const STAT_TICK: Duration = Duration::from_millis(10);

pub(crate) struct Meter {
    pid: u32,
    /// The main thread's own files: the engine's compiler threads are not a seat's to pay for.
    stat: File,
    /// Finer than `stat`, but some kernels lack it.
    schedstat: Option<File>,
}

impl Meter {
    pub fn open(pid: u32) -> Option<Self> {
        let open = |name| File::open(format!("/proc/{pid}/task/{pid}/{name}")).ok();
        // A kernel that keeps no scheduler statistics may still have the file, full of zeros.
        let schedstat = open("schedstat").filter(|file| read(file, first_number).is_some_and(|nanos| nanos > 0));
        Some(Self { pid, stat: open("stat")?, schedstat })
    }

    pub fn cpu(&self) -> Option<Duration> {
        match &self.schedstat {
            Some(file) => read(file, first_number).map(Duration::from_nanos),
            None => read(&self.stat, stat_cpu),
        }
    }

    /// Whether the thread is neither running nor waiting for a core.
    pub fn is_asleep(&self) -> bool {
        read(&self.stat, |text| stat_fields(text)?.next().map(|state| state != "R")).unwrap_or(true)
    }

    /// The bytes of writable memory, which is what `RLIMIT_DATA` limits.
    pub fn size(&self) -> Option<u64> {
        let statm = File::open(format!("/proc/{}/statm", self.pid)).ok()?;
        let pages: u64 = read(&statm, |text| text.split(' ').nth(5)?.parse().ok())?;
        Some(pages * rustix::param::page_size() as u64)
    }
}

fn read<T>(file: &File, parse: impl FnOnce(&str) -> Option<T>) -> Option<T> {
    let mut bytes = [0; 512];
    let count = file.read_at(&mut bytes, 0).ok()?;
    parse(&String::from_utf8_lossy(&bytes[..count]))
}

fn first_number(text: &str) -> Option<u64> {
    text.split(' ').next()?.parse().ok()
}

/// The fields after the thread's name, which may itself hold spaces and brackets.
fn stat_fields(text: &str) -> Option<impl Iterator<Item = &str>> {
    Some(text.rsplit_once(") ")?.1.split(' '))
}

fn stat_cpu(text: &str) -> Option<Duration> {
    let user_and_system = stat_fields(text)?.skip(11).take(2);
    user_and_system.map(|ticks| Some(STAT_TICK * ticks.parse().ok()?)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cpu_time_is_read_past_an_awkward_name() {
        let stat = "71 (a) R (b) S 1 71 71 0 -1 4194304 90 0 0 0 12 3 0 0 20 0 1 0";
        assert_eq!(stat_cpu(stat), Some(Duration::from_millis(150)));
    }
}
