//! The plot of rating by revision. Its places are percentages, so it fits any width and its text keeps its size.

use maud::{Markup, html};
use tiltyard_game::text::printable;
use tiltyard_tournament::Standing;
use tiltyard_tournament::page::Axis;

use crate::AuthorRating;

/// As many as `study.css` has.
const COLORS: usize = 8;
const MOST_LABELS: usize = 11;
/// Players whose lines are closer than this share of the height, in percent, share a label.
const LABEL_HEIGHT: f64 = 5.0;

fn color(index: usize) -> String {
    format!("var(--series-{})", index % COLORS)
}

/// `fixed` are the players that no model wrote.
pub(super) fn by_revision(authors: &[AuthorRating], fixed: &[&Standing]) -> Markup {
    let revisions = || authors.iter().flat_map(|author| &author.revisions);
    let ends = revisions().flat_map(|revision| revision.rating.ends()).flatten();
    let bots = revisions().flat_map(|revision| &revision.bots).map(|bot| bot.rating);
    let axis = Axis::of_ratings(ends.chain(bots).chain(fixed.iter().map(|row| row.rating)));
    let count = authors[0].revisions.len();
    let percent = |value: f64| format!("{value:.2}%");
    let y = |rating: f64| percent(100.0 - axis.percent_along(rating));
    // Authors stand side by side, so that no interval hides another.
    let aside =
        |index: usize| (index as f64 - (authors.len() - 1) as f64 / 2.0) * (0.6 / authors.len() as f64).min(0.12);
    let x = |revision: u32, aside: f64| percent(100.0 * (f64::from(revision) + 0.5 + aside) / count as f64);
    html! {
        ul.legend {
            @for (index, author) in authors.iter().enumerate() {
                li style={ "--series:" (color(index)) } { (printable(&author.name)) }
            }
        }
        div.chart {
            svg role="img" aria-label="Each author's rating at each revision. The table of the bots has the figures." {
                @for tick in axis.ticks() {
                    line x2="100%" y1=(y(tick)) y2=(y(tick)) {}
                    text.end x="-8" y=(y(tick)) dy="4" { (format!("{tick:.0}")) }
                }
                @for revision in (0..count as u32).step_by(count.div_ceil(MOST_LABELS)) {
                    text x=(x(revision, 0.0)) y="100%" dy="20" { (revision) }
                }
                text x="50%" y="100%" dy="40" { "Revision (0 is the first draft)" }
                @for row in fixed { line.fixed x2="100%" y1=(y(row.rating)) y2=(y(row.rating)) {} }
                @for (index, author) in authors.iter().enumerate() {
                    @let x = |revision| x(revision, aside(index));
                    g style={ "--series:" (color(index)) } {
                        @for (from, to) in author.revisions.iter().zip(&author.revisions[1..]) {
                            line.trend x1=(x(from.revision)) y1=(y(from.rating.rating)) x2=(x(to.revision)) y2=(y(to.rating.rating)) {}
                        }
                        @for at in &author.revisions {
                            @let x = x(at.revision);
                            @if let Some([low, high]) = at.rating.ends() { line.range x1=(x) x2=(x) y1=(y(low)) y2=(y(high)) {} }
                            @for bot in &at.bots { circle.sample cx=(x) cy=(y(bot.rating)) r="3" {} }
                            circle cx=(x) cy=(y(at.rating.rating)) r="5" {
                                title { (printable(&author.name)) (format!(", revision {}: {:.0}", at.revision, at.rating.rating)) }
                            }
                        }
                    }
                }
                @for (rating, names) in labels(&axis, fixed) { text.end.label x="100%" y=(y(rating)) dy="-5" { (printable(&names)) } }
            }
        }
        p {
            "A dot is the mean of an author's bots, and a ring is one bot."
            @if authors[0].rating.ends().is_some() { " A bar is the mean's 95% interval." }
            @if !fixed.is_empty() { " A dashed line is a player that never changed." }
        }
    }
}

fn labels(axis: &Axis, fixed: &[&Standing]) -> Vec<(f64, String)> {
    let mut labels: Vec<_> = fixed.iter().map(|row| (row.rating, row.name.clone())).collect();
    labels.sort_by(|a, b| b.0.total_cmp(&a.0));
    labels.dedup_by(|(rating, name), (above, names)| {
        let is_close = axis.percent_along(*above) - axis.percent_along(*rating) < LABEL_HEIGHT;
        if is_close {
            *names = format!("{names}, {name}");
        }
        is_close
    });
    labels
}
