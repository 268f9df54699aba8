//! A study's file. All that can be wrong with it is found here, before anybody is asked for anything.

mod options;
mod players;
mod section;

use std::path::Path;
use std::time::Duration;

use tiltyard_catalog::GameKind;
use tiltyard_game::{GameOption, Json, text};
use tiltyard_llm::Commission;
use tiltyard_tournament::{Pairing, Terms};
use toml::de::DeTable;

use self::section::{Read, Section};
use crate::Study;
use crate::authoring::Authoring;

/// What `study new` writes.
pub const PLAY_START: &str = include_str!("../../assets/play.toml");
pub const AUTHOR_START: &str = include_str!("../../assets/author.toml");

const VERSION: u64 = 1;
const DAY_MS: u64 = 86_400_000;
const USUAL_ROUNDS: u32 = 5;
const USUAL_REPLAYS: usize = 300;
const USUAL_SAMPLES: u32 = 3;

const KEYS: [&str; 16] = [
    "game",
    "title",
    "rounds",
    "seed",
    "max_tokens_total",
    "options",
    "size",
    "deadline_ms",
    "schedule",
    "top",
    "max_games",
    "baseline",
    "replays",
    "players",
    "authoring",
    "version",
];
const AUTHORING_KEYS: [&str; 4] = ["samples", "revisions", "repairs", "deadline_ms"];

/// What the names in a file may refer to. Its paths start from the current folder.
pub struct Surroundings<'a> {
    pub roster: &'a Path,
    /// The value of an option that the file gives as a word, such as a map's name or its file.
    pub document: &'a dyn Fn(&GameOption, &str) -> Result<Json, String>,
}

impl Study {
    pub const MAX_FILE_BYTES: u64 = 1 << 20;

    /// An error names the line, wherever one line is at fault. `title` stands in for the file's own.
    pub fn read(file: &str, title: &str, surroundings: &Surroundings) -> Result<Self, String> {
        let table = DeTable::parse(file).map_err(|error| tiltyard_llm::toml_error(file, &error))?;
        let top = Section::new(file, 0, table.get_ref());
        if let Some(version) = top.number::<u64>("version", 1..=u64::MAX)?.filter(|&found| found != VERSION) {
            return Err(
                top.error("version", format!("it has version {version}, and this Tiltyard reads version {VERSION}"))
            );
        }
        top.allow(&KEYS, advice_for_the_top)?;
        let game = read_game(&top)?;
        let mut authoring = top.section("authoring")?.as_ref().map(read_authoring).transpose()?;
        let terms = Terms {
            game,
            options: options::read(&top, game, surroundings)?,
            team_size: read_team_size(&top, game)?,
            deadline_ms: top.number("deadline_ms", 1..=DAY_MS)?,
            seed: top.number("seed", 0..=u64::MAX)?.unwrap_or(1),
            // One author's bots could otherwise know each other by name.
            masked: authoring.is_some(),
        };
        let study = Self {
            title: text::shorten(top.text("title")?.unwrap_or(title), text::NAME_CHARS).into(),
            terms: terms.completed().map_err(|error| top.error("options", error))?,
            max_tokens_total: top.number("max_tokens_total", 0..=u64::MAX)?,
            rounds: top.number("rounds", 1..=u32::MAX.into())?.unwrap_or(USUAL_ROUNDS),
            pairing: read_pairing(&top)?,
            baseline: top.switch("baseline")?.unwrap_or(false),
            replays: top.number("replays", 0..=u64::MAX)?.unwrap_or(USUAL_REPLAYS),
            players: players::read(&top, game, authoring.as_mut(), surroundings.roster)?,
            authoring,
        };
        study.games().map(|_| study)
    }
}

fn advice_for_the_top(key: &str) -> Option<String> {
    let mut games = tiltyard_catalog::games().into_iter();
    let place = if games.any(|game| options::keys(game).contains(&key)) {
        "in `options`"
    } else if AUTHORING_KEYS.contains(&key) {
        "under [authoring]"
    } else if key != "player" && players::keys().contains(&key) {
        "under [[players]]"
    } else {
        return None;
    };
    Some(format!("it belongs {place}"))
}

/// In TOML, a key that is added at the end of a file falls under the last heading.
fn advice_under_a_heading(key: &str) -> Option<String> {
    KEYS.contains(&key).then(|| "it belongs at the top of the file, above the first [heading]".to_owned())
}

fn read_game(top: &Section) -> Read<&'static dyn GameKind> {
    let name =
        top.text("game")?.ok_or(r#"it needs a game, as in game = "diplomacy"; `tiltyard study new` writes a start"#)?;
    tiltyard_catalog::game(&name.to_ascii_lowercase()).map_err(|error| top.error("game", error))
}

fn read_team_size(top: &Section, game: &dyn GameKind) -> Read<u8> {
    match &game.about().teams {
        Some(teams) => Ok(top.number("size", 1..=teams.max_size.into())?.unwrap_or(teams.default_size)),
        None if top.has("size") => {
            Err(top.error("size", format!("{} has no teams, and so no `size`", game.about().title)))
        }
        None => Ok(1),
    }
}

fn read_pairing(file: &Section) -> Read<Pairing> {
    let (top, max_games) = (file.number("top", 1..=u16::MAX.into())?, file.number("max_games", 1..=u32::MAX.into())?);
    let schedule = file.text("schedule")?.map(|name| name.to_ascii_lowercase().replace(['_', ' '], "-"));
    let wrong = |key, problem| Err(file.error(if file.has(key) { key } else { "top" }, problem));
    match schedule.as_deref().unwrap_or(if top.is_some() { "adaptive" } else { "round-robin" }) {
        "adaptive" if file.has("authoring") => {
            wrong("schedule", "an author is rated by all of its bots alike, so the schedule cannot be adaptive")
        }
        "adaptive" => Ok(Pairing::Adaptive { top, max_games }),
        "round-robin" if top.is_some() || max_games.is_some() => wrong(
            "max_games",
            r#"`top` and `max_games` need schedule = "adaptive"; a round robin's length is set by `rounds`"#,
        ),
        "round-robin" => Ok(Pairing::Everyone),
        _ => wrong("schedule", r#"`schedule`: expected "round-robin" or "adaptive""#),
    }
}

fn read_authoring(section: &Section) -> Read<Authoring> {
    section.allow(&AUTHORING_KEYS, advice_under_a_heading)?;
    Ok(Authoring {
        samples: section.number("samples", 1..=Commission::MOST_SAMPLES.into())?.unwrap_or(USUAL_SAMPLES),
        revisions: section.number("revisions", 0..=100)?.unwrap_or(0),
        repairs: section.number("repairs", 0..=100)?.unwrap_or(Commission::USUAL_REPAIRS),
        time: Duration::from_millis(section.number("deadline_ms", 1..=DAY_MS)?.unwrap_or(Commission::USUAL_MILLIS)),
        authors: Vec::new(),
    })
}

#[cfg(test)]
mod tests;
