//! Counters for `/metrics`, in Prometheus's text format.

use std::fmt::Write;
use std::sync::atomic::{AtomicU64, Ordering};

#[derive(Default)]
pub(crate) struct Counter(AtomicU64);

impl Counter {
    pub fn add(&self, count: usize) {
        self.0.fetch_add(count as u64, Ordering::Relaxed);
    }

    fn get(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }
}

#[derive(Default)]
pub(crate) struct Metrics {
    pub moves: Counter,
    pub missed_deadlines: Counter,
    pub matches_finished: Counter,
    pub matches_voided: Counter,
    pub rate_limited: Counter,
    pub connections_refused: Counter,
    commits: Counter,
    writes: Counter,
}

/// What is counted at the moment of asking.
pub(crate) struct Gauges {
    pub connections: usize,
    pub open_matches: usize,
    pub queued_agents: usize,
}

impl Metrics {
    pub fn committed(&self, writes: usize) {
        self.commits.add(1);
        self.writes.add(writes);
    }

    pub fn render(&self, now: &Gauges) -> String {
        let rows = [
            ("connections", "Open connections", now.connections as u64),
            ("open_matches", "Matches that are live or waiting", now.open_matches as u64),
            ("queued_agents", "Agents waiting in a queue", now.queued_agents as u64),
            ("moves_total", "Moves accepted from agents and people", self.moves.get()),
            ("missed_deadlines_total", "Turns that an agent let run out", self.missed_deadlines.get()),
            ("matches_finished_total", "Matches played to their end", self.matches_finished.get()),
            ("matches_voided_total", "Matches given up and refunded", self.matches_voided.get()),
            ("rate_limited_total", "Messages and requests refused for their rate", self.rate_limited.get()),
            ("connections_refused_total", "Connections over a limit", self.connections_refused.get()),
            ("commits_total", "Transactions committed", self.commits.get()),
            ("writes_total", "Writes in those transactions", self.writes.get()),
        ];
        rows.iter().fold(String::new(), |mut text, (name, help, value)| {
            let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
            let name = format!("tiltyard_{name}");
            let _ = writeln!(text, "# HELP {name} {help}.\n# TYPE {name} {kind}\n{name} {value}");
            text
        })
    }
}
