use std::process::Stdio;

use serde_json::{Value, json};

use crate::common::{Yard, assert_says};

fn names(game: &Value) -> Vec<String> {
    let agents = game["result"]["agents"].as_array().unwrap();
    agents
        .iter()
        .map(|agent| format!("{} {}", agent["id"].as_str().unwrap(), agent["name"].as_str().unwrap()))
        .collect()
}

#[test]
fn a_new_bot_plays_and_the_output_says_who_won_and_why() {
    let yard = Yard::new();
    yard.run("bot new my-bot").ok();
    let told = yard.run("match ctf --west squad --east my-bot.js --seed 1").ok();
    assert_says(&told, &["Seed 1: West (squad) beats East (my-bot) 3-0, reaching the capture target"]);
}

#[test]
fn teams_can_be_mixed_and_uneven_and_swap_whole() {
    let arguments = "match ctf --west guard,ace=rusher --east squad --size 1 --seed 5 --games 2 --swap --max-ticks 3";
    let games = Yard::new().run(&format!("{arguments} --jobs 3 --json")).json_lines();
    assert_eq!(games.iter().map(|game| game["seed"].clone()).collect::<Vec<_>>(), [5, 5, 6, 6]);
    assert_eq!(names(&games[0]), ["e1 squad", "w1 guard", "w2 ace"]);
    assert_eq!(names(&games[1]), ["e1 guard", "e2 ace", "w1 squad"]);
}

#[test]
fn a_drawn_seed_is_printed_and_repeats_the_game() {
    let (yard, arguments) = (Yard::new(), "match ctf --west rusher --east squad --max-ticks 40 --json");
    let game = yard.run(arguments).json();
    assert_eq!(yard.run(&format!("{arguments} --seed {}", game["seed"])).json(), game);
}

#[test]
fn the_result_line_says_that_a_winner_never_loaded() {
    let told = Yard::new().run("match ctf --west @/bots/troubled/cut-short.js --east rusher --seed 1").ok();
    assert_says(told.lines().next().unwrap(), &["West (cut-short) beats", "on tags", "cut-short failed to load"]);
    assert_says(&told, &["Fault in seats w1, w2 (cut-short): failed to load: cut-short.js:3"]);
}

#[test]
fn the_house_bots_pass_their_own_check() {
    let yard = Yard::new();
    for bot in ["rusher", "guard", "squad", "starter"] {
        let file = format!("{}/crates/ctf/bots/{bot}.js", env!("CARGO_MANIFEST_DIR"));
        yard.run(&format!("bot check {}", shell_words::quote(&file))).ok();
    }
}

#[test]
fn diplomacy_prints_the_fields_that_scripts_rely_on() {
    let game =
        Yard::new().run("match diplomacy greedy greedy random random tactician --seed 3 --years 2 --json").json();
    let keys: Vec<&String> = game.as_object().unwrap().keys().collect();
    assert_eq!(keys, ["seed", "reason", "year", "winners", "faults", "ranking"]);
    assert_eq!((&game["reason"], &game["year"], &game["faults"]), (&json!("years"), &json!(2), &json!([])));
}

#[test]
fn a_wrong_call_exits_with_2_and_names_the_cause() {
    let yard = Yard::new();
    yard.write("mine.js", "");
    let table = [
        ("ctf --west squad --east guard --width 34", "width must be an odd number from 9 to 201, not 34"),
        ("ctf --west squad --east guard --size 5", "5 is not in 1..=4"),
        ("ctf --west squad,squad,squad,squad,squad --east guard", "West has 5 seats, but a team has 1 to 4"),
        ("ctf --west squad --east guard --max-ticks 0", "the tick limit must be from 1"),
        ("ctf --west sqaud --east guard", "did you mean squad?"),
        ("ctf --west mine --east guard", "write ./mine.js"),
        ("ctf --west gone.js --east guard", "cannot read gone.js"),
        ("ctf --west greedy --east guard", "greedy plays another game"),
        ("ctf --west exec: --east guard", "`exec:` needs a command"),
        ("ctf --west 'exec:agent --at 1,2' --east guard", "put its comma in quotes"),
        ("ctf --west llm:openai/any --east guard", "tiltyard bot generate"),
        ("diplomacy greedy greedy", "exactly 5 players, not 2"),
    ];
    for (arguments, words) in table {
        assert_eq!(yard.run(&format!("match {arguments}")).fails(2, &[words]).stdout, "");
    }
}

#[test]
fn a_bot_over_the_size_limit_is_refused() {
    let yard = Yard::new();
    yard.write("huge.js", " ".repeat((1 << 20) + 1));
    yard.run("match ctf --west huge.js --east guard").fails(1, &["huge.js is larger than the limit of 1024 KiB"]);
}

#[test]
fn names_messages_and_logs_cannot_drive_the_terminal() {
    let yard = Yard::new();
    yard.write("\x1b[31m.js", r"module.exports = () => { console.log('\x1b[2J'); throw new Error('\x1b[1m'); };");
    let played = yard.run("match ctf --west \x1b[31m.js --east guard --max-ticks 2 --replay game.json").ok();
    for told in [played, yard.run("replay show game.json").ok(), yard.run("replay verify game.json").ok()] {
        assert!(!told.contains('\x1b') && told.contains("[31m"), "{told:?}");
    }
}

#[test]
fn a_reader_that_goes_away_ends_the_program_quietly() {
    let yard = Yard::new();
    let mut command = yard.command("match diplomacy random random random random random --games 100000");
    let mut playing = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(playing.stdout.take());
    let ended = playing.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), ended.stderr), (Some(0), Vec::new()));
}

#[test]
fn different_bots_of_one_name_are_told_apart() {
    let yard = Yard::new();
    yard.write("v1/bot.js", "module.exports = () => 'up';");
    yard.write("v2/bot.js", "module.exports = () => 'down';");
    let game = yard.run("match ctf --west v1/bot.js --east v2/bot.js --max-ticks 1 --json").json();
    assert_eq!(names(&game), ["e1 bot-2", "e2 bot-2", "w1 bot", "w2 bot"]);
}

#[test]
fn a_node_programs_fault_quotes_its_error_and_not_what_follows() {
    let yard = Yard::new();
    yard.write("agent.js", "throw new Error('missing model');");
    let told = yard.run("match ctf --west 'exec:node agent.js' --east guard --size 1 --max-ticks 2").ok();
    assert_says(&told, &["its log ends: Error: missing model"]);
}

#[test]
fn a_series_ends_with_each_players_share_by_side() {
    let yard = Yard::new();
    let row = |told: &str, name: &str| {
        let row = told.lines().find(|line| line.starts_with(name)).unwrap();
        row.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let told = yard.run("match ctf --west still --east a=still,b=still --games 4 --swap --max-ticks 2").ok();
    assert_says(&told, &["As west", "As east", "Of 8 games: 8 drawn."]);
    assert_eq!(row(&told, "a+b"), "a+b 50% 26% to 74% 50% of 4 50% of 4");

    let told = yard.run("match diplomacy still greedy still still still --games 6 --years 3 --seats-as-given").ok();
    assert_says(&told, &["As Red", "As Violet"]);
    assert_eq!(row(&told, "greedy"), "greedy 100% 66% to 100% - 100% of 6 - - -");
    assert_eq!(row(&told, "still"), "still 0% 0% to 34% 0% of 6 - 0% of 6 0% of 6 0% of 6");
}
