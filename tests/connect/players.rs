//! Every kind of player at a remote arena, and the keys that they play under.

use serde_json::{Value, json};

use crate::arena::{Arena, Process};
use crate::common::{Yard, assert_says};
use crate::stand_in::{Reply, StandIn};

fn names(end: &Value) -> Vec<&str> {
    let mut names: Vec<_> =
        end["ranking"].as_array().unwrap().iter().map(|row| row["name"].as_str().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_model_a_program_a_bot_and_two_house_players_share_a_table() {
    let arena = Arena::start();
    let table = arena.table("diplomacy", json!({"years": 2, "negotiation_rounds": 1}));
    let provider = StandIn::start(|request| match request.wants_orders() {
        true => request.idle(),
        false => Reply::text(json!({"action": "broadcast", "message": "A model speaks."})),
    });
    arena.yard.write("script.js", tiltyard_catalog::game("diplomacy").unwrap().about().starter_bot);
    arena.yard.write(
        "program.py",
        "import json, sys\n\
         for message in map(json.loads, sys.stdin):\n    \
             print('heard', message.get('event'), file=sys.stderr)\n    \
             if message['type'] == 'your_turn':\n        \
                 print(json.dumps({'action': message['legal_actions'][-1]['action'], 'orders': []}), flush=True)\n",
    );
    let model =
        format!("connect {} llm:vllm/m --llm-base-url {} --table {table} --replay saved", arena.url, provider.url);
    let mut model = arena.yard.command(&model);
    model.env("VLLM_API_KEY", "made-up-key");
    let model = Process::start(model);
    let others = ["'exec:python3 program.py'", "script.js", "greedy", "greedy"];
    let others = others.map(|player| arena.connect(&format!("{player} --table {table} --json"))).map(Process::finish);

    assert_says(&others[0].stderr, &["program: heard board", "program: heard game_end"]);
    let [end, ..] = others.map(|ran| ran.json());
    assert_eq!(names(&end), ["greedy", "greedy-2", "program", "script", "vllm/m"]);
    assert!(arena.faultless_replay(&end).to_string().contains("A model speaks."));

    assert_says(&model.finish().ok(), &[" of 5, score ", "4 calls, 0 of 4 replies illegal"]);
    let saved = format!("saved/{}.json", end["match_id"].as_str().unwrap());
    arena.yard.run(&format!("replay verify {saved}")).ok();
    let replay: Value = arena.yard.read(&saved).parse().unwrap();
    let mut calls = replay["annex"]["seats"].as_array().unwrap().iter().filter_map(|seat| seat["calls"].get(0));
    let step = calls.next().unwrap()["step"].as_u64().unwrap() as usize;
    assert_eq!(replay["steps"][step][0]["message"], "A model speaks.");
}

#[test]
fn bots_play_capture_the_flag_against_each_other() {
    let arena = Arena::start();
    let table = arena.table("ctf", json!({"max_ticks": 40}));
    let ends = ["@/bots/workload/astar.js", "squad"].map(|bot| arena.connect(&format!("{bot} --table {table} --json")));
    let [end, _] = ends.map(|client| client.finish().json());
    assert_eq!(names(&end), ["astar", "squad"]);
    let steps = arena.faultless_replay(&end)["steps"].clone();
    assert!(steps.as_array().unwrap().iter().any(|step| !step.as_str().unwrap().contains('s')));
}

#[test]
fn a_key_is_registered_once_kept_private_and_used_for_game_after_game() {
    let arena = Arena::start();
    let first = arena.connect("greedy --fill house --games 2 --json").finish();
    assert_says(&first.stderr, &["Registered greedy", "Connected as greedy "]);
    let second = arena.connect("greedy --fill house").finish();
    assert!(!second.stderr.contains("Registered") && second.stderr.contains("Connected as greedy "));

    let [file] = &arena.yard.path("data/keys").read_dir().unwrap().flatten().collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o777, 0o600);
    let kept: Value = std::fs::read_to_string(file.path()).unwrap().parse().unwrap();
    assert!(!first.stderr.contains(kept["api_key"].as_str().unwrap()));
    assert_eq!((first.json_lines().len(), second.ok().lines().count()), (2, 1));
}

#[test]
fn a_name_that_somebody_else_has_gets_a_number_unless_it_was_asked_for() {
    let arena = Arena::start();
    arena.register("greedy");
    arena.connect("greedy --name greedy").finish().fails(1, &["name_taken"]);
    arena.connect("greedy").says("Connected as greedy-2 ");
}

#[test]
fn refusals_end_the_command_with_their_cause() {
    let arena = Arena::start();
    arena.connect("greedy --key wrong").finish().fails(1, &["unauthorized"]);
    arena.connect("greedy --stake 5").finish().fails(1, &["insufficient_credits"]);
    arena.connect("greedy --table nonesuch").finish().fails(1, &["not_found"]);
    arena.connect("greedy --game ctf").finish().fails(2, &["plays another game"]);
    arena.connect("@/bots/troubled/cut-short.js").finish().fails(1, &["does not load"]);
    assert_eq!(arena.call("/api/players/cut-short", "", None)["code"], "not_found");

    let not_an_arena = StandIn::saying([Reply::text("")]);
    Yard::new().run(&format!("connect {} greedy", not_an_arena.url)).fails(1, &["does not answer as a Tiltyard arena"]);
    Yard::new().run("connect ftp://127.0.0.1 greedy").fails(2, &["the arena's address"]);
}

#[test]
fn ctrl_c_in_a_queue_releases_the_stake() {
    let arena = Arena::start();
    let key = arena.register("ada");
    arena.yard.run("credits grant ada 10").ok();
    let client = arena.connect(&format!("greedy --key {key} --stake 7"));
    client.says("Waiting for");
    assert_eq!(arena.call("/api/me", &key, None)["balance"], 3);
    client.interrupt();
    client.finish().fails(1, &["interrupted"]);
    crate::arena::eventually("the stake", || (arena.call("/api/me", &key, None)["balance"] == 10).then_some(()));
}
