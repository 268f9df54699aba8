use serde_json::Value;

use crate::common::{Yard, assert_says};

const BOT: &str = "module.exports = () => 'up';\n";

#[test]
fn a_new_bot_of_either_game_passes_its_check_and_never_replaces_a_file() {
    let yard = Yard::new();
    for game in ["ctf", "diplomacy"] {
        yard.run(&format!("bot new {game}.js --game {game}")).ok();
        yard.run(&format!("bot check {game}.js --game {game}")).ok();
        yard.run(&format!("bot new {game}")).fails(1, &["already exists"]);
    }
}

#[test]
fn the_prompt_holds_the_rules_and_the_interface() {
    let yard = Yard::new();
    assert_says(&yard.run("bot prompt").ok(), &["module.exports", "respawnIn", "150 ms", "one fenced"]);
    assert_says(&yard.run("bot prompt --game diplomacy").ok(), &["module.exports", "support"]);
}

#[test]
fn an_added_bot_is_listed_and_plays_by_its_id() {
    let yard = Yard::new();
    yard.write("My Bot_v2.js", BOT);
    assert_says(&yard.run("bot add 'My Bot_v2.js' --lab Ours").ok(), &["Added my-bot-v2"]);
    let entry = &serde_json::from_str::<Value>(&yard.read("bots.json")).unwrap()["bots"][0];
    let keys: Vec<&String> = entry.as_object().unwrap().keys().collect();
    assert_eq!(keys, ["id", "name", "botName", "lab", "color", "file", "bytes", "note"]);
    assert_eq!((entry["file"].as_str(), entry["bytes"].as_u64()), (Some("bots/my-bot-v2.js"), Some(BOT.len() as u64)));
    assert_says(&yard.run("bot list").ok(), &["my-bot-v2", "Ours", "house sample"]);
    assert_eq!(yard.run("match ctf --west my-bot-v2 --east my-bot-v2 --max-ticks 1 --json").json()["moves"][0], "uuuu");
}

#[test]
fn a_pasted_reply_gives_up_its_code_and_says_so() {
    let yard = Yard::new();
    let said = yard.feed("bot add --id pasted", format!("Sure!\r\n\r\n```javascript\r\n{BOT}```\r\nGood luck.")).ok();
    assert_says(&said, &["taken from its code"]);
    assert_eq!(yard.read("bots/pasted.js"), BOT);

    let documented = format!("/*\n```js\nusage();\n```\n*/\n{BOT}");
    yard.feed("bot add --id documented", &documented).ok();
    assert_eq!(yard.read("bots/documented.js"), documented);
    yard.feed("bot add --id two", format!("```js\n// First\n{BOT}```\nNo, this one:```js\n{BOT}```")).ok();
    assert_eq!(yard.read("bots/two.js"), BOT);
}

#[test]
fn a_refused_bot_leaves_nothing_behind() {
    let yard = Yard::new();
    yard.run("bot add @/bots/troubled/cut-short.js").fails(1, &["does not load", "cut-short.js:3"]);
    yard.feed("bot add --id ../up", BOT).fails(2, &["must start with"]);
    yard.feed("bot add --id a..b", BOT).fails(2, &["must not hold `..`"]);
    yard.feed("bot add --id squad", BOT).fails(2, &["house player"]);
    yard.feed("bot add", BOT).fails(2, &["--id"]);
    assert!(!yard.path("bots.json").exists() && !yard.path("bots").exists());
}

#[test]
fn an_id_is_replaced_only_on_request_and_keeps_its_details() {
    let yard = Yard::new();
    yard.feed("bot add --id mine --note first", BOT).ok();
    let longer = BOT.replace("up", "down");
    yard.feed("bot add --id mine", &longer).fails(1, &["is taken", "--replace"]);
    assert_eq!(yard.read("bots/mine.js"), BOT);
    yard.feed("bot add --id mine --replace", &longer).ok();
    assert_eq!(yard.read("bots/mine.js"), longer);
    assert_says(&yard.run("bot list").ok(), &["first"]);
}

#[test]
fn bots_added_at_once_are_all_kept() {
    let yard = Yard::new();
    yard.write("bot.js", BOT);
    std::thread::scope(|scope| {
        for id in 0..4 {
            let yard = &yard;
            scope.spawn(move || yard.run(&format!("bot add bot.js --id {id}")).ok());
        }
    });
    assert_eq!(serde_json::from_str::<Value>(&yard.read("bots.json")).unwrap()["bots"].as_array().unwrap().len(), 4);
}
