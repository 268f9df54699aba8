//! Studies in which models play.

use serde_json::{Value, json};

use crate::common::{Yard, assert_says};
use crate::export::{table, talker};
use crate::provider::{assert_nowhere, run, run_with_kills};
use crate::stand_in::{Reply, StandIn};

/// Five games, in each of which both models speak once and give orders once.
const STUDY: &str = r#"
title = "<b>Trust</b>"
game = "diplomacy"
rounds = 1
options = { map = "wheel", years = 1, negotiation_rounds = 1, promises = true }

[[players]]
name = "<i>cool</i>"
model = "openai/a"
temperature = 0.2

[[players]]
player = "llm:openai/b"
"#;

fn yard_with(study: &str) -> Yard {
    let yard = Yard::new();
    yard.write("trust.toml", study);
    yard
}

#[test]
fn a_study_that_is_killed_resumes_with_no_call_paid_twice() {
    let yard = yard_with(STUDY);
    let (ran, answered) = run_with_kills(&yard, "study trust.toml --json", &[3, 17], talker);
    let report = ran.json();
    assert_eq!((&report["games"], &report["finished"], answered.len()), (&json!(5), &json!(true), 20));
    assert_eq!(table(&yard, "trust/data/calls.csv").len(), 20);

    let summary: Value = yard.read("trust/study.json").parse().unwrap();
    assert_eq!(summary["results"]["standings"], report["standings"]);
    let settings = &summary["settings"];
    assert_eq!(
        [&summary["version"], &settings["seed"], &settings["players"][0]["settings"]["temperature"]],
        [1.0, 1.0, 0.2]
    );
    let page = yard.read("trust/index.html");
    assert_says(&page, &["&lt;b&gt;Trust", "&lt;i&gt;cool", "Who kept their word"]);
    assert!(!page.contains("<i>") && !page.contains("<script"));
    for link in
        page.split("href=\"").skip(1).filter_map(|rest| rest.split('"').next()).filter(|link| !link.starts_with('#'))
    {
        assert!(yard.path("trust").join(link).is_file(), "{link}");
    }
    yard.run("replay verify trust/replays/1.json").ok();
}

#[test]
fn a_budget_leaves_the_results_so_far_and_more_rounds_play_only_the_new_games() {
    let (yard, provider) = (yard_with(&format!("max_tokens_total = 700{STUDY}")), StandIn::start(talker));
    let stopped = run(&yard, &provider, "study trust.toml --json --jobs 1").json();
    assert_eq!((&stopped["games"], &stopped["finished"]), (&json!(1), &json!(false)));
    assert_says(&yard.read("trust/index.html"), &["unfinished"]);

    run(&yard, &provider, "study trust.toml --max-tokens-total 100000").ok();
    assert!(!yard.read("trust/index.html").contains("unfinished"));
    yard.write("trust/figure.png", "mine");
    yard.write("trust.toml", STUDY.replace("rounds = 1\n", "rounds = 2\nreplays = 3\n"));
    assert_eq!(run(&yard, &provider, "study trust.toml --json").json()["played"], 5);
    assert_eq!((provider.requests().len(), table(&yard, "trust/data/games.csv").len()), (40, 10));
    assert_eq!((yard.path("trust/replays").read_dir().unwrap().count(), &*yard.read("trust/figure.png")), (6, "mine"));

    let finished = yard.read("trust/index.html");
    yard.write("trust.toml", format!("seed = 2\nmax_tokens_total = 700{STUDY}"));
    assert_says(&run(&yard, &provider, "study trust.toml --jobs 1").stderr, &["keeps the finished study"]);
    assert_eq!((yard.read("trust/index.html"), table(&yard, "trust/data/games.csv").len()), (finished, 10));
}

#[test]
fn a_finished_study_with_a_program_is_not_paid_for_again_when_it_is_resumed() {
    let agent = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/exec/agent.py");
    let yard = yard_with(&format!("{STUDY}[[players]]\nplayer = 'exec:python3 {agent}'"));
    let provider = StandIn::start(talker);
    assert_says(&run(&yard, &provider, "study trust.toml").stderr, &["--resume"]);
    let paid = provider.requests().len();
    assert_eq!(run(&yard, &provider, "study trust.toml --resume --json").json()["played"], 0);
    assert_eq!(provider.requests().len(), paid);
}

