//! Studies in which models write bots.

use serde_json::{Value, json};

use crate::common::{Yard, assert_says};
use crate::export::table;
use crate::generate::fenced;
use crate::provider::{interrupt_first_call, run, run_with_kills};
use crate::stand_in::{Reply, Request, StandIn};

const STUDY: &str = r#"
game = "ctf"
rounds = 1
size = 1
options = { rules = "ctf-2", max_ticks = 120, captures_to_win = 1 }

[[players]]
name = "learner"
model = "openai/learner"

[[players]]
name = "slow"
model = "openai/slow"

[[players]]
name = "fixed"
player = "starter.js"

[authoring]
samples = 2
revisions = 1
repairs = 1
"#;

const IDLE: &str = "module.exports = () => 'stay';\n";
const TROUBLED: &str = "module.exports = (state) => {
  if (state.tick === 2) console.log('my own log');
  if (state.tick === 3) state.no.such;
  return 'stay';
};\n";

/// `learner` writes a bot with a fault, mends nothing, and then plays well. `slow` stands still, and then writes no code.
fn author(request: &Request) -> Reply {
    match (request.model.as_str(), request.prompt.contains("# Revision 1")) {
        ("learner", false) => fenced(TROUBLED),
        ("learner", true) => fenced(tiltyard_catalog::game("ctf").unwrap().about().starter_bot),
        (_, false) => fenced(IDLE),
        (_, true) => Reply::text("It is perfect."),
    }
}

fn yard_with(study: &str) -> Yard {
    let yard = Yard::new();
    yard.write("bots.toml", study);
    yard.run("bot new starter.js").ok();
    yard
}

#[test]
fn authors_revise_and_a_killed_study_resumes_with_no_call_paid_twice() {
    let yard = yard_with(STUDY);
    let (ran, answered) = run_with_kills(&yard, "study bots.toml --json --llm-temperature 0.5", &[3, 10], author);
    let report = ran.json();
    // Each of the four lines needs one repair.
    assert_eq!((answered.len(), table(&yard, "bots/data/calls.csv").len(), &report["games"]), (12, 12, &json!(72)));

    let asked =
        |model: &str| answered.iter().find(|call| call.model == model && call.prompt.contains("# Revision 1")).unwrap();
    let revision = &asked("learner").prompt;
    assert!(revision.starts_with(yard.run("bot prompt --rules ctf-2").ok().trim()));
    assert_says(
        revision,
        &[TROUBLED, "| 1 | fixed |", "(yours)", "exception, 1 time from tick 3", "tick 2: \"my own log\"", "captures!"],
    );
    assert!(!revision.contains(IDLE) && !asked("slow").prompt.contains("my own log"));

    let [learner, slow] = [0, 1].map(|place| &report["authors"][place]);
    let figure = |figure: &Value| ["low", "rating", "high"].map(|key| figure[key].as_f64().unwrap());
    assert!(
        learner["name"] == "learner" && figure(&learner["gain"])[1] > 200.0 && figure(learner).is_sorted(),
        "{learner}"
    );
    let last = learner["revisions"][1]["bots"].as_array().unwrap();
    let rating = |bot: &Value| {
        let row = report["standings"].as_array().unwrap().iter().find(|row| row["name"] == bot["name"]);
        row.unwrap()["rating"].as_f64().unwrap()
    };
    assert!((last.iter().map(rating).sum::<f64>() / 2.0 - figure(learner)[1]).abs() < 0.2);
    assert_eq!(
        (&slow["revisions"][1]["bots"][0]["status"], &*yard.read("bots/bots/slow-1-r1.js")),
        (&json!("unchanged"), IDLE)
    );

    let (games, seats) = (table(&yard, "bots/data/games.csv"), table(&yard, "bots/data/seats.csv"));
    let seeds =
        |stage: &str| Vec::from_iter(games.iter().filter(|game| game["stage"] == stage).map(|game| &game["seed"]));
    assert!(seeds("practice-0").len() == 20 && seeds("practice-0").iter().all(|seed| !seeds("final").contains(seed)));
    assert!(seats.iter().any(
        |seat| ["player", "author", "sample", "revision"].map(|key| &seat[key]) == ["slow-2-r1", "slow", "2", "1"]
    ));
    assert_says(&yard.read("bots/index.html"), &["Rating by revision", "bots/learner-2-r1.js"]);
}

#[test]
fn nothing_is_written_again_for_another_folder_or_more_revisions() {
    let (yard, provider) =
        (yard_with(&STUDY.replace("revisions = 1", "").replace("samples = 2", "samples = 1")), StandIn::start(author));
    let stopped = run(&yard, &provider, "study bots.toml --json --max-tokens-total 200").json();
    assert_eq!((&stopped["finished"], yard.path("bots").exists()), (&json!(false), false));
    assert_says(stopped["stopped"].as_str().unwrap(), &["200 is spent"]);

    let report = run(&yard, &provider, "study bots.toml --json").json();
    assert_eq!([&report["authors"][0]["low"], &report["authors"][0]["level_with_next"]], [&Value::Null, &json!(true)]);
    assert_says(&run(&yard, &provider, "study bots.toml --out elsewhere").ok(), &["One sample cannot show"]);
    assert_eq!((provider.requests().len(), yard.read("elsewhere/index.html")), (3, yard.read("bots/index.html")));
    yard.write("bots.toml", STUDY.replace("samples = 2", "samples = 1"));
    run(&yard, &provider, "study bots.toml").ok();
    assert_eq!(provider.requests().len(), 6);
}

#[test]
fn a_bot_that_never_loads_counts_against_its_author() {
    let yard = yard_with(&STUDY.replace("revisions = 1", ""));
    let provider = StandIn::start(|request| if request.model == "slow" { fenced(IDLE) } else { Reply::text("No.") });
    let report = run(&yard, &provider, "study bots.toml --json").json();
    let last = &report["authors"][1];
    assert_eq!([&last["name"], &last["revisions"][0]["bots"][1]["status"]], ["learner", "failed"]);
    assert_eq!(report["standings"][4]["forfeits"], 8);
}

#[test]
fn an_outage_stops_the_study_and_is_not_held_against_the_author() {
    let (yard, provider) = (yard_with(STUDY), StandIn::saying([Reply::Error(503, "Down")]));
    run(&yard, &provider, "study bots.toml --llm-retries 0").fails(1, &["no bot for ", "unavailable", "resumes"]);
    let store = rusqlite::Connection::open(yard.path("data/tiltyard.db")).unwrap();
    assert!(!store.prepare("SELECT 1 FROM manuscripts").unwrap().exists([]).unwrap());
}

#[test]
fn ctrl_c_keeps_the_reply_that_is_under_way_and_asks_for_no_other() {
    let yard = yard_with(&STUDY.replace("revisions = 1", ""));
    let provider = interrupt_first_call(&yard, "study bots.toml", |_| fenced(IDLE));
    run(&yard, &provider, "study bots.toml").ok();
    assert_eq!(provider.requests().len(), 4);
}
