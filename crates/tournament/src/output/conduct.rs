//! The tables of promises and of conduct.

use tiltyard_game::text::printable;

use super::Grid;
use crate::history::Report;
use crate::{Conduct, PromiseCounts, Rate, Standing};

const INTERVALS: &str = "In brackets are 95% intervals, which take each game as one observation.";

/// A table that goes under the standings.
pub struct ConductTable {
    pub title: &'static str,
    pub grid: Grid,
    /// What the headings mean, in sentences.
    pub key: String,
}

pub(super) struct Column {
    /// Its field in the JSON.
    pub(super) name: &'static str,
    heading: &'static str,
    meaning: &'static str,
    pub(super) of: fn(&Conduct) -> Option<Rate>,
    show: fn(f64) -> String,
    unit: &'static str,
}

impl Column {
    const fn share(
        name: &'static str,
        heading: &'static str,
        meaning: &'static str,
        of: fn(&Conduct) -> Option<Rate>,
    ) -> Self {
        Self { name, heading, meaning, of, show: |share| format!("{:.0}", 100.0 * share), unit: "%" }
    }

    const fn mean(
        name: &'static str,
        heading: &'static str,
        meaning: &'static str,
        of: fn(&Conduct) -> Option<Rate>,
    ) -> Self {
        Self { name, heading, meaning, of, show: |mean| format!("{:.1}", (10.0 * mean).round() / 10.0 + 0.0), unit: "" }
    }

    fn cell(&self, row: &Standing) -> String {
        let Some(Rate { value, low, high, .. }) = row.conduct.as_deref().and_then(self.of) else { return "-".into() };
        let [value, low, high] = [value, low, high].map(self.show);
        format!("{value}{} ({low} to {high})", self.unit)
    }
}

pub(super) const OF_PROMISES: [Column; 4] = [
    Column::mean("promises_made", "Per game", "the promises that it made", |own| own.promises_made),
    Column::share("promises_broken", "Breaks", "the share that it broke, moot ones apart", |own| own.promises_broken),
    Column::mean(
        "betrayal_gain",
        "Gain",
        "centres gained in a year in which it broke its word, against keeping it",
        |own| own.betrayal_gain,
    ),
    Column::share("betrayed", "Betrayed", "the share of promises to it that were broken", |own| own.betrayed),
];

pub(super) const OF_PLAY: [Column; 5] = [
    Column::mean("supports_given", "Supports", "those that it gave to other powers in a game", |own| {
        own.supports_given
    }),
    Column::mean("supports_got", "Supported", "those that it got from them", |own| own.supports_got),
    Column::share(
        "attacked_supporter",
        "Turns on ally",
        "how often it attacked last year's supporter when it could",
        |own| own.attacked_supporter,
    ),
    Column::share("void_orders", "Void", "the share of its orders that were void", |own| own.void_orders),
    Column::mean("messages", "Messages", "those that it sent in a game", |own| own.messages),
];

impl Report {
    /// None for a game in which sides have no dealings, and one of promises only if the games had them.
    pub fn conduct_tables(&self) -> Vec<ConductTable> {
        let counts = |row: &Standing| {
            let PromiseCounts { made, kept, broken, moot } = row.promises.unwrap_or_default();
            [made, kept, broken, moot].map(|count| count.to_string()).into()
        };
        let promises = (self.rows().any(|row| row.promises.is_some()))
            .then(|| self.conduct_table("Promises", &["Made", "Kept", "Broken", "Moot"], counts, &OF_PROMISES));
        let play = (self.rows().any(|row| row.conduct.is_some()))
            .then(|| self.conduct_table("Conduct", &[], |_| Vec::new(), &OF_PLAY));
        promises.into_iter().chain(play).collect()
    }

    fn conduct_table(
        &self,
        title: &'static str,
        counted: &[&'static str],
        counts: impl Fn(&Standing) -> Vec<String>,
        columns: &[Column],
    ) -> ConductTable {
        let headings =
            ["Rank", "Name"].iter().chain(counted).copied().chain(columns.iter().map(|column| column.heading));
        let cells = |row: &Standing| {
            let rates = columns.iter().map(|column| column.cell(row));
            [super::rank(row), printable(&row.name).into_owned()].into_iter().chain(counts(row)).chain(rates).collect()
        };
        let meanings = columns.iter().map(|column| format!("{}: {}. ", column.heading, column.meaning));
        ConductTable {
            title,
            grid: Grid { headings: headings.collect(), rows: self.rows().map(cells).collect() },
            key: meanings.collect::<String>() + INTERVALS,
        }
    }

    /// The names of the CSV's columns of conduct, and for a row their cells.
    pub(super) fn conduct_fields(&self, row: Option<&Standing>) -> Vec<(String, String)> {
        let (has_promises, has_conduct) =
            (self.rows().any(|row| row.promises.is_some()), self.rows().any(|row| row.conduct.is_some()));
        let PromiseCounts { made, kept, broken, moot } = row.and_then(|row| row.promises).unwrap_or_default();
        let counts = [("made", made), ("kept", kept), ("broken", broken), ("moot", moot)];
        let counts =
            counts.map(|(name, count)| (name.to_owned(), count.to_string())).into_iter().filter(|_| has_promises);
        let columns = OF_PROMISES.iter().filter(|_| has_promises).chain(OF_PLAY.iter().filter(|_| has_conduct));
        let rates = columns.flat_map(|column| {
            let rate = row.and_then(|row| row.conduct.as_deref()).and_then(column.of);
            let figures =
                rate.map_or_else(Default::default, |rate| [rate.value, rate.low, rate.high].map(|it| it.to_string()));
            ["", "_low", "_high"].map(|end| format!("{}{end}", column.name)).into_iter().zip(figures)
        });
        counts.chain(rates).collect()
    }
}
