//! The report as one file, with no script and nothing to fetch.

use maud::{Markup, PreEscaped, html};
use tiltyard_game::text::printable;
use tiltyard_players::Credit;

use super::Grid;
use crate::history::Report;
use crate::{Record, Standing};

const STYLE: &str = include_str!("report.css");

/// A report of any release is known by these two.
const OPENING: &str = "<!doctype html>\n";
const HEADING: &str = "</head>\n<body>\n<main>\n<h1>Tournament results</h1>\n";

const METHOD: &str = "Ratings are fitted to all games at once (Bradley-Terry, or Plackett-Luce at tables of five) and \
    are on the Elo scale with a mean of 1500: a lead of 200 points is an average score of 76%. Intervals take a \
    side-swapped pair, or a rotation through the seats, as one observation. Two entrants whose intervals overlap can \
    still be told apart, because their difference is tested directly.";

impl Report {
    /// Whether a file that begins with `start` is a page that [`to_html`](Self::to_html) wrote.
    pub fn is_html(start: &[u8]) -> bool {
        let start = String::from_utf8_lossy(start);
        start.starts_with(OPENING) && start.contains(HEADING)
    }

    pub fn to_html(&self) -> String {
        let title = printable(&self.title()).into_owned();
        let head = html! {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
            title { (title) }
            style { (PreEscaped(STYLE)) }
        };
        let main = html! {
            p.lead { (title) }
            @if let Some(sentence) = &self.tournament.conclusion { p { (printable(sentence)) } }
            (self.plot()) (self.table()) (self.matrix()) (self.invalid_list()) (self.method())
        };
        format!("{OPENING}<html lang=\"en\">\n<head>{}{HEADING}{}</main>\n</body>\n</html>\n", head.0, main.0)
    }

    fn plot(&self) -> Markup {
        let axis = Axis::around(&self.standings);
        html! {
            h2 { "Ratings, with 95% intervals" }
            div.plot {
                @for Standing { name, rating, low, high, credit, .. } in &self.standings {
                    @let Credit { display_name, color, .. } = credit.clone().unwrap_or_default();
                    span { (printable(display_name.as_ref().unwrap_or(name))) }
                    svg role="img" aria-label=(format!("{rating:.0}, from {low:.0} to {high:.0}")) {
                        @for (at, _) in axis.ticks() { line x1=(at) x2=(at) y2="100%" {} }
                        line.interval x1=(axis.place(*low)) x2=(axis.place(*high)) y1="50%" y2="50%" {}
                        circle cx=(axis.place(*rating)) cy="50%" r="5" style=[color.map(|color| format!("fill:{color}"))] {}
                    }
                    b { (format!("{rating:.0}")) }
                }
                span {}
                svg aria-hidden="true" { @for (at, rating) in axis.ticks() { text x=(at) y="18" { (rating) } } }
            }
        }
    }

    fn table(&self) -> Markup {
        let Grid { headings, rows } = self.grid();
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
        html! {
            h2 { "Standings" }
            (table("Standings", &headings, rows.iter().map(row)))
            @for note in self.notes() { p { (printable(&note)) } }
        }
    }

    fn matrix(&self) -> Markup {
        let shown = self.head_to_head.len();
        let numbered = || (1..).zip(&self.standings[..shown]);
        let headings = html! {
            th.name scope="col" { "Entrant" }
            @for (number, standing) in numbered() { th.versus scope="col" title=(printable(&standing.name)) { (number) } }
        };
        let rows = numbered().zip(&self.head_to_head).map(|((number, standing), records)| {
            html! {
                (row_heading(&format!("{number}. {}", standing.name)))
                @for record in records { (matrix_cell(record)) }
            }
        });
        html! {
            h2 { "Head to head" @if shown < self.standings.len() { ", among the first " (shown) } }
            p { "How often each row finished above each column, with a draw as half, and the games won, drawn and lost." }
            (table("Head to head", &headings, rows))
        }
    }

    fn invalid_list(&self) -> Markup {
        html! {
            @if !self.invalid.is_empty() {
                h2 { "Not ranked" }
                ul { @for entrant in &self.invalid { li { b { (printable(&entrant.name)) } ": " (printable(&entrant.reason)) } } }
            }
        }
    }

    fn method(&self) -> Markup {
        let tournament = &self.tournament;
        let settings = tournament.options.as_object().into_iter().flatten();
        html! {
            h2 { "Method" }
            p { (METHOD) }
            p {
                "Played with Tiltyard: rules " (tournament.rules_version) ", seed " (tournament.seed)
                @for (name, value) in settings.filter(|(name, _)| *name != "rules") { ", " (name.replace('_', " ")) " " (printable(&value.as_str().map_or(value.to_string(), str::to_owned))) }
                "."
            }
        }
    }
}

/// A scale of ratings with round ends.
struct Axis {
    first: f64,
    step: f64,
    steps: f64,
}

impl Axis {
    fn around(standings: &[Standing]) -> Self {
        let low = standings.iter().map(|standing| standing.low).fold(1490.0, f64::min);
        let high = standings.iter().map(|standing| standing.high).fold(1510.0, f64::max);
        let mut round_steps = (1..6).flat_map(|zeros| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(zeros)));
        let step = round_steps.find(|step| (high - low) / step <= 6.0).unwrap_or(high - low);
        let first = (low / step).floor() * step;
        Self { first, step, steps: ((high - first) / step).ceil() }
    }

    fn place(&self, rating: f64) -> String {
        format!("{:.2}%", 100.0 * (rating - self.first) / (self.step * self.steps))
    }

    fn ticks(&self) -> impl Iterator<Item = (String, f64)> {
        (0..=self.steps as u32).map(|tick| self.first + f64::from(tick) * self.step).map(|at| (self.place(at), at))
    }
}

fn matrix_cell(record: &Record) -> Markup {
    let Some(score) = record.score() else { return html! { td.versus {} } };
    let lead = format!("--lead:{:.2}", (2.0 * score - 1.0).abs());
    html! {
        td.versus.behind[score < 0.5].ahead[score >= 0.5] style=(lead) {
            (format!("{:.0}%", 100.0 * score))
            small { (record.wins) "–" (record.draws) "–" (record.losses) }
        }
    }
}

fn table(label: &str, headings: &Markup, rows: impl Iterator<Item = Markup>) -> Markup {
    html! {
        div.scrolls role="region" aria-label=(label) tabindex="0" {
            table { thead { tr { (headings) } } tbody { @for cells in rows { tr { (cells) } "\n" } } }
        }
    }
}

fn row_heading(text: &str) -> Markup {
    html! { th.name scope="row" { (printable(text)) } }
}
