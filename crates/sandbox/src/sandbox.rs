//! Chooses the runtime, and lends out its children.

use std::sync::{Arc, Once, OnceLock};
use std::time::Instant;

use crate::engine::{Engine, Runtime};
use crate::pool::Pool;
use crate::process::Process;
use crate::{Error, MEMORY_CAP, Program, Report, RuntimeChoice, Settings, node, quickjs, report};

/// Runs bots. Clones share their children, which end when the last clone is dropped.
#[derive(Clone)]
pub struct Sandbox {
    shared: Arc<Shared>,
    give_up_at: Option<Instant>,
}

struct Shared {
    settings: Settings,
    started: OnceLock<Result<Started, Error>>,
    warned: Once,
}

/// A runtime that has been seen to work.
pub(crate) struct Started {
    pool: Pool,
    pub engine: Engine,
    /// Why `auto` did not take Node.
    pub no_node: Option<NoNode>,
    pub is_metered: bool,
}

pub(crate) struct NoNode {
    pub why: String,
    pub mend: String,
}

impl Sandbox {
    /// Starts nothing until a bot needs it.
    pub fn new(settings: Settings) -> Self {
        Self { shared: Arc::new(Shared { settings, started: OnceLock::new(), warned: Once::new() }), give_up_at: None }
    }

    /// The same sandbox, but its sessions fail from `moment` on, even in the middle of a move.
    #[must_use]
    pub fn until(&self, moment: Instant) -> Self {
        Self { shared: self.shared.clone(), give_up_at: Some(moment) }
    }

    /// Whether the moment of [`until`](Self::until) has come.
    pub fn is_out_of_time(&self) -> bool {
        self.give_up_at.is_some_and(|at| at <= Instant::now())
    }

    pub fn settings(&self) -> Settings {
        self.shared.settings
    }

    /// The runtime that bots get. The first call starts a child, and warns of whatever is less than it should be.
    pub fn runtime(&self) -> Result<Runtime, Error> {
        Ok(self.started()?.engine.runtime.clone())
    }

    /// How bots run on this machine, and what to do about each shortfall.
    pub fn report(&self) -> Report {
        report::on(self.started_quietly(), self.shared.settings)
    }

    /// A child that holds `program` and no seats: one that has played it before, if there is one.
    pub(crate) fn lease(&self, program: &Arc<Program>) -> Result<Process, Error> {
        while let Some(mut process) = self.started()?.pool.take(Some(program)) {
            if process.start_game(String::new()).is_ok() {
                process.give_up_at = self.give_up_at;
                return Ok(process);
            }
        }
        self.lease_unused(program)
    }

    /// A child that holds `program` and has never run it.
    pub(crate) fn lease_unused(&self, program: &Program) -> Result<Process, Error> {
        let Started { pool, engine, .. } = self.started()?;
        let scripts = serde_json::to_string(&program.scripts()).map_err(|error| Error(error.to_string()))?;
        let prepare = |mut process: Process| process.start_game(scripts.clone()).map(|()| process);
        let launch = |_| pool.launch(engine.command()).and_then(prepare);
        // Something else may have ended a child before it was any use, so there is a second try.
        let first_try = pool.take(None).map_or_else(|| launch(String::new()), prepare);
        let mut process =
            first_try.or_else(launch).map_err(|said| Error(format!("{} did not start: {said}", engine.runtime)))?;
        process.give_up_at = self.give_up_at;
        Ok(process)
    }

    /// Keeps a child for the program's next game, unless it carries much from this one.
    pub(crate) fn give_back(&self, process: Process, program: &Arc<Program>) {
        if let Ok(started) = self.started_quietly()
            && process.growth() < MEMORY_CAP / 2
        {
            started.pool.put(process, Some(program.clone()));
        }
    }

    fn started(&self) -> Result<&Started, Error> {
        let started = self.started_quietly()?;
        self.shared.warned.call_once(|| self.report().warn());
        Ok(started)
    }

    fn started_quietly(&self) -> Result<&Started, Error> {
        self.shared.started.get_or_init(|| start(self.shared.settings)).as_ref().map_err(Error::clone)
    }
}

fn start(settings: Settings) -> Result<Started, Error> {
    let pool = Pool::new(settings.clock).map_err(|error| Error(format!("cannot start the sandbox: {error}")))?;
    let ((engine, first), no_node) = match settings.runtime {
        RuntimeChoice::QuickJs => (quickjs::start(&pool)?, None),
        choice => match start_node(&pool, settings.unconfined) {
            Ok(node) => (node, None),
            Err(no_node) if choice == RuntimeChoice::Auto => (quickjs::start(&pool)?, Some(no_node)),
            Err(NoNode { why, mend }) => {
                return Err(Error(format!("cannot run bots on Node: {why}. Use `--runtime quickjs`, or {mend}")));
            }
        },
    };
    let is_metered = first.is_metered();
    pool.put(first, None);
    Ok(Started { pool, engine, no_node, is_metered })
}

/// Node can reach files and the network, so a bot that escaped its context could too. QuickJS has no such means.
fn start_node(pool: &Pool, may_be_unconfined: bool) -> Result<(Engine, Process), NoNode> {
    let (engine, first) =
        node::start(pool).map_err(|why| NoNode { why, mend: format!("install {}", node::SUITABLE) })?;
    match engine.confinement.shortfall() {
        Some(_) if !may_be_unconfined => Err(NoNode {
            why: "this system cannot confine Node".into(),
            mend: "add --unconfined if you trust every bot".into(),
        }),
        _ => Ok((engine, first)),
    }
}
