//! What the pages that set up a game ask for.

use axum::extract::State;
use serde::Deserialize;
use serde_json::{Value, json};
use tiltyard_catalog::GameKind;
use tiltyard_game::{Lineup, PlayerInfo, PlayerKind};
use tiltyard_players::Language;

use super::Shared;
use crate::error::{ApiError, ApiResult};
use crate::http::extract::{Exhibitor, InLanguage, Json, Path, Query, Source};

#[derive(Deserialize)]
pub(super) struct Opening {
    #[serde(default)]
    seed: u64,
    /// Seats on each side.
    #[serde(default)]
    size: usize,
    /// The game's options, as JSON.
    options: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Named {
    name: String,
    #[serde(default)]
    language: Language,
}

/// The house players, the default first, and the roster's bots. A broken roster leaves the house players.
pub(super) async fn players(State(arena): Shared, Path(name): Path<String>) -> ApiResult<Json<Value>> {
    let game = game(&name)?;
    let mut house: Vec<_> = game.about().house_players.iter().collect();
    house.sort_by_key(|player| player.id != game.about().default_house);
    let roster = arena.exhibitions.roster().await;
    let entries = roster.iter().flat_map(|roster| roster.entries()).filter(|entry| entry.game() == name);
    Ok(Json(json!({
        "house": house.iter().map(|player| json!({"id": player.id, "note": player.note})).collect::<Value>(),
        "roster": entries
            .map(|bot| json!({"id": bot.id, "name": bot.name, "lab": bot.lab, "color": bot.color, "note": bot.note}))
            .collect::<Value>(),
        "options": crate::games::named(&name)?.options_schema(),
        "roster_error": roster.as_ref().err().map(|error| &error.message),
    })))
}

/// The board before the first move, for a preview.
pub(super) async fn opening(Path(name): Path<String>, Query(opening): Query<Opening>) -> ApiResult<Json<Value>> {
    let game = game(&name)?;
    let about = game.about();
    let seats = about.sides * opening.size.clamp(1, about.max_team_size().into());
    let names = vec![about.default_house.to_owned(); seats];
    let players = vec![PlayerInfo::new(about.default_house, PlayerKind::House); seats];
    let lineup = Lineup::new(names, opening.seed, about.default_deadline.as_millis() as u64);
    let options =
        tiltyard_game::json::parse_small(opening.options.as_deref().unwrap_or("{}")).map_err(ApiError::bad)?;
    crate::games::named(&name)?.check_options(&options)?;
    let start = game.open(&options.into(), &lineup, players).map_err(ApiError::bad)?;
    Ok(Json(json!({"scene": start.scene(), "frame": start.frame()})))
}

pub(super) async fn starter(
    Path(name): Path<String>,
    Query(InLanguage { language }): Query<InLanguage>,
) -> ApiResult<&'static str> {
    let about = game(&name)?.about();
    let starter = if language == Language::Python { about.python_starter_bot } else { Some(about.starter_bot) };
    starter.ok_or_else(|| ApiError::not_found(format!("{} has no starter in {}", about.title, language.title())))
}

pub(super) async fn check(
    State(arena): Shared,
    Exhibitor(who): Exhibitor,
    Path(game): Path<String>,
    Query(bot): Query<Named>,
    Source(source): Source,
) -> ApiResult<Json<Value>> {
    let (check, code) = arena.bots.check_pasted(&game, &bot.name, bot.language, source, &who).await?;
    let report = check.to_string();
    Ok(Json(json!({
        "passed": check.passed(), "loaded": check.loaded(), "problem": check.problem(), "report": report, "code": code,
    })))
}

fn game(name: &str) -> ApiResult<&'static dyn GameKind> {
    tiltyard_catalog::game(name).map_err(ApiError::not_found)
}
