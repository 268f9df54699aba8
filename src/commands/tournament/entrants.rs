//! From players, folders and rosters to a list of entrants.

use std::collections::HashMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::{fs, io};

use tiltyard_catalog::GameKind;
use tiltyard_game::files::FileError;
use tiltyard_game::text;
use tiltyard_players::{Bot, Entrant, Language, Roster, RosterEntry, Spelling};
use tiltyard_tournament::Invalid;

use crate::context::Context;
use crate::failure::wrong_call;
use crate::output;

#[derive(Default)]
pub struct Entrants {
    pub players: Vec<Entrant>,
    /// Bots whose files cannot be used. One of those must not hold up a whole contest.
    pub invalid: Vec<Invalid>,
}

impl Entrants {
    pub fn gather(game: &dyn GameKind, words: &[String], context: &Context) -> anyhow::Result<Self> {
        let mut entrants = Self::default();
        for word in words {
            match Spelling::parse(word) {
                _ if Path::new(word).is_dir() => entrants.add_folder(game, Path::new(word))?,
                _ if !Spelling::split_params(word).1.is_empty() => entrants.players.push(context.entrant(game, word)?),
                (None, Spelling::Path(_) | Spelling::Id(_)) if is_json(Path::new(word)) => {
                    entrants.add_roster(game, Path::new(word))?;
                }
                (name, Spelling::Path(file)) if file.is_file() => entrants.add_file(name, file, None),
                _ => entrants.players.push(context.entrant(game, word)?),
            }
        }
        Ok(entrants)
    }

    /// The name of the entrant that `word` means. It is added if it is new.
    pub fn include(&mut self, game: &dyn GameKind, word: &str, context: &Context) -> anyhow::Result<String> {
        if let Some(player) = self.players.iter().find(|player| player.name == text::composed(word)) {
            return Ok(player.name.clone());
        }
        let entrant = context.entrant(game, word)?;
        let name = entrant.name.clone();
        if !self.players.contains(&entrant) {
            self.players.push(entrant);
        }
        Ok(name)
    }

    fn add_folder(&mut self, game: &dyn GameKind, folder: &Path) -> anyhow::Result<()> {
        let mut scripts =
            scripts_in(folder).map_err(|cause| wrong_call(FileError::Read { path: folder.into(), cause }))?;
        let listed = listed_beside(folder);
        let entry_of = |script: &Path| listed.get(&script.canonicalize().ok()?);
        scripts.retain(|script| {
            match entry_of(script).map(RosterEntry::game).filter(|&other| other != game.about().name) {
                Some(other) => {
                    output::tell(&format!("Leaving out {}, which the roster lists for {other}.", script.display()));
                    false
                }
                None => true,
            }
        });
        let roster = folder.join("bots.json");
        match (scripts.is_empty(), roster.is_file()) {
            (true, true) => return self.add_roster(game, &roster),
            (true, false) => {
                return Err(wrong_call(format!("there are no bots (.js or .py files) in {}", folder.display())));
            }
            (false, _) => {
                scripts.iter().for_each(|file| self.add_file(name_among(file, &scripts), file, entry_of(file)))
            }
        }
        Ok(())
    }

    fn add_roster(&mut self, game: &dyn GameKind, path: &Path) -> anyhow::Result<()> {
        let roster =
            Roster::load(path).map_err(|error| if path.exists() { error.into() } else { wrong_call(error) })?;
        let entries: Vec<_> = roster.entries().iter().filter(|entry| entry.game() == game.about().name).collect();
        if entries.is_empty() {
            return Err(wrong_call(format!("{} lists no bots for {}", path.display(), game.about().title)));
        }
        entries.into_iter().for_each(|entry| self.add(&entry.id, roster.entrant(entry)));
        Ok(())
    }

    fn add_file(&mut self, name: Option<&str>, file: &Path, entry: Option<&RosterEntry>) {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let name = name.unwrap_or(&stem);
        let credit = entry.map(|entry| entry.credit().into());
        self.add(name, Bot::read(file).map(|bot| Entrant { credit, ..Entrant::from_bot(bot).named(name) }));
    }

    fn add(&mut self, name: &str, entrant: Result<Entrant, impl Display>) {
        match entrant {
            Ok(entrant) => self.players.push(entrant),
            Err(error) => self.invalid.push(Invalid { name: name.to_owned(), reason: error.to_string() }),
        }
    }
}

/// `bot add` keeps every game's bots in one folder, beside the roster that says which is which.
fn listed_beside(folder: &Path) -> HashMap<PathBuf, RosterEntry> {
    let Ok(roster) = Roster::load(&folder.join("../bots.json")) else { return HashMap::new() };
    roster
        .entries()
        .iter()
        .filter_map(|entry| Some((roster.file_of(entry).canonicalize().ok()?, entry.clone())))
        .collect()
}

/// Hidden files are passed over: editors and macOS leave them beside the real ones.
pub fn scripts_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut scripts = Vec::new();
    for entry in fs::read_dir(folder)? {
        let (entry, is_hidden) =
            entry.map(|entry| (entry.path(), entry.file_name().as_encoded_bytes().starts_with(b".")))?;
        // A broken link is kept, to be listed as invalid.
        if !is_hidden
            && !entry.ends_with("__init__.py")
            && Language::of_file(&entry).is_some()
            && (entry.is_file() || !entry.exists())
        {
            scripts.push(entry);
        }
    }
    Ok(scripts)
}

/// A Python bot that shares its stem with another file goes by its whole file name.
fn name_among<'a>(script: &'a Path, scripts: &[PathBuf]) -> Option<&'a str> {
    let is_twin = |other: &PathBuf| other != script && other.file_stem() == script.file_stem();
    let needs_more = Language::of_file(script) == Some(Language::Python) && scripts.iter().any(is_twin);
    script.file_name()?.to_str().filter(|_| needs_more)
}

fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}
