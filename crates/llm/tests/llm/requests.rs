//! How a model's own settings reach its provider, and its version.

use serde_json::{Value, json};
use tiltyard_llm::{Models, Profile, Settings, Tuning};

use crate::stand_in::{Request, StandIn};
use crate::table::{settings, speak_as};

fn sent(file: &str) -> Request {
    let server = StandIn::start(Request::idle);
    speak_as(&Models::new(settings(&server)), file).unwrap();
    server.requests().remove(0)
}

#[test]
fn each_setting_reaches_each_provider() {
    let tuned = "temperature = 0.2\nmax_tokens = 40000\ninstructions = 'Never lie.'\neffort = 'medium'";
    for (model, extra, expected) in [
        (
            "openai/a",
            "top_k = 20",
            json!({"/temperature": 0.2, "/max_tokens": 40000, "/reasoning_effort": "medium", "/top_k": 20}),
        ),
        (
            "anthropic/claude-sonnet-4-5",
            "top_k = 20",
            json!({"/thinking/budget_tokens": 8000, "/stream": true, "/top_k": 20}),
        ),
        (
            "anthropic/claude-opus-4-6",
            "",
            json!({"/output_config/effort": "medium", "/thinking": {"type": "adaptive"}}),
        ),
        (
            "gemini/gemini-2.5-pro",
            "generationConfig = { topK = 20 }",
            json!({
                "/generationConfig/topK": 20, "/generationConfig/temperature": 0.2, "/generationConfig/maxOutputTokens": 40000,
                "/generationConfig/thinkingConfig/thinkingBudget": 8000,
            }),
        ),
        ("openrouter/anthropic/claude-opus-4.6", "", json!({"/messages/0/content/0/cache_control/type": "ephemeral"})),
    ] {
        let request = sent(&format!("model = '{model}'\n{tuned}\nextra = {{ {extra} }}"));
        assert!(request.system.ends_with("Never lie.\n") && request.schema.is_object(), "{model}");
        for (pointer, value) in expected.as_object().unwrap() {
            assert_eq!(request.body.pointer(pointer), Some(value), "{model} {pointer}");
        }
    }
}

#[test]
fn a_thinking_budget_stays_below_the_token_limit() {
    let budget = |model: &str, limit: u32, pointer: &str| -> Value {
        sent(&format!("model = '{model}'\nmax_tokens = {limit}")).body.pointer(pointer).cloned().unwrap_or_default()
    };
    assert_eq!(budget("anthropic/claude-sonnet-4-20250514-high", 4_000, "/thinking/budget_tokens"), 3_000);
    assert_eq!(budget("anthropic/claude-haiku-4-5-high", 1_100, "/thinking/budget_tokens"), 1_024);
    assert_eq!(budget("gemini/gemini-2.5-flash-high", 2_000, "/generationConfig/thinkingConfig/thinkingBudget"), 1_500);
    let error = Profile::from_toml("model = 'anthropic/claude-haiku-4-5-low'\nmax_tokens = 1000").unwrap_err();
    assert!(error.contains("token limit must be higher"), "{error}");
}

#[test]
fn the_probe_is_small_and_has_the_runs_settings() {
    let server = StandIn::raw(|request| {
        assert!(
            request.body.to_string().len() < 2_000 && request.body["temperature"] == 0.5 && request.body["top_k"] == 1
        );
        crate::stand_in::Reply::CutOff("Certainly! Here".to_owned())
    });
    let file = format!("model = 'vllm/a'\nextra = {{ top_k = 1 }}\ninstructions = '{}'", "Be bold. ".repeat(500));
    let tuning = Tuning { temperature: "0.5".parse().ok(), ..Tuning::default() };
    Models::new(Settings { tuning, ..settings(&server) }).preflight(&Profile::from_toml(&file).unwrap()).unwrap();
    assert_eq!(server.probes(), 1);
}

#[test]
fn a_version_changes_with_the_play_and_not_with_the_spelling_or_the_key() {
    let (server, other) = (StandIn::start(Request::idle), StandIn::start(Request::idle));
    let describe = |rest: &str, settings: Settings| {
        Models::new(settings).describe("a", &Profile::from_toml(&format!("model = 'vllm/a'\n{rest}")).unwrap()).unwrap()
    };
    let version = |rest: &str| describe(rest, settings(&server)).source_hash.unwrap();
    let (elsewhere, deeper) = (format!("base_url = '{}'", other.url), "instructions = 'Lie.'");
    let changes = ["", "temperature = 1", "effort = 'low'", "max_tokens = 9", "extra = { a = 1 }", deeper, &elsewhere];
    let mut versions = Vec::from(changes.map(version));
    versions.push(describe("", Settings { structured_output: false, ..settings(&server) }).source_hash.unwrap());
    versions.push(describe("", Settings { attempts: 1.try_into().unwrap(), ..settings(&server) }).source_hash.unwrap());
    assert_eq!(std::collections::HashSet::<&String>::from_iter(&versions).len(), versions.len());

    assert_eq!(version(&format!("api_key_env = 'LAB_KEY'\nbase_url = '{}/v1/'", server.url)), versions[0]);
    assert_eq!(version("extra = { a = 1, api_key = 'one' }"), version("extra = { api_key = 'two', a = 1 }"));
    assert_ne!(version("extra = { stop_token = 'a' }"), version("extra = { stop_token = 'b' }"));
    let recorded = describe("extra = { fallbacks = [{ api_key = 'one' }] }", settings(&server)).settings.unwrap();
    assert_eq!(recorded.extra, json!({"fallbacks": [{"api_key": "[key]"}]}));
    let tuning = Tuning { temperature: "1.0".parse().ok(), ..Tuning::default() };
    assert_eq!(describe("", Settings { tuning, ..settings(&server) }).source_hash.unwrap(), versions[1]);
}
