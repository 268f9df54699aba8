//! From what a user typed to an [`Entrant`].

use std::path::Path;

use tiltyard_catalog::GameKind;
use tiltyard_game::files::FileError;
use tiltyard_game::text;
use tiltyard_llm::Model;

use crate::{Bot, Entrant, Roster, RosterError, Source, Spelling};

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
    let (name, spelling) = Spelling::parse(spelling);
    let entrant = match spelling {
        Spelling::Path(path) => Entrant::from_bot(Bot::read(path)?),
        Spelling::Exec(command) => program(command)?,
        Spelling::Llm(model) => language_model(game, model)?,
        Spelling::Id(id) => match Roster::load_or_empty(roster) {
            Ok(roster) => resolve_id(game, id, &roster).map_err(|error| with_file_hint(error, id))?,
            Err(error) => Entrant::house(game.about(), id).ok_or(error)?,
        },
    };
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
    let file = [id.to_owned(), format!("{id}.js")].into_iter().find(|file| Path::new(file).is_file());
    match (error, file) {
        (NameError::Player(message), Some(file)) => {
            NameError::Player(format!("{message} (for the file, write ./{file})"))
        }
        (error, _) => error,
    }
}

fn program(command: &str) -> Result<Entrant, NameError> {
    match Spelling::program_name(command) {
        Ok(name) if !name.is_empty() => Ok(Entrant { name, source: Source::Exec(command.into()) }),
        Ok(_) => Err(NameError::Player("`exec:` needs a command, as in \"exec:python3 agent.py\"".into())),
        Err(error) => Err(NameError::Player(format!("cannot read the command {command:?}: {error}"))),
    }
}

fn language_model(game: &dyn GameKind, model: &str) -> Result<Entrant, NameError> {
    let model: Model = model.parse().map_err(|error: tiltyard_llm::Error| NameError::Player(error.to_string()))?;
    if !game.seats_models() {
        let mend = format!("have it write a bot with `tiltyard bot generate --model {model}`");
        return Err(NameError::Player(format!("a model cannot play {} itself: {mend}", game.about().title)));
    }
    Ok(Entrant { name: model.to_string(), source: Source::Llm(model.to_string()) })
}
