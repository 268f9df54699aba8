//! A contest as static pages. They hold what a visitor to the server could see, and no more.

use std::ops::ControlFlow;

use maud::{DOCTYPE, Markup, html};
use tiltyard_game::text::counted;
use tiltyard_store::contests::ContestGame;
use tiltyard_tournament::even_selection;

use super::{Export, Sink};
use crate::contest::Stage;
use crate::{GameRow, Reader, Result, Row, Status, damaged};

impl Export<'_> {
    pub(super) fn write_site(&self, sink: Sink) -> Result<()> {
        let contest = self.contest;
        let stage = contest.final_stage(self.store)?.unwrap_or_else(|| contest.ladder());
        let mut rows = Vec::new();
        for game in self.chosen_games(&stage)? {
            let Some(id) = game.id else { continue };
            // A server may prune it meanwhile.
            let Some(packed) = self.store.packed_tournament_game(id)? else { continue };
            let mut replay = packed.unpack()?;
            contest.showing_of(&stage, &game, Reader::Visitor).apply(&mut replay);
            sink(&format!("site/games/{id}.json"), replay.to_json().as_bytes())?;
            sink(&format!("site/games/{id}.html"), tiltyard_site::export_linked(&replay).map_err(damaged)?.as_bytes())?;
            rows.push(contest.row(&stage, &game, Some(&self.store.game(id)?.result), Reader::Visitor));
        }
        for (path, body) in tiltyard_site::linked_files() {
            sink(&format!("site/{path}"), &body)?;
        }
        let has_sources = contest.settings.publish_sources && contest.status() == Status::Over;
        if has_sources {
            self.write_sources("site/sources", sink)?;
        }
        Ok(sink("site/index.html", self.index(&rows, has_sources)?.into_string().as_bytes())?)
    }

    /// All that have a replay, or if they are too many, those that give every player about as many.
    fn chosen_games(&self, stage: &Stage) -> Result<Vec<ContestGame>> {
        let mut games = Vec::new();
        self.store.visit_contest_games(stage.tournament, None, u32::MAX, |game| {
            let is_public =
                game.has_replay && game.trial_of.is_none() && stage.counts(self.contest, &game.fixture.sides);
            games.extend(is_public.then_some(game));
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(even_selection(games, |game| &game.fixture, self.replays))
    }

    fn index(&self, games: &[GameRow], has_sources: bool) -> Result<Markup> {
        let (contest, standings) = (self.contest, &self.standings);
        let source_of = |row: &Row| {
            let entry =
                contest.field().find(|entry| has_sources && entry.agent.is_some() && entry.agent == row.agent_id);
            entry.map(|entry| self.file_name(entry)).transpose()
        };
        let rows =
            standings.standings.iter().map(|row| Ok(standing(row, source_of(row)?))).collect::<Result<Vec<_>>>()?;
        let title = &contest.settings.title;
        Ok(html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (title) " · Tiltyard" }
                    link rel="icon" href="assets/icon.svg";
                    link rel="stylesheet" href="assets/site.css";
                }
                body {
                    main {
                        div.page-head { div {
                            h1 { (title) }
                            p.muted {
                                (contest.game.about().title) ". "
                                (if standings.is_final { "The final standings" } else { "The ladder so far" })
                                ", from " (counted(standings.games, "game")) "."
                            }
                        } }
                        div.panel.scroller tabindex="0" {
                            table.standings {
                                thead { tr {
                                    th.rank { "Place" } th { "Player" } th.number { "Rating" } th.number { "95% interval" }
                                    th.number.minor { "Games" } th.number.minor { "W–D–L" }
                                } }
                                tbody { @for row in rows { (row) } }
                            }
                            p.footnote.muted.small { "≈ These games cannot tell this player apart from the next." }
                        }
                        section.stack {
                            h2 { "Replays of " (counted(games.len(), "game")) }
                            ol.results.panel { @for game in games { (result(game)) } }
                        }
                    }
                }
            }
        })
    }
}

fn standing(Row { standing: row, place, .. }: &Row, source: Option<String>) -> Markup {
    html! {
        tr {
            td.rank { @match place { Some(place) => (place), None => "–" } @if row.level_with_next { " ≈" } }
            th.player-cell scope="row" {
                bdi { (row.name) }
                @if place.is_none() { " " span.tag { "House" } }
                @if let Some(file) = source { " " a.small href={ "sources/" (file) } download { "Source" } }
            }
            td.number { strong { (format!("{:.0}", row.rating)) } }
            td.number { (format!("{:.0} to {:.0}", row.low, row.high)) }
            td.number.minor { (row.games) }
            td.number.minor { (row.wins) "–" (row.draws) "–" (row.losses) }
        }
    }
}

fn result(game: &GameRow) -> Markup {
    let is_won_alone = game.sides.iter().filter(|side| side.rank == Some(1)).count() == 1;
    html! {
        li.result {
            span.entries {
                @for side in &game.sides {
                    span.entry.won[is_won_alone && side.rank == Some(1)] {
                        bdi { (side.name) }
                        @if let Some(score) = side.score { b { (score) } }
                    }
                }
            }
            span.result-facts {
                @if game.void { span.tag data-tone="bad" { "Void" } }
                a.result-link href={ "games/" (game.id.unwrap_or_default()) ".html" } { "Replay" }
            }
        }
    }
}
