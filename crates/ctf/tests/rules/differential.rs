//! Holds `engine.js`, run by Node, to the Rust engine.

use std::collections::BTreeSet;
use std::io::{Seek, Write};
use std::process::Command;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use serde_json::json;
use tiltyard_ctf::{Config, Ctf, ENGINE_JS, Options, Rules};
use tiltyard_game::playout::ChaCha8Rng;
use tiltyard_game::{Game, Json, Seat, Status, json};

use crate::playouts::wander;

/// `ctf simulate`, on top of `engine.js`.
const SIMULATE_JS: &str = r"
const engine = {};
new Function('module', process.argv[1])(Object.assign(engine, { exports: {} }));
const names = { u: 'up', d: 'down', l: 'left', r: 'right', s: 'stay' };
const answers = JSON.parse(require('node:fs').readFileSync(0, 'utf8')).map(({ seats, options, moves }) => {
  const game = engine.exports.create(seats, options);
  const events = moves.flatMap((letters) => {
    const happened = game.step(Object.fromEntries(seats.map(({ id }, seat) => [id, names[letters[seat]]])));
    return happened.map((event) => ({ tick: game.tick, ...event }));
  });
  return { events, state: game.botState(seats[0].id), result: game.result() };
});
console.log(JSON.stringify(answers));
";

fn random_script(seed: u64) -> Json {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut ids = json!([0, -1, 2, 10, 9, "w1", "Z", "a", "é", "～", "😀", "__proto__"]).as_array().unwrap().clone();
    ids.shuffle(rng);
    let mut teams = [["west"].repeat(rng.random_range(1..=4)), ["east"].repeat(rng.random_range(1..=4))].concat();
    teams.shuffle(rng);
    let seats: Json = ids.iter().zip(&teams).map(|(id, team)| json!({"id": id, "team": team})).collect();
    let longest = if seed.is_multiple_of(50) { 100 } else { 9 };
    let options = Options {
        width: 2 * rng.random_range(4..=longest) + 1,
        height: 2 * rng.random_range(4..=longest) + 1,
        max_ticks: rng.random_range(1..250),
        captures_to_win: rng.random_range(1..=3),
        rules: if seed.is_multiple_of(3) { Rules::Second } else { Rules::First },
        ..Options::default()
    };
    let field_seed = rng.random::<u32>().into();
    let config = Config::new(json::from_value(&seats).unwrap(), &options, field_seed).unwrap();
    let (mut game, _) = Ctf::start(&config, field_seed).unwrap();
    let mut moves = Vec::new();
    while moves.len() < 200 && matches!(game.status(), Status::Waiting(_)) {
        let actions: Vec<_> = Seat::all(teams.len()).map(|seat| (seat, Some(wander(&game.view(seat), rng)))).collect();
        moves.push(game.record(&[], &actions));
        game.step(&actions);
    }
    moves.push("u".repeat(teams.len()).into());
    let Options { rules, width, height, max_ticks, captures_to_win, .. } = options;
    let options = json!({
        "seed": field_seed, "width": width, "height": height, "maxTicks": max_ticks, "capturesToWin": captures_to_win,
        "rules": rules,
    });
    json!({"seats": seats, "options": options, "moves": moves})
}

#[test]
fn engine_js_plays_the_same_games() {
    let scripts: Vec<Json> = (0..450).map(random_script).collect();
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(json::to_string(&scripts).as_bytes()).unwrap();
    input.rewind().unwrap();
    let node =
        Command::new("node").args(["-e", SIMULATE_JS, "--", ENGINE_JS]).stdin(input).output().expect("Node on PATH");
    assert!(node.status.success(), "{}", String::from_utf8_lossy(&node.stderr));
    let answers: Vec<Json> = serde_json::from_slice(&node.stdout).unwrap();
    assert_eq!(answers.len(), scripts.len());

    let mut covered = BTreeSet::new();
    for (seed, (script, from_js)) in scripts.iter().zip(&answers).enumerate() {
        let from_rust = tiltyard_ctf::simulate(json::from_value(script).unwrap()).unwrap();
        // As text, so that the order of keys agrees too: bots can see it.
        assert_eq!(from_js.to_string(), from_rust.to_string(), "seed {seed}");
        let events = from_js["events"].as_array().unwrap().iter().map(|event| &event["type"]);
        covered.extend(events.chain([&from_js["result"]["reason"]]).filter_map(Json::as_str));
    }
    let everything = ["capture", "captures", "draw", "drop", "free", "pickup", "release", "tag", "time"];
    assert_eq!(covered, BTreeSet::from(everything));
}
