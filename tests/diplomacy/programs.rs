//! `exec:` players, well behaved and not.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::common::{Ran, Yard, assert_says};

const EXAMPLE: &str = concat!("'exec:python3 ", env!("CARGO_MANIFEST_DIR"), "/examples/exec/agent.py'");

fn game_with(program: &str, flags: &str) -> String {
    format!("match diplomacy 'exec:{program}' random random random random --seed 1 --years 1 {flags}")
}

fn quirky(quirk: &str) -> String {
    format!("python3 @/programs/quirky.py {quirk}")
}

/// What a program did in a game of one year, in which it has three turns.
struct Played {
    /// Each turn's action, or `-` for a miss.
    actions: String,
    faults: Vec<Value>,
    log: Vec<String>,
    log_was_cut: bool,
}

fn play(program: &str, deadline_ms: u32) -> Played {
    let yard = Yard::new();
    let game = yard.run(&game_with(program, &format!("--deadline-ms {deadline_ms} --json --replay game.json"))).json();
    let replay: Value = serde_json::from_str(&yard.read("game.json")).unwrap();
    let seat = replay["seats"].as_array().unwrap().iter().position(|seat| seat["kind"] == "exec").unwrap();
    let steps = replay["steps"].as_array().unwrap().iter().skip(seat).step_by(5);
    let annex = &replay["annex"]["seats"][seat];
    Played {
        actions: steps.map(|step| step[0]["action"].as_str().unwrap_or("-")).collect::<Vec<_>>().join(" "),
        faults: game["faults"].as_array().unwrap().clone(),
        log: annex["logs"].as_array().unwrap().iter().map(|line| line["text"].as_str().unwrap().into()).collect(),
        log_was_cut: annex["logs_cut"] == true,
    }
}

impl Played {
    /// Each fault is its kind, its count and words from its message.
    #[track_caller]
    fn check(&self, actions: &str, faults: &[(&str, u64, &str)]) {
        assert_eq!((&*self.actions, self.faults.len()), (actions, faults.len()), "{:?}", self.faults);
        for (fault, &(kind, count, words)) in self.faults.iter().zip(faults) {
            assert_eq!((&fault["kind"], &fault["count"]), (&json!(kind), &json!(count)), "{fault}");
            assert_says(fault["message"].as_str().unwrap(), &[words]);
        }
    }
}

const PATIENT: u32 = 60_000;
/// Short enough to wait out, and long enough for a prompt answer on a busy machine.
const BRISK: u32 = 1_500;

#[test]
fn the_example_plays_both_games_reproducibly() {
    let yard = Yard::new();
    for game in [
        format!("match diplomacy {EXAMPLE} greedy random {EXAMPLE} random --years 3"),
        format!("match ctf --west {EXAMPLE} --east {EXAMPLE} --max-ticks 10"),
    ] {
        let play = || yard.run(&format!("{game} --seed 2 --deadline-ms {PATIENT} --json")).json();
        let first = play();
        assert_eq!(first["faults"], json!([]));
        assert_eq!(first, play());
    }
}

#[test]
fn standard_error_is_the_log_and_events_arrive_to_the_last() {
    let played = play(&quirky("none"), PATIENT);
    played.check("pass pass orders", &[]);
    assert_eq!(played.log[..2], ["board", "year_start"]);
    assert_eq!(played.log.iter().filter(|line| *line == "action_private").count(), 1);
    assert_eq!(played.log.last().unwrap(), "game_end");
}

#[test]
fn stray_lines_are_logged_and_are_no_faults() {
    for (quirk, logged) in [("stray", "thinking..."), ("stray", "not valid JSON"), ("twice", "no turn was open")] {
        let played = play(&quirky(quirk), PATIENT);
        played.check("pass pass orders", &[]);
        assert_says(&played.log.join("\n"), &[logged]);
    }
}

