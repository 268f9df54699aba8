//! The life and death of the child processes. Only those that a test's own command started are ever signalled.

use std::fs;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rustix::process::{Pid, PidfdFlags, Signal, pidfd_open, pidfd_send_signal};

use crate::common::{Ran, Yard};

/// Naps on one tick. A child that is asleep there would never notice that its pipes had closed.
fn napper(tick: u32, milliseconds: u32) -> String {
    format!(
        "module.exports = (state) => {{
          if (state.tick === {tick}) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, {milliseconds});
          return ['up', 'down', 'left', 'right'][Math.floor(Math.random() * 4)];
        }};"
    )
}

fn start(yard: &Yard, flags: &str) -> Child {
    let mut command = yard.command(&format!("match ctf --west bot.js --east bot.js --size 1 --seed 1 --json {flags}"));
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(started.elapsed() < Duration::from_secs(30), "gave up waiting for {what}");
        sleep(Duration::from_millis(10));
    }
}

/// A process's state and its parent's id.
fn stat(pid: &str) -> Option<(String, u32)> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    let mut fields = stat.rsplit_once(") ")?.1.split(' ');
    Some((fields.next()?.into(), fields.next()?.parse().ok()?))
}

/// The child of `parent` whose bot is napping: its memory has been capped, and it waits on no pipe.
fn napping_child(parent: &Child) -> String {
    let is_napping = |pid: &String| {
        let read = |name| fs::read_to_string(format!("/proc/{pid}/{name}")).unwrap_or_default();
        let is_capped =
            || read("limits").lines().any(|line| line.starts_with("Max data") && !line.contains("unlimited"));
        stat(pid) == Some(("S".into(), parent.id())) && is_capped() && read("wchan").contains("futex")
    };
    wait_for("a napping child", || {
        fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().into_string().ok()).find(is_napping)
    })
}

#[test]
fn no_child_outlives_a_parent_that_is_killed() {
    for runtime in ["node", "quickjs"] {
        let yard = Yard::new();
        yard.write("bot.js", napper(1, 60_000));
        let mut parent = start(&yard, &format!("--runtime {runtime}"));
        let child = napping_child(&parent);
        parent.kill().unwrap();
        parent.wait().unwrap();
        wait_for("the child to end", || stat(&child).is_none_or(|(state, _)| state == "Z").then_some(()));
    }
}

#[test]
fn a_child_that_something_else_kills_changes_nothing() {
    let yard = Yard::new();
    yard.write("bot.js", napper(10, 0));
    let undisturbed = Ran::from(start(&yard, "--max-ticks 20").wait_with_output().unwrap()).json();

    yard.write("bot.js", napper(10, 700));
    let parent = start(&yard, "--max-ticks 20");
    let child = Pid::from_raw(napping_child(&parent).parse().unwrap()).unwrap();
    pidfd_send_signal(pidfd_open(child, PidfdFlags::empty()).unwrap(), Signal::KILL).unwrap();
    assert_eq!(Ran::from(parent.wait_with_output().unwrap()).json(), undisturbed);
}
