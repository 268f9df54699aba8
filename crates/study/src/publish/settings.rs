//! A study's settings, with every default filled in and every player's version.

use serde_json::json;
use tiltyard_game::{Json, PlayerInfo};
use tiltyard_players::Host;
use tiltyard_tournament::Pairing;

use crate::error::failed;
use crate::privacy::censor_player;
use crate::{Result, Study};

/// The authors, and then those who play.
pub(super) fn players(study: &Study, host: &Host) -> Result<Vec<PlayerInfo>> {
    let authors = study.authoring.iter().flat_map(|authoring| &authoring.authors);
    let authors = authors.map(|author| host.models().describe(&author.name, &author.profile).map_err(failed));
    let players = study.players.iter().map(|player| host.describe(player).map_err(failed));
    let mut all = authors.chain(players).collect::<Result<Vec<_>>>()?;
    all.iter_mut().for_each(censor_player);
    Ok(all)
}

pub(super) fn resolved(study: &Study, players: &[PlayerInfo]) -> Json {
    let Study { title, terms, max_tokens_total, rounds, pairing, baseline, replays, authoring, .. } = study;
    let (schedule, top, max_games) = match pairing {
        Pairing::Adaptive { top, max_games } => ("adaptive", *top, *max_games),
        Pairing::Everyone | Pairing::Gauntlet(_) => ("round-robin", None, None),
    };
    let authoring = authoring.as_ref().map(|authoring| {
        json!({
            "samples": authoring.samples,
            "revisions": authoring.revisions,
            "repairs": authoring.repairs,
            "deadline_ms": authoring.time.as_millis() as u64,
        })
    });
    let about = terms.game.about();
    json!({
        "title": title,
        "game": about.name,
        "rules_version": about.rules_version(&terms.options),
        "rounds": rounds,
        "seed": terms.seed,
        "max_tokens_total": max_tokens_total,
        "size": about.teams.as_ref().map(|_| terms.team_size),
        "deadline_ms": terms.deadline_ms,
        "schedule": schedule,
        "top": top,
        "max_games": max_games,
        "baseline": baseline,
        "replays": replays,
        "authoring": authoring,
        "players": players,
        "options": terms.options,
    })
}
