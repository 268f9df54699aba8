//! Asks an interpreter on this machine about itself.

use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

const QUESTION_LIMIT: Duration = Duration::from_secs(20);

/// What `interpreter` prints when run with `arguments`.
pub(crate) fn ask(interpreter: &Path, arguments: &[&str]) -> Result<String, String> {
    let failed = |why: &dyn std::fmt::Display| format!("{} did not run ({why})", interpreter.display());
    let mut command = Command::new(interpreter);
    command
        .args(arguments)
        .env_remove("NODE_OPTIONS")
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut child = command.spawn().map_err(|error| failed(&error))?;
    let started = Instant::now();
    while child.try_wait().map_err(|error| failed(&error))?.is_none() {
        if started.elapsed() > QUESTION_LIMIT {
            child.kill().map_err(|error| failed(&error))?;
        }
        thread::sleep(Duration::from_millis(1));
    }
    let output = child.wait_with_output().map_err(|error| failed(&error))?;
    let answer = String::from_utf8_lossy(&output.stdout).trim().to_owned();
    if output.status.success() { Ok(answer) } else { Err(failed(&output.status)) }
}

/// The line of a failed start that says most.
pub(crate) fn gist(said: &str) -> &str {
    let mut lines = said.lines().map(str::trim);
    lines.clone().find(|line| line.contains("Error") || line.contains("error")).or(lines.next()).unwrap_or(said)
}
