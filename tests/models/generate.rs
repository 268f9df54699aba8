//! `bot generate`.

use serde_json::{Value, json};

use crate::common::{Yard, assert_says};
use crate::provider::run;
use crate::stand_in::{Reply, StandIn};

pub const GOOD: &str = "module.exports = () => 'right';\n";
const BROKEN: &str = "module.exports = () => {\n";
const THROWS: &str = "module.exports = (state) => state.me.x;\n";

pub fn fenced(code: &str) -> Reply {
    Reply::text(format!("Here it is.\n\n```js\n{code}```\n"))
}

fn roster(yard: &Yard) -> Vec<Value> {
    let roster: Value = yard.read("bots.json").parse().unwrap();
    let mut bots = roster["bots"].as_array().unwrap().clone();
    bots.sort_by_key(|bot| bot["id"].to_string());
    bots.iter().map(|bot| json!([bot["id"], bot["model"], bot["lab"], bot["repairs"]])).collect()
}

#[test]
fn each_model_gets_the_prompt_and_its_faults_and_joins_the_roster() {
    let yard = Yard::new();
    let provider = StandIn::start(|request| match request.format {
        "openai" => Reply::text(format!(
            "<think>\n```js\n{THROWS}```\n</think>Draft:\n```js\n{BROKEN}```\nFinal:\n```javascript\n{GOOD}```\n\
             Use it so:\n```js\nconsole.log(require('./bot.js')(state), 'is the move that it makes');\n```"
        )),
        "anthropic" if !request.prompt.contains("# Repair") => fenced(BROKEN),
        "anthropic" if request.prompt.contains("# Repair 1") => fenced(THROWS),
        "gemini" if !request.prompt.contains("# Repair") => Reply::CutOff(format!("```js\n{GOOD}")),
        _ => Reply::text(GOOD),
    });
    let command = "bot generate --model openai/GPT-x anthropic/claude-y --model gemini/z-2.5";
    assert_says(&run(&yard, &provider, command).ok(), &["Added claude-y, by anthropic/claude-y after 2 repairs"]);
    let expected = [
        json!(["claude-y", "anthropic/claude-y", "anthropic", 2]),
        json!(["gpt-x", "openai/GPT-x", "openai", 0]),
        json!(["z-2.5", "gemini/z-2.5", "google", 1]),
    ];
    assert_eq!(roster(&yard), expected);
    assert_eq!(["claude-y", "gpt-x", "z-2.5"].map(|id| yard.read(&format!("bots/{id}.js"))), [GOOD; 3]);

    let asked: Vec<_> = provider.requests().into_iter().filter(|request| request.format == "anthropic").collect();
    assert_eq!(asked[0].prompt.trim(), yard.run("bot prompt").ok().trim());
    assert_says(&asked[1].prompt, &[BROKEN, "SyntaxError"]);
    assert_says(&asked[2].prompt, &[THROWS, "TypeError", "claude-y.js:1"]);
    let transcript: Value = yard.read("bots/claude-y.calls.json").parse().unwrap();
    assert_eq!(transcript["calls"][2]["prompt"], asked[2].prompt);

    assert_says(&run(&yard, &provider, command).stderr, &["has written gpt-x already"]);
    assert_eq!(provider.requests().len(), 6);
}

#[test]
fn when_repairs_run_out_only_a_bot_that_loads_is_added() {
    let yard = Yard::new();
    let provider = StandIn::start(|request| match request.model.as_str() {
        "broken" => fenced(BROKEN),
        "throws" => fenced(THROWS),
        "down" => Reply::Error(500, "Down"),
        _ => Reply::text("I would rather not."),
    });
    let models = "openai/broken,openai/down,openai/shy,openai/throws";
    let ran = run(&yard, &provider, &format!("bot generate --model {models} --repairs 1 --llm-retries 0 --json"));
    let lines: Vec<Value> = ran.stdout.lines().map(|line| line.parse().unwrap()).collect();
    let verdicts: Vec<_> = lines.iter().map(|line| json!([line["id"], line["added"], line["repairs"]])).collect();
    assert_eq!(verdicts, [json!(["broken", false, 1]), json!(["shy", false, 1]), json!(["throws", true, 1])]);
    ran.fails(1, &["no bot for down", "unavailable"]);
    assert_eq!(roster(&yard), [json!(["throws", "openai/throws", "openai", 1])]);
}

