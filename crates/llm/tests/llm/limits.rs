//! The token budget, resuming, and the limit for each provider.

use std::num::{NonZeroU16, NonZeroU32};
use std::time::Duration;

use serde_json::json;
use tiltyard_game::Abort;
use tiltyard_llm::{Models, Provider, Settings, Tuning};

use crate::stand_in::{FORMATS, INPUT_TOKENS, OUTPUT_TOKENS, Reply, Request, StandIn};
use crate::table::{AMPLE, play, settings, speak, start, take_turn};

const CALL: u64 = INPUT_TOKENS + OUTPUT_TOKENS;

fn several_at_once(server: &StandIn) -> Settings {
    Settings { concurrency: [(None, NonZeroU16::new(8).unwrap())].into_iter().collect(), ..settings(server) }
}

#[test]
fn a_spent_budget_stops_the_run_and_resuming_pays_for_no_call_twice() {
    let folder = tempfile::tempdir().unwrap();
    let server = StandIn::start(Request::idle);
    let run = || {
        // The probe is one of the five.
        let (max_tokens_total, unfinished_dir) = (Some(5 * CALL), Some(folder.path().to_owned()));
        let models = Models::new(Settings { max_tokens_total, unfinished_dir, ..settings(&server) }).for_game("game");
        let replay = play(start(1, 1), &models, "openai").inspect(|_| models.game_over());
        (replay, models.budget_spent(), server.requests().len())
    };
    assert!(matches!(run(), (Err(Abort::Stop(reason)), true, 4) if reason.contains("--max-tokens-total 600")));
    assert!(matches!(run(), (Err(Abort::Stop(_)), true, 8)));
    let (replay, spent, calls) = run();
    assert_eq!((spent, calls), (false, 10));

    let whole = play(start(1, 1), &Models::new(settings(&server)), "openai").unwrap();
    assert_eq!(replay.unwrap().steps, whole.steps);
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn calls_side_by_side_cannot_all_count_on_the_last_tokens() {
    let server = StandIn::start(|request| request.idle().after(Duration::from_millis(100)));
    let models = Models::new(Settings { max_tokens_total: Some(2 * CALL), ..several_at_once(&server) });
    std::thread::scope(|scope| (0..6).for_each(|_| drop(scope.spawn(|| speak(&models, "openai")))));
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn tokens_are_estimated_where_a_server_counts_none() {
    let body = json!({"choices": [{"message": {"content": "{\"action\": \"pass\"}"}}]});
    let server = StandIn::saying([Reply::Raw(200, "application/json", body.to_string())]);
    let call = &speak(&Models::new(settings(&server)), "vllm").unwrap().calls[0];
    assert!(call.error.is_none() && call.input_tokens > 1000 && call.output_tokens == 5, "{call:?}");
}

#[test]
fn each_provider_has_its_own_limit() {
    let slow = || StandIn::start(|request| request.idle().after(Duration::from_millis(150)));
    let (openai, anthropic) = (slow(), slow());
    let limit = |calls| NonZeroU16::new(calls).unwrap();
    let models = Models::new(Settings {
        base_urls: [(None, openai.url.parse().unwrap()), (Some(Provider::Anthropic), anthropic.url.parse().unwrap())]
            .into_iter()
            .collect(),
        concurrency: [(None, limit(3)), (Some(Provider::Anthropic), limit(1))].into_iter().collect(),
        ..settings(&openai)
    });
    std::thread::scope(|scope| {
        for format in ["openai", "anthropic"].repeat(8) {
            scope.spawn(|| speak(&models, format).unwrap());
        }
    });
    assert!((2..=3).contains(&openai.most_at_once()));
    assert_eq!((anthropic.most_at_once(), anthropic.requests().len()), (1, 8));
}

#[test]
fn the_reply_limit_reaches_each_provider() {
    let tuning = Tuning { max_tokens: NonZeroU32::new(77), ..Tuning::default() };
    for (format, place) in FORMATS.into_iter().zip(["/max_tokens", "/max_tokens", "/generationConfig/maxOutputTokens"])
    {
        let server = StandIn::start(Request::idle);
        speak(&Models::new(Settings { tuning: tuning.clone(), ..settings(&server) }), format).unwrap();
        assert_eq!(server.requests()[0].body.pointer(place), Some(&json!(77)));
    }
}

#[test]
fn a_name_is_sent_as_it_is_but_for_a_makers_own_effort_suffix() {
    for (name, sent, effort) in [
        ("openrouter/qwen/qwen3-max", "qwen/qwen3-max", None),
        ("ollama/phi3:14b-medium", "phi3:14b-medium", None),
        ("openai/ft:gpt-4o:acme::abc", "ft:gpt-4o:acme::abc", None),
        ("openai/gpt-5.1-codex-max", "gpt-5.1-codex-max", None),
        ("openai/gpt-5-high", "gpt-5", Some("high")),
    ] {
        let server = StandIn::start(Request::idle);
        take_turn(&start(1, 1), crate::table::player(Models::new(settings(&server)), name.parse().unwrap(), AMPLE))
            .unwrap();
        let request = &server.requests()[0];
        assert_eq!((request.model.as_str(), request.body["reasoning_effort"].as_str()), (sent, effort));
    }
}

#[test]
fn a_server_of_ones_own_gets_one_call_at_a_time_from_all_of_its_models() {
    let server = StandIn::start(|request| request.idle().after(Duration::from_millis(30)));
    let models = Models::new(settings(&server));
    std::thread::scope(|scope| {
        for provider in ["openai", "ollama", "llamacpp"].repeat(3) {
            scope.spawn(|| speak(&models, provider).unwrap());
        }
    });
    assert_eq!((server.most_at_once(), server.requests().len()), (1, 9));
}
