//! Says how bots run on this machine, and claims nothing that is not so.

use serde::Serialize;

use crate::sandbox::{NoNode, Started};
use crate::{Clock, Error, MEMORY_CAP, Runtime, Settings, memory};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Report {
    /// Whether there is a runtime at all. Every other shortfall is only a warning.
    pub can_play: bool,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    /// `runtime`, `confinement`, `limits` or `python`.
    pub topic: &'static str,
    pub ok: bool,
    pub detail: String,
    /// What to do about it.
    pub advice: Option<String>,
}

impl Finding {
    fn sound(topic: &'static str, detail: impl Into<String>) -> Self {
        Self { topic, ok: true, detail: detail.into(), advice: None }
    }

    fn lacking(topic: &'static str, detail: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { topic, ok: false, detail: detail.into(), advice: Some(advice.into()) }
    }
}

impl Report {
    pub(crate) fn warn(&self) {
        for Finding { detail, advice, .. } in self.findings.iter().filter(|finding| !finding.ok) {
            tracing::warn!("{detail}. {}.", advice.as_deref().unwrap_or_default());
        }
    }
}

pub(crate) fn on_javascript(started: Result<&Started, Error>, settings: Settings) -> Report {
    let can_play = started.is_ok();
    let findings = match started {
        Ok(started) => vec![runtime(started), confinement(started), limits(started, settings.clock)],
        Err(error) => vec![Finding::lacking("runtime", error.to_string(), "No JavaScript bot can play until then")],
    };
    Report { can_play, findings }
}

pub(crate) fn on_python(started: Result<&Started, Error>) -> Report {
    let can_play = started.is_ok();
    let finding = match started.map(|started| &started.engine) {
        Ok(engine) if engine.confinement.shortfall().is_none() => {
            Finding::sound("python", format!("{} at {}, confined", engine.runtime, engine.executable.display()))
        }
        Ok(_) => Finding::lacking(
            "python",
            "this system cannot confine Python, so a Python bot may do whatever you can",
            "Run only bots that you trust, or use Linux 5.13 or later with Landlock and seccomp enabled",
        ),
        Err(error) => Finding::lacking("python", error.to_string(), "Other players do not need it"),
    };
    Report { can_play, findings: vec![finding] }
}

fn runtime(Started { engine, no_node, .. }: &Started) -> Finding {
    let runtime = &engine.runtime;
    let quickjs =
        format!("bots run on the built-in QuickJS ({runtime}), with ten times the deadlines since it is slower");
    match (runtime, no_node) {
        (Runtime::Node(_) | Runtime::Python(_), _) => {
            Finding::sound("runtime", format!("{runtime} at {}", engine.executable.display()))
        }
        (Runtime::QuickJs(_), None) => Finding::sound("runtime", quickjs),
        (Runtime::QuickJs(_), Some(NoNode { why, mend })) => {
            Finding::lacking("runtime", format!("{why}, so {quickjs}"), format!("For speed, {mend}"))
        }
    }
}

fn confinement(started: &Started) -> Finding {
    match started.engine.confinement.shortfall() {
        None => {
            Finding::sound("confinement", "Landlock and seccomp: bots cannot reach your files, programs or network")
        }
        Some(_) if matches!(started.engine.runtime, Runtime::QuickJs(_)) => Finding::lacking(
            "confinement",
            "this system cannot confine a process, so bots are held in by QuickJS alone, which gives them no way to \
             files or the network",
            "To take uploads from strangers, use Linux 5.13 or later with Landlock and seccomp enabled",
        ),
        Some(shortfall) => Finding::lacking(
            "confinement",
            shortfall,
            "Run only bots that you trust, or use Linux 5.13 or later with Landlock and seccomp enabled",
        ),
    }
}

fn limits(started: &Started, clock: Clock) -> Finding {
    if !started.is_metered {
        let detail = "this system has no /proc, so deadlines count elapsed time and the memory cap is not exact";
        return Finding::lacking("limits", detail, "Keep the machine quiet while bots play, or use Linux");
    }
    let (cap, total) = (MEMORY_CAP >> 20, memory::total() >> 20);
    let charged = if clock == Clock::Cpu { "each seat's own CPU time" } else { "elapsed time" };
    Finding::sound("limits", format!("deadlines count {charged}, and a seat may hold {cap} MB of the {total} MB here"))
}
