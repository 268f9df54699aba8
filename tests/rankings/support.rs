//! Bots that play short games, and processes that a test watches and ends.

use std::fs::{self, File};
use std::process::{Child, Command};
use std::thread;
use std::time::{Duration, Instant};

use rusqlite::{Connection, OpenFlags};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::NamedTempFile;

use crate::common::{Ran, Yard, assert_says};

/// A field so small that a game takes a few dozen ticks.
pub const SMALL: &str = "--size 1 --width 9 --height 9 --max-ticks 40 --captures-to-win 1";

/// Runs along the middle row to the flag and back, but wastes a share of its moves.
pub fn runner(laziness: f64) -> String {
    format!(
        "module.exports = ({{ you, team }}) =>
           Math.random() < {laziness} ? 'stay' : (team === 'west') !== you.carrying ? 'right' : 'left';"
    )
}

/// Leaves its flag open and never scores.
pub const LOSER: &str =
    "module.exports = ({ team, tick }) => tick < 2 ? (team === 'west' ? 'left' : 'right') : 'down';";

/// Makes each move last `millis` by the clock, which keeps it under the deadline however busy the machine is.
pub fn dawdler(millis: u32) -> String {
    format!("module.exports = () => {{ for (const end = Date.now() + {millis}; Date.now() < end; ); return 'stay'; }};")
}

/// A yard whose `bots` folder holds three bots, with results that depend on the seeds.
pub fn yard_with_bots() -> Yard {
    let yard = Yard::new();
    yard.write("bots/ada.js", runner(0.2));
    yard.write("bots/bob.js", runner(0.5));
    yard.write("bots/cy.js", runner(0.8));
    yard
}

pub fn column(output: &Value, name: &str) -> Vec<Value> {
    output["standings"].as_array().unwrap().iter().map(|row| row[name].clone()).collect()
}

pub fn row<'a>(output: &'a Value, name: &str) -> &'a Value {
    output["standings"].as_array().unwrap().iter().find(|row| row["name"] == name).unwrap()
}

/// The rows of a table in the yard's store, or 0 before there is one.
pub fn stored(yard: &Yard, table: &str) -> u32 {
    let store = Connection::open_with_flags(yard.path("data/tiltyard.db"), OpenFlags::SQLITE_OPEN_READ_ONLY);
    store.and_then(|store| store.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0))).unwrap_or(0)
}

#[track_caller]
pub fn wait_until(what: impl Fn() -> String, mut is_done: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_done() {
        assert!(started.elapsed() < Duration::from_secs(60), "gave up waiting for {}", what());
        thread::sleep(Duration::from_millis(10));
    }
}

#[track_caller]
pub fn wait_for_games(yard: &Yard, games: u32) {
    wait_until(|| format!("{games} games"), || stored(yard, "games") >= games);
}

/// A process in the background. Dropping it kills it with SIGKILL.
pub struct Running {
    child: Child,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

impl Running {
    pub fn start(mut command: Command) -> Self {
        let [stdout, stderr] = [(); 2].map(|()| NamedTempFile::new().unwrap());
        let append = |file: &NamedTempFile| File::options().append(true).open(file).unwrap();
        let child = command.stdout(append(&stdout)).stderr(append(&stderr)).spawn();
        Self { child: child.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}")), stdout, stderr }
    }

    pub fn stdout(&self) -> String {
        fs::read_to_string(&self.stdout).unwrap()
    }

    pub fn stderr(&self) -> String {
        fs::read_to_string(&self.stderr).unwrap()
    }

    #[track_caller]
    pub fn wait_to_say(&mut self, words: &str) {
        let stderr = self.stderr.path().to_owned();
        let what = || format!("{words:?} in:\n{}", fs::read_to_string(&stderr).unwrap());
        wait_until(what, || self.has_ended() || self.stderr().contains(words));
        assert_says(&self.stderr(), &[words]);
    }

    pub fn has_ended(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    /// As Ctrl-C does.
    pub fn interrupt(self) -> Ran {
        self.signal(Signal::INT);
        self.finish()
    }

    #[track_caller]
    pub fn finish(mut self) -> Ran {
        let stderr = self.stderr.path().to_owned();
        wait_until(|| format!("the end of:\n{}", fs::read_to_string(&stderr).unwrap()), || self.has_ended());
        Ran { code: self.child.wait().unwrap().code(), stdout: self.stdout(), stderr: self.stderr() }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}
