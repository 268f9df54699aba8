//! Tournaments as tidy tables: one row for each observation, and a `game` column to join on.

mod rows;
mod table;

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::Path;

use serde_json::json;
use tiltyard_game::{Descriptor, Json, ModelCall, Replay};
use tiltyard_store::{Fixture, Store, StoredGame};
use tiltyard_tournament::history::{self, Summary};

use self::table::Table;
use crate::error::failed;
use crate::folder::Folder;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Csv,
    JsonLines,
}

impl Format {
    fn file_name(self, table: &str) -> String {
        format!("{table}.{}", if self == Self::Csv { "csv" } else { "jsonl" })
    }
}

/// Writes the tables of a stored tournament, and returns their files' names.
pub fn export(store: &Store, tournament: &Summary, root: &Path, format: Format, force: bool) -> Result<Vec<String>> {
    let about = tiltyard_catalog::game(&tournament.game).map_err(failed)?.about();
    let names = file_names(about, format);
    // One list for each format, so that a folder can hold both.
    let mut folder = Folder::new(root, &format.file_name("data").replace('.', "-"), &names, force)?;
    let mut tables = Tables::new(&folder, "", about, format, None)?;
    each_game(store, tournament.id, |fixture, game, replay| {
        tables.add_game(tournament.id, "", fixture, game, &replay)
    })?;
    tables.finish(&mut folder)?;
    folder.close().map(|()| names)
}

pub(crate) fn file_names(about: &Descriptor, format: Format) -> Vec<String> {
    let own = about.figures.data.iter().map(|table| table.name);
    ["games", "seats", "calls"].into_iter().chain(own).map(|table| format.file_name(table)).collect()
}

/// Shows `visit` the games that have been played, void ones included, in the schedule's order.
pub(crate) fn each_game(
    store: &Store,
    tournament: i64,
    mut visit: impl FnMut(&Fixture, &StoredGame, Replay) -> Result<()>,
) -> Result<()> {
    let mut outcome = Ok(());
    store.visit_fixtures(tournament, 0, |fixture, game| {
        outcome = game.map_or(Ok(()), |game| visit(&fixture, &game, replay_of(store, game.id)?));
        if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    outcome
}

pub(crate) fn replay_of(store: &Store, game: i64) -> Result<Replay> {
    history::replay(store, game)?.ok_or_else(|| failed(format!("the store no longer has the replay of game {game}")))
}

/// The `author`, `sample` and `revision` of each bot that a model wrote, by its name.
pub(crate) type Origins = HashMap<String, [Json; 3]>;

pub(crate) struct Tables {
    about: &'static Descriptor,
    /// Where models wrote bots, games have a `stage` and seats have these.
    origins: Option<Origins>,
    /// In the order of [`file_names`].
    files: Vec<Table>,
}

impl Tables {
    const GAMES: usize = 0;
    const SEATS: usize = 1;
    const CALLS: usize = 2;
    const FIRST_OWN: usize = 3;

    pub fn new(
        folder: &Folder,
        within: &str,
        about: &'static Descriptor,
        format: Format,
        origins: Option<Origins>,
    ) -> Result<Self> {
        let listed = |usual: &[&str], with_authors: &[&str]| -> Vec<String> {
            usual
                .iter()
                .chain(with_authors.iter().filter(|_| origins.is_some()))
                .map(|&column| column.to_owned())
                .collect()
        };
        let common = [
            listed(rows::GAMES, &["stage"]),
            listed(&rows::seat_columns(about), &["author", "sample", "revision"]),
            listed(rows::CALLS, &[]),
        ];
        let columns = common.into_iter().chain(about.figures.data.iter().map(rows::own_columns));
        let open = |(name, columns): (String, Vec<String>)| {
            let (path, columns) = (format!("{within}{name}"), [vec!["game".to_owned()], columns].concat());
            Table::new(path.clone(), columns, format, folder.draft(&path)?).map_err(|cause| folder.error(&path, cause))
        };
        let files = file_names(about, format).into_iter().zip(columns).map(open).collect::<Result<_>>()?;
        Ok(Self { about, origins, files })
    }

    pub fn add_game(
        &mut self,
        tournament: i64,
        stage: &str,
        fixture: &Fixture,
        game: &StoredGame,
        replay: &Replay,
    ) -> Result<()> {
        let (about, id) = (self.about, Some(game.id));
        let mut row = rows::game(tournament, fixture, replay);
        row.extend(self.origins.as_ref().map(|_| json!(stage)));
        self.add(Self::GAMES, id, row)?;
        for (index, seat) in replay.seats.iter().enumerate() {
            let mut row = rows::seat(about, replay, &game.result, index);
            row.extend(
                self.origins.iter().flat_map(|origins| origins.get(&seat.player.name).cloned().unwrap_or_default()),
            );
            self.add(Self::SEATS, id, row)?;
            for recorded in replay.annex.iter().flat_map(|annex| &annex.seats[index].calls) {
                let moment = (&seat.id, replay.clock.moment(recorded.step));
                self.add(Self::CALLS, id, rows::call(&seat.player.name, Some(moment), &recorded.call))?;
            }
        }
        let (_, events) =
            tiltyard_catalog::recount(replay).map_err(|error| failed(format!("game {}: {error}", game.id)))?;
        for (file, table) in (Self::FIRST_OWN..).zip(about.figures.data) {
            rows::own(table, replay, &events).try_for_each(|row| self.add(file, id, row))?;
        }
        Ok(())
    }

    /// A call that went into writing `bot`, and so belongs to no game.
    pub fn add_authors_call(&mut self, bot: &str, call: &ModelCall) -> Result<()> {
        self.add(Self::CALLS, None, rows::call(bot, None, call))
    }

    pub fn finish(self, folder: &mut Folder) -> Result<()> {
        self.files.into_iter().try_for_each(|table| {
            let path = table.path.clone();
            let draft = table.finish().map_err(|cause| folder.error(&path, cause))?;
            folder.keep(&path, draft)
        })
    }

    fn add(&mut self, file: usize, game: Option<i64>, mut row: Vec<Json>) -> Result<()> {
        let table = &mut self.files[file];
        row.insert(0, json!(game));
        table.add(row).map_err(|cause| Error::Failed(format!("cannot write {}: {cause}", table.path)))
    }
}
