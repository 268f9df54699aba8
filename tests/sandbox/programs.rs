//! Programs that have a player file. Each attempt to get out is aimed at the test's own folder or listener.

use std::net::TcpListener;

use serde_json::{Value, json};

use crate::common::{Yard, assert_says};
use crate::landlock::hide_landlock;

const SOURCE: &str = include_str!("../../examples/program/drifter.c");
const FILE: &str = include_str!("../../examples/program/drifter.toml");
const ONE_TICK: &str = "--east still --size 1 --max-ticks 1 --json";
/// A script that makes the move in its first argument.
const ECHO: &str = r#"while read -r line; do case $line in *your_turn*) echo "{\"action\": \"$1\"}";; esac; done"#;

#[test]
fn a_program_in_c_is_ranked_beside_bots_and_only_an_edit_replays_its_games() {
    let yard = Yard::new();
    yard.write("c/drifter.c", SOURCE);
    // Each build leaves a line here.
    yard.write("c/drifter.toml", FILE.replace("cc -O2", &format!("echo >> {} && cc", yard.path("builds").display())));
    for bot in ["a.js", "b.py"] {
        yard.run(&format!("bot new {bot}")).ok();
    }
    let run = |more: &str| {
        let entrants = format!("c/drifter.toml a.js b.py {more}");
        let output = yard.run(&format!("tournament ctf {entrants} --rounds 1 --size 1 --max-ticks 30 --json")).json();
        let rows = output["standings"].as_array().unwrap();
        assert!(
            rows.iter().all(|row| row["faults"] == 0) && rows.iter().any(|row| row["name"] == "drifter"),
            "{output}"
        );
        json!([output["games"], output["played"], yard.read("builds").len()])
    };
    assert_eq!(run(""), json!([6, 6, 1]));
    assert_eq!(run(""), json!([6, 0, 1]));
    assert_eq!(run("c/drifter.toml@haste=1"), json!([12, 6, 1]));
    yard.write("c/drifter.c", format!("{SOURCE}// Edited.\n"));
    assert_eq!(run(""), json!([6, 4, 2]));
}

#[test]
fn a_data_folder_beside_a_program_is_no_part_of_it() {
    let yard = Yard::new();
    yard.write("echo.sh", ECHO);
    yard.write("bot.toml", "command = 'sh echo.sh up'\nfiles = ['.']");
    let played =
        || yard.run("tournament ctf bot.toml still --rounds 1 --size 1 --max-ticks 1 --json").json()["played"].clone();
    assert_eq!([played(), played()], [2, 0]);
    assert!(yard.path("data/tiltyard.db").exists());
}

#[test]
fn an_edit_during_a_run_changes_nothing() {
    let yard = Yard::new();
    yard.write("bot/bot.sh", ". ../shared/echo.sh");
    yard.write("shared/echo.sh", ECHO);
    yard.write("bot/bot.toml", "command = 'sh bot.sh up'\nfiles = ['bot.sh', '../shared']");
    // East spoils West's file in the first game.
    let east = "'exec:cp shared/echo.sh kept.sh; echo exit > bot/bot.sh; exec sh kept.sh down'";
    let games =
        yard.run(&format!("match ctf --west bot/bot.toml --east {east} --size 1 --max-ticks 1 --games 2 --json"));
    assert_eq!(games.json_lines().iter().map(|game| game["moves"][0].clone()).collect::<Value>(), json!(["ud", "ud"]));
    assert_eq!(yard.read("bot/bot.sh"), "exit\n");
}

