//! The answers already paid for in a game whose result is not yet safe.
//!
//! A stopped game starts again from its first turn. While its players repeat themselves it meets the same questions,
//! and takes their answers from here. The file is JSON Lines, and a line that cannot be read costs one call.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tiltyard_game::{files, text};

use super::Answer;

const VERSION: u32 = 1;
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);

#[derive(Serialize, Deserialize)]
struct Line {
    version: u32,
    question: String,
    answer: Answer,
}

pub(super) struct Journal {
    path: PathBuf,
    /// Read at the first question, so that a game without models never touches the disk.
    earlier: Option<HashMap<String, Answer>>,
}

impl Journal {
    pub fn new(folder: &Path, game: &str) -> Self {
        Self { path: folder.join(text::sha256(game)).with_extension("jsonl"), earlier: None }
    }

    pub fn take(&mut self, question: &str) -> Option<Answer> {
        self.earlier.get_or_insert_with(|| read(&self.path)).remove(question)
    }

    /// A journal that cannot be written only makes resuming dearer, so the game goes on.
    pub fn keep(&mut self, question: String, answer: Answer) {
        static WARNING: Once = Once::new();
        if let Err(error) = self.append(&Line { version: VERSION, question, answer }) {
            WARNING
                .call_once(|| tracing::warn!("cannot keep replies for resuming in {}: {error}", self.path.display()));
        }
    }

    fn append(&self, line: &Line) -> io::Result<()> {
        self.path.parent().map_or(Ok(()), files::create_private_folder)?;
        // The line break comes first, so that a line torn by a crash does not spoil the next.
        let entry = format!("\n{}", serde_json::to_string(line)?);
        File::options().create(true).append(true).open(&self.path)?.write_all(entry.as_bytes())
    }

    pub fn discard(&mut self) {
        static SWEEP: Once = Once::new();
        self.earlier = None;
        let _ = fs::remove_file(&self.path);
        SWEEP.call_once(|| self.path.parent().into_iter().for_each(remove_abandoned));
    }
}

fn read(path: &Path) -> HashMap<String, Answer> {
    let bytes = fs::read(path).unwrap_or_default();
    let lines = bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice::<Line>(line).ok());
    lines.filter(|line| line.version == VERSION).map(|line| (line.question, line.answer)).collect()
}

fn remove_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = entry.metadata().and_then(|metadata| metadata.modified()).ok().and_then(|time| time.elapsed().ok());
        if age.is_some_and(|age| age > KEPT_FOR) && entry.path().extension().is_some_and(|ending| ending == "jsonl") {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERSION_1: &str = r#"{"version":1,"question":"q","answer":{"text":"hello","reasoning":"","ending":"complete","input_tokens":9,"output_tokens":2,"time":{"secs":1,"nanos":0}}}"#;

    #[test]
    fn version_1_is_read_and_a_torn_line_costs_only_itself() {
        let folder = tempfile::tempdir().unwrap();
        let mut journal = Journal::new(folder.path(), "game");
        fs::write(&journal.path, format!("{VERSION_1}\n{}", &VERSION_1[..40])).unwrap();
        let answer = journal.take("q").unwrap();
        assert_eq!((answer.text.as_str(), answer.input_tokens), ("hello", 9));

        journal.keep("later".to_owned(), answer);
        assert!(Journal::new(folder.path(), "game").take("later").is_some());
        assert!(Journal::new(folder.path(), "another game").take("later").is_none());
        journal.discard();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