#[test]
fn a_dry_run_asks_nobody_and_comes_near_the_truth() {
    let (yard, provider) = (yard_with(STUDY), StandIn::start(talker));
    let estimate = run(&yard, &provider, "study trust.toml --dry-run --json --llm-price 1,0").json();
    assert!(provider.all_requests().is_empty() && !yard.path("trust").exists() && !yard.path("data").exists());
    assert_eq!([&estimate["games"], &estimate["calls"]], [5, 20]);

    run(&yard, &provider, "study trust.toml").ok();
    let asked = provider.requests().into_iter().filter(|request| request.model == "a");
    let tokens = asked.map(|request| request.system.len() + request.prompt.len()).sum::<usize>() as f64 / 4.0;
    let [estimated, cost] = ["input_tokens", "cost"].map(|key| estimate["models"][0][key].as_f64().unwrap());
    assert!((estimated / tokens - 1.0).abs() < 0.1 && cost == estimated / 1e6, "{estimate} {tokens}");
}

#[test]
fn the_folder_tells_nothing_of_this_machine() {
    let yard = Yard::new();
    let provider = StandIn::raw(|request| match request {
        _ if !request.is_probe() && request.power() == "Red" => Reply::Error(503, "made-up-outage"),
        _ if !request.is_probe() && !request.wants_orders() => Reply::text(r#"{"action": "pass"}"#),
        _ => Reply::completion(r#"{"action": "orders", "orders": []}"#, json!({"/model": "/home/ada/small.gguf"})),
    });
    let address = provider.url.replace("://", "://ada:made-up-password@");
    let players = format!(
        "[[players]]\nmodel = 'vllm//home/ada/tuned'\nbase_url = '{address}/v1?key=made-up-query'\n\
         extra = {{ top_k = 20, api_key = 'made-up-extra', lora = '/home/ada/lora' }}\n\
         [[players]]\nplayer = 'bots/own.js'\n"
    );
    yard.write("lab/trust.toml", format!("{}{players}", STUDY.split("[[players]]").next().unwrap()));
    yard.write(
        "lab/bots/own.js",
        "module.exports = () => { console.log('made-up-log'); throw Error('made-up-fault') }",
    );
    let report = yard.run("study lab/trust.toml --llm-retries 0 --json").json();
    assert_eq!([&report["games"], &report["voided"]], [4, 1]);

    assert_nowhere(&yard.path("trust"), &["made-up", "/home/ada", &provider.url[7..], yard.path("").to_str().unwrap()]);
    assert_says(&yard.read("trust/study.json"), &["\"top_k\": 20", "vllm/tuned", "small.gguf"]);
    (1..=5).for_each(|game| _ = yard.run(&format!("replay verify trust/replays/{game}.json")).ok());
}

#[test]
fn what_is_wrong_is_found_before_any_call() {
    let provider = StandIn::start(talker);
    let fails = |study: &str, flags: &str, code, words: &[&str]| {
        let yard = yard_with(study);
        yard.write("broken.js", "module.exports = (");
        yard.write("site/index.html", "mine");
        run(&yard, &provider, &format!("study trust.toml {flags}")).fails(code, words);
        assert!(provider.all_requests().is_empty() && yard.read("site/index.html") == "mine");
    };
    fails(&STUDY.replace("temperature", "temprature"), "", 2, &["trust.toml: line 10", "did you mean `temperature`?"]);
    fails(&STUDY.replace("wheel", "weel"), "", 2, &["line 5", "there is no map weel"]);
    for flags in ["", "--dry-run"] {
        fails(&format!("{STUDY}[[players]]\nplayer = 'broken.js'"), flags, 1, &["broken: ", "SyntaxError"]);
    }
    fails(STUDY, "--out site", 2, &["index.html exists", "--force"]);
    fails(STUDY, "--out . --force", 2, &["holds the data folder"]);
}

#[test]
fn each_start_is_a_valid_study_and_replaces_no_file() {
    let yard = Yard::new();
    for (kind, games, words) in [("play", 20, "map = \"wheel\", years = 6, promises = true"), ("author", 5024, "ctf-2")]
    {
        yard.run(&format!("study new {kind} --kind {kind}")).ok();
        assert_says(&yard.read(&format!("{kind}.toml")), &[words]);
        assert_eq!(yard.run(&format!("study {kind}.toml --dry-run --json")).json()["games"], games);
    }
    yard.run("study other.toml new").fails(2, &["goes after `new`"]);
    yard.run("study new play.toml").fails(1, &["already exists"]);
}
