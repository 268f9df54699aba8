//! A study's first page.

use maud::{Markup, html};
use tiltyard_game::text::{counted, printable};
use tiltyard_game::{PlayerInfo, PlayerKind, Replay};
use tiltyard_store::StoredGame;
use tiltyard_tournament::history::Report;
use tiltyard_tournament::page::{self, Axis, Interval};

use super::{Stage, chart};
use crate::authoring::{Figure, Status};
use crate::{AuthorRating, Study, author_table};

const STYLE: &str = include_str!("study.css");

pub(super) struct Index<'a> {
    pub study: &'a Study,
    pub players: Vec<PlayerInfo>,
    /// The final is last.
    pub stages: &'a [Stage],
    pub authors: &'a [AuthorRating],
    pub games: Vec<ShownGame>,
    /// The names of the files in `data`.
    pub tables: Vec<String>,
}

/// A game whose replay is in the folder.
pub(super) struct ShownGame {
    pub id: i64,
    void: bool,
    sides: Vec<ShownSide>,
}

struct ShownSide {
    name: String,
    score: u64,
    has_won: bool,
}

impl ShownGame {
    pub fn new(StoredGame { id, result, .. }: &StoredGame, replay: &Replay) -> Self {
        let mut seats: Vec<_> = result.seats.iter().zip(&replay.seats).collect();
        seats.dedup_by_key(|(seat, _)| seat.side);
        let sides = seats.into_iter().map(|(seat, record)| ShownSide {
            name: record.player.name.clone(),
            score: seat.score,
            has_won: result.is_first(seat) && !result.is_drawn(),
        });
        Self { id: *id, void: result.void, sides: sides.collect() }
    }
}

