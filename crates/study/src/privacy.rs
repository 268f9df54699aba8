//! What a study's folder leaves out, so that it can be published as it is.
//!
//! An address, a path and the output of the user's own bots and programs all tell of the user's machine.

use std::collections::HashSet;

use tiltyard_game::{Ending, Json, ModelCall, ModelSettings, PlayerInfo, PlayerKind, Replay, Seat};
use tiltyard_players::Entrant;
use tiltyard_tournament::history::Report;

const VOID_REASON: &str = "a model's provider failed";

pub(crate) struct Privacy<'a> {
    /// The names of the user's own bots and programs.
    own: HashSet<&'a str>,
}

impl<'a> Privacy<'a> {
    pub fn of(players: &'a [Entrant]) -> Self {
        let own = players.iter().filter(|player| matches!(player.kind(), PlayerKind::Bot | PlayerKind::Exec));
        Self { own: own.map(|player| player.name.as_str()).collect() }
    }

    /// It still verifies.
    pub fn censor_replay(&self, replay: &mut Replay) {
        let is_own = |seat: &Seat| self.own.contains(replay.seats[seat.index()].player.name.as_str());
        replay.withhold(Seat::all(replay.seats.len()).filter(is_own).collect());
        replay.seats.iter_mut().for_each(|seat| censor_player(&mut seat.player));
        let annexes = replay.annex.iter_mut().flat_map(|annex| &mut annex.seats);
        annexes.flat_map(|annex| &mut annex.calls).for_each(|recorded| censor_call(&mut recorded.call));
        if let Ending::Voided(reason) = &mut replay.ending {
            *reason = VOID_REASON.into();
        }
    }

    pub fn censored_report(&self, report: &Report) -> Report {
        let mut report = report.clone();
        for model in &mut report.models {
            censor_settings(&mut model.settings);
            model.model = without_places(&model.model);
            model.description = model.settings.sentence(&model.name, &model.model);
        }
        report.first_faults.retain(|fault| !self.own.contains(fault.name.as_str()));
        report
    }
}

pub(crate) fn censor_player(player: &mut PlayerInfo) {
    player.runtime = player.runtime.as_deref().map(without_places);
    player.settings.iter_mut().for_each(|settings| censor_settings(settings));
    let mut params = Json::from_iter(std::mem::take(&mut player.params));
    tiltyard_llm::hide_secrets(&mut params);
    censor_texts(&mut params);
    player.params = params.as_object().cloned().into_iter().flatten().collect();
}

pub(crate) fn censor_call(call: &mut ModelCall) {
    call.model = without_places(&call.model);
    call.answered_by = call.answered_by.as_deref().map(without_places);
}

/// The extra fields stay, since nobody could repeat the study without them. Their keys were never recorded.
fn censor_settings(settings: &mut ModelSettings) {
    settings.address = None;
    settings.answered_by = settings.answered_by.as_deref().map(without_places);
    censor_texts(&mut settings.extra);
}

fn censor_texts(value: &mut Json) {
    match value {
        Json::String(text) => *text = without_places(text),
        Json::Array(items) => items.iter_mut().for_each(censor_texts),
        Json::Object(fields) => fields.values_mut().for_each(censor_texts),
        _ => {}
    }
}

/// A name or a setting without any address, and with only the last part of a path. A local server may call a model by
/// the path of its weights.
pub(crate) fn without_places(text: &str) -> String {
    if text.contains("://") {
        let name = text.split("://").next().and_then(|before| before.rsplit_once('='));
        return format!("{}[address]", name.map(|(name, _)| format!("{name}=")).unwrap_or_default());
    }
    let is_path = |rest: &str| {
        ["/", "~/", "./", "../", "\\\\"].iter().any(|start| rest.starts_with(start)) || rest.get(1..3) == Some(":\\")
    };
    let mut starts = [0].into_iter().chain(text.match_indices(['/', '=']).map(|(at, _)| at + 1));
    let Some(start) = starts.find(|&start| is_path(&text[start..])) else { return text.to_owned() };
    let last = text[start..].rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or_default();
    // A lone word after a slash, such as `/no_think`, is no path.
    if text[start..].strip_prefix('/') == Some(last) { text.to_owned() } else { format!("{}{last}", &text[..start]) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_paths_and_addresses_are_changed() {
        for (text, published) in [
            ("openrouter/meta-llama/llama-3.3:free", "openrouter/meta-llama/llama-3.3:free"),
            ("/no_think", "/no_think"),
            ("/home/ada/models/small.gguf", "small.gguf"),
            ("vllm//home/ada/tuned/", "vllm/tuned"),
            ("vllm/../ada/tuned", "vllm/tuned"),
            (r"C:\Users\ada\small.gguf", "small.gguf"),
            ("bot@book=~/ada/book.bin", "bot@book=book.bin"),
            ("https://box/made-up-secret", "[address]"),
            ("bot@at=https://box/made-up-secret", "bot@at=[address]"),
        ] {
            assert_eq!(super::without_places(text), published);
        }
    }
}