#[test]
fn a_turn_that_is_lost_after_a_stray_line_says_what_was_wrong_with_it() {
    play(&quirky("misspelt"), BRISK).check("- pass orders", &[("timeout", 1, r#"an "action": {"acton""#)]);
}

#[test]
fn a_message_that_is_cut_through_an_emoji_is_played() {
    play(&quirky("half-emoji"), PATIENT).check("broadcast pass orders", &[]);
}

#[test]
fn a_long_log_keeps_its_traceback() {
    let log = play(&quirky("noisy-crash"), PATIENT).log;
    assert_eq!([&log[0], &log[log.len() - 1]], ["board", "AssertionError"]);
}

#[test]
fn no_key_reaches_a_name_a_log_or_a_fault() {
    let yard = Yard::new();
    let mut command =
        yard.command(&game_with(&format!("OWN_TOKEN=made-up-own {}", quirky("leaky")), "--replay g.json"));
    command.env("OPENAI_API_KEY", "made-up-provider").env("TILTYARD_API_KEY", "made-up-arena");
    let shown = Ran::from(command.output().unwrap()).ok() + &yard.read("g.json");
    assert_says(&shown, &["(quirky)", "[OPENAI_API_KEY withheld] none of ours", "ValueError: [OWN_TOKEN withheld]"]);
    assert!(!shown.contains("made-up"), "{shown}");
}

#[test]
fn no_more_programs_think_at_once_than_there_are_cores() {
    let yard = Yard::new();
    let program = r#"exec:read -r _; mkdir busy.$$; ls -d busy.* | wc -l >>counts; sleep 0.2; rmdir busy.$$"#;
    let cores = std::thread::available_parallelism().unwrap().get();
    let games = format!("--games {0} --jobs {0}", 2 * cores + 2);
    yard.run(&format!("match ctf --west '{program}' --east guard --size 1 --max-ticks 1 {games}")).ok();
    let most = yard.read("counts").lines().map(|count| count.trim().parse::<usize>().unwrap()).max();
    assert!(most.is_some_and(|most| most <= cores), "{most:?}");
}

#[test]
fn an_illegal_move_gets_an_error_and_the_turn_stays_open() {
    let played = play(&quirky("illegal"), PATIENT);
    played.check("pass pass orders", &[("invalid", 1, "281 characters")]);
    assert_says(&played.log.join("\n"), &[r#""type":"error","code":"illegal_move","message":"the message has 281"#]);
}

#[test]
fn a_late_answer_costs_its_own_turn_and_is_not_taken_for_the_next() {
    play(&quirky("late 3.5"), BRISK).check("- pass orders", &[("timeout", 1, "1500 ms")]);
}

#[test]
fn an_answer_that_never_comes_costs_its_own_turn() {
    play(&quirky("silent"), BRISK).check("- pass orders", &[("timeout", 1, "flush")]);
}

#[test]
fn starting_up_is_not_charged_to_the_first_turn() {
    play(&quirky("slow-start 2"), BRISK).check("pass pass orders", &[]);
}

#[test]
fn an_exit_costs_the_remaining_turns_without_waiting_for_them() {
    play(&quirky("exit"), PATIENT).check("pass - -", &[("crash", 2, "exited with status 1; its log ends: goodbye")]);
    play("read line; kill -9 $$", PATIENT).check("- - -", &[("crash", 3, "killed by signal 9")]);
    play("read line; exec sleep 600 >&-", PATIENT).check("- - -", &[("crash", 3, "closed its standard output")]);
}

#[test]
fn a_program_that_never_starts_is_a_load_fault_that_says_why() {
    play("no-such-program", PATIENT).check("- - -", &[("load", 1, "no-such-program")]);
    play("python3 missing.py", PATIENT).check("- - -", &[("load", 1, "No such file")]);
}

#[test]
fn huge_and_endless_lines_are_cut_off() {
    let huge = play(&quirky("huge"), PATIENT);
    huge.check("pass pass orders", &[]);
    assert_says(&huge.log.join("\n"), &["cut off at the limit of 1 MiB"]);
    play(&quirky("endless"), PATIENT).check("- - -", &[("crash", 3, "over 16 MiB in one turn")]);
}

#[test]
fn a_flood_on_standard_error_is_cut_and_costs_nothing() {
    let played = play(&quirky("noisy"), PATIENT);
    played.check("pass pass orders", &[]);
    assert!(played.log_was_cut);
}

#[test]
fn nothing_that_a_program_starts_outlives_the_game() {
    let yard = Yard::new();
    yard.run(&game_with(&quirky("parent"), "")).ok();
    wait_until(|| !yard.read("pids").split(' ').any(is_running));
}

#[test]
fn nothing_outlives_tiltyard_when_it_is_killed() {
    let yard = Yard::new();
    let mut command = yard.command(&game_with(&quirky("hung-parent"), &format!("--deadline-ms {PATIENT}")));
    let mut tiltyard = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| yard.path("pids").exists());
    assert!(yard.read("pids").split(' ').all(is_running));
    tiltyard.kill().unwrap();
    tiltyard.wait().unwrap();
    wait_until(|| !yard.read("pids").split(' ').any(is_running));
}

/// A zombie that nobody has reaped yet does not count.
fn is_running(pid: &str) -> bool {
    if cfg!(target_os = "linux") {
        return std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "));
    }
    Command::new("ps").args(["-p", pid]).output().unwrap().status.success()
}

#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(20));
    }
}
