//! Reading a `FILE` argument, which may be standard input.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use serde::de::DeserializeOwned;
use serde_json::json;
use tiltyard_game::files::{self, FileError};
use tiltyard_game::{Json, Replay, json, text};

use crate::failure::fail_if;
use crate::output;

/// The longest line of JSON Lines: enough for a million steps of a 4v4 game.
const MAX_LINE_BYTES: u64 = 16 << 20;

pub struct Input {
    /// What errors call it.
    pub name: PathBuf,
    source: Box<dyn Read>,
    /// Whether it is sure to end, as a pipe is not.
    is_file: bool,
}

impl Input {
    /// No path, or `-`, is standard input.
    pub fn open(path: Option<&Path>) -> Result<Self, FileError> {
        match path.filter(|path| *path != Path::new("-")) {
            None => Ok(Self {
                name: "standard input".into(),
                source: Box::new(io::stdin()),
                is_file: Path::new("/dev/stdin").is_file(),
            }),
            Some(path) => match File::open(path) {
                Ok(file) => Ok(Self { name: path.into(), source: Box::new(file), is_file: path.is_file() }),
                Err(cause) => Err(FileError::Read { path: path.into(), cause }),
            },
        }
    }

    pub fn text(&mut self, limit: u64) -> Result<String, FileError> {
        Ok(text::decode(&files::read_from(&mut self.source, &self.name, limit)?).into_owned())
    }

    pub fn replay(&mut self) -> anyhow::Result<Replay> {
        let bytes = files::read_from(&mut self.source, &self.name, Replay::MAX_BYTES)?;
        Replay::parse(&text::decode(&bytes)).with_context(|| self.name.display().to_string())
    }

    /// Answers each JSON line as it arrives. A bad line gets `{"error": ...}`, so that the lines stay paired.
    pub fn filter_lines<T: DeserializeOwned>(
        self,
        mut answer: impl FnMut(T) -> anyhow::Result<Json>,
    ) -> anyhow::Result<()> {
        let decoded = encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(self.source);
        let (mut reader, name) = (BufReader::new(decoded), self.name.display());
        let (mut bytes, mut failed) = (Vec::new(), false);
        for number in (1..).take_while(|_| self.is_file || !output::is_unread()) {
            bytes.clear();
            let read = reader.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut bytes);
            match read.with_context(|| format!("cannot read {name}"))? as u64 {
                0 => break,
                1..=MAX_LINE_BYTES => {}
                _ => bail!("{name}, line {number}: longer than the limit of {} MiB", MAX_LINE_BYTES >> 20),
            }
            match parse_line(&bytes).and_then(|question| question.map(&mut answer).transpose()) {
                Ok(None) => {}
                Ok(Some(reply)) => say!("{reply}"),
                Err(error) => {
                    let message = format!("{name}, line {number}: {error:#}");
                    output::tell(&format!("error: {message}"));
                    say!("{}", json!({"error": message}));
                    failed = true;
                }
            }
        }
        fail_if(failed)
    }
}

/// `None` for a blank line.
fn parse_line<T: DeserializeOwned>(bytes: &[u8]) -> anyhow::Result<Option<T>> {
    let line = str::from_utf8(bytes).context("not UTF-8: save the file as UTF-8")?;
    let line = tiltyard_game::text::without_bom(line).trim_end();
    if line.is_empty() {
        return Ok(None);
    }
    json::parse(line).map(Some).map_err(|error| match error.is_cut_off() {
        true => anyhow::anyhow!("{} (each case must be whole, on one line)", error.within_line()),
        false => anyhow::anyhow!(error.within_line()),
    })
}
