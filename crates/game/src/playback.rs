//! Plays a replay again. Verifying, viewing and exporting all go through here.

use crate::{Ending, Game, Match, Replay, json, text};

/// Where a replay and the rules part ways. Steps are counted from 1 in these messages.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mismatch {
    #[error("it was played under the rules `{0}`, which this Tiltyard does not have: upgrade Tiltyard")]
    Rules(String),
    #[error("its setup is not valid: {0}")]
    Setup(String),
    #[error("step {step} differs: {cause}")]
    Step { step: usize, cause: String },
    #[error("its ending differs: {0}")]
    Ending(String),
}

/// Re-simulates and checks `replay`, showing `visit` the match before the first step and after each.
pub fn play_back<G: Game>(replay: &Replay, visit: impl FnMut(&Match<G>)) -> Result<Match<G>, Mismatch> {
    let game = play_steps(replay, replay.steps.len(), visit)?;
    if replay.checksums.len() > replay.steps.len() {
        return Err(Mismatch::Step { step: replay.steps.len() + 1, cause: "it is missing".into() });
    }
    match (&replay.ending, game.outcome()) {
        (Ending::Outcome(recorded), Some(played)) if recorded != played => {
            Err(Mismatch::Ending(format!("the steps give another outcome: {}", game.game().headline())))
        }
        (Ending::Outcome(_), None) => Err(Mismatch::Ending("the game is not over after the last step".into())),
        _ => Ok(game),
    }
}

/// The match as it stood after the first `steps` of `replay`, ready to be played on.
pub fn resume<G: Game>(replay: &Replay, steps: usize) -> Result<Match<G>, Mismatch> {
    play_steps(replay, steps, |_| ())
}

fn play_steps<G: Game>(replay: &Replay, steps: usize, mut visit: impl FnMut(&Match<G>)) -> Result<Match<G>, Mismatch> {
    let mut game = restart::<G>(replay)?;
    visit(&game);
    for index in 0..steps {
        let differs = |cause: String| Mismatch::Step { step: index + 1, cause };
        let step = replay.steps.get(index).ok_or_else(|| differs("it is missing".into()))?;
        step.and_then(|step| game.advance_recorded(&step)).map_err(|illegal| differs(illegal.0))?;
        if game.last_checksum() != replay.checksums.get(index).copied() {
            return Err(differs("playing it does not give the recorded checksum".into()));
        }
        visit(&game);
    }
    Ok(game)
}

fn restart<G: Game>(replay: &Replay) -> Result<Match<G>, Mismatch> {
    if replay.game != G::NAME || !G::RULES_VERSIONS.contains(&&*replay.rules_version) {
        return Err(Mismatch::Rules(text::shorten(&replay.rules_version, 40).into()));
    }
    let config = json::from_value(&replay.config).map_err(|error| Mismatch::Setup(error.to_string()))?;
    let players = replay.seats.iter().map(|seat| seat.player.clone()).collect();
    let game = Match::<G>::start(&config, replay.seed, players).map_err(|error| Mismatch::Setup(error.0))?;
    if game.game().rules_version() != replay.rules_version {
        return Err(Mismatch::Setup(format!("its config is for the rules `{}`", game.game().rules_version())));
    }
    if game.seats() != replay.seats || replay.clock != G::CLOCK {
        return Err(Mismatch::Setup("the seats' ids or the clock are not the game's".into()));
    }
    Ok(game)
}
