//! The snapshots that programs play from: a folder for each version, which is built once and kept.
//!
//! Beside each folder is a stamp, which is locked while the folder is in use, and is empty until the build has succeeded.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use tiltyard_game::files;
use tiltyard_sandbox::Enclosure;

use super::{Package, launch};
use crate::Host;
use crate::exec::{Secrets, Watchdog, shell};

const BUILD_LIMIT: Duration = Duration::from_secs(20 * 60);
const GLANCE: Duration = Duration::from_millis(10);
/// A version that has not played for this long is deleted when another is built.
const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 3600);
/// How much of the end of a failed build's output is shown.
const SHOWN_BYTES: u64 = 4000;

pub(crate) struct Builds {
    folder: PathBuf,
    ready: Mutex<HashMap<String, Arc<Snapshot>>>,
}

/// A version that is ready to play.
pub(crate) struct Snapshot {
    /// Where its command runs.
    pub folder: PathBuf,
    pub enclosure: Option<Enclosure>,
    _stamp: File,
}

impl Builds {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, ready: Mutex::default() }
    }

    /// Builds it unless that has been done. An error names the player file and the cause.
    pub fn snapshot(&self, command: &str, package: &Package, host: &Host) -> Result<Arc<Snapshot>, String> {
        let mut ready = self.ready.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(snapshot) = ready.get(&package.hash) {
            return Ok(snapshot.clone());
        }
        let made =
            self.make(command, package, host).map_err(|why| format!("{}: {why}", package.contents.path.display()));
        Ok(ready.entry(package.hash.clone()).or_insert(made?.into()).clone())
    }

    fn make(&self, command: &str, package: &Package, host: &Host) -> Result<Snapshot, String> {
        let failed = |error: io::Error| format!("cannot make its snapshot in {}: {error}", self.folder.display());
        files::create_private_folder(&self.folder).map_err(failed)?;
        // The usual sign of a folder that can be made again, which backups and our own snapshots leave out.
        fs::write(self.folder.join("CACHEDIR.TAG"), "Signature: 8a477f597d28d172789f06886806bc55\n").map_err(failed)?;
        let root = self.folder.canonicalize().map_err(failed)?.join(&package.hash[..32]);
        let folder = root.join(&package.contents.home);
        let open = |extension| File::options().create(true).append(true).open(root.with_extension(extension));
        let (mut stamp, turn) = (open("stamp").map_err(failed)?, open("lock").map_err(failed)?);
        stamp.lock_shared().and_then(|()| turn.lock()).map_err(failed)?;
        // It is built in its final place, since what a build makes may hold its own path.
        if stamp.metadata().map_err(failed)?.len() == 0 || !root.is_dir() {
            self.delete_unused();
            fs::remove_dir_all(&root).ok();
            stamp.set_len(0).and_then(|()| package.unpack(&root)).map_err(failed)?;
            if let Some(script) = &package.contents.build {
                tracing::info!("building {}", package.contents.path.display());
                build(script, &folder, host).inspect_err(|_| drop(fs::remove_dir_all(&root)))?;
            }
            stamp.write_all(b"built\n").map_err(failed)?;
        }
        stamp.set_modified(SystemTime::now()).map_err(failed)?;

        if let Some(absent) = package.contents.mentioned.iter().find(|word| !folder.join(word).exists()) {
            return Err(format!("its command names {absent}, which is not among its `files`"));
        }
        let enclosure = match launch::interpreter(command, &folder) {
            Ok(interpreter) if package.contents.confined => {
                let enclosure = Enclosure::new(&root, interpreter.as_deref(), host.sandbox().settings());
                Some(enclosure.map_err(|error| error.to_string())?)
            }
            // Unconfined, it may be any script for the shell, so only a plain command can be judged.
            _ if command.contains([';', '&', '|', '$', '~', '(', '\n']) && !package.contents.confined => None,
            Ok(Some(name)) if name != "exec" && which::which(&name).is_err() => {
                return Err(format!("there is no `{name}` on PATH"));
            }
            found => found.map(|_| None)?,
        };
        Ok(Snapshot { folder, enclosure, _stamp: stamp })
    }

    /// Whatever cannot be deleted now is tried again after the next build.
    fn delete_unused(&self) {
        let paths = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path());
        for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "stamp")) {
            let Ok(stamp) = File::open(&path) else { continue };
            let age = stamp.metadata().and_then(|about| about.modified()).ok().and_then(|used| used.elapsed().ok());
            if age.is_some_and(|age| age > KEPT_FOR) && stamp.try_lock().is_ok() {
                fs::remove_dir_all(path.with_extension("")).ok();
                fs::remove_file(path.with_extension("lock")).and_then(|()| fs::remove_file(&path)).ok();
            }
        }
    }
}

/// Runs a build as the user, since compilers keep their parts and their caches anywhere.
fn build(script: &str, folder: &Path, host: &Host) -> Result<(), String> {
    let run = || {
        let (watchdog, mut output, mut command) = (Watchdog::start()?, tempfile::tempfile()?, shell(script));
        watchdog.watch(&mut command);
        command.current_dir(folder).stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output.try_clone()?);
        // Cargo would otherwise put what it makes outside the snapshot.
        let (mut child, started) = (command.env_remove("CARGO_TARGET_DIR").spawn()?, Instant::now());
        let failure = loop {
            match child.try_wait()? {
                Some(status) if status.success() => return Ok(Ok(())),
                Some(status) => break format!("failed ({status})"),
                None if host.is_stopped() => break "was interrupted".to_owned(),
                None if started.elapsed() > BUILD_LIMIT => {
                    break format!("took over {} minutes", BUILD_LIMIT.as_secs() / 60);
                }
                None => thread::sleep(GLANCE),
            }
        };
        drop(watchdog);
        child.wait()?;
        let said = end_of(&mut output)?;
        let place = "It runs in a copy of the player's `files`, with nothing else beside them";
        Ok(Err(format!("its build {failure}. {place}.\n{}", Secrets::of(script).redact(&said).trim_end())))
    };
    run().unwrap_or_else(|error: io::Error| Err(format!("cannot run its build: {error}")))
}

/// Whole lines only, so that no key is cut in two and then missed.
fn end_of(output: &mut File) -> io::Result<String> {
    let (start, mut bytes) = (output.metadata()?.len().saturating_sub(SHOWN_BYTES), Vec::new());
    output.seek(SeekFrom::Start(start))?;
    output.take(SHOWN_BYTES).read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    Ok(if start == 0 { text.into() } else { format!("…\n{}", text.split_once('\n').unwrap_or_default().1) })
}
