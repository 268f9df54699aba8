//! A study's folder: its settings, a static site with replays, and the data.

mod chart;
mod index;
mod settings;

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;

use serde_json::json;
use tiltyard_game::{Json, Replay};
use tiltyard_players::Host;
use tiltyard_store::Store;
use tiltyard_tournament::even_selection;
use tiltyard_tournament::history::Report;

use self::index::{Index, ShownGame};
use crate::authoring::Authoring;
use crate::data::{self, Format, Origins, Tables};
use crate::error::failed;
use crate::folder::Folder;
use crate::privacy::{Privacy, censor_call};
use crate::{Outcome, Result, Study};

const VERSION: u32 = 1;
const PARTS: [&str; 7] = ["index.html", "study.json", "data", "replays", "assets", "bots", "tournaments"];

/// A folder that has been checked, before the work whose results it takes.
pub struct Publisher<'a> {
    study: &'a Study,
    folder: Folder,
    format: Format,
    privacy: Privacy<'a>,
}

/// One of a study's tournaments.
struct Stage {
    /// `practice-0` or `final`.
    name: String,
    report: Report,
}

impl<'a> Publisher<'a> {
    pub fn new(study: &'a Study, root: &Path, format: Format, force: bool) -> Result<Self> {
        let folder = Folder::new(root, "study", &PARTS.map(str::to_owned), force)?;
        Ok(Self { study, folder, format, privacy: Privacy::of(&study.players) })
    }

    /// Returns whether there were any results to write. Those of authors are of no use until the study is over.
    pub fn publish(mut self, outcome: &Outcome, host: &Host, store: &Store) -> Result<bool> {
        let is_ready = |report: &&Report| report.games > 0 && self.study.has_authors() != outcome.authors.is_empty();
        let Some(report) = outcome.report.as_ref().filter(is_ready) else { return Ok(false) };
        if !report.tournament.finished && self.holds_finished_study() {
            tracing::info!("The folder keeps the finished study that it holds, until this one is finished too.");
            return Ok(false);
        }
        let practices =
            (0..).zip(&outcome.practices).map(|(revision, report)| (format!("practice-{revision}"), report));
        let stage = |(name, report)| Stage { name, report: self.privacy.censored_report(report) };
        let stages: Vec<Stage> = practices.chain([("final".to_owned(), report)]).map(stage).collect();
        let report = &stages[stages.len() - 1].report;

        let games = self.write_games(&stages, self.chosen_games(store, report)?, outcome, store)?;
        for (path, body) in tiltyard_site::linked_files() {
            self.folder.write(&path, body)?;
        }
        if let Some(authoring) = &self.study.authoring {
            self.write_bots(authoring, outcome)?;
            stages.iter().try_for_each(|stage| self.folder.write(&stage.page(), stage.report.to_html()))?;
        }
        let tournaments = stages.iter().map(|Stage { name, report }| {
            json!({"stage": name, "tournament": report.tournament.id, "seed": report.tournament.seed, "games": report.games})
        });
        let players = settings::players(self.study, host)?;
        let summary = json!({
            "format": "tiltyard-study",
            "version": VERSION,
            "tiltyard": env!("CARGO_PKG_VERSION"),
            "finished": report.tournament.finished,
            "settings": settings::resolved(self.study, &players),
            "tournaments": tournaments.collect::<Vec<_>>(),
            "authors": outcome.authors,
            "results": report,
        });
        self.folder.write("study.json", format!("{summary:#}\n"))?;
        let tables = data::file_names(self.study.terms.game.about(), self.format);
        let index = Index { study: self.study, players, stages: &stages, authors: &outcome.authors, games, tables };
        self.folder.write("index.html", index.to_html())?;
        self.folder.close().map(|()| true)
    }

    fn holds_finished_study(&self) -> bool {
        let summary = self.folder.read_earlier("study.json").and_then(|text| text.parse::<Json>().ok());
        summary.is_some_and(|summary| summary["finished"] == true)
    }

    fn chosen_games(&self, store: &Store, report: &Report) -> Result<HashSet<i64>> {
        let mut games = Vec::new();
        store.visit_fixtures(report.tournament.id, 0, |fixture, game| {
            games.extend(game.map(|game| (fixture, game.id)));
            ControlFlow::Continue(())
        })?;
        Ok(even_selection(games, |(fixture, _)| fixture, self.study.replays).into_iter().map(|(_, id)| id).collect())
    }

    /// The tables of all games, and the replays of those that are `chosen`.
    fn write_games(
        &mut self,
        stages: &[Stage],
        mut chosen: HashSet<i64>,
        outcome: &Outcome,
        store: &Store,
    ) -> Result<Vec<ShownGame>> {
        let origins = self.study.authoring.as_ref().map(|authoring| origins(authoring, outcome));
        let mut tables = Tables::new(&self.folder, "data/", self.study.terms.game.about(), self.format, origins)?;
        let mut shown = Vec::new();
        for Stage { name, report: Report { tournament, .. } } in stages {
            data::each_game(store, tournament.id, |fixture, game, mut replay| {
                self.privacy.censor_replay(&mut replay);
                if chosen.remove(&game.id) {
                    self.write_replay(game.id, &replay)?;
                    shown.push(ShownGame::new(game, &replay));
                }
                tables.add_game(tournament.id, name, fixture, game, &replay)
            })?;
        }
        for bot in &outcome.bots {
            for mut call in bot.manuscript.calls.iter().cloned() {
                censor_call(&mut call);
                tables.add_authors_call(&bot.entrant.name, &call)?;
            }
        }
        shown.sort_by_key(|game| game.id);
        tables.finish(&mut self.folder).map(|()| shown)
    }

    fn write_replay(&mut self, id: i64, replay: &Replay) -> Result<()> {
        self.folder.write(&format!("replays/{id}.json"), replay.to_json())?;
        self.folder.write(&format!("replays/{id}.html"), tiltyard_site::export_linked(replay).map_err(failed)?)
    }

    fn write_bots(&mut self, authoring: &Authoring, outcome: &Outcome) -> Result<()> {
        outcome.bots.iter().try_for_each(|bot| self.folder.write(&authoring.file_of(bot), bot.code()))
    }
}

impl Stage {
    fn page(&self) -> String {
        format!("tournaments/{}.html", self.name)
    }
}

fn origins(authoring: &Authoring, outcome: &Outcome) -> Origins {
    let origins = outcome.bots.iter().map(|bot| {
        let author = &authoring.authors[bot.line.author].name;
        (bot.entrant.name.clone(), [json!(author), json!(bot.line.sample), json!(bot.revision)])
    });
    origins.collect()
}