#[test]
fn a_program_is_confined_unless_its_file_says_otherwise() {
    let (yard, listener) = (Yard::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    yard.write("secret.txt", "secret");
    yard.write(
        "curious.py",
        "import json, os, socket, sys
params = json.loads(os.environ['TILTYARD_PARAMS'])
attempts = {
    'own': lambda: open('curious.py'),
    'read': lambda: open(params['secret']),
    'write': lambda: open('made.txt', 'w'),
    'connect': lambda: socket.socket().connect(('127.0.0.1', params['port'])),
    'fork': lambda: os.fork() or os._exit(0),
    'inherit': lambda: os.environ['MADE_UP'],
    'hoard': lambda: bytes(2 << 30),
}
done = []
for name, attempt in attempts.items():
    try:
        attempt()
        done.append(name)
    except (OSError, KeyError, MemoryError):
        pass
sys.exit(f'did {done}')
",
    );
    let params = format!("secret = {:?}, port = {}", yard.path("secret.txt"), listener.local_addr().unwrap().port());
    let all = "did ['own', 'read', 'write', 'connect', 'fork', 'inherit', 'hoard']";
    for (line, did) in [("", "did ['own']"), ("confined = false", all)] {
        yard.write(
            "p.toml",
            format!("command = 'python3 curious.py'\nfiles = ['curious.py']\nparams = {{ {params} }}\n{line}"),
        );
        let output = yard.command(&format!("match ctf --west p.toml {ONE_TICK}")).env("MADE_UP", "1").output().unwrap();
        assert_says(&String::from_utf8_lossy(&output.stdout), &[did]);
    }
}

#[test]
fn what_would_keep_a_program_from_playing_is_named_before_any_game() {
    let yard = Yard::new();
    yard.write("bot.c", "int main(void) { return missing; }");
    yard.write("bot.sh", ECHO);
    let cases = [
        ("command = './bot'\nbuild = 'cc -o bot bot.c'\nfiles = ['bot.c']", 1, "its build failed"),
        ("command = './bot'\nbuild = 'cc -o bot bot.c'\nfiles = ['bot.c']", 1, "bot.c:1"),
        ("command = './bot'\nfiles = ['bot.c']", 1, "./bot is not among its `files`"),
        ("command = 'sh bot.sh'\nfiles = ['bot.c']", 1, "names bot.sh"),
        ("command = './bot.sh'\nfiles = ['bot.sh']", 1, "not executable"),
        ("command = 'made-up-lang bot.c'\nfiles = ['bot.c']", 1, "no `made-up-lang` on PATH"),
        ("command = 'made-up-lang bot.c'\nfiles = ['bot.c']\nconfined = false", 1, "no `made-up-lang` on PATH"),
        ("command = 'sh bot.sh | cat'\nfiles = ['bot.sh']", 2, "one process"),
        ("command = './bot'\nfiles = ['*.c']", 2, "patterns are not expanded"),
        ("command = './bot'\nfiles = 'bot.c'", 2, "`files`: expected a list"),
        ("command = './bot'", 2, "needs the files"),
        ("comand = './bot'\nfiles = ['bot.c']", 2, "did you mean `command`?"),
        ("command = './bot'\nfiles = ['bot.c']\nversion = 2", 2, "reads version 1"),
    ];
    for (file, code, said) in cases {
        yard.write("p.toml", file);
        for command in ["match ctf --west p.toml --east still", "tournament ctf p.toml still rusher"] {
            assert_eq!(yard.run(command).fails(code, &["p.toml: ", said]).stdout, "");
        }
    }
    yard.write("p.toml", "\u{feff}Command = 'sh bot.sh up'\r\nfiles = ['bot.sh']\r\n[params]\r\ndepth = 3\r\n");
    yard.run(&format!("match ctf --west p.toml@dept=2 {ONE_TICK}")).fails(2, &["no parameter dept", "mean depth?"]);
    assert_eq!(yard.run(&format!("match ctf --west p.toml@depth=2 {ONE_TICK}")).json()["moves"][0], "us");
}

#[test]
fn where_a_program_cannot_be_confined_it_has_to_be_asked_for() {
    let test = || {
        hide_landlock();
        let yard = Yard::new();
        yard.write("bot.sh", ECHO);
        yard.write("p.toml", "command = 'sh bot.sh up'\nfiles = ['bot.sh']");
        let game = format!("match ctf --west p.toml {ONE_TICK}");
        yard.run(&game).fails(1, &["cannot confine a program", "`confined = false`"]);
        assert_eq!(yard.run(&format!("{game} --unconfined")).json()["moves"][0], "us");
    };
    std::thread::spawn(test).join().unwrap();
}
