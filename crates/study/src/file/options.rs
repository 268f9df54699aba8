//! The game's own options, in a study's file.

use serde_json::json;
use tiltyard_catalog::GameKind;
use tiltyard_game::{Descriptor, Json};
use tiltyard_players::GameSpec;

use super::section::{Read, Section};
use super::{Surroundings, advice_under_a_heading};

pub(super) fn keys(game: &dyn GameKind) -> Vec<&'static str> {
    game.about().options.iter().map(|option| option.name).chain([Descriptor::RULES_OPTION]).collect()
}

pub(super) fn read(top: &Section, game: &dyn GameKind, surroundings: &Surroundings) -> Read<Json> {
    let Some(mut section) = top.section("options")? else { return Ok(Json::Null) };
    for option in game.about().options {
        // `rounds` is the study's own word, though Diplomacy's texts use it too.
        let aliases = option.aliases.iter().filter(|alias| advice_under_a_heading(alias).is_none());
        aliases.for_each(|alias| section.read_alias(alias, option.name));
    }
    section.allow(&keys(game), |key| advice_under_a_heading(key).map(|_| "it belongs outside `options`".to_owned()))?;
    let mut options = section.fields()?;
    for (key, value) in &mut options {
        let option = game.about().options.iter().find(|option| option.name == key);
        if let Some((option, word)) = option.zip(value.as_str()) {
            *value = (surroundings.document)(option, word).map_err(|problem| section.error(key, problem))?;
        }
        // Each is tried alone, so that an error has its line.
        let trial = GameSpec::of_house_players(game, json!({key: value}));
        trial.validate().map_err(|problem| section.error(key, problem))?;
    }
    Ok(options.into())
}