impl Index<'_> {
    pub fn to_html(&self) -> String {
        let report = self.report();
        let main = html! {
            p.lead { (printable(&self.lead())) }
            @if !report.tournament.finished {
                p.notice { "This study is unfinished. These are the results of the games so far." }
            }
            nav {
                a href="study.json" { "Settings and results as JSON" }
                a href="#data" { "Data" }
                @if !self.games.is_empty() { a href="#replays" { "Replays" } }
            }
            @if self.authors.is_empty() {
                (report.sections())
            } @else {
                (self.author_ratings()) (self.by_revision()) (self.bots()) (report.conduct()) (self.method())
            }
            (self.player_list()) (self.data()) (self.replays())
        };
        page::document(&self.study.title, &self.study.title, STYLE, &main)
    }

    fn report(&self) -> &Report {
        &self.stages[self.stages.len() - 1].report
    }

    fn lead(&self) -> String {
        let Some(authoring) = &self.study.authoring else { return self.report().title() };
        let counts = [
            counted(authoring.authors.len(), "author"),
            counted(authoring.samples, "sample") + " each",
            counted(authoring.revisions, "revision"),
            counted(self.stages.iter().map(|stage| stage.report.games).sum::<u32>(), "game"),
        ];
        format!("{}, with bots that models wrote: {}", self.study.terms.game.about().title, counts.join(", "))
    }

    fn author_ratings(&self) -> Markup {
        let figures = self.authors.iter().map(|author| author.rating);
        let axis =
            Axis::of_ratings(figures.flat_map(|Figure { rating, low, high }| [Some(rating), low, high]).flatten());
        let intervals = self.authors.iter().map(|AuthorRating { name, rating, .. }| Interval {
            name: name.clone(),
            value: rating.rating,
            ends: rating.ends(),
            color: None,
        });
        let (grid, notes) = author_table(self.authors);
        html! {
            h2 { "The authors' ratings" @if self.authors[0].rating.ends().is_some() { ", with 95% intervals" } }
            (page::interval_plot(&axis, intervals))
            (page::grid("Authors", &grid))
            @for note in notes { p { (note) } }
        }
    }

    fn by_revision(&self) -> Markup {
        let is_fixed = |name: &str| self.study.players.iter().any(|player| player.name == name);
        let fixed = self.report().standings.iter().filter(|row| is_fixed(&row.name));
        html! {
            @if self.stages.len() > 1 {
                h2 { "Rating by revision" }
                (chart::by_revision(self.authors, &fixed.chain(&self.report().fillers).collect::<Vec<_>>()))
            }
        }
    }

    fn bots(&self) -> Markup {
        let headings = html! {
            th.name scope="col" { "Author and sample" }
            @for revision in 0..self.stages.len() {
                th scope="col" { @if revision == 0 { "First draft" } @else { "Revision " (revision) } }
            }
        };
        let row = |author: &AuthorRating, sample: usize| {
            html! {
                (page::row_heading(&format!("{} {}", author.name, sample + 1)))
                @for bot in author.revisions.iter().map(|revision| &revision.bots[sample]) {
                    td {
                        a href=(bot.file) { (format!("{:.0}", bot.rating)) }
                        @match bot.status {
                            Status::Passed => {},
                            Status::Faulty => small { "failed a check" },
                            Status::Unchanged => small { "unusable, so unchanged" },
                            Status::Failed => small { "unusable" },
                        }
                    }
                }
            }
        };
        let rows =
            self.authors.iter().flat_map(|author| (0..author.samples as usize).map(move |sample| row(author, sample)));
        html! {
            h2 { "The bots" }
            p { "Each rating leads to the bot's source." }
            (page::table("Bots", &headings, rows))
        }
    }

    fn method(&self) -> Markup {
        html! {
            h2 { "Method" }
            p {
                "Each sample was written without sight of any other. "
                @if self.stages.len() > 1 {
                    "After each practice, its author saw its code, the standings, its faults and logs, and an account of \
                     some of its losses, and wrote it again. "
                }
                "All ratings come from one final tournament between all the bots, on seeds that no author had seen, so they \
                 are on one scale: Elo's, with a mean of 1500. An author's interval joins Student's t interval for the mean \
                 of its samples with the uncertainty of the games. A few samples can miss a rare failure altogether."
            }
            ul {
                @for stage in self.stages.iter().rev() {
                    li { a href=(stage.page()) { (stage.name.replace('-', " ")) } ": " (printable(&stage.report.title())) }
                }
            }
        }
    }

    fn player_list(&self) -> Markup {
        let about = |player: &PlayerInfo| match (player.kind, player.runtime.as_deref().unwrap_or_default()) {
            (PlayerKind::Llm, model) => {
                let sentence = player.settings.as_ref().and_then(|settings| settings.sentence("It", model));
                sentence.unwrap_or_default()
            }
            (PlayerKind::House, _) => "One of Tiltyard's house players.".to_owned(),
            (PlayerKind::Bot, runtime) => format!("A bot, run on {runtime}."),
            _ => "A program.".to_owned(),
        };
        html! {
            h2 { "Who took part" }
            ul { @for player in &self.players { li { b { (printable(&player.name)) } ": " (printable(&about(player))) } } }
        }
    }

    fn data(&self) -> Markup {
        html! {
            h2 #data { "Data" }
            p { "These tables hold every game of the study, and join on their " code { "game" } " column." }
            nav aria-label="Tables" { @for name in &self.tables { a href={ "data/" (name) } download { (name) } } }
        }
    }

    fn replays(&self) -> Markup {
        let played = self.report().games + self.report().voided;
        html! {
            @if !self.games.is_empty() {
                h2 #replays { "Replays" }
                @if self.games.len() < played as usize {
                    p { "These " (self.games.len()) " of the " (played) " games were chosen without regard to their results." }
                }
                ul.games {
                    @for ShownGame { id, void, sides } in &self.games {
                        li {
                            a href={ "replays/" (id) ".html" } { "Game " (id) }
                            span {
                                @for ShownSide { name, score, has_won } in sides {
                                    span.won[*has_won] { bdi { (printable(name)) } @if !void { " " (score) } }
                                }
                                @if *void { span { "(void)" } }
                            }
                        }
                    }
                }
            }
        }
    }
}
