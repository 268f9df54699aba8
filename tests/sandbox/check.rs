//! `tiltyard bot check`.

use serde_json::Value;

use crate::common::{Yard, assert_says};

/// The names of the items that a bot with this body fails.
fn failures(body: &str) -> Vec<String> {
    let yard = Yard::new();
    yard.write("bot.js", format!("module.exports = (state) => {{\n{body};\nreturn 'stay' }}"));
    let ran = yard.run("bot check bot.js --json");
    let check: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!((ran.code, &check["passed"]), (Some(1), &Value::Bool(false)), "{body}");
    let failed = check["items"].as_array().unwrap().iter().filter(|item| item["passed"] == false);
    failed.map(|item| item["name"].as_str().unwrap().into()).collect()
}

#[test]
fn a_sound_bot_passes_and_is_timed() {
    let said = Yard::new().run("bot check squad").ok();
    assert_says(&said, &["squad.js passed", "ok    null coordinates", "ok    a short game", "median", "150 ms"]);
}

#[test]
fn each_item_of_the_compatibility_list_catches_its_own_slip() {
    let cases = [
        ("state.teammates[0].id", "each team size"),
        ("state.grid[20][32].length", "other field sizes"),
        ("state.enemies.map((enemy) => state.grid[enemy.y][enemy.x])", "null coordinates"),
        ("state.you.id.startsWith('w')", "integer ids"),
        ("if (state.tick === state.maxTicks - 1 && state.tick > 200) return", "last tick"),
        (
            "if (state.teammates.some((mate) => mate.x === state.you.x && mate.y === state.you.y)) return",
            "shared cells",
        ),
        ("if (state.tick === 100) return", "a short game"),
    ];
    for (body, item) in cases {
        assert_eq!(failures(body), [item], "{body}");
    }
    assert!(failures("if (state.team === 'east') return").contains(&"both teams".into()));
}

#[test]
fn a_fault_that_retires_a_seat_ends_the_check() {
    assert_eq!(failures("for (;;)"), ["both teams"]);
    assert_eq!(failures("}"), ["loads"]);
}

#[test]
fn several_bots_are_reported_in_turn_and_one_failure_fails_the_command() {
    let ran = Yard::new().feed("bot check @/bots/troubled/es-module.js -", "module.exports = () => 'up';");
    assert_eq!(ran.code, Some(1));
    assert_says(&ran.stdout, &["es-module.js failed", "es-module.js:1", "module.exports", "stdin.js passed"]);
}

#[test]
fn what_is_not_a_bot_is_a_wrong_call() {
    Yard::new().run("bot check missing.js").fails(2, &["missing.js"]);
    Yard::new().run("bot check greedy --game diplomacy").fails(2, &["not a JavaScript bot"]);
}

#[test]
fn a_bot_of_the_other_game_is_noticed_and_a_broken_one_is_not_taken_for_that() {
    let yard = Yard::new();
    for (file, game, other) in
        [("a.js", "ctf", "diplomacy"), ("b.js", "diplomacy", "ctf"), ("c.py", "diplomacy", "ctf")]
    {
        yard.run(&format!("bot new {file} --game {game}")).ok();
        let ran = yard.run(&format!("bot check {file} --game {other}"));
        assert_eq!(ran.code, Some(1));
        assert_says(&ran.stdout, &[&format!("add --game {game}")]);
        yard.run(&format!("bot add {file} --game {other}")).fails(1, &[&format!("add --game {game}")]);
    }
    let broken = yard.feed("bot check --json", "module.exports = () => null.x;");
    assert!(broken.code == Some(1) && !broken.stdout.contains("written_for"), "{}", broken.stdout);
}
