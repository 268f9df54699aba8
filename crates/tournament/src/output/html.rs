//! The report as one file, with no script and nothing to fetch.

use tiltyard_game::text::printable;

use super::Grid;
use crate::history::Report;
use crate::{Record, Standing};

const STYLE: &str = include_str!("report.css");

const METHOD: &str = "Ratings are fitted to all games at once (Bradley-Terry, or Plackett-Luce at tables of five) and \
    are on the Elo scale with a mean of 1500: a lead of 200 points is an average score of 76%. Intervals take a \
    side-swapped pair, or a rotation through the seats, as one observation. Two entrants whose intervals overlap can \
    still be told apart, because their difference is tested directly.";

impl Report {
    /// Whether a file that begins with `start` is a page that [`to_html`](Self::to_html) wrote.
    pub fn is_html(start: &[u8]) -> bool {
        let start = String::from_utf8_lossy(start);
        start.starts_with("<!doctype html>\n")
            && start.contains("</head>\n<body>\n<main>\n<h1>Tournament results</h1>\n")
    }

    pub fn to_html(&self) -> String {
        let title = escape(&self.title());
        let conclusion = self.tournament.conclusion.iter().map(|sentence| element("p", sentence)).collect::<String>();
        let sections = [self.plot(), self.table(), self.matrix(), self.invalid_list(), self.method()].concat();
        format!(
            r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{STYLE}</style>
</head>
<body>
<main>
<h1>Tournament results</h1>
<p class="lead">{title}</p>
{conclusion}{sections}</main>
</body>
</html>
"#
        )
    }

    fn plot(&self) -> String {
        let axis = Axis::around(&self.standings);
        let lines: String = axis.ticks().map(|(at, _)| format!(r#"<line x1="{at}" x2="{at}" y2="100%"/>"#)).collect();
        let row = |Standing { name, rating, low, high, .. }: &Standing| {
            let (name, [at, from, to]) = (escape(name), [rating, low, high].map(|&figure| axis.place(figure)));
            format!(
                r#"<span>{name}</span><svg role="img" aria-label="{rating:.0}, from {low:.0} to {high:.0}">{lines}<line class="interval" x1="{from}" x2="{to}" y1="50%" y2="50%"/><circle cx="{at}" cy="50%" r="5"/></svg><b>{rating:.0}</b>
"#
            )
        };
        let rows: String = self.standings.iter().map(row).collect();
        let labels: String =
            axis.ticks().map(|(at, rating)| format!(r#"<text x="{at}" y="18">{rating}</text>"#)).collect();
        let plot = format!(r#"<div class="plot">{rows}<span></span><svg aria-hidden="true">{labels}</svg></div>"#);
        section("Ratings, with 95% intervals", &plot)
    }

    fn table(&self) -> String {
        let Grid { headings, rows } = self.grid();
        let heading = |(column, text): (usize, &&str)| match column {
            Grid::NAME => format!(r#"<th scope="col" class="name">{text}</th>"#),
            _ => format!(r#"<th scope="col">{text}</th>"#),
        };
        let cell = |(column, text): (usize, &String)| {
            if column == Grid::NAME { row_heading(text) } else { element("td", text) }
        };
        let rows = rows.iter().map(|cells| cells.iter().enumerate().map(cell).collect());
        let table = table("Standings", &headings.iter().enumerate().map(heading).collect::<String>(), rows);
        section("Standings", &(table + &self.notes().iter().map(|note| element("p", note)).collect::<String>()))
    }

    fn matrix(&self) -> String {
        let numbered = || self.standings.iter().take(self.head_to_head.len()).zip(1..);
        let heading = |(standing, number): (&Standing, u32)| {
            format!(r#"<th scope="col" class="versus" title="{}">{number}</th>"#, escape(&standing.name))
        };
        let headings =
            format!(r#"<th scope="col" class="name">Entrant</th>{}"#, numbered().map(heading).collect::<String>());
        let rows = numbered().zip(&self.head_to_head).map(|((standing, number), records)| {
            row_heading(&format!("{number}. {}", standing.name)) + &records.iter().map(matrix_cell).collect::<String>()
        });
        let key =
            "How often each row finished above each column, with a draw as half, and the games won, drawn and lost.";
        let heading = match self.head_to_head.len() {
            shown if shown < self.standings.len() => format!("Head to head, among the first {shown}"),
            _ => "Head to head".to_owned(),
        };
        section(&heading, &(element("p", key) + &table("Head to head", &headings, rows)))
    }

    fn invalid_list(&self) -> String {
        let items = self
            .invalid
            .iter()
            .map(|entrant| format!("<li>{}: {}</li>", element("b", &entrant.name), escape(&entrant.reason)));
        if self.invalid.is_empty() {
            String::new()
        } else {
            section("Not ranked", &format!("<ul>{}</ul>", items.collect::<String>()))
        }
    }

    fn method(&self) -> String {
        let tournament = &self.tournament;
        let settings = tournament.options.as_object().into_iter().flatten().filter(|(_, value)| value.is_number());
        let settings: String = settings.map(|(name, value)| format!(", {} {value}", name.replace('_', " "))).collect();
        let setup =
            format!("Played with Tiltyard: rules {}, seed {}{settings}.", tournament.rules_version, tournament.seed);
        section("Method", &(element("p", METHOD) + &element("p", &setup)))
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

fn matrix_cell(record: &Record) -> String {
    let Some(score) = record.score() else { return r#"<td class="versus"></td>"#.to_owned() };
    let (side, strength) = (if score < 0.5 { "behind" } else { "ahead" }, (2.0 * score - 1.0).abs());
    let Record { wins, draws, losses } = record;
    let percent = 100.0 * score;
    format!(
        r#"<td class="versus {side}" style="--lead:{strength:.2}">{percent:.0}%<small>{wins}–{draws}–{losses}</small></td>"#
    )
}

fn section(heading: &str, body: &str) -> String {
    format!("<h2>{heading}</h2>\n{body}\n")
}

fn table(label: &str, headings: &str, rows: impl Iterator<Item = String>) -> String {
    let rows: String = rows.map(|cells| format!("<tr>{cells}</tr>\n")).collect();
    format!(
        r#"<div class="scrolls" role="region" aria-label="{label}" tabindex="0"><table>
<thead><tr>{headings}</tr></thead>
<tbody>
{rows}</tbody></table></div>"#
    )
}

fn row_heading(text: &str) -> String {
    format!(r#"<th scope="row" class="name">{}</th>"#, escape(text))
}

fn element(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{tag}>", escape(text))
}

fn escape(text: &str) -> String {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&#39;")];
    entities.iter().fold(printable(text).into_owned(), |text, (character, entity)| text.replace(*character, entity))
}
