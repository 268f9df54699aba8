//! From what a user typed to an [`Entrant`].

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tiltyard_catalog::GameKind;
use tiltyard_game::files::{self, FileError};
use tiltyard_game::text;
use tiltyard_llm::Profile;

use crate::program::ProgramFile;
use crate::{Bot, Entrant, Params, Program, Roster, RosterError, Source, Spelling};

const MAX_PLAYER_FILE_BYTES: u64 = 64 << 10;

#[derive(Debug, thiserror::Error)]
pub enum NameError {
    /// The name means nothing, or that player cannot play this game.
    #[error("{0}")]
    Player(String),
    #[error(transparent)]
    Roster(#[from] RosterError),
    #[error(transparent)]
    File(#[from] FileError),
}

/// Looks up any spelling of a player. It reads files and names programs, so it is only for the operator's own words.
pub fn resolve(game: &dyn GameKind, spelling: &str, roster: &Path) -> Result<Entrant, NameError> {
    let entrant = resolve_or_author(game, spelling, roster)?;
    let model = match Spelling::parse(spelling).1 {
        _ if entrant.profile().is_none() || game.seats_models() => return Ok(entrant),
        Spelling::PlayerFile(path) => path.to_string_lossy(),
        _ => entrant.profile().map(|profile| profile.model.to_string()).unwrap_or_default().into(),
    };
    let mend = format!("have it write a bot with `tiltyard bot generate --model {model}`");
    Err(NameError::Player(format!("a model cannot play {} itself: {mend}", game.about().title)))
}

/// As [`resolve`], but it also takes a model that could only write bots for `game`.
pub fn resolve_or_author(game: &dyn GameKind, spelling: &str, roster: &Path) -> Result<Entrant, NameError> {
    let params: Params = Spelling::split_params(spelling).1.parse().map_err(NameError::Player)?;
    let (name, spelling) = Spelling::parse(spelling);
    let entrant = match spelling {
        Spelling::Path(path) => Entrant::from_bot(Bot::read(path)?),
        Spelling::Exec(command) => program(command)?,
        Spelling::Llm(model) => language_model(resolve_model(model)?),
        Spelling::PlayerFile(path) => player_file(path)?,
        Spelling::Id(id) => match Roster::load_or_empty(roster) {
            Ok(roster) => resolve_id(game, id, &roster).map_err(|error| with_file_hint(error, id))?,
            Err(error) => Entrant::house(game.about(), id).ok_or(error)?,
        },
    };
    let entrant = entrant.with_params(&params).map_err(NameError::Player)?;
    let name = name.unwrap_or(&entrant.name).to_owned();
    Ok(entrant.named(name))
}

/// Looks up a bot of the roster or, failing that, a house player. It is safe for anybody's words.
pub fn resolve_id(game: &dyn GameKind, id: &str, roster: &Roster) -> Result<Entrant, NameError> {
    let about = game.about();
    let listed = roster.get(id);
    if let Some(entry) = listed.filter(|entry| entry.game() == about.name) {
        return Ok(roster.entrant(entry)?);
    }
    if let Some(house) = Entrant::house(game.about(), id) {
        return Ok(house);
    }
    if listed.is_some() || tiltyard_catalog::games().iter().any(|other| other.about().house_player(id).is_some()) {
        return Err(NameError::Player(format!("{id} plays another game, not {}", about.title)));
    }
    let house: Vec<String> = about.house_players.iter().map(|house| house.id.to_owned()).collect();
    let id = text::shorten(id, 60);
    let known = house.iter().chain(roster.entries().iter().map(|entry| &entry.id));
    let hint = match text::nearest(&id, known.map(String::as_str)) {
        Some(known) => format!("did you mean {known}?"),
        _ => format!("it is not in the roster, and the house players are {}", house.join(", ")),
    };
    Err(NameError::Player(format!("there is no player called {id:?}: {hint}")))
}

fn with_file_hint(error: NameError, id: &str) -> NameError {
    let mut files = [".toml", "", ".js", ".py"].into_iter().map(|extension| format!("{id}{extension}"));
    let file = files.find(|file| Path::new(file).is_file());
    match (error, file) {
        (NameError::Player(message), Some(file)) => {
            NameError::Player(format!("{message} (for the file, write ./{file})"))
        }
        (error, _) => error,
    }
}

fn program(command: &str) -> Result<Entrant, NameError> {
    match Spelling::program_name(command) {
        Ok(name) if !name.is_empty() => Ok(Entrant::new(name, Source::Exec(Program::new(command).into()))),
        Ok(_) => Err(NameError::Player("`exec:` needs a command, as in \"exec:python3 agent.py\"".into())),
        Err(error) => Err(NameError::Player(format!("cannot read the command {command:?}: {error}"))),
    }
}

/// Looks up `PROVIDER/MODEL` or a player file, after any `NAME=`, and gives the name that it goes by.
pub fn resolve_author(spelling: &str) -> Result<(String, Profile), NameError> {
    match Spelling::parse(spelling).0 {
        Some(name) => Ok((text::composed(name), resolve_model(&spelling[name.len() + 1..])?.1)),
        None => resolve_model(spelling),
    }
}

fn resolve_model(spelling: &str) -> Result<(String, Profile), NameError> {
    if !Spelling::split_params(spelling).1.is_empty() {
        return Err(NameError::Player(format!("{spelling}: only bots and programs take parameters")));
    }
    if let (None, Spelling::PlayerFile(path)) = Spelling::parse(spelling) {
        return model_file(path, &files::read_text(path, MAX_PLAYER_FILE_BYTES)?);
    }
    let profile: Profile =
        spelling.parse().map_err(|error: tiltyard_llm::Error| NameError::Player(error.to_string()))?;
    Ok((profile.model.to_string(), profile))
}

fn player_file(path: &Path) -> Result<Entrant, NameError> {
    let text = files::read_text(path, MAX_PLAYER_FILE_BYTES)?;
    let Some(file) = ProgramFile::parse(&text) else {
        return model_file(path, &text).map(language_model);
    };
    let program = file.and_then(|file| file.into_program(path)).map_err(|cause| wrong_file(path, &cause))?;
    Ok(Entrant::new(stem(path), Source::Exec(program.into())))
}

/// A player file, and the files that it lists if it is a program's and they can be found.
pub fn files_of_player(path: &Path) -> Vec<PathBuf> {
    let listed = || ProgramFile::parse(&files::read_text(path, MAX_PLAYER_FILE_BYTES).ok()?)?.ok()?.listed(path);
    listed().into_iter().flatten().chain([path.into()]).collect()
}

fn model_file(path: &Path, text: &str) -> Result<(String, Profile), NameError> {
    Ok((stem(path), Profile::from_toml(text).map_err(|cause| wrong_file(path, &cause))?))
}

fn wrong_file(path: &Path, cause: &str) -> NameError {
    NameError::Player(format!("{}: {cause}", path.display()))
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn language_model((name, profile): (String, Profile)) -> Entrant {
    Entrant::new(name, Source::Llm(Arc::new(profile)))
}
