//! Whole games with house players, JavaScript bots and other maps.

use serde_json::json;

use crate::common::{Yard, assert_says};

#[test]
fn a_game_is_ranked_recorded_and_told_with_its_reasons() {
    let yard = Yard::new();
    let command = "match diplomacy tactician diplomat greedy random diplomat --seed 3 --json";
    let game = yard.run(&format!("{command} --replay game.json")).json();
    assert_eq!(game, yard.run(command).json());
    assert_eq!((&game["seed"], &game["faults"]), (&json!(3), &json!([])));
    assert_eq!((&game["ranking"][0]["rank"], &game["ranking"][0]["seat"]), (&json!(1), &game["winners"][0]));
    yard.run("replay verify game.json").ok();
    assert_says(
        &yard.run("replay show game.json").ok(),
        &["Year 1 of 10", "(bounced: ", "Peace this year", "Centres: "],
    );
}

/// Every later release must still play this file to the same end.
#[test]
fn a_replay_of_the_first_rules_version_verifies() {
    assert_says(&Yard::new().run("replay verify @/replays/diplomacy-0.2.json").ok(), &["wins"]);
}

#[test]
fn the_starter_bot_passes_its_check_and_plays_on_both_engines() {
    let yard = Yard::new();
    yard.run("bot new mine.js --game diplomacy").ok();
    assert_says(&yard.run("bot check mine.js --game diplomacy").ok(), &["civil disorder", "no armies"]);
    let play = |runtime| {
        yard.run(&format!("match diplomacy mine.js mine.js random diplomat random --seed 1 --json --runtime {runtime}"))
            .json()
    };
    let game = play("node");
    assert_eq!(game["faults"], json!([]));
    assert_eq!(game, play("quickjs"));
}

#[test]
fn a_bot_may_have_an_engine_of_its_own_by_the_same_name() {
    let yard = Yard::new();
    let play =
        "module.exports = (turn) => ({ action: turn.legal_actions.at(-1).action, ...DiplomacyEngine.own(turn) });";
    let own = "{ own: (turn) => (turn.visible_state.phase === 'orders' ? { orders: [] } : {}) }";
    yard.write("a.js", format!("const DiplomacyEngine = {own}; {play}"));
    yard.write("b.js", format!("var DiplomacyEngine = DiplomacyEngine || {own}; {play}"));
    yard.write("c.js", format!("self.DiplomacyEngine = {own}; {play}"));
    for runtime in ["node", "quickjs"] {
        let game =
            yard.run(&format!("match diplomacy a.js b.js c.js still still --years 1 --json --runtime {runtime}"));
        assert_eq!(game.json()["faults"], json!([]));
    }
}

#[test]
fn the_engine_that_is_written_out_runs_the_starter_bot_in_node() {
    let yard = Yard::new();
    yard.run("diplomacy engine engine.cjs").ok();
    yard.run("bot new mine.js --game diplomacy").ok();
    yard.run("match diplomacy still still still still still --seed 1 --replay game.json").ok();
    yard.write("state.json", yard.run("replay state game.json --at 11 --seat 0").ok());
    let script = "globalThis.DiplomacyEngine = require('./engine.cjs');
        const visible_state = require('./state.json');
        const { orders } = require('./mine.js')({ visible_state });
        process.stdout.write(Object.keys(DiplomacyEngine.create(visible_state).adjudicate(orders).results).join());";
    let node = std::process::Command::new("node").args(["-e", script]).current_dir(yard.path("")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&node.stdout), "RHO,RAV,BRE,BER,GEN,GHE,YOR,YPR,VIE,VAL", "{node:?}");
}

#[test]
fn a_bot_whose_orders_are_illegal_is_told_why_and_falls_into_civil_disorder() {
    let yard = Yard::new();
    let source = "module.exports = ({visible_state: s}) => s.phase === 'negotiation' ? {action: 'pass'} \
                  : {action: 'orders', orders: [{unit: 'Napels', type: 'hold'}]};";
    yard.write("lost.js", source);
    assert_says(&yard.run("bot check lost.js --game diplomacy").fails(1, &[]).stdout, &["NAP (Naples)"]);
    let game =
        yard.run("match diplomacy lost.js lost.js lost.js lost.js lost.js --seed 1 --json --replay game.json").json();
    assert_eq!((&game["faults"][0]["kind"], &game["faults"][0]["count"]), (&json!("invalid"), &json!(3)));
    assert_says(&yard.run("replay show game.json").ok(), &["civil disorder", "NAP (Naples)"]);
}

