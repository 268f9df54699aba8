//! The players and authors of a study's file.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use tiltyard_catalog::GameKind;
use tiltyard_game::text;
use tiltyard_llm::Profile;
use tiltyard_players::{Entrant, Source, resolve_or_author};

use super::advice_under_a_heading;
use super::section::{Read, Section};
use crate::authoring::Authoring;
use crate::privacy::without_places;

pub(super) fn keys() -> Vec<&'static str> {
    ["name", "player"].into_iter().chain(Profile::KEYS).collect()
}

/// Those who play. With `authoring`, the models join that.
pub(super) fn read(
    top: &Section,
    game: &dyn GameKind,
    mut authoring: Option<&mut Authoring>,
    roster: &Path,
) -> Read<Vec<Entrant>> {
    let (mut players, mut names) = (Vec::new(), HashSet::new());
    let sections = top.sections("players")?;
    if sections.is_empty() {
        return Err("it needs players, each under [[players]]; `tiltyard study new` writes a start".into());
    }
    for section in &sections {
        let entrant = read_one(section, game, roster)?;
        let mut taken = vec![entrant.name.clone()];
        match (entrant.profile(), &mut authoring) {
            (Some(profile), Some(authoring)) => taken.extend(authoring.add(entrant.name.clone(), profile.clone())),
            (Some(_), None) if !game.seats_models() => {
                let problem =
                    format!("a model cannot play {} itself: add [authoring], and it writes bots", game.about().title);
                return Err(section.error("model", problem));
            }
            _ => players.push(entrant),
        }
        for name in taken {
            if name.chars().count() > text::NAME_CHARS {
                return Err(section.error("name", "the name is too long: give it a shorter `name`"));
            }
            if !names.insert(name.clone()) {
                let problem = format!("the name {} is taken: give this player another `name`", text::printable(&name));
                return Err(section.error("name", problem));
            }
        }
    }
    match authoring {
        Some(authoring) if authoring.authors.is_empty() => {
            Err(top.error("authoring", "[authoring] needs a model among the players"))
        }
        _ => Ok(players),
    }
}

fn read_one(section: &Section, game: &dyn GameKind, roster: &Path) -> Read<Entrant> {
    section.allow(&keys(), |key| Profile::advice_for(key).or_else(|| advice_under_a_heading(key)))?;
    let entrant = match section.text("player")? {
        Some(spelling) => {
            if let Some(key) = Profile::KEYS.into_iter().find(|key| section.has(key)) {
                return Err(section.error(key, format!("`{key}` goes with `model`, and this entry has `player`")));
            }
            resolve_or_author(game, spelling, roster).map_err(|error| section.error("player", error))?
        }
        None if section.has("model") => {
            let profile = read_profile(section)?;
            Entrant::new(profile.model.to_string(), Source::Llm(Arc::new(profile)))
        }
        None => {
            let examples = format!(r#"model = "ollama/qwen3", or player = "{}""#, game.about().default_house);
            return Err(section.error("name", format!("a player needs {examples}")));
        }
    };
    let name = section.text("name")?.map_or_else(|| without_places(&entrant.name), str::to_owned);
    Ok(entrant.named(name))
}

fn read_profile(section: &Section) -> Read<Profile> {
    let mut fields = section.fields()?;
    fields.remove("name");
    Profile::from_fields(&fields).map_err(|problem| {
        let key = problem.strip_prefix('`').and_then(|rest| rest.split('`').next());
        section.error(key.unwrap_or("model"), &problem)
    })
}
