//! The parts of a page that has no script and nothing to fetch.

use maud::{Markup, PreEscaped, html};
use tiltyard_game::text::printable;

use super::Grid;

const STYLE: &str = include_str!("report.css");
pub(super) const OPENING: &str = "<!doctype html>\n";

/// A whole page. `more_style` must be ours, and never a user's text.
pub fn document(title: &str, heading: &str, more_style: &'static str, main: &Markup) -> String {
    let head = html! {
        meta charset="utf-8";
        meta name="viewport" content="width=device-width, initial-scale=1";
        meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
        title { (printable(title)) }
        style { (PreEscaped(STYLE)) (PreEscaped(more_style)) }
    };
    let [head, heading, main] = [&head.0, &html! { h1 { (printable(heading)) } }.0, &main.0];
    format!(
        "{OPENING}<html lang=\"en\">\n<head>{head}</head>\n<body>\n<main>\n{heading}\n{main}</main>\n</body>\n</html>\n"
    )
}

/// A scale with round ends.
pub struct Axis {
    first: f64,
    step: f64,
    steps: f64,
    unit: &'static str,
}

impl Axis {
    pub const PERCENT: Self = Self { first: 0.0, step: 25.0, steps: 4.0, unit: "%" };

    /// One that holds all of `ratings`, and the mean rating.
    pub fn of_ratings(ratings: impl Iterator<Item = f64>) -> Self {
        let (low, high) = ratings.fold((1490.0, 1510.0), |(low, high), rating| (rating.min(low), rating.max(high)));
        let mut round_steps = (1..6).flat_map(|zeros| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(zeros)));
        let step = round_steps.find(|step| (high - low) / step <= 6.0).unwrap_or(high - low);
        let first = (low / step).floor() * step;
        Self { first, step, steps: ((high - first) / step).ceil(), unit: "" }
    }

    /// How far along it `value` is, from 0 to 100.
    pub fn percent_along(&self, value: f64) -> f64 {
        100.0 * (value - self.first) / (self.step * self.steps)
    }

    pub fn ticks(&self) -> impl Iterator<Item = f64> {
        (0..=self.steps as u32).map(|tick| self.first + f64::from(tick) * self.step)
    }

    fn place(&self, value: f64) -> String {
        format!("{:.2}%", self.percent_along(value))
    }

    fn label(&self, value: f64) -> String {
        format!("{value:.0}{}", self.unit)
    }
}

/// A row of an [`interval_plot`].
pub struct Interval {
    pub name: String,
    pub value: f64,
    /// `None` where nothing shows how far the value may be off.
    pub ends: Option<[f64; 2]>,
    /// It must be safe in a style.
    pub color: Option<String>,
}

pub fn interval_plot(axis: &Axis, rows: impl Iterator<Item = Interval>) -> Markup {
    html! {
        div.plot {
            @for Interval { name, value, ends, color } in rows {
                @let range = ends.map(|[low, high]| format!(", from {} to {}", axis.label(low), axis.label(high)));
                span { (printable(&name)) }
                svg role="img" aria-label={ (axis.label(value)) (range.unwrap_or_default()) } {
                    @for tick in axis.ticks() { line x1=(axis.place(tick)) x2=(axis.place(tick)) y2="100%" {} }
                    @if let Some([low, high]) = ends {
                        line.interval x1=(axis.place(low)) x2=(axis.place(high)) y1="50%" y2="50%" {}
                    }
                    circle cx=(axis.place(value)) cy="50%" r="5" style=[color.map(|color| format!("fill:{color}"))] {}
                }
                b { (axis.label(value)) }
            }
            span {}
            svg aria-hidden="true" { @for tick in axis.ticks() { text x=(axis.place(tick)) y="18" { (axis.label(tick)) } } }
        }
    }
}

pub fn grid(label: &str, Grid { headings, rows }: &Grid) -> Markup {
    let headings = html! {
        @for (column, text) in headings.iter().enumerate() { th scope="col" .name[column == Grid::NAME] { (text) } }
    };
    let row = |cells: &Vec<String>| {
        html! {
            @for (column, text) in cells.iter().enumerate() {
                @if column == Grid::NAME { (row_heading(text)) } @else { td { (text) } }
            }
        }
    };
    table(label, &headings, rows.iter().map(row))
}

/// A table that scrolls sideways on a narrow screen.
pub fn table(label: &str, headings: &Markup, rows: impl Iterator<Item = Markup>) -> Markup {
    html! {
        div.scrolls role="region" aria-label=(label) tabindex="0" {
            table { thead { tr { (headings) } } tbody { @for cells in rows { tr { (cells) } "\n" } } }
        }
    }
}

pub fn row_heading(text: &str) -> Markup {
    html! { th.name scope="row" { (printable(text)) } }
}