#[test]
fn a_bot_gets_the_error_and_more_tries_within_the_deadline() {
    let yard = Yard::new();
    let play = |body: &str| {
        yard.write("mender.js", format!("let tries = 0; module.exports = (turn) => {{ tries++; {body} }};"));
        let flags = "--years 1 --negotiation-rounds 0 --seed 1 --deadline-ms 300 --json --replay game.json";
        let faults =
            yard.run(&format!("match diplomacy mender.js greedy greedy greedy greedy {flags}")).json()["faults"].take();
        let kinds = faults.as_array().unwrap().iter().map(|fault| fault["kind"].as_str().unwrap().to_owned());
        (kinds.collect::<Vec<_>>(), yard.read("game.json").parse::<serde_json::Value>().unwrap())
    };
    let lost = |replay: &serde_json::Value| {
        replay["steps"].as_array().unwrap().iter().filter(|step| !step.to_string().contains("orders")).count()
    };
    let orders = "return {action: 'orders', orders: tries < 3 ? [{unit: 'Napels', type: 'hold'}] : []};";

    let (kinds, replay) = play(&format!("if (turn.error) console.log(turn.error.code, turn.error.message); {orders}"));
    assert_eq!((kinds, lost(&replay)), (vec!["invalid".to_owned()], 0));
    assert_says(&replay["annex"].to_string(), &["illegal_move order 1", "NAP (Naples)"]);

    let (_, replay) = play("console.log('try', tries); return {action: 'wait'};");
    assert!(replay["annex"].to_string().contains("try 10") && !replay["annex"].to_string().contains("try 11"));

    let (_, replay) = play("console.log('left', turn.deadline_ms < 300); for (let i = 0; i < 2e6; i++); return {};");
    assert_says(&replay["annex"].to_string(), &["left false", "left true"]);
    assert_eq!(lost(&replay), 1);
}

#[test]
fn the_prompt_holds_the_interface_the_rules_and_the_map() {
    let yard = Yard::new();
    let (prompt, rules) = (yard.run("bot prompt --game diplomacy --promises").ok(), yard.run("diplomacy rules").ok());
    assert_says(&prompt, &["module.exports", &rules, "Ravenna", "max_promises"]);
    assert!(!yard.run("bot prompt --game diplomacy").ok().contains("max_promises"));
}

#[test]
fn another_map_is_played_and_a_broken_one_is_refused_by_name() {
    let yard = Yard::new();
    let ring = yard.run("diplomacy map").ok();
    yard.write("moon.json", ring.replace("The Ring", "The Moon").replace("NAP", "TYC").replace("Naples", "Tycho"));
    let command = "match diplomacy tactician greedy greedy greedy diplomat --seed 1 --years 2 --map moon.json";
    yard.run(&format!("{command} --replay game.json")).ok();
    let board = r#"{"units": {"tycho": 0}, "orders": []}"#;
    assert_eq!(yard.feed("diplomacy adjudicate --map moon.json", board).json()["units"], json!({"TYC": 0}));

    yard.write("moon.json", ring.replacen("\"VAL\",", "", 1));
    assert_says(&yard.run(command).stderr, &["moon.json", "\"The Ring\" is asymmetric: VAL borders RHO"]);
    yard.write("moon.json", ring.replace("\"Green\"", "null"));
    assert_says(&yard.run(command).stderr, &["moon.json", "lacks homes for Green"]);
    // The replay carries its own map.
    assert_says(&yard.run("replay show game.json").ok(), &["The Moon", "TYC"]);
}

#[test]
fn a_map_is_built_in_or_a_file_and_a_file_wins() {
    let yard = Yard::new();
    let title = |flags: &str| {
        yard.run(&format!("match diplomacy still still still still still --years 1 {flags} --replay game.json")).ok();
        yard.read("game.json").parse::<serde_json::Value>().unwrap()["config"]["map"]["name"].take()
    };
    assert_eq!([title(""), title("--map wheel")], ["The Ring", "The Wheel"]);
    assert_says(
        &yard.run("bot prompt --game diplomacy --map wheel --years 4").ok(),
        &["HUB", "The last year is year 4."],
    );
    yard.write("wheel", yard.run("diplomacy map --map old-ring").ok().replace("The Ring", "Mine"));
    assert_eq!(title("--map wheel"), "Mine");
    yard.run("tournament diplomacy greedy random --map weel").fails(2, &["no map weel", "ring, wheel"]);
    yard.run("bot prompt --map ring").fails(2, &["Capture the Flag has no --map"]);
    yard.run("bot check --game diplomacy --rules ctf-2 x.js").fails(2, &["diplomacy-0.2"]);
}