#[test]
fn nobody_elses_bot_is_overwritten() {
    let (yard, provider) = (Yard::new(), StandIn::saying([fenced(GOOD)]));
    yard.write("bots/mine.js", "// Not listed yet.");
    run(&yard, &provider, "bot generate --replace --repairs 0 --model openai/mine openai/squad").ok();
    assert_eq!(yard.read("bots/mine.js"), "// Not listed yet.");
    assert_eq!(roster(&yard).iter().map(|bot| &bot[0]).collect::<Vec<_>>(), ["openai-mine", "openai-squad"]);
}

#[test]
fn a_diplomacy_bot_gets_that_games_prompt_and_check() {
    let (yard, provider) = (
        Yard::new(),
        StandIn::saying([fenced(GOOD), fenced(tiltyard_catalog::game("diplomacy").unwrap().about().starter_bot)]),
    );
    run(&yard, &provider, "bot generate --game diplomacy --model openai/a").ok();
    assert_eq!(roster(&yard), [json!(["a-diplomacy", "openai/a", "openai", 1])]);
    assert_eq!(provider.requests()[0].prompt.trim(), yard.run("bot prompt --game diplomacy").ok().trim());
}

#[test]
fn a_stopped_run_goes_on_from_its_last_draft() {
    let (yard, provider) = (Yard::new(), StandIn::saying([fenced(BROKEN), fenced(GOOD)]));
    let command = "bot generate --model openai/a --max-tokens-total 200";
    run(&yard, &provider, command).fails(1, &["--max-tokens-total 200 is spent"]);
    run(&yard, &provider, command).ok();
    assert_eq!((roster(&yard), provider.requests().len()), (vec![json!(["a", "openai/a", "openai", 1])], 2));
}

#[test]
fn one_wrong_name_stops_every_model_before_it_writes() {
    let provider = StandIn::raw(|request| if request.model == "typo" { Reply::UnknownModel } else { fenced(GOOD) });
    run(&Yard::new(), &provider, "bot generate --model openai/a openai/typo").fails(1, &["openai/typo: unknown model"]);
    assert!(provider.requests().is_empty());
}

#[test]
fn a_failed_replacement_keeps_the_old_bot_and_its_transcript() {
    let (yard, provider) = (Yard::new(), StandIn::saying([fenced(GOOD), fenced(BROKEN)]));
    run(&yard, &provider, "bot generate --model openai/a").ok();
    let transcript = yard.read("bots/a.calls.json");
    run(&yard, &provider, "bot generate --model openai/a --replace --repairs 0").fails(1, &["a.calls-2.json"]);
    assert_eq!([yard.read("bots/a.js"), yard.read("bots/a.calls.json")], [GOOD.to_owned(), transcript]);
    assert_says(&yard.read("bots/a.calls-2.json"), &["module.exports = () => {"]);
}

#[test]
fn one_server_is_not_sent_the_keys_of_several_providers() {
    let provider = StandIn::saying([fenced(GOOD)]);
    for command in [
        "bot generate --model openai/a anthropic/b",
        "match diplomacy llm:openai/a llm:anthropic/b greedy greedy greedy",
        "tournament diplomacy llm:openai/a llm:anthropic/b",
    ] {
        Yard::new().run(&format!("{command} --llm-base-url {}", provider.url)).fails(2, &["openai=URL"]);
    }
    assert!(provider.requests().is_empty());
}

#[test]
fn a_data_folder_that_a_models_work_makes_is_private() {
    use std::os::unix::fs::PermissionsExt;
    let (yard, provider) = (Yard::new(), StandIn::saying([fenced(GOOD)]));
    run(&yard, &provider, "bot generate --model openai/a").ok();
    assert_eq!(std::fs::metadata(yard.path("data")).unwrap().permissions().mode() & 0o777, 0o700);
}

#[test]
fn each_sample_is_asked_for_alone_and_more_samples_add_only_the_new_ones() {
    let (yard, provider) = (Yard::new(), StandIn::saying([fenced(GOOD)]));
    let ids = || roster(&yard).iter().map(|bot| bot[0].as_str().unwrap().to_owned()).collect::<Vec<_>>();
    run(&yard, &provider, "bot generate --model Cool=openai/a --samples 2").ok();
    assert_eq!(ids(), ["cool", "cool-2"]);
    let lines = run(&yard, &provider, "bot generate --model Cool=openai/a openai/a --samples 3 --json").json_lines();
    assert_eq!(
        [&lines[0]["id"], &lines[0]["name"], &lines[0]["sample"]],
        [&json!("cool-3"), &json!("Cool"), &json!(3)]
    );
    assert_eq!(ids(), ["a", "a-2", "a-3", "cool", "cool-2", "cool-3"]);
    assert!(provider.requests().len() == 6 && provider.requests().iter().all(|call| !call.prompt.contains(GOOD)));
}
