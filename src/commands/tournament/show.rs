//! Standings as a table, JSON, CSV or a page.

use std::path::PathBuf;

use serde_json::json;
use tiltyard_game::Json;
use tiltyard_game::text::printable;
use tiltyard_tournament::history::Report;
use tiltyard_tournament::{ConductTable, Grid, Invalid, Run};

use crate::destination::{Destination, ForceFlag, Output};
use crate::failure::wrong_call;
use crate::output;

#[derive(clap::Args)]
pub struct ShowFlags {
    /// Print the standings as JSON
    #[arg(long)]
    json: bool,
    /// Print the standings as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    page: PageFlags,
}

#[derive(clap::Args)]
pub struct PageFlags {
    /// Also write a page with an interval plot and a head-to-head matrix
    #[arg(long, value_name = "OUT.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    force: ForceFlag,
}

pub struct Show {
    json: bool,
    csv: bool,
    page: Page,
}

pub struct Page(Option<Destination>);

impl PageFlags {
    pub fn prepare(&self) -> anyhow::Result<Page> {
        self.report.as_ref().map(|path| Destination::new(path, Output::Report, self.force)).transpose().map(Page)
    }
}

impl Page {
    pub fn write(&self, report: &Report) -> anyhow::Result<()> {
        if let Some(page) = &self.0 {
            let path = page.write(&format!("tournament-{}.html", report.tournament.id), report.to_html())?;
            output::tell(&format!("Report saved to {}", path.display()));
        }
        Ok(())
    }
}

impl ShowFlags {
    /// Takes a `--json` that was given before the subcommand.
    pub fn or_json(self, json: bool) -> anyhow::Result<Self> {
        if json && self.csv {
            return Err(wrong_call("--json cannot be used with --csv"));
        }
        Ok(Self { json: self.json || json, ..self })
    }

    pub fn prepare(&self) -> anyhow::Result<Show> {
        Ok(Show { json: self.json, csv: self.csv, page: self.page.prepare()? })
    }
}

impl Show {
    pub fn print(&self, report: &Report, run: &Run) -> anyhow::Result<()> {
        if self.json {
            say!("{}", to_json(report, run));
        } else if self.csv {
            output::write(format_args!("{}", report.to_csv()));
            report
                .model_lines()
                .chain(report.fault_lines())
                .chain(invalid_lines(report))
                .for_each(|line| output::tell(&line));
        } else {
            print_table(report);
        }
        self.page.write(report)
    }
}

pub fn to_json(report: &Report, run: &Run) -> Json {
    json!({
        "games": report.games,
        "repeats": report.repeats,
        "played": run.played,
        "invalid": report.invalid,
        "standings": report.standings,
        "fillers": report.fillers,
        "first_faults": report.first_faults,
        "models": report.models,
        "seat_advantages": report.seat_advantages,
        "remarks": report.remarks,
        "settled": run.settled,
        "tournament": report.tournament.id,
        "scheduled": report.tournament.scheduled,
        "voided": report.voided,
        "finished": report.tournament.finished,
        "stopped": run.stopped,
        "set_aside": run.set_aside,
    })
}

pub fn invalid_lines(report: &Report) -> impl Iterator<Item = String> {
    report
        .invalid
        .iter()
        .map(|Invalid { name, reason }| printable(&format!("Invalid, not ranked: {name}: {reason}")).into_owned())
}

pub fn print_table(report: &Report) {
    say!("Tournament {}: {}\n", report.tournament.id, report.title());
    let Grid { headings, rows } = report.grid();
    say!("{}\n", output::table(&headings, rows));
    let conclusion = report.tournament.conclusion.iter().map(|sentence| printable(sentence).into_owned());
    conclusion.chain(report.notes()).chain(invalid_lines(report)).for_each(|line| say!("{line}"));
    for ConductTable { title, grid: Grid { headings, rows }, key } in report.conduct_tables() {
        say!("\n{title}\n\n{}\n\n{key}", output::table(&headings, rows));
    }
}
