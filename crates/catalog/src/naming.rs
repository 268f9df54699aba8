//! From what a user typed to an [`Entrant`].

use std::path::Path;

use tiltyard_game::text;
use tiltyard_llm::Model;
use tiltyard_players::Spelling;

use crate::{Bot, Entrant, Error, GameKind, Roster, Source};

/// Looks up any spelling of a player. It reads files and names programs, so it is only for the operator's own words.
pub fn resolve(game: &dyn GameKind, spelling: &str, roster: &Path) -> Result<Entrant, Error> {
    let (name, spelling) = Spelling::parse(spelling);
    let entrant = match spelling {
        Spelling::Path(path) => Entrant::from_bot(Bot::read(path)?),
        Spelling::Exec(command) => program(command)?,
        Spelling::Llm(model) => language_model(game, model)?,
        Spelling::Id(id) => match Roster::load_or_empty(roster) {
            Ok(roster) => resolve_id(game, id, &roster).map_err(|error| with_file_hint(error, id))?,
            Err(error) => game.house_player(id).ok_or(error)?,
        },
    };
    let name = name.unwrap_or(&entrant.name).to_owned();
    Ok(entrant.named(name))
}

/// Looks up a bot of the roster or, failing that, a house player. It is safe for anybody's words.
pub fn resolve_id(game: &dyn GameKind, id: &str, roster: &Roster) -> Result<Entrant, Error> {
    let about = game.about();
    let listed = roster.get(id);
    if let Some(entry) = listed.filter(|entry| entry.game() == about.name) {
        return Ok(roster.entrant(entry)?);
    }
    if let Some(house) = game.house_player(id) {
        return Ok(house);
    }
    if listed.is_some() || crate::games().iter().any(|other| other.house_player(id).is_some()) {
        return Err(Error::Player(format!("{id} plays another game, not {}", about.title)));
    }
    let house: Vec<String> = game.house_players().into_iter().map(|house| house.entrant.name).collect();
    let id = text::shorten(id, 60);
    let known = house.iter().chain(roster.entries().iter().map(|entry| &entry.id));
    let hint = match text::nearest(&id, known.map(String::as_str)) {
        Some(known) => format!("did you mean {known}?"),
        _ => format!("it is not in the roster, and the house players are {}", house.join(", ")),
    };
    Err(Error::Player(format!("there is no player called {id:?}: {hint}")))
}

fn with_file_hint(error: Error, id: &str) -> Error {
    let file = [id.to_owned(), format!("{id}.js")].into_iter().find(|file| Path::new(file).is_file());
    match (error, file) {
        (Error::Player(message), Some(file)) => Error::Player(format!("{message} (for the file, write ./{file})")),
        (error, _) => error,
    }
}

fn program(command: &str) -> Result<Entrant, Error> {
    match Spelling::program_name(command) {
        Ok(name) if !name.is_empty() => Ok(Entrant { name, source: Source::Exec(command.into()) }),
        Ok(_) => Err(Error::Player("`exec:` needs a command, as in \"exec:python3 agent.py\"".into())),
        Err(error) => Err(Error::Player(format!("cannot read the command {command:?}: {error}"))),
    }
}

fn language_model(game: &dyn GameKind, model: &str) -> Result<Entrant, Error> {
    let model: Model = model.parse().map_err(|error: tiltyard_llm::Error| Error::Player(error.to_string()))?;
    if !game.seats_models() {
        let mend = format!("have it write a bot with `tiltyard bot generate --model {model}`");
        return Err(Error::Player(format!("a model cannot play {} itself: {mend}", game.about().title)));
    }
    Ok(Entrant { name: model.to_string(), source: Source::Llm(model.to_string()) })
}
