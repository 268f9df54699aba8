use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tiltyard_game::text::sha256;

use crate::common::{Yard, assert_says, vectors};

const SCRIPT: &str = r#"{"seats":[{"id":"é","team":"west"},{"id":2,"team":"east"}],"moves":["rl"]}"#;

#[test]
fn the_fields_are_the_original_engines() {
    let yard = Yard::new();
    for case in vectors("ctf-fields") {
        let arguments =
            format!("ctf field --seed {} --width {} --height {}", case["seed"], case["width"], case["height"]);
        let rows = yard.run(&arguments).ok();
        let got = json!({"grid": rows.lines().collect::<Vec<_>>(), "sha256": sha256(rows.trim_end())});
        for (key, expected) in case["expect"].as_object().unwrap() {
            assert_eq!(&got[key], expected, "{}", case["name"]);
        }
    }
}

#[test]
fn the_games_are_the_original_engines() {
    let answers = Yard::new().run("ctf simulate @/vectors/ctf-games.jsonl").json_lines();
    let cases = vectors("ctf-games");
    assert_eq!(answers.len(), cases.len());
    for (answer, case) in answers.iter().zip(&cases) {
        assert_eq!(answer, &case["expect"], "{}", case["name"]);
    }
}

#[test]
fn a_seed_is_reduced_as_in_javascript_and_a_bad_size_is_a_wrong_call() {
    let yard = Yard::new();
    assert_eq!(yard.run("ctf field --seed -1").ok(), yard.run("ctf field --seed 4294967295").ok());
    yard.run("ctf field --seed 1 --width 10").fails(2, &["width must be an odd number from 9 to 201, not 10"]);
    yard.run("ctf field --seed 1 --height 203").fails(2, &["height", "203"]);
    yard.run("ctf field --seed many").fails(2, &["a seed is a number"]);
}

#[test]
fn an_ordinary_file_reads_like_a_clean_one() {
    let yard = Yard::new();
    let clean = yard.feed("ctf simulate", format!("{SCRIPT}\n{SCRIPT}\n")).ok();
    let untidy = format!("\u{feff}\r\n{SCRIPT}\r\n \r\n\u{feff}{SCRIPT}");
    let utf16: Vec<u8> = untidy.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(yard.feed("ctf simulate -", &untidy).ok(), clean);
    assert_eq!(yard.feed("ctf simulate", utf16).ok(), clean);
}

#[test]
fn a_bad_line_is_named_and_the_others_are_still_answered() {
    let yard = Yard::new();
    yard.write("games.jsonl", format!("{SCRIPT}\n\n{}\n{{\n{SCRIPT}\n", SCRIPT.replace("east", "north")));
    let words = ["games.jsonl, line 3: seats[1].team: unknown variant `north`", "line 4", "on one line"];
    let ran = yard.run("ctf simulate games.jsonl").fails(1, &words);
    let failed = ran.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap().get("error").is_some());
    assert_eq!(failed.collect::<Vec<_>>(), [false, true, true, false]);
    yard.feed("ctf simulate", vec![b'['; 17 << 20]).fails(1, &["line 1: longer than the limit of 16 MiB"]);
}

#[test]
fn each_line_is_answered_before_the_next_is_read() {
    let yard = Yard::new();
    let mut filter = yard.command("ctf simulate").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    writeln!(filter.stdin.as_ref().unwrap(), "{SCRIPT}").unwrap();
    let mut answer = String::new();
    BufReader::new(filter.stdout.take().unwrap()).read_line(&mut answer).unwrap();
    assert_says(&answer, &[r#""tick":1"#]);
    assert!(filter.wait().unwrap().success());
}

#[test]
fn the_engine_can_be_written_out_for_node() {
    let yard = Yard::new();
    yard.run("ctf engine engine.js").ok();
    let script = "const text = fs.readFileSync('engine.js', 'utf8'), bare = {};
        vm.runInNewContext(text, bare);
        for (const engine of [require('./engine.js'), bare.FlagEngine]) console.log(engine.generateField(7).join('\\n'));";
    let node = Command::new("node").args(["-e", script]).current_dir(yard.path("")).output().unwrap();
    assert_eq!(String::from_utf8(node.stdout).unwrap(), yard.run("ctf field --seed 7").ok().repeat(2));
}
