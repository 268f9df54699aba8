//! The embedded runtime: this same executable, run again as a confined child.

mod allocator;
mod bytecode;
mod child;

use std::path::PathBuf;
use std::{env, process};

use crate::Error;
use crate::engine::{Engine, Runtime};
use crate::pool::Pool;
use crate::process::Process;

const CHILD_ARGUMENT: &str = "--serve-as-quickjs-sandbox";

/// Call this first in `main`. It returns at once, unless this process was started as a QuickJS child.
pub fn run_if_child() {
    if env::args_os().nth(1).is_some_and(|argument| argument == CHILD_ARGUMENT) {
        if let Err(error) = child::serve() {
            eprintln!("{error}");
            process::exit(1);
        }
        process::exit(0);
    }
}

/// The engine, and a first child to prove that it runs.
pub(crate) fn start(pool: &Pool) -> Result<(Engine, Process), Error> {
    let failed = |why| Error(format!("the built-in QuickJS did not start: {why}"));
    // On Linux this name still works after an upgrade has replaced the file.
    let running = Some(PathBuf::from("/proc/self/exe")).filter(|path| path.exists());
    let executable = running.map_or_else(env::current_exe, Ok).map_err(|error| failed(error.to_string()))?;
    let engine =
        Engine::javascript(Runtime::QuickJs(bytecode::engine_version()), executable, vec![CHILD_ARGUMENT.into()]);
    let process = pool.launch(engine.command()).map_err(failed)?;
    Ok((engine, process))
}
