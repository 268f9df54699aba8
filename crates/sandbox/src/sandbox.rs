//! Chooses the runtimes, and lends out their children.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use crate::engine::{Engine, Runtime};
use crate::pool::Pool;
use crate::probe::gist;
use crate::process::Process;
use crate::{Error, Language, MEMORY_CAP, Program, Report, RuntimeChoice, Settings, node, python, quickjs, report};

/// Runs bots. Clones share their children, which end when the last clone is dropped.
#[derive(Clone)]
pub struct Sandbox {
    shared: Arc<Shared>,
    give_up_at: Option<Instant>,
}

struct Shared {
    settings: Settings,
    javascript: OnDemand,
    python: OnDemand,
}

#[derive(Default)]
struct OnDemand {
    started: OnceLock<Result<Started, Error>>,
    warned: OnceLock<()>,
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
        let (javascript, python) = Default::default();
        Self { shared: Arc::new(Shared { settings, javascript, python }), give_up_at: None }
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

    /// The runtime that such bots get. The first call starts a child, and warns of whatever is less than it should be.
    pub fn runtime(&self, language: Language) -> Result<Runtime, Error> {
        Ok(self.started(language)?.engine.runtime.clone())
    }

    /// Whether the system confines such bots in full. An error says why they cannot run at all.
    pub fn confines(&self, language: Language) -> Result<bool, Error> {
        Ok(self.started_quietly(language)?.engine.confinement.shortfall().is_none())
    }

    /// How such bots run on this machine, and what to do about each shortfall.
    pub fn report(&self, language: Language) -> Report {
        match language {
            Language::JavaScript => report::on_javascript(self.started_quietly(language), self.shared.settings),
            Language::Python => report::on_python(self.started_quietly(language)),
        }
    }

    /// A child that holds `program` and no seats: one that has played it before, if there is one.
    pub(crate) fn lease(&self, program: &Arc<Program>) -> Result<Process, Error> {
        while let Some(mut process) = self.started(program.language())?.pool.take(Some(program)) {
            if process.start_game(String::new()).is_ok() {
                process.give_up_at = self.give_up_at;
                return Ok(process);
            }
        }
        self.lease_unused(program)
    }

    /// A child that holds `program` and has never run it.
    pub(crate) fn lease_unused(&self, program: &Program) -> Result<Process, Error> {
        let Started { pool, engine, .. } = self.started(program.language())?;
        let scripts = serde_json::to_string(&program.scripts()).map_err(|error| Error(error.to_string()))?;
        let prepare = |mut process: Process| process.start_game(scripts.clone()).map(|()| process);
        let launch = |_| pool.launch(engine.command()).and_then(prepare);
        // Something else may have ended a child before it was any use, so there is a second try.
        let first_try = pool.take(None).map_or_else(|| launch(String::new()), prepare);
        let mut process =
            first_try.or_else(launch).map_err(|said| Error(format!("{} did not start: {said}", engine.runtime)))?;
        process.give_up_at = self.give_up_at;
        process.may_understate = !program.language().has_contexts();
        Ok(process)
    }

    /// Keeps a child for the program's next game, unless it carries much from this one.
    pub(crate) fn give_back(&self, process: Process, program: &Arc<Program>) {
        if let Ok(started) = self.started_quietly(program.language())
            && program.language().has_contexts()
            && process.growth() < MEMORY_CAP / 2
        {
            started.pool.put(process, Some(program.clone()));
        }
    }

    fn started(&self, language: Language) -> Result<&Started, Error> {
        let started = self.started_quietly(language)?;
        self.on_demand(language).warned.get_or_init(|| self.report(language).warn());
        Ok(started)
    }

    fn started_quietly(&self, language: Language) -> Result<&Started, Error> {
        let started = self.on_demand(language).started.get_or_init(|| start(language, self.shared.settings));
        started.as_ref().map_err(Error::clone)
    }

    fn on_demand(&self, language: Language) -> &OnDemand {
        match language {
            Language::JavaScript => &self.shared.javascript,
            Language::Python => &self.shared.python,
        }
    }
}

fn start(language: Language, settings: Settings) -> Result<Started, Error> {
    let pool = Pool::new(settings.clock).map_err(|error| Error(format!("cannot start the sandbox: {error}")))?;
    let ((engine, first), no_node) = match settings.runtime {
        _ if language == Language::Python => (start_python(&pool, settings.unconfined)?, None),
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

/// Nothing but the system holds a Python bot in.
fn start_python(pool: &Pool, may_be_unconfined: bool) -> Result<(Engine, Process), Error> {
    let cannot = |why: String| Error(format!("cannot run Python bots: {why}"));
    let engine = python::engine().map_err(|why| cannot(format!("{why}; install {}", python::SUITABLE)))?;
    if engine.confinement.shortfall().is_some() && !may_be_unconfined {
        return Err(cannot("this system cannot confine Python; add --unconfined if you trust every bot".into()));
    }
    let did_not_start =
        |said: String| cannot(format!("{} did not start ({})", engine.executable.display(), gist(&said)));
    let first = pool.launch(engine.command()).map_err(did_not_start)?;
    Ok((engine, first))
}
