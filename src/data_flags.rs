//! The flags of every command that writes tables of data.

use tiltyard_study::Error;
use tiltyard_study::data::Format;

use crate::commands::explain_run;
use crate::destination::ForceFlag;
use crate::failure::wrong_call;

#[derive(clap::Args)]
pub struct DataFlags {
    /// The tables' format. JSON Lines keeps each text exactly, and CSV guards it against spreadsheets
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: FormatName,
    #[command(flatten)]
    force: ForceFlag,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum FormatName {
    #[default]
    Csv,
    Jsonl,
}

impl DataFlags {
    pub fn format(&self) -> Format {
        match self.format {
            FormatName::Csv => Format::Csv,
            FormatName::Jsonl => Format::JsonLines,
        }
    }

    pub fn force(&self) -> bool {
        self.force.force
    }
}

/// Gives the error of a study or an export its exit code.
pub fn explain(error: Error) -> anyhow::Error {
    match error {
        Error::InTheWay(_) => wrong_call(error),
        Error::Tournament(error) => explain_run(error),
        _ => error.into(),
    }
}
