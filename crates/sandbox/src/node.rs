//! Finds a suitable Node, and starts it with the flags that it knows.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::engine::{Engine, Runtime};
use crate::pool::Pool;
use crate::probe::{ask, gist};
use crate::process::Process;
use crate::program;

const MODULES: [(&str, &str); 4] = [
    ("host", include_str!("../js/node/host.js")),
    ("hypot", include_str!("../js/node/hypot.js")),
    ("realm", include_str!("../js/node/realm.js")),
    ("script", include_str!("../js/node/script.js")),
];
/// The child's main program comes in its environment, which keeps the list of processes readable.
const RUN_MAIN: &str = "require('node:vm').runInThisContext(process.env.TILTYARD_SANDBOX)(require)";
/// The versions that have `vm.constants.DONT_CONTEXTIFY`, without which bots run three times slower.
pub(crate) const SUITABLE: &str = "Node 20.18, 22.8 or later";

/// Without these a child must not run.
const REQUIRED_FLAGS: [&str; 5] = [
    "--disallow-code-generation-from-strings",
    // Lets the host refuse `import()` itself. Node's own refusal is an object of the host's realm.
    "--experimental-vm-modules",
    "--unhandled-rejections=none",
    "--no-warnings",
    "--max-old-space-size=256",
];

/// These only save time, so a Node that does not know one starts without it.
fn tuning_flags(major: u32) -> Vec<String> {
    let mut flags = vec!["--min-semi-space-size=4", "--max-semi-space-size=16", "--single-threaded-gc"];
    // Each seat's context compiles for itself, so optimising early, or peeling loops, costs more than it saves.
    flags.extend(match major {
        ..22 => ["--interrupt-budget=1000000", "--no-turbo-loop-peeling"],
        22 => ["--invocation-count-for-turbofan=30000", "--no-turbo-inlining"],
        _ => ["--invocation-count-for-turbofan=30000", "--invocation-count-for-maglev=2000"],
    });
    flags.into_iter().map(String::from).collect()
}

/// The Node on `PATH`, and a first child to prove that it runs confined. An error says why there is none.
pub(crate) fn start(pool: &Pool) -> Result<(Engine, Process), String> {
    let executable = locate()?;
    let version = ask(&executable, &["--version"])?.trim_start_matches('v').to_owned();
    let shown = executable.display().to_string();
    let major = suitable_major(&version).ok_or_else(|| format!("{shown} is version {version}"))?;
    let mut arguments = tuning_flags(major);
    arguments.extend(REQUIRED_FLAGS.into_iter().chain(["--eval", RUN_MAIN]).map(String::from));
    let mut engine = Engine::javascript(Runtime::Node(version), executable, arguments);
    engine.environment.push(("TILTYARD_SANDBOX", main_program()));
    let process = launch(pool, &mut engine).map_err(|said| format!("{shown} did not start ({})", gist(&said)))?;
    Ok((engine, process))
}

fn main_program() -> String {
    let modules = program::bundle(&MODULES);
    let built_in = "for (const name of ['node:fs', 'node:vm']) loaded[name] = builtIn(name);";
    format!("'use strict'; (builtIn) => {{ {modules} {built_in} require('./host.js'); }}")
}

fn launch(pool: &Pool, engine: &mut Engine) -> Result<Process, String> {
    loop {
        let said = match pool.launch(engine.command()) {
            Ok(process) => return Ok(process),
            Err(said) => said,
        };
        let refused = |flag: &str| said.lines().any(|line| line.ends_with(&format!("bad option: {flag}")));
        let before = engine.arguments.len();
        engine.arguments.retain(|flag| REQUIRED_FLAGS.contains(&flag.as_str()) || !refused(flag));
        if engine.arguments.len() == before {
            return Err(said);
        }
    }
}

fn suitable_major(version: &str) -> Option<u32> {
    let mut numbers = version.split('.').map(str::parse::<u32>);
    let (major, minor) = (numbers.next()?.ok()?, numbers.next()?.ok()?);
    matches!((major, minor), (20, 18..) | (22, 8..) | (23.., _)).then_some(major)
}

/// Node's own executable. What is on `PATH` may be a version manager's shim, which could not run confined.
pub(crate) fn locate() -> Result<PathBuf, String> {
    let found = which::which("node").map_err(|_| "there is no `node` on PATH")?;
    match found.canonicalize() {
        Ok(path) if is_node_itself(&path) => Ok(path),
        _ => ask(&found, &["--print", "process.execPath"]).map(PathBuf::from),
    }
}

fn is_node_itself(path: &Path) -> bool {
    let mut start = [0; 2];
    let is_binary = File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start != *b"#!";
    is_binary && path.ends_with("node")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Clock;

    #[test]
    fn only_versions_with_plain_contexts_are_suitable() {
        let suitable = |version| suitable_major(version).is_some();
        assert!(["20.18.0", "22.8.0", "23.0.0", "26.1.0-nightly"].into_iter().all(suitable));
        assert!(!["18.20.4", "20.17.9", "21.7.3", "22.7.0", "", "bun"].into_iter().any(suitable));
    }

    #[test]
    fn a_flag_that_node_does_not_know_is_left_out() {
        let pool = Pool::new(Clock::Cpu).unwrap();
        let (mut engine, _) = start(&pool).unwrap();
        let known = engine.arguments.clone();
        engine.arguments.insert(0, "--flag-of-another-version=7".into());
        assert!(launch(&pool, &mut engine).is_ok());
        assert_eq!(engine.arguments, known);
    }
}
