//! `--watch`: runs a command again whenever a player's file is saved.
//!
//! Each run is a process of its own, so it starts clean and can be ended at once. Files are looked at by their names,
//! which also finds a save that renames a new file over the old one.

use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, fs};

use tiltyard_game::text::counted;
use tiltyard_players::{Roster, Spelling, files_of_player};

use crate::commands::scripts_in;
use crate::context::Context;
use crate::destination::Output;
use crate::failure::{INTERRUPTED_CODE, WRONG_CALL_CODE, wrong_call};
use crate::output;

/// How often the files are looked at. A save is taken to be over once they are the same at two looks.
const GLANCE: Duration = Duration::from_millis(100);
/// A command's other files may be ones that it writes, and watching those would never end.
const SCRIPT_ENDINGS: [&str; 9] = ["py", "js", "cjs", "mjs", "ts", "rb", "lua", "sh", "jar"];

#[derive(clap::Args)]
pub struct WatchFlag {
    /// Run again whenever a player's file is saved, until Ctrl-C
    #[arg(long)]
    watch: bool,
    /// Takes the place of --watch in each run
    #[arg(long, hide = true)]
    watched: bool,
}

impl WatchFlag {
    pub fn is_on(&self) -> bool {
        self.watch
    }
}

/// Watches the files of these players, folders and rosters. Each run has this process's arguments, and `flag`.
pub fn run(players: &[&str], flag: Option<String>, context: &Context) -> anyhow::Result<()> {
    let look = || stamps(players.iter().flat_map(|word| files_of(word, context.roster_path())).collect());
    let mut played = look();
    if played.is_empty() {
        return Err(wrong_call("--watch has nothing to watch, since no player comes from a file"));
    }
    let arguments = env::args_os().skip(1).flat_map(|argument| match argument == "--watch" {
        true => flag.iter().map(OsString::from).chain(["--watched".into()]).collect(),
        false => vec![argument],
    });
    let mut command = Command::new(env::current_exe()?);
    command.args(arguments).stdin(Stdio::null());
    let (interrupt, interrupts) = mpsc::channel();
    ctrlc::set_handler(move || _ = interrupt.send(()))?;

    let (mut running, mut seen, mut is_first) = (Some(Running(command.spawn()?)), played.clone(), true);
    while interrupts.recv_timeout(GLANCE).is_err() {
        if let Some(status) = running.as_mut().map(|run| run.0.try_wait()).transpose()?.flatten() {
            if is_first && status.code() == Some(WRONG_CALL_CODE.into()) {
                process::exit(WRONG_CALL_CODE.into());
            }
            running = None;
            output::tell(&format!("Watching {}. Ctrl-C ends this.", counted(played.len(), "file")));
        }
        let before = std::mem::replace(&mut seen, look());
        if seen != before || seen == played {
            continue;
        }
        if let Some(path) = differences(&seen, &played).find(|path| !is_written_by_a_run(path, context)) {
            drop(running.take());
            output::tell(&format!("\n{} has changed.", path.display()));
            (running, is_first) = (Some(Running(command.spawn()?)), false);
        }
        played.clone_from(&seen);
    }
    drop(running);
    process::exit(INTERRUPTED_CODE)
}

/// Dropping it ends the run. Its finished games are stored, and its players end with it.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// A file, and what changes when it is saved. That is `None` while it is missing.
type Stamp = (PathBuf, Option<(u64, u64, i64, i64)>);

fn stamps(mut files: Vec<PathBuf>) -> Vec<Stamp> {
    files.sort();
    files.dedup();
    let stamp = |file: &Path| fs::metadata(file).ok().map(|now| (now.ino(), now.len(), now.mtime(), now.mtime_nsec()));
    files.into_iter().map(|file| (file.clone(), stamp(&file))).collect()
}

fn differences<'a>(now: &'a [Stamp], then: &'a [Stamp]) -> impl Iterator<Item = &'a Path> {
    let lacking =
        |these: &'a [Stamp], those: &'a [Stamp]| these.iter().filter(|stamp| those.binary_search(stamp).is_err());
    lacking(now, then).chain(lacking(then, now)).map(|(path, _)| path.as_path())
}

/// A player file may list the folder that a run writes to, and each run would then start the next.
fn is_written_by_a_run(path: &Path, context: &Context) -> bool {
    let identity = |path: &Path| fs::metadata(path).ok().map(|file| (file.dev(), file.ino()));
    let is_printed_to = |stream| identity(path).is_some() && identity(path) == identity(Path::new(stream));
    tiltyard_store::is_own_file(path)
        || context.work_dirs().iter().any(|folder| folder.canonicalize().is_ok_and(|folder| path.starts_with(folder)))
        || ["/dev/stdout", "/dev/stderr"].into_iter().any(is_printed_to)
        || [Output::Replay, Output::Report].into_iter().any(|output| output.is_at(path))
}

fn files_of(word: &str, roster: &Path) -> Vec<PathBuf> {
    let path = Path::new(word);
    match Spelling::parse(word).1 {
        _ if path.is_dir() => [scripts_in(path).unwrap_or_default(), listed_in(&path.join("bots.json"), None)].concat(),
        Spelling::Path(_) | Spelling::Id(_)
            if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json")) =>
        {
            listed_in(path, None)
        }
        Spelling::Path(file) => vec![file.into()],
        Spelling::PlayerFile(file) => files_of_player(file),
        Spelling::Id(id) => listed_in(roster, Some(id)),
        Spelling::Exec(command) => shell_words::split(command)
            .into_iter()
            .flatten()
            .map(PathBuf::from)
            .filter(|word| is_program(word))
            .collect(),
        Spelling::Llm(_) => Vec::new(),
    }
}

/// The files of a roster's bots, or of the one with this id.
fn listed_in(roster: &Path, id: Option<&str>) -> Vec<PathBuf> {
    let Ok(roster) = Roster::load(roster) else { return Vec::new() };
    let entries = roster.entries().iter().filter(|entry| id.is_none_or(|id| entry.id == id));
    entries.map(|entry| roster.file_of(entry)).collect()
}

fn is_program(file: &Path) -> bool {
    let is_script = file.extension().is_some_and(|ending| SCRIPT_ENDINGS.iter().any(|known| ending == *known));
    fs::metadata(file).is_ok_and(|found| found.is_file() && (is_script || found.mode() & 0o111 != 0))
}
