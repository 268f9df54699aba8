//! `match --from`.

use serde_json::{Value, json};

use crate::common::{Yard, assert_says};

/// Its move depends on its dice, and on all that it has been asked.
const WANDERER: &str = "let calls = 0;
    module.exports = () => ['up', 'down', 'left', 'right'][(Math.floor(Math.random() * 3) + ++calls * calls) % 4];";
const CTF: &str = "ctf --west mine.js --east squad --size 3 --width 15 --max-ticks 60 --rules ctf-2 --seed 4";

fn replay(yard: &Yard, name: &str) -> Value {
    yard.run(&format!("replay verify {name}")).ok();
    serde_json::from_str(&yard.read(name)).unwrap()
}

/// All but the timings.
fn record(yard: &Yard, name: &str) -> Value {
    let mut replay = replay(yard, name);
    replay["annex"].take();
    replay
}

fn yard_with_game() -> Yard {
    let yard = Yard::new();
    yard.write("mine.js", WANDERER);
    yard.run(&format!("match {CTF} --replay old.json")).ok();
    yard
}

#[test]
fn the_same_players_remember_and_end_the_game_as_it_ended() {
    let yard = yard_with_game();
    for arguments in [&format!("{CTF} --at 25"), "ctf --west mine.js --at 0", "ctf --west mine.js --at 9"] {
        yard.run(&format!("match {arguments} --from old.json --replay new.json")).ok();
        assert_eq!(record(&yard, "new.json"), record(&yard, "old.json"));
    }
    assert_says(&yard.run("replay show new.json").ok(), &["They played on from tick 9."]);

    let table = "diplomat diplomat tactician random greedy";
    yard.run(&format!("match diplomacy {table} --years 3 --map wheel --replay old.json")).ok();
    for players in [table, "greedy random tactician diplomat diplomat", ""] {
        yard.run(&format!("match diplomacy {players} --from old.json --at 22 --replay new.json")).ok();
        assert_eq!(record(&yard, "new.json"), record(&yard, "old.json"));
    }
}

#[test]
fn another_player_takes_over_from_that_moment() {
    let yard = yard_with_game();
    let ran = yard.run("match ctf --west still --from old.json --at 10 --replay new.json");
    assert_says(&ran.stderr, &["still takes over seat w3 from mine."]);
    assert_says(&ran.ok(), &["Seed 4, from tick 10: "]);
    let [old, new] = ["old.json", "new.json"].map(|name| replay(&yard, name)["steps"].as_array().unwrap().clone());
    assert_eq!(old[..10], new[..10]);
    assert!(new[10..].iter().all(|step| step.as_str().unwrap().starts_with("sss")) && old[10] != new[10]);
}

#[test]
fn a_replacement_gets_the_seat_of_the_player_that_it_replaces() {
    let yard = Yard::new();
    let names = |name| Vec::from_iter((0..5).map(|seat| replay(&yard, name)["seats"][seat]["name"].clone()));
    yard.run("match diplomacy random random x=random random greedy --years 2 --seed 1 --replay old.json").ok();
    yard.run("match diplomacy random random still random greedy --from old.json --at 7 --replay new.json").ok();
    let replaced = names("old.json").into_iter().map(|name| if name == "x" { json!("still") } else { name });
    assert_eq!(names("new.json"), Vec::from_iter(replaced));

    let given = "greedy still random random random --seats-as-given";
    yard.run(&format!("match diplomacy {given} --from old.json --at 7 --replay new.json")).ok();
    assert_eq!(names("new.json"), ["greedy", "still", "random", "random", "random"]);
}

#[test]
fn a_mended_bot_is_not_blamed_for_the_old_ones_faults() {
    let yard = Yard::new();
    yard.write("mine.js", "module.exports = () => { throw new Error('oops'); };");
    yard.run("match diplomacy mine.js still still still still --years 2 --replay old.json").ok();
    yard.run("match diplomacy still still still still still --from old.json --at 28 --replay new.json").ok();
    let forfeits = |name| replay(&yard, name)["attendance"].to_string().contains("true");
    assert_eq!([forfeits("old.json"), forfeits("new.json")], [true, false]);
    assert_eq!(replay(&yard, "new.json")["faults"], json!([]));
}

#[test]
fn further_games_from_one_moment_have_other_dice() {
    let yard = yard_with_game();
    let from = "match ctf --west mine.js --from old.json --at 5 --json";
    let games = yard.run(&format!("{from} --games 2")).json_lines();
    assert_eq!(games[0]["moves"], replay(&yard, "old.json")["steps"]);
    assert_ne!(games[0]["moves"], games[1]["moves"]);
    assert_eq!((&games[1]["seed"], &games[1]["from"]), (&json!(4), &json!({"at": 5, "seed": 5})));
    assert_eq!(yard.run(&format!("{from} --seed 5")).json(), games[1]);
}

#[test]
fn what_cannot_be_played_on_from_is_named_before_any_game() {
    let yard = yard_with_game();
    let mut forged = replay(&yard, "old.json");
    let end = forged["steps"].as_array().unwrap().len();
    forged["steps"][end - 1] = json!("ssssss");
    yard.write("forged.json", forged.to_string());
    let mut foreign = replay(&yard, "old.json");
    foreign["seats"][3]["name"] = json!("exec:touch ran");
    yard.write("foreign.json", foreign.to_string());
    let past_the_end = format!("old.json --at {end}");
    for (arguments, code, words) in [
        (past_the_end.as_str(), 2, "is past the end of old.json, whose ticks are 0 to"),
        ("forged.json --at 1", 1, "forged.json does not verify: step"),
        ("old.json", 2, "--at <N>"),
        ("old.json --at 1 --max-ticks 99", 2, "another --max-ticks"),
        ("old.json --at 1 --rules ctf-1", 2, "another --rules"),
        ("old.json --at 1 --size 2", 2, "west team has 3 seats, not 2"),
        ("foreign.json --at 1", 2, "exec:touch ran was no house player"),
    ] {
        assert_eq!(yard.run(&format!("match ctf --west mine.js --from {arguments}")).fails(code, &[words]).stdout, "");
    }
    yard.run("match ctf --from old.json --at 1").fails(2, &["mine was no house player"]);
    yard.run("match diplomacy --from old.json --at 1").fails(2, &["use `tiltyard match ctf`"]);
}
