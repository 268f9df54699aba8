//! What can be learned from a replay by playing it again.

use serde::Serialize;
use tiltyard_game::json::RawJson;
use tiltyard_game::{Annex, Clock, Ending, Fault, FaultKind, Replay, Seat, SeatRecord, SeenEvent};

use crate::{Error, LiveMatch, WireTurn, game};

/// All that a viewer draws, so that it needs no rules.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Timeline {
    pub game: String,
    pub rules_version: String,
    /// In decimal, because JavaScript would round the number.
    pub seed: String,
    pub clock: Clock,
    pub seats: Vec<SeatRecord>,
    pub scene: RawJson,
    /// One before the first step, and one after each.
    pub frames: Vec<RawJson>,
    /// An event's `step` is the index of the first frame that shows its effect.
    pub events: Vec<SeenEvent>,
    pub faults: Vec<Fault>,
    pub annex: Option<Annex>,
    pub ending: Ending,
    pub headline: String,
}

/// Re-simulates `replay`, and gives the sentence that says who won and why.
pub fn verify(replay: &Replay) -> Result<String, Error> {
    Ok(headline(replay, &*game(&replay.game)?.play_back(replay, &mut |_| ())?))
}

/// As [`verify`], with every event of the game, private ones included.
pub fn recount(replay: &Replay) -> Result<(String, Vec<SeenEvent>), Error> {
    let ended = game(&replay.game)?.play_back(replay, &mut |_| ())?;
    Ok((headline(replay, &*ended), ended.into_events()))
}

pub fn timeline(replay: &Replay) -> Result<Timeline, Error> {
    let (kind, mut frames) = (game(&replay.game)?, Vec::new());
    let ended = kind.play_back(replay, &mut |game| frames.push(game.frame()))?;
    Ok(Timeline {
        game: replay.game.clone(),
        rules_version: replay.rules_version.clone(),
        seed: replay.seed.to_string(),
        clock: replay.clock,
        seats: replay.seats.clone(),
        scene: ended.scene(),
        frames,
        faults: replay.faults.clone(),
        annex: replay.annex.clone(),
        ending: replay.ending.clone(),
        headline: headline(replay, &*ended),
        events: ended.into_events(),
    })
}

/// Shows `visit` each turn that a seat was given, with the index of its step.
pub fn each_turn(replay: &Replay, mut visit: impl FnMut(usize, WireTurn)) -> Result<(), Error> {
    game(&replay.game)?.play_back(replay, &mut |game| {
        let turns = game.turn_ids().into_iter().filter_map(|(seat, _)| game.turn(seat));
        turns.for_each(|turn| visit(game.steps_played(), turn));
    })?;
    Ok(())
}

/// Exactly what `seat` was given at a tick or turn.
pub fn turn_at(replay: &Replay, moment: usize, seat: Seat) -> Result<WireTurn, Error> {
    let (mut found, mut asked_at) = (None, Vec::new());
    game(&replay.game)?.play_back(replay, &mut |game| {
        let now = replay.clock.moment(game.steps_played());
        if game.waiting().contains(seat) {
            asked_at.push(now);
        }
        if now == moment {
            found = game.turn(seat);
        }
    })?;
    found.ok_or_else(|| {
        let label = replay.seats.get(seat.index()).map_or_else(|| seat.0.to_string(), SeatRecord::label);
        let word = replay.clock.word();
        let nearest = asked_at.iter().min_by_key(|asked| asked.abs_diff(moment));
        let hint = nearest.map(|asked| format!(": its nearest is {word} {asked}")).unwrap_or_default();
        Error::NoSuchTurn(format!("seat {label} was not asked for a move at {word} {moment}{hint}"))
    })
}

/// A player that never started can still win, so the sentence that names the winner must say so.
fn headline(replay: &Replay, ended: &dyn LiveMatch) -> String {
    let mut sentence = match &replay.ending {
        Ending::Outcome(_) => ended.headline(),
        Ending::Voided(reason) => format!("The game was voided: {}.", reason.trim_end_matches('.')),
    };
    let unloaded = replay.faults.iter().filter(|fault| fault.kind == FaultKind::Load);
    let mut names: Vec<&str> =
        unloaded.filter_map(|f| replay.seats.get(f.seat.index())).map(|s| &*s.player.name).collect();
    names.sort_unstable();
    names.dedup();
    if !names.is_empty() {
        sentence += &format!(" Note that {} failed to load, and never moved.", names.join(" and "));
    }
    sentence
}
