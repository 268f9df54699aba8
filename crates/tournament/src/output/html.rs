//! The report as one file, with no script and nothing to fetch.

use maud::{Markup, html};
use tiltyard_game::text::printable;
use tiltyard_players::Credit;

use super::page::{self, Axis, Interval, OPENING, row_heading, table};
use crate::history::Report;
use crate::{Rate, Record, Standing};

/// A report of any release is known by its opening and by this.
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
        let title = self.title();
        page::document(&title, "Tournament results", "", &html! { p.lead { (printable(&title)) } (self.sections()) })
    }

    /// All that its page holds below the title, for a larger [`page::document`].
    pub fn sections(&self) -> Markup {
        html! {
            @if let Some(sentence) = &self.tournament.conclusion { p { (printable(sentence)) } }
            (self.plot()) (self.table()) (self.conduct()) (self.matrix()) (self.invalid_list()) (self.method())
        }
    }

    fn plot(&self) -> Markup {
        let interval = |Standing { name, rating, low, high, credit, .. }: &Standing| {
            let Credit { display_name, color, .. } = credit.clone().unwrap_or_default();
            Interval { name: display_name.unwrap_or(name.clone()), value: *rating, ends: Some([*low, *high]), color }
        };
        let axis = Axis::of_ratings(self.standings.iter().flat_map(|row| [row.low, row.high]));
        html! {
            h2 { "Ratings, with 95% intervals" }
            (page::interval_plot(&axis, self.standings.iter().map(interval)))
        }
    }

    fn table(&self) -> Markup {
        html! {
            h2 { "Standings" }
            (page::grid("Standings", &self.grid()))
            @for note in self.notes() { p { (printable(&note)) } }
        }
    }

    /// The part of its [`sections`](Self::sections) that says how the players treated each other.
    pub fn conduct(&self) -> Markup {
        html! {
            (self.word_kept())
            @for table in self.conduct_tables() { h2 { (table.title) } (page::grid(table.title, &table.grid)) p { (table.key) } }
        }
    }

    fn word_kept(&self) -> Markup {
        let interval = |row: &Standing| {
            let Rate { value, low, high, .. } = row.conduct.as_ref()?.promises_broken?;
            let [value, high, low] = [value, low, high].map(|broken| 100.0 * (1.0 - broken));
            Some(Interval { name: row.name.clone(), value, ends: Some([low, high]), color: None })
        };
        let mut intervals: Vec<_> = self.rows().filter_map(interval).collect();
        intervals.sort_by(|a, b| b.value.total_cmp(&a.value));
        html! {
            @if !intervals.is_empty() {
                h2 { "Who kept their word" }
                p { "The share of its promises that each player kept, with a 95% interval. Moot promises do not count, and a player with no others has no row." }
                (page::interval_plot(&Axis::PERCENT, intervals.into_iter()))
            }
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
