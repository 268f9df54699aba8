//! Servers and clients that go away in the middle of a turn.

use serde_json::json;

use crate::arena::{Arena, Process, eventually};
use crate::common::assert_says;

/// Notes each turn that it is asked, and thinks about its second until the file `go` appears.
const PONDERER: &str = "\
import json, os, sys, time
for message in map(json.loads, sys.stdin):
    if message['type'] == 'your_turn':
        with open('asked', 'a') as asked:
            print(message['turn_id'], file=asked)
        while message['turn_id'] > 5 and not os.path.exists('go'):
            time.sleep(0.01)
        print(json.dumps({'action': 'orders', 'orders': []}), flush=True)
";

fn asked(arena: &Arena) -> usize {
    std::fs::read_to_string(arena.yard.path("asked")).unwrap_or_default().lines().count()
}

/// A client that is thinking about the second of its three turns, and the arguments that started it.
fn pondering(arena: &Arena) -> (Process, String) {
    arena.yard.write("ponderer.py", PONDERER);
    let table = arena.table("diplomacy", json!({"years": 3, "negotiation_rounds": 0}));
    let key = arena.register("ponderer");
    let arguments = format!("'exec:python3 ponderer.py' --key {key} --table {table} --fill house --json");
    let client = arena.connect(&arguments);
    eventually("the second turn", || (asked(arena) == 2).then_some(()));
    (client, arguments)
}

#[test]
fn a_server_that_is_killed_mid_turn_costs_no_turn() {
    let mut arena = Arena::start();
    let (client, _) = pondering(&arena);
    arena.server.kill();
    client.says("reconnecting");
    arena.yard.write("go", "");
    arena.restart();
    arena.faultless_replay(&client.finish().json());
    assert_eq!(asked(&arena), 3, "the move chosen meanwhile is sent, and not asked for again");
}

#[test]
fn a_second_client_takes_over_the_seat_and_the_first_does_not_fight_back() {
    let arena = Arena::start();
    let (first, arguments) = pondering(&arena);
    let second = arena.connect(&arguments);
    first.finish().fails(1, &["took this agent's place"]);
    arena.yard.write("go", "");
    let ran = second.finish();
    assert_says(&ran.stderr, &["Playing diplomacy"]);
    arena.faultless_replay(&ran.json());
}
