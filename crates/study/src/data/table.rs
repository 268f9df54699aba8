//! One table's file, written row by row.

use std::io::{self, BufWriter, Write};

use serde_json::Map;
use tempfile::NamedTempFile;
use tiltyard_game::Json;
use tiltyard_tournament::never_a_formula;

use super::Format;

pub(super) struct Table {
    pub path: String,
    columns: Vec<String>,
    file: File,
}

enum File {
    Csv(Box<csv::Writer<NamedTempFile>>),
    JsonLines(BufWriter<NamedTempFile>),
}

impl Table {
    /// A CSV file has no byte-order mark, which would become a part of the first column's name in some readers.
    pub fn new(path: String, columns: Vec<String>, format: Format, draft: NamedTempFile) -> io::Result<Self> {
        let file = match format {
            Format::Csv => {
                let mut writer = csv::Writer::from_writer(draft);
                writer.write_record(&columns)?;
                File::Csv(writer.into())
            }
            Format::JsonLines => File::JsonLines(BufWriter::new(draft)),
        };
        Ok(Self { path, columns, file })
    }

    pub fn add(&mut self, row: Vec<Json>) -> io::Result<()> {
        debug_assert_eq!(row.len(), self.columns.len(), "{}", self.path);
        match &mut self.file {
            File::Csv(writer) => Ok(writer.write_record(row.iter().map(cell))?),
            File::JsonLines(writer) => {
                serde_json::to_writer(&mut *writer, &self.columns.iter().cloned().zip(row).collect::<Map<_, _>>())?;
                writer.write_all(b"\n")
            }
        }
    }

    pub fn finish(self) -> io::Result<NamedTempFile> {
        match self.file {
            File::Csv(writer) => writer.into_inner().map_err(csv::IntoInnerError::into_error),
            File::JsonLines(writer) => writer.into_inner().map_err(io::IntoInnerError::into_error),
        }
    }
}

/// A text keeps its lines. Each is guarded, since a spreadsheet that expects semicolons takes it for a new row.
fn cell(value: &Json) -> String {
    match value {
        Json::Null => String::new(),
        // The spelling that both pandas and R take for a truth value.
        Json::Bool(truth) => truth.to_string().to_uppercase(),
        Json::String(text) => text.split('\n').map(never_a_formula).collect::<Vec<_>>().join("\n"),
        other => other.to_string(),
    }
}
