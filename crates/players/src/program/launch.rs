//! What a player file's command starts.

use std::fs::File;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// The kernel reads no more of a `#!` line.
const FIRST_LINE_BYTES: u64 = 256;

/// Refuses a command that the shell could not read, or that would need a second process although it is confined.
pub(super) fn check(command: &str, confined: bool) -> Result<(), String> {
    let words = shell_words::split(command).map_err(|error| format!("`command`: {error}"))?;
    let joins_two = |word: &String| ["&&", "||", "|", "&", ";"].contains(&word.as_str());
    if confined && words.iter().any(joins_two) {
        return Err(
            "`command`: a confined program is one process; move the rest to `build`, or set `confined = false`".into(),
        );
    }
    Ok(())
}

/// The program outside `folder` that runs the command, if there is one: its first word, or what a script's `#!` names.
pub(super) fn interpreter(command: &str, folder: &Path) -> Result<Option<String>, String> {
    let Some(program) = first_word(shell_words::split(command).unwrap_or_default()) else { return Ok(None) };
    if !program.contains('/') && folder.join(&program).is_file() {
        return Err(format!("`command`: to run the file {program}, write ./{program}"));
    } else if !program.contains('/') || program.starts_with('/') {
        return Ok(Some(program));
    }
    let missing = |_| format!("{program} is not among its `files`, and `build` did not make it");
    let (file, mut start) = (File::open(folder.join(&program)).map_err(missing)?, Vec::new());
    if !file.metadata().is_ok_and(|about| about.is_file() && about.permissions().mode() & 0o100 != 0) {
        return Err(format!("{program} is not executable: run `chmod +x` on it, or name its interpreter in `command`"));
    }
    file.take(FIRST_LINE_BYTES).read_to_end(&mut start).map_err(missing)?;
    let start = String::from_utf8_lossy(&start);
    let line = start.strip_prefix("#!").and_then(|rest| rest.lines().next());
    Ok(line.and_then(|line| first_word(line.split_whitespace().map(str::to_owned))))
}

/// It passes over `env`, its options and `NAME=VALUE`.
fn first_word(words: impl IntoIterator<Item = String>) -> Option<String> {
    let is_setting = |word: &str| word.rsplit('/').next() == Some("env") || word.contains('=') || word.starts_with('-');
    words.into_iter().find(|word| !is_setting(word))
}
